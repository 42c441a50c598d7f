"""Which types of two schemas correspond. Two sites share no markup, so values and names decide."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.optimize import linear_sum_assignment

from schemafilter.classify.values import ValueClassifier

if TYPE_CHECKING:
    from numpy.typing import NDArray

LEAST_SCORE = 0.5

ACROSS_SITES = 0.4
"""The power to which a similarity is raised. It is fitted within sites, and two sites write one
thing more differently than two pages of one site do."""

NAME_TRUST = 0.6
"""A shared name or label excuses this share of the distance between two fields' values."""

CONTEXT_SHARE = 0.1
"""How much the likeness of the enclosing types counts; enough to decide between equals."""

_GENERIC_WORDS = frozenset({"field", "text", "item", "value"})


@dataclass(frozen=True, eq=False)
class Candidate:
    """A type that can be matched: a field with its values, or a group of such fields."""

    title: str
    words: str = ""
    """Its name and its label."""
    sample: str = ""
    form: str = "text"
    """A text, a link or an image."""
    values: ValueClassifier | None = None
    fields: tuple[Candidate, ...] = ()
    """All the fields below a group."""


def assign(
    lefts: Sequence[Candidate], rights: Sequence[Candidate]
) -> list[tuple[Candidate, Candidate, float]]:
    """Pair the types one to one, with the highest total score. Weak pairs are not made."""
    scores = np.zeros((len(lefts), len(rights)))
    for i, left in enumerate(lefts):
        scores[i] = [_field_score(left, right) for right in rights]
    context = np.zeros_like(scores)
    right_groups = _groups(rights)
    for i, rows in _groups(lefts):
        for j, columns in right_groups:
            block = np.ix_(rows, columns)
            matched = sum(scores[block][pair] for pair in _best_pairs(scores[block]))
            # Halfway between Dice's measure and containment, as sites differ in their extra fields.
            sizes = len(rows), len(columns)
            scores[i, j] = matched / ((min(sizes) + sum(sizes) / 2) / 2)
            context[block] = np.maximum(context[block], scores[i, j])
    preference = scores * (1 + CONTEXT_SHARE * context) * (scores >= LEAST_SCORE)
    return [(lefts[i], rights[j], float(scores[i, j])) for i, j in _best_pairs(preference)]


def _best_pairs(scores: NDArray[np.float64]) -> list[tuple[int, int]]:
    """A pair gains only what it has above the least score, so poor pairs displace no good one."""
    rows, columns = linear_sum_assignment(np.maximum(scores - LEAST_SCORE, 0), maximize=True)
    return [(i, j) for i, j in zip(rows, columns, strict=True) if scores[i, j] > LEAST_SCORE]


def _groups(candidates: Sequence[Candidate]) -> list[tuple[int, list[int]]]:
    numbers = {one: number for number, one in enumerate(candidates)}
    return [(numbers[one], [numbers[f] for f in one.fields]) for one in candidates if one.fields]


def _field_score(a: Candidate, b: Candidate) -> float:
    if a.values is None or b.values is None or a.form != b.form:
        return 0.0
    ours, theirs = _words(a), _words(b)
    agreement = len(ours & theirs) / (len(ours | theirs) or 1)
    # A similarity falls with the square of the distance.
    power = ACROSS_SITES * (1 - NAME_TRUST * agreement) ** 2
    return float(a.values.similarity(b.values) ** power)


def _words(one: Candidate) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", one.words.casefold())) - _GENERIC_WORDS
