"""Smoothed counts over numbered tokens, for many fields at once."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from schemafilter_turbosync.layout import Floats, Ints

NOVELTY = 2.7
"""Weight of the back-off per distinct outcome (Witten-Bell has 1; records are not independent)."""


class Seen(NamedTuple):
    """Token positions, and the field whose example each belongs to."""

    at: Ints
    field: Ints
    fields: int

    def tally(self, keys: Ints, asked: slice, weights: Floats | None = None) -> Floats:
        """Return, by field, how often the key of each asked token was seen."""
        wanted = keys[asked]
        # Only the asked keys get a slot, so the cost does not grow with the whole vocabulary.
        slots = np.zeros(keys.max() + 1, dtype=np.intp)
        slots[wanted] = np.arange(1, len(wanted) + 1)
        width = len(wanted) + 1
        counts = np.bincount(
            self.field * width + slots[keys[self.at]], weights, self.fields * width
        )
        return counts.reshape(self.fields, width).take(slots[wanted], axis=1).astype(float)

    def chance(self, outcomes: Ints, contexts: Ints, asked: slice, backoff: Floats) -> Floats:
        """Return, by field, the chance of each asked token's outcome in its context."""
        pairs = outcomes[self.at] * self.fields + self.field
        distinct = self.tally(contexts, asked, 1 / np.bincount(pairs)[pairs])
        spare = NOVELTY * np.maximum(distinct, 1)
        return (self.tally(outcomes, asked) + spare * backoff) / (
            self.tally(contexts, asked) + spare
        )


def numbered(keys: Iterable[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


def paired(keys: Ints) -> Ints:
    """Number each pair of a key and the one before it."""
    return np.unique(np.roll(keys, 1) * (keys.max() + 1) + keys, return_inverse=True)[1]


def share(keys: Ints) -> Floats:
    """Return how common each token's key is."""
    return np.asarray(np.bincount(keys)[keys] / len(keys))
