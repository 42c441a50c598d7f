"""RoadRunner's matching: solve the mismatches between two expressions, and join them into one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import heappop, heappush
from typing import Literal, NamedTuple

from schemafilter_classic.tokens import Token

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


Matched = Token | tuple["Matched", "Matched"]
"""Tokens as nested pairs, so that adding one record's does not copy all the earlier ones."""


@dataclass(frozen=True, eq=False)
class Pattern:
    """One token of the expression, with all the pages' tokens that it has matched."""

    symbol: str
    matched: Matched
    body: Sequence[Pattern]
    shape: int
    """Equal for patterns with equal bodies, so that a search need be done only once."""
    size: int
    """How many of its tokens are required, counting itself."""
    optional: bool = False
    loop: Literal["", "starts", "continues"] = ""
    """Its part in a repeat."""

    @cached_property
    def tokens(self) -> list[Token]:
        tokens, pending = [], [self.matched]
        while pending:
            one = pending.pop()
            if isinstance(one, Token):
                tokens.append(one)
            else:
                pending += one
        return tokens


class Move(NamedTuple):
    action: Literal["match", "skip", "repeat"]
    side: int
    length: int
    cost: float


Position = tuple[int, int]
"""How many patterns of each side are dealt with."""
Way = tuple[Position, Move] | None
"""Where the search came from, and how."""


def repeats_in(patterns: Sequence[Pattern]) -> list[tuple[int, int]]:
    """Return where each repeat starts and ends."""
    spans: list[tuple[int, int]] = []
    for index, pattern in enumerate(patterns):
        if pattern.loop == "continues" and spans:
            spans[-1] = (spans[-1][0], index + 1)
        elif pattern.loop:
            spans.append((index, index + 1))
    return spans


class Matcher:
    def __init__(self) -> None:
        self._shapes: dict[object, int] = {}
        self._solved: dict[tuple[int, int], tuple[float, list[Move]]] = {}

    def read(self, token: Token) -> Pattern:
        """Return the expression that matches just this token."""
        return self._pattern(token.symbol, token, [self.read(each) for each in token.children])

    def generalise(self, first: Pattern, second: Pattern) -> Pattern:
        """Return an expression that matches whatever either does."""
        sides = (first.body, second.body)
        body: list[Pattern] = []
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

    def _pattern(self, symbol: str, matched: Matched, body: list[Pattern]) -> Pattern:
        outline = tuple((each.symbol, each.shape, each.optional, each.loop) for each in body)
        shape = self._shapes.setdefault(outline, len(self._shapes))
        size = 1 + sum(each.size for each in body if not each.optional)
        return Pattern(symbol, matched, body, shape, size)

    def _roll_up(self, body: list[Pattern]) -> list[Pattern]:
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

    def _is_turn(self, block: Sequence[Pattern], turn: Sequence[Pattern]) -> bool:
        if [each.symbol for each in block] != [each.symbol for each in turn]:
            return False
        cost = sum(self._solve(one, other)[0] for one, other in zip(block, turn, strict=True))
        return cost <= UNLIKE * sum(each.size for each in (*block, *turn))

    def _solve(self, first: Pattern, second: Pattern) -> tuple[float, list[Move]]:
        key = first.shape, second.shape
        if key not in self._solved:
            moves = self._search(first.body, second.body)
            self._solved[key] = sum(move.cost for move in moves), moves
        return self._solved[key]

    def _search(self, first: Sequence[Pattern], second: Sequence[Pattern]) -> list[Move]:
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

    def _moves(self, sides: Sequence[Sequence[Pattern]], at: Position) -> Iterator[Move]:
        heads = [side[k] for side, k in zip(sides, at, strict=True) if k < len(side)]
        if len(heads) == 2 and heads[0].symbol == heads[1].symbol:
            yield Move("match", 0, 1, self._solve(*heads)[0])
        for side, (patterns, k) in enumerate(zip(sides, at, strict=True)):
            if k == len(patterns):
                continue
            # The candidate block is matched backwards, against the block just before it.
            for length in range(1, min(MAX_BLOCK, k) + 1):
                if self._is_turn(patterns[k - length : k], patterns[k : k + length]):
                    yield Move("repeat", side, length, REPEAT_COST)
                    break
            head = patterns[k]
            yield Move("skip", side, 1, OPTIONAL_COST if head.optional else head.size)
