"""Pairs the fields of two schemas one to one. ``match`` and ``repair`` both come here."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

STEM_LETTERS = 4
"""Words that begin with this many equal letters are taken for forms of one word."""

_GENERIC_WORDS = frozenset({"field", "text", "item", "value"})


def best_pairs(scores: NDArray[np.float64], least: float) -> tuple[dict[int, int], float]:
    """Return the column of each row that gets one, and the total gain.

    A pair gains only what it has above the ``least`` score, so poor pairs displace no good one.
    """
    from scipy.optimize import linear_sum_assignment

    gains = (scores - least).clip(0)
    rows, columns = linear_sum_assignment(gains, maximize=True)
    pairs = {int(i): int(j) for i, j in zip(rows, columns, strict=True) if gains[i, j]}
    return pairs, float(gains[rows, columns].sum())


def name_likeness(first: str, second: str) -> float:
    """The share of their words that two names or labels have in common.

    >>> name_likeness("Directed by", "director"), name_likeness("field_2", "field_2")
    (0.5, 0.0)
    """
    ours, theirs = _stems(first), _stems(second)
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _stems(name: str) -> set[str]:
    words = set(re.findall(r"[^\W\d_]+", name.casefold())) - _GENERIC_WORDS
    return {word[:STEM_LETTERS] for word in words}
