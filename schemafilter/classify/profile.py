"""The mean and spread of each feature over a type's instances, and distances from them.

The paper divides by a type's own variance, which is zero for one instance or a constant feature,
and lets one odd feature outvote the rest. Here each variance is shrunk toward the feature's usual
one, and a deviation costs ``log(1 + z²)``, as under a heavy-tailed distribution.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isfinite, log, log1p, sqrt
from typing import Any, NamedTuple

from schemafilter.errors import PluginError
from schemafilter.plugin.parts import Feature

Vector = Sequence[float | None]
"""One measurement for each feature; None where it does not apply."""

PRIOR_INSTANCES = 4
"""A feature's usual spread counts as much as this many instances of the type."""

SPREAD_FLOOR = 0.4
"""The least spread, as a share of the usual one: a long run of equal values is no promise."""

DIGITS = 3
"""Learnt numbers are rounded, so that a saved classifier is readable and judges the same."""


class Normal(NamedTuple):
    mean: float
    spread: float


def measure(features: Sequence[Feature], subject: Any) -> Vector:
    """Take every feature's measure of a text or an instance."""
    vector: list[float | None] = []
    for feature in features:
        try:
            number = feature.measure(subject)
            vector.append(float(number) if number is not None and isfinite(number) else None)
        except PluginError:
            raise
        except Exception as error:
            raise PluginError(
                f"the feature {feature.name!r} failed on {subject!r:.60}: {error!r}"
            ) from error
    return tuple(vector)


def fit_normal(column: Sequence[float | None], usual_spread: float) -> Normal | None:
    numbers = [number for number in column if number is not None]
    if not numbers:
        return None
    mean = sum(numbers) / len(numbers)
    scatter = sum([(number - mean) ** 2 for number in numbers])
    variance = (scatter + PRIOR_INSTANCES * usual_spread**2) / (len(numbers) - 1 + PRIOR_INSTANCES)
    spread = max(sqrt(variance), SPREAD_FLOOR * usual_spread, 10**-DIGITS)
    return Normal(round(mean, DIGITS), round(spread, DIGITS))


def deviation(number: float, normal: Normal) -> float:
    return log1p(((number - normal.mean) / normal.spread) ** 2)


def divergence(a: Normal, b: Normal) -> float:
    """How far two distributions are apart, in their means and in their spreads."""
    pooled = (a.spread**2 + b.spread**2) / 2
    return log1p((a.mean - b.mean) ** 2 / pooled) + log(pooled / (a.spread * b.spread))


@dataclass(frozen=True)
class Profile:
    features: tuple[Feature, ...]
    normals: tuple[Normal | None, ...]

    @classmethod
    def learn(cls, features: tuple[Feature, ...], vectors: Sequence[Vector]) -> Profile:
        columns = list(zip(*vectors, strict=True)) or [()] * len(features)
        spreads = [feature.spread for feature in features]
        return cls(features, tuple(map(fit_normal, columns, spreads)))

    def costs(self, vector: Vector) -> dict[str, float]:
        """Each feature's weighted share of a vector's distance from the profile."""
        return {
            feature.name: feature.weight * deviation(number, normal)
            for feature, normal, number in zip(self.features, self.normals, vector, strict=True)
            if normal and number is not None
        }

    def differences(self, other: Profile) -> dict[str, float]:
        """Each shared feature's weighted share of the distance between two profiles."""
        theirs = other.by_name()
        return {
            feature.name: feature.weight * divergence(normal, theirs[feature.name])
            for feature, normal in zip(self.features, self.normals, strict=True)
            if normal and feature.name in theirs
        }

    def by_name(self) -> dict[str, Normal]:
        pairs = zip(self.features, self.normals, strict=True)
        return {feature.name: normal for feature, normal in pairs if normal}

    @classmethod
    def from_names(
        cls, normals: Mapping[str, Normal], features: Sequence[Feature], plugins: Sequence[str]
    ) -> Profile:
        known = {feature.name: feature for feature in features}
        if missing := [name for name in normals if name not in known]:
            absent = sorted(set(plugins) - {feature.plugin for feature in features})
            owner = f"the plugin {' or '.join(map(repr, absent))}" if absent else "a plugin"
            raise PluginError(
                f"a saved classifier uses the feature {missing[0]!r} of {owner}, which is not "
                "loaded. Load that plugin, or learn again without it"
            )
        return cls(tuple(known[name] for name in normals), tuple(normals.values()))
