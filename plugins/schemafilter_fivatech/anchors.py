"""Cuts a long alignment into short ones, at the symbols that each side has exactly once."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from schemafilter import align_sequences

Left = TypeVar("Left")
Right = TypeVar("Right")


def anchors(left: Sequence[Collection[int]], right: Sequence[int]) -> list[tuple[int, int]]:
    """Return the longest chain of positions, in both orders, that share a unique symbol.

    >>> anchors([{1}, {2}, {3}, {2}, {4}], [4, 1, 2, 3])
    [(0, 1), (2, 3)]
    """
    on_left, on_right = Counter(symbol for some in left for symbol in some), Counter(right)
    place = {symbol: at for at, some in enumerate(left) for symbol in some}
    ends: list[int] = []
    chains: list[tuple[int, int]] = []
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for at, symbol in enumerate(right):
        if on_left[symbol] == on_right[symbol] == 1:
            pair, length = (place[symbol], at), bisect_left(ends, place[symbol])
            before[pair] = chains[length - 1] if length else None
            ends[length : length + 1], chains[length : length + 1] = [pair[0]], [pair]
    chain, last = [], chains[-1] if chains else None
    while last is not None:
        chain.append(last)
        last = before[last]
    return chain[::-1]


def align_between(
    fixed: Sequence[tuple[int, int]],
    left: Sequence[Left],
    right: Sequence[Right],
    score: Callable[[Left, Right], float],
) -> list[tuple[int, int]]:
    """Return the ``fixed`` pairs, with the best alignment of each stretch between them."""
    pairs: list[tuple[int, int]] = []
    i = j = 0
    for end_i, end_j in [*fixed, (len(left), len(right))]:
        stretch = align_sequences(left[i:end_i], right[j:end_j], score)
        pairs += [*((i + a, j + b) for a, b in stretch), (end_i, end_j)]
        i, j = end_i + 1, end_j + 1
    return pairs[:-1]
