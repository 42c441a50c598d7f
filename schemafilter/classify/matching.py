"""Which types of two schemas correspond. Two sites share no markup, so values and names decide."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from schemafilter.classify.assignment import best_pairs, name_likeness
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

SHARED_VALUES_SHARE = 0.5
"""How much it counts that two fields have the very same values."""

LEAST_TELLING_LENGTH = 4
"""Shorter values, such as "2" or "yes", turn up in two fields by chance."""

ORDER_MARGIN = 0.7
"""Over 1 + n², it is how much of a score is chance between fields of n values."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A type that can be matched: a field with its values, or a group of such fields."""

    title: str
    """A type's id, or a field's dotted name."""
    name: str = ""
    words: str = ""
    """Its name and its label."""
    sample: str = ""
    form: str = "text"
    """A text, a link or an image."""
    values: ValueClassifier | None = None
    fields: tuple[Candidate, ...] = ()
    """All the fields below a group."""
    texts: frozenset[str] = frozenset()
    """The values that are known, from `telling`."""


def telling(values: Iterable[str]) -> frozenset[str]:
    """The values that would say something if another field had them too."""
    return frozenset(value.casefold() for value in values if len(value) >= LEAST_TELLING_LENGTH)


def assign(
    lefts: Sequence[Candidate], rights: Sequence[Candidate]
) -> list[tuple[Candidate, Candidate, float]]:
    """Pair the types one to one, with the highest total score. Weak pairs are not made."""
    scores = np.zeros((len(lefts), len(rights)))
    shared = np.zeros_like(scores)
    for i, left in enumerate(lefts):
        scores[i] = [_field_score(left, right) for right in rights]
        shared[i] = [_shared_values(left, right) for right in rights]
    context = np.zeros_like(scores)
    right_groups = _groups(rights)
    for i, rows in _groups(lefts):
        for j, columns in right_groups:
            block = np.ix_(rows, columns)
            pairs = best_pairs(scores[block], LEAST_SCORE)[0]
            matched = sum(scores[block][pair] for pair in pairs.items())
            # Halfway between Dice's measure and containment, as sites differ in their extra fields.
            sizes = len(rows), len(columns)
            scores[i, j] = matched / ((min(sizes) + sum(sizes) / 2) / 2)
            context[block] = np.maximum(context[block], scores[i, j])
    bonus = CONTEXT_SHARE * context + SHARED_VALUES_SHARE * shared
    preference = scores * (1 + bonus) * (scores >= LEAST_SCORE)
    partners = best_pairs(preference, LEAST_SCORE)[0]
    _uncross(partners, preference, lefts, rights)
    return [(lefts[i], rights[j], float(scores[i, j])) for i, j in partners.items()]


def _uncross(
    partners: dict[int, int],
    preference: NDArray[np.float64],
    lefts: Sequence[Candidate],
    rights: Sequence[Candidate],
) -> None:
    """Three titles may look more like three authors than like three other titles, by chance.

    Two pairs of fields that cross are put in reading order, if that fits them about as well.
    """
    for a, b in combinations(partners, 2):
        x, y = partners[a], partners[b]
        if x < y or min(preference[a, y], preference[b, x]) <= LEAST_SCORE:
            continue
        four = lefts[a], lefts[b], rights[x], rights[y]
        fewest = min(one.values.count if one.values else 0 for one in four)
        loss = preference[a, x] + preference[b, y] - preference[a, y] - preference[b, x]
        if fewest and loss < ORDER_MARGIN / (1 + fewest**2) and not _names_agree(*four):
            partners[a], partners[b] = y, x


def _names_agree(a: Candidate, b: Candidate, x: Candidate, y: Candidate) -> bool:
    """Whether the names speak for pairing a with x and b with y."""
    return _agreement(a, x) + _agreement(b, y) > _agreement(a, y) + _agreement(b, x)


def _groups(candidates: Sequence[Candidate]) -> list[tuple[int, list[int]]]:
    numbers = {one: number for number, one in enumerate(candidates)}
    return [(numbers[one], [numbers[f] for f in one.fields]) for one in candidates if one.fields]


def _field_score(a: Candidate, b: Candidate) -> float:
    if a.values is None or b.values is None or a.form != b.form:
        return 0.0
    agreement = max(_agreement(a, b), _shared_values(a, b))
    # A similarity falls with the square of the distance.
    power = ACROSS_SITES * (1 - NAME_TRUST * agreement) ** 2
    return float(a.values.similarity(b.values) ** power)


def _agreement(a: Candidate, b: Candidate) -> float:
    return name_likeness(a.words, b.words)


def _shared_values(a: Candidate, b: Candidate) -> float:
    return len(a.texts & b.texts) / (min(len(a.texts), len(b.texts)) or 1)
