"""The one way to decide: candidates, their features, fitted weights, and a probability.

A candidate's score is a weighted sum of its features, in units of log-odds. So each feature's part
in a decision can be shown, and a plugin's feature can join in with a weight that it declares.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from math import exp, tanh
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from schemafilter.plugin.parts import Feature

T = TypeVar("T")
Row = Mapping[str, float]
"""One candidate's features by name. Those that do not apply to it are left out."""

WEIGHTS = Path(__file__).with_name("weights")
"""One JSON file for each decision, as the scripts in benchmarks/ fitted it."""
MOST_REASONS = 4
PRESUMED = 0.9
"""Log-odds for what holds unless a plugin objects. A feature with a weight of 1 overturns it."""


@dataclass(frozen=True)
class Rated(Generic[T]):
    """A candidate, and what a scorer made of it."""

    candidate: T
    probability: float
    score: float
    terms: dict[str, float]
    """What each feature added to the score."""

    def reasons(self, rival: Rated[T] | None = None, *, sign: int = 1) -> list[str]:
        """The features that did most to put it ahead of its rival, or to raise its score.

        With ``sign=-1``, those that did most against it.
        """
        theirs = rival.terms if rival else {}
        lead = {
            name: sign * (self.terms.get(name, 0.0) - theirs.get(name, 0.0))
            for name in (*self.terms, *theirs)
        }
        ahead = (name for name in lead if lead[name] > 0)
        return sorted(ahead, key=lambda name: -lead[name])[:MOST_REASONS]


@dataclass(frozen=True)
class Scorer:
    """The weights of one decision.

    >>> scorer = Scorer({"length": 1.0, "in_footer": -3.0})
    >>> rows = [{"length": 2.0, "in_footer": 1.0}, {"length": 1.0, "in_footer": 0.0}]
    >>> best, rival = scorer.rank(["links", "books"], rows)
    >>> best.candidate, round(best.probability, 2), best.reasons(rival)
    ('books', 0.88, ['in_footer'])
    """

    weights: Mapping[str, float]
    means: Mapping[str, float] = field(default_factory=dict)
    """A feature counts by its distance from this, so one that is missing changes nothing."""
    bias: float = 0.0

    @staticmethod
    @cache
    def load(decision: str) -> Scorer:
        data = json.loads((WEIGHTS / f"{decision}.json").read_bytes())
        return Scorer(data["weights"], data["means"], data["bias"])

    def joined_by(self, features: Iterable[Feature]) -> Scorer:
        """Return a scorer in which the features that were not fitted have their declared weight."""
        declared = {one.name: one.weight for one in features}
        return Scorer({**declared, **self.weights}, self.means, self.bias)

    def rank(self, candidates: Sequence[T], rows: Sequence[Row]) -> list[Rated[T]]:
        """Pick one of several: best first, with probabilities that add up to 1."""
        terms = list(map(self._terms, rows))
        scores = [sum(one.values()) for one in terms]
        top = max(scores, default=0.0)
        total = sum(exp(score - top) for score in scores)
        rated = (
            Rated(candidate, exp(score - top) / total, score, own)
            for candidate, score, own in zip(candidates, scores, terms, strict=True)
        )
        return sorted(rated, key=lambda one: -one.score)

    def judge(self, candidate: T, row: Row) -> Rated[T]:
        """Yes or no: the probability of yes."""
        terms = self._terms(row)
        score = self.bias + sum(terms.values())
        return Rated(candidate, (1 + tanh(score / 2)) / 2, score, terms)

    def _terms(self, row: Row) -> dict[str, float]:
        return {
            name: weight * (number - self.means.get(name, 0.0))
            for name, number in row.items()
            if (weight := self.weights.get(name))
        }


def measure(subject: object, features: Iterable[Feature]) -> dict[str, float]:
    """Return the row of one candidate."""
    numbers = ((one.name, one.measure(subject)) for one in features)
    return {name: number for name, number in numbers if number is not None}


def mean_row(subjects: Sequence[object], features: Iterable[Feature]) -> dict[str, float]:
    """Return the row of a candidate that is known by examples, such as a field by its values."""
    row = {}
    for one in features:
        if numbers := [number for number in map(one.measure, subjects) if number is not None]:
            row[one.name] = fmean(numbers)
    return row
