"""The words and the shapes that recur among a type's values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt

from schemafilter.classify.profile import DIGITS, Normal, deviation, fit_normal
from schemafilter.values.tokens import shape_of, words_of

MOST_TOKENS = 16
"""Keeps a saved classifier small. Rarer tokens say little about the next value."""

LEAST_SHARE = 0.05
"""A token in fewer of the values than this belongs to those values, not to the type."""

USUAL_SPREAD = 0.25
"""Of the share of a type's recurring tokens that one value holds."""

READERS: dict[str, Callable[[str], frozenset[str]]] = {"vocabulary": words_of, "shapes": shape_of}


@dataclass(frozen=True)
class Recurring:
    """Tokens with the share of values that hold them, and how familiar a value usually is."""

    shares: Mapping[str, float]
    usual: Normal

    @classmethod
    def learn(cls, bags: Sequence[frozenset[str]]) -> Recurring:
        counts = Counter(token for bag in bags for token in bag)
        least = max(min(2, len(bags)), LEAST_SHARE * len(bags))
        ranked = sorted((-count, token) for token, count in counts.items() if count >= least)
        shares = {token: round(-minus / len(bags), DIGITS) for minus, token in ranked[:MOST_TOKENS]}
        usual = fit_normal([_familiarity(shares, bag) for bag in bags], USUAL_SPREAD)
        return cls(shares, usual or Normal(0.0, USUAL_SPREAD))

    def cost(self, bag: frozenset[str]) -> float:
        """A value pays for being less familiar than usual, never for being more so."""
        return deviation(min(_familiarity(self.shares, bag), self.usual.mean), self.usual)

    def difference(self, other: Recurring) -> float:
        """From 0 for the same tokens to 1 for disjoint ones; less where few tokens recur."""
        ours, theirs = self.shares, other.shares
        common = sum(sqrt(ours[token] * theirs[token]) for token in sorted(ours.keys() & theirs))
        total = (sum(ours.values()) + sum(theirs.values())) / 2
        return max(total - common, 0) / max(total, 1)


def _familiarity(shares: Mapping[str, float], bag: frozenset[str]) -> float:
    held = sum([share for token, share in shares.items() if token in bag])
    return held / max(sum(shares.values()), 1)
