"""Partial tree alignment, from DEPTA (Zhai and Liu, 2005).

The record with the most leaves is the seed. Each other record is matched to it, and what does not
match is inserted only where its place is certain::

    seed  a b e      record  b c d e   ->   a b c d e
    seed  a b e      record  a x e     ->   x may go before or after b, so the record waits

Waiting records are tried again once the seed has grown. Each leaf of the final seed is a column.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from schemafilter import Instance, SchemaType, align_sequences
from schemafilter_classic.template import TemplateNode, to_types
from schemafilter_classic.tokens import MarkupToken, tokenize

MAX_ROUNDS = 3
"""Tries for a waiting record. A seed that has not made room by then seldom does."""

MAX_PAIRS = 2500
"""Longer rows of siblings, such as two menus, are matched without looking inside them."""

SAME_TEXT = 1.0
"""What equal text adds to a match. As in the paper, it settles which of two like nodes is meant."""

SAME_TAG_ONLY = 0.5
"""The share of a match that is left when only one of the two has a class or a label."""


@dataclass(eq=False)
class Seed:
    """A node of the seed tree."""

    token: MarkupToken
    """The token that it was made from."""
    children: list[Seed]

    @classmethod
    def of(cls, token: MarkupToken) -> Seed:
        return cls(token, [cls.of(child) for child in token.children])


def induce(samples: Sequence[Instance]) -> list[SchemaType]:
    records = tokenize(samples)
    if not records:
        return []
    first, *waiting = sorted(records, key=lambda record: -_leaves(record))
    seed = Seed.of(first)
    columns: dict[Seed, list[MarkupToken]] = {}
    _Alignment(insert_anyway=True).add(seed, first, columns)
    for rounds_left in reversed(range(MAX_ROUNDS)):
        # In the last round, what still has no certain place takes the last one possible.
        waiting = [r for r in waiting if not _Alignment(not rounds_left).add(seed, r, columns)]
    return to_types(_slot(seed, columns).body, samples)


class _Alignment:
    """The matching of one record to the seed as it is now."""

    def __init__(self, insert_anyway: bool) -> None:
        self._insert_anyway = insert_anyway
        self._matched: dict[tuple[Seed, MarkupToken], tuple[float, list[tuple[int, int]]]] = {}
        self._placed: list[tuple[Seed, MarkupToken]] = []

    def add(self, seed: Seed, record: MarkupToken, columns: dict[Seed, list[MarkupToken]]) -> bool:
        """Grow the seed. If the whole record has found a place, put its tokens in the columns."""
        is_placed = self._place(seed, record)
        for node, token in self._placed if is_placed else ():
            columns.setdefault(node, []).append(token)
        return is_placed

    def _place(self, seed: Seed, token: MarkupToken) -> bool:
        self._placed.append((seed, token))
        pairs = self._match(seed, token)[1]
        matched = [(seed.children[i], token.children[j]) for i, j in pairs]
        is_placed = True
        bounds = [(-1, -1), *pairs, (len(seed.children), len(token.children))]
        for (left, first), (right, end) in reversed(list(pairwise(bounds))):
            unmatched = token.children[first + 1 : end]
            if right == left + 1 or self._insert_anyway:
                inserted = [Seed.of(child) for child in unmatched]
                seed.children[right:right] = inserted
                matched += zip(inserted, unmatched, strict=True)
            elif unmatched:
                is_placed = False
        for node, child in matched:
            is_placed &= self._place(node, child)
        return is_placed

    def _match(self, seed: Seed, token: MarkupToken) -> tuple[float, list[tuple[int, int]]]:
        """Simple tree matching: pair the children in order so that the most nodes match."""
        if (seed, token) not in self._matched:
            if seed.token is token and len(seed.children) == len(token.children):
                return token.size, [(k, k) for k in range(len(token.children))]
            is_small = len(seed.children) * len(token.children) <= MAX_PAIRS
            score = self._score if is_small else _likeness
            pairs = align_sequences(seed.children, token.children, score)
            total = sum(score(seed.children[i], token.children[j]) for i, j in pairs)
            self._matched[seed, token] = total, pairs
        return self._matched[seed, token]

    def _score(self, seed: Seed, token: MarkupToken) -> float:
        likeness = _likeness(seed, token)
        if likeness and seed.children and token.children:
            return likeness * (1 + self._match(seed, token)[0])
        return likeness


def _likeness(seed: Seed, token: MarkupToken) -> float:
    own = seed.token
    if own.symbol == token.symbol:
        return 1 + SAME_TEXT * (own.is_text and own.text == token.text)
    return SAME_TAG_ONLY * (own.tag == token.symbol or token.tag == own.symbol)


def _leaves(token: MarkupToken) -> int:
    return sum(map(_leaves, token.children)) or 1


def _slot(seed: Seed, columns: dict[Seed, list[MarkupToken]]) -> TemplateNode:
    return TemplateNode(
        columns[seed], [_slot(child, columns) for child in seed.children if child in columns]
    )
