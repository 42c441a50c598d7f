"""What a type's values look like: the one notion behind filtration, matching, checks and repair."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from math import isfinite
from typing import Any, TypeVar

from schemafilter.classify.fitted import FITTED
from schemafilter.classify.profile import DIGITS, Normal, Profile, Vector, measure
from schemafilter.classify.recurring import READERS, Recurring
from schemafilter.errors import InputError
from schemafilter.plugin.parts import Feature

T = TypeVar("T")

MOST_VALUES = 500
"""More values than this teach nothing new, so an even sample of them is taken."""

OWN_SHARE = 0.97
"""A classifier accepts at least this share of the values that it was learnt from."""

MOST_REASONS = 3


@dataclass(frozen=True)
class Judgement:
    """Whether something belongs to a type."""

    score: float
    """From 0 to 1. It is 1 for the type's most typical member, and 0.5 at the limit."""
    accepted: bool
    reasons: tuple[str, ...]
    """The features that weighed most against it, heaviest first. None for a perfect fit."""

    @classmethod
    def of(cls, costs: Mapping[str, float], limit: float) -> Judgement:
        """Judge by named costs: their sum is accepted up to ``limit``."""
        distance = sum(costs.values())
        heaviest = sorted(costs, key=lambda name: -costs[name])[:MOST_REASONS]
        reasons = tuple(name for name in heaviest if costs[name] > limit / 20)
        return cls(closeness(distance, limit), distance <= limit, reasons)


def closeness(distance: float, limit: float) -> float:
    """Turn a distance into a score that falls from 1, through 0.5 at the limit, toward 0."""
    return float(0.5 ** ((distance / limit) ** 2))


def spaced_sample(items: Sequence[T], most: int) -> Sequence[T]:
    """At most ``most`` items, evenly spaced."""
    return items if len(items) <= most else [items[i * len(items) // most] for i in range(most)]


@lru_cache(maxsize=8)
def measurer(features: tuple[Feature, ...]) -> Callable[[str], Vector]:
    """The function that measures a text, and remembers: the same texts come up again and again."""
    return lru_cache(maxsize=8192)(partial(measure, features))


class ValueClassifier:
    """The paper's semantic vector of a basic type, with its recurring words and shapes."""

    def __init__(
        self, profile: Profile, tokens: Mapping[str, Recurring], count: int, limit: float
    ) -> None:
        self._profile = profile
        self._tokens = tokens
        self._measure = measurer(profile.features)
        self._limit = limit
        self.count = count
        """How many values it was learnt from."""

    @classmethod
    def learn(cls, values: Iterable[str], features: Iterable[Feature]) -> ValueClassifier:
        """Learn from the values that are not empty, with the features that describe values."""
        texts = [value for value in values if value]
        sample = spaced_sample(sorted(texts), MOST_VALUES)
        used = tuple(feature for feature in features if feature.of == "value")
        profile = Profile.learn(used, list(map(measurer(used), sample)))
        tokens = {name: Recurring.learn(list(map(read, sample))) for name, read in READERS.items()}
        learnt = cls(profile, tokens, len(texts), FITTED["value"]["limit"])
        if own := sorted(sum(learnt.costs(text).values()) for text in sample):
            farthest = own[int(OWN_SHARE * len(own))] + 10**-DIGITS
            learnt._limit = max(FITTED["value"]["limit"], round(farthest, DIGITS))
        return learnt

    def costs(self, text: str) -> dict[str, float]:
        """By feature, how much speaks against the text. The sum is its distance from the type."""
        costs = self._profile.costs(self._measure(text))
        for name, recurring in self._tokens.items():
            costs[name] = FITTED["value"][name] * recurring.cost(READERS[name](text))
        return costs

    def judge(self, text: str) -> Judgement:
        """Say whether the text could be one of the type's values."""
        if not self.count or not text:
            return Judgement(0.0, False, ("length",))
        return Judgement.of(self.costs(text), self._limit)

    def differences(self, other: ValueClassifier) -> dict[str, float]:
        """By feature, how much speaks against the two types being one."""
        differences = self._profile.differences(other._profile)
        for name, recurring in self._tokens.items():
            weight = FITTED["value_types"][name]
            differences[name] = weight * recurring.difference(other._tokens[name])
        return differences

    def similarity(self, other: ValueClassifier) -> float:
        """From 0 to 1, the same in both directions. From 0.5 up, the two types look like one."""
        if not self.count or not other.count:
            return 0.0
        return closeness(sum(self.differences(other).values()), FITTED["value_types"]["limit"])

    def to_json(self) -> dict[str, Any]:
        """Each feature is written as ``"mean ± spread"``, which takes one line in a file."""
        plugins = sorted({feature.plugin for feature in self._profile.features} - {""})
        return {
            "count": self.count,
            "limit": self._limit,
            "features": {name: _write(normal) for name, normal in self._profile.by_name().items()},
            "needs": plugins,
            **{
                name: {"usual": _write(recurring.usual), "shares": dict(recurring.shares)}
                for name, recurring in self._tokens.items()
            },
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any], features: Iterable[Feature]) -> ValueClassifier:
        """Read what ``to_json`` returned, with the features that it names."""
        try:
            normals = {name: _read(text) for name, text in data["features"].items()}
            tokens = {
                name: Recurring(
                    {token: _positive(share) for token, share in data[name]["shares"].items()},
                    _read(data[name]["usual"]),
                )
                for name in READERS
            }
            count, limit = int(data["count"]), _positive(data["limit"])
            plugins = [*data.get("needs", ()), *data.get("plugins", {}).values()]
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise InputError(
                f"a saved classifier is damaged ({error!r}). Learn it again"
            ) from error
        of_values = [feature for feature in features if feature.of == "value"]
        return cls(Profile.from_names(normals, of_values, plugins), tokens, count, limit)


def _write(normal: Normal) -> str:
    return f"{normal.mean!r} ± {normal.spread!r}"


def _read(text: str) -> Normal:
    mean, spread = text.split("±")
    return Normal(float(mean), _positive(spread))


def _positive(written: str | float) -> float:
    number = float(written)
    if not (isfinite(number) and number > 0):
        raise ValueError(f"{written} is not a positive number")
    return number
