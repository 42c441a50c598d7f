"""Order-preserving alignment of two sequences."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

Left = TypeVar("Left")
Right = TypeVar("Right")

MOST_CELLS = 250_000
"""Past this table size only a band around the diagonal is searched, which keeps time linear."""


def align_sequences(
    left: Sequence[Left], right: Sequence[Right], score: Callable[[Left, Right], float]
) -> list[tuple[int, int]]:
    """Return the pairs of positions that keep both orders and have the highest total score.

    Only pairs that score above zero are made, and gaps are free. Of equals, earlier pairs win.

    >>> align_sequences("abcd", "bxd", lambda a, b: a == b)
    [(1, 0), (3, 2)]
    """
    rows, columns = len(left), len(right)
    if not rows or not columns:
        return []
    reach = max(MOST_CELLS // rows, 2 * columns // rows + 16)
    best = [0.0] * (columns + 1)
    # Each entry is the best chain of pairs so far, as a linked list: (i, j, earlier chain).
    chains: list[_Chain] = [None] * (columns + 1)
    for i, item in enumerate(left):
        middle = i * columns // rows
        first, last = max(0, middle - reach), min(columns, middle + reach)
        diagonal, diagonal_chain = best[first], chains[first]
        for j in range(first, last):
            above, above_chain = best[j + 1], chains[j + 1]
            if best[j] > above:
                best[j + 1], chains[j + 1] = best[j], chains[j]
            gain = score(item, right[j])
            if gain > 0 and diagonal + gain > best[j + 1] + 1e-9:
                best[j + 1], chains[j + 1] = diagonal + gain, (i, j, diagonal_chain)
            diagonal, diagonal_chain = above, above_chain
    pairs = []
    chain = chains[max(range(columns + 1), key=best.__getitem__)]
    while chain is not None:
        pairs.append((chain[0], chain[1]))
        chain = chain[2]
    return pairs[::-1]


_Chain = tuple[int, int, "_Chain"] | None
