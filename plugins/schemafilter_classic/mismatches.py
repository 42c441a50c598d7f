"""RoadRunner's matching: solve the mismatches between two expressions, and join them into one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import heappop, heappush
from typing import Literal, NamedTuple

from schemafilter_classic.tokens import MarkupToken

MAX_BLOCK = 4
"""The most siblings in one turn of a repeat. Longer turns are nearly always in an element."""

MAX_BACKTRACKS = 400
"""Positions tried per pair of elements before the search commits to the furthest one."""

REPEAT_COST = 0.5
"""Less than skipping one token, so that a repeat is tried before an optional, as in the paper."""

OPTIONAL_COST = 0.01
"""For skipping what is optional already: next to nothing, but a match is better still."""

UNLIKE = 0.25
"""Two blocks are turns of one repeat if at most this share of their tokens mismatch."""


Matched = MarkupToken | tuple["Matched", "Matched"]
"""Tokens as nested pairs, so that adding one record's does not copy all the earlier ones."""


@dataclass(frozen=True, eq=False)
class Symbol:
    """One token of the expression, with all the pages' tokens that it has matched."""

    symbol: str
    matched: Matched
    body: Sequence[Symbol]
    shape: int
    """Equal for patterns with equal bodies, so that a search need be done only once."""
    size: int
    """How many of its tokens are required, counting itself."""
    optional: bool = False
    loop: Literal["", "starts", "continues"] = ""
    """Its part in a repeat."""

    @cached_property
    def tokens(self) -> list[MarkupToken]:
        tokens, pending = [], [self.matched]
        while pending:
            matched = pending.pop()
            if isinstance(matched, MarkupToken):
                tokens.append(matched)
            else:
                pending += matched
        return tokens


class Resolution(NamedTuple):
    action: Literal["match", "skip", "repeat"]
    side: int
    length: int
    cost: float


Position = tuple[int, int]
"""How many patterns of each side are dealt with."""
Way = tuple[Position, Resolution] | None
"""Where the search came from, and how."""


def repeats_in(patterns: Sequence[Symbol]) -> list[tuple[int, int]]:
    """Return where each repeat starts and ends."""
    spans: list[tuple[int, int]] = []
    for index, pattern in enumerate(patterns):
        if pattern.loop == "continues" and spans:
            spans[-1] = (spans[-1][0], index + 1)
        elif pattern.loop:
            spans.append((index, index + 1))
    return spans


class MismatchSolver:
    def __init__(self) -> None:
        self._shapes: dict[object, int] = {}
        self._solved: dict[tuple[int, int], tuple[float, list[Resolution]]] = {}

    def read(self, token: MarkupToken) -> Symbol:
        """Return the expression that matches just this token."""
        return self._pattern(token.symbol, token, [self.read(each) for each in token.children])

    def generalise(self, first: Symbol, second: Symbol) -> Symbol:
        """Return an expression that matches whatever either does."""
        sides = (first.body, second.body)
        body: list[Symbol] = []
        placed: tuple[list[int], list[int]] = ([], [])  # Where each side's patterns are in body.
        for action, side, length, _ in self._solve(first, second)[1]:
            if action == "repeat":
                for step, place in enumerate(placed[side][-length:]):
                    joined = self.generalise(body[place], sides[side][len(placed[side])])
                    loop = body[place].loop or ("continues" if step else "starts")
                    body[place] = replace(joined, loop=loop)
                    placed[side].append(place)
            elif action == "skip":
                body.append(replace(sides[side][len(placed[side])], optional=True))
                placed[side].append(len(body) - 1)
            else:
                body.append(self.generalise(sides[0][len(placed[0])], sides[1][len(placed[1])]))
                for places in placed:
                    places.append(len(body) - 1)
        joined = self._pattern(first.symbol, (first.matched, second.matched), self._roll_up(body))
        optional = first.optional or second.optional
        return replace(joined, optional=optional, loop=first.loop or second.loop)

    def _pattern(self, symbol: str, matched: Matched, body: list[Symbol]) -> Symbol:
        outline = tuple((each.symbol, each.shape, each.optional, each.loop) for each in body)
        shape = self._shapes.setdefault(outline, len(self._shapes))
        size = 1 + sum(each.size for each in body if not each.optional)
        return Symbol(symbol, matched, body, shape, size)

    def _roll_up(self, body: list[Symbol]) -> list[Symbol]:
        """Take into each repeat the turns beside it, which matched before it was found."""
        for number in reversed(range(len(repeats_in(body)))):
            while number < len(spans := repeats_in(body)):
                start, end = spans[number]
                block, length = body[start:end], end - start
                for at in (end, start - length):
                    turn = body[at : at + length] if at >= 0 else []
                    if self._is_turn(block, turn):
                        body[start:end] = map(self.generalise, block, turn)
                        del body[at : at + length]
                        break
                else:
                    break
        return body

    def _is_turn(self, block: Sequence[Symbol], turn: Sequence[Symbol]) -> bool:
        if [each.symbol for each in block] != [each.symbol for each in turn]:
            return False
        cost = sum(self._solve(symbol, other)[0] for symbol, other in zip(block, turn, strict=True))
        return cost <= UNLIKE * sum(each.size for each in (*block, *turn))

    def _solve(self, first: Symbol, second: Symbol) -> tuple[float, list[Resolution]]:
        key = first.shape, second.shape
        if key not in self._solved:
            moves = self._search(first.body, second.body)
            self._solved[key] = sum(move.cost for move in moves), moves
        return self._solved[key]

    def _search(self, first: Sequence[Symbol], second: Sequence[Symbol]) -> list[Resolution]:
        """Find the cheapest way through both sides, going back to an earlier choice if it pays."""
        reached: dict[Position, Way] = {}
        # The cheapest comes first, and of equals the one that has got furthest.
        open_: list[tuple[float, int, Position, Way]] = [(0.0, 0, (0, 0), None)]
        goal = len(first), len(second)
        while goal not in reached:
            if len(reached) % MAX_BACKTRACKS == MAX_BACKTRACKS - 1:
                ahead = (entry for entry in open_ if entry[2] not in reached)
                open_ = [min(ahead, key=lambda entry: (entry[1], entry[0]))]
            cost, _, at, way = heappop(open_)
            if at in reached:
                continue
            reached[at] = way
            for move in self._moves((first, second), at):
                i, j = (
                    at[side] + move.length * (move.action == "match" or move.side == side)
                    for side in (0, 1)
                )
                if (i, j) not in reached:
                    heappush(open_, (cost + move.cost, -i - j, (i, j), (at, move)))
        moves = []
        while way := reached[goal]:
            goal, move = way
            moves.append(move)
        return moves[::-1]

    def _moves(self, sides: Sequence[Sequence[Symbol]], at: Position) -> Iterator[Resolution]:
        heads = [side[k] for side, k in zip(sides, at, strict=True) if k < len(side)]
        if len(heads) == 2 and heads[0].symbol == heads[1].symbol:
            yield Resolution("match", 0, 1, self._solve(*heads)[0])
        for side, (patterns, k) in enumerate(zip(sides, at, strict=True)):
            if k == len(patterns):
                continue
            # The candidate block is matched backwards, against the block just before it.
            for length in range(1, min(MAX_BLOCK, k) + 1):
                if self._is_turn(patterns[k - length : k], patterns[k : k + length]):
                    yield Resolution("repeat", side, length, REPEAT_COST)
                    break
            head = patterns[k]
            yield Resolution("skip", side, 1, OPTIONAL_COST if head.optional else head.size)
