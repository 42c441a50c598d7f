"""Model to segmentation for one source: whole columns are merged and split, best move first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from schemafilter import name_words
from schemafilter_turbosync.cutting import Cut, cut_before_rule, proposals
from schemafilter_turbosync.layout import Floats, Layout, Piece, crowding
from schemafilter_turbosync.names import says_more
from schemafilter_turbosync.scoring import Judge, meets

MERGE_COST = 1.65
"""Nats a record that a merge must gain: the given boundaries are usually right."""
SPLIT_COST = 1.3
"""The same for a split."""
OWN_SPLIT_COST = 6.0
"""More, to split off what no peer, label or data type vouches for. It is mostly added detail."""
OWN_MERGE_COST = 3.5
"""More, to merge into what no peer or data type vouches for."""
NAMED_COST = 4.0
"""More, to merge away a field that its source gave a name of its own."""
DANGLING_GAIN = 1.0
"""Less, where a comma or such hangs at the boundary."""
CONSTANT_COST = 3.0
"""Nats against a field that always says the same word or two. It is a unit, or a label."""
CROWD_COST = 4.0
"""More for any move, per unit of crowding. Among the many fields of a whole page, a field
without a peer is no sign of a fault, and some cut will look good by chance."""
HOPELESS = 8.0
"""A move that loses this much on its own pieces is not saved by the field that it frees."""
UNMET_RULE_GAIN = 8.0
"""Nats for finding a rule's value inside a text, where no field meets it. It pays for a cut."""
BEAM = 3
"""A merge may pay only after a split has freed its field, so the runners-up are kept."""


class Recut(NamedTuple):
    """Replaces ``width`` pieces from ``at`` on by their join, or by the sides of its ``cut``."""

    at: int
    width: int
    whole: Piece
    cut: Cut | None
    gain: float


class Decoding(NamedTuple):
    pieces: Sequence[Piece]
    fields: Sequence[int | None]
    """The shared field of each piece. A source has each at most once."""
    moves: Sequence[Recut]


class _Way(NamedTuple):
    """One reading of a column: whole, or cut in two."""

    cut: Cut | None
    pieces: list[Piece]
    fits: list[Floats]
    bonus: float


class _State:
    def __init__(self, pieces: list[Piece], fits: list[Floats], bonus: float) -> None:
        self.pieces, self.fits, self.bonus = pieces, fits, bonus
        self.moves: list[Recut] = []
        table = np.array(fits)
        own = table.shape[1] - 1
        scores = table.take(np.arange(own + len(table)), axis=1, mode="clip")
        rows, chosen = linear_sum_assignment(scores, maximize=True)
        self.fields = [field if field < own else None for field in chosen.tolist()]
        self.earned: list[float] = scores[rows, chosen].tolist()
        self.score = sum(self.earned) + bonus


def _moved(now: _State, at: int, width: int, whole: Piece, way: _Way, cost: float) -> _State:
    after = _State(
        [*now.pieces[:at], *way.pieces, *now.pieces[at + width :]],
        [*now.fits[:at], *way.fits, *now.fits[at + width :]],
        now.bonus + way.bonus - cost,
    )
    after.moves = [*now.moves, Recut(at, width, whole, way.cut, after.score - now.score)]
    return after


def _beam(states: Iterable[_State], best: _State) -> list[_State]:
    """Return the best few states, or none if they are no gain."""
    found = {round(state.score, 6): state for state in states}
    beam = sorted(found.values(), key=lambda state: -state.score)[:BEAM]
    return beam if beam and beam[0].score > best.score else []


class ColumnSearch:
    def __init__(self, layout: Layout, source: int, judge: Judge) -> None:
        self.layout, self.source, self.judge = layout, source, judge
        self.crowd_cost = CROWD_COST * crowding(len(layout.given[source]))
        self._ways: dict[bytes, list[_Way]] = {}

    def decode(self) -> Decoding:
        """Start from the given fields, so that a move made on early, poor models is not kept."""
        given = self.layout.given[self.source]
        best = _State(given, [self._given_fit(piece) for piece in given], 0.0)
        beam = [best]
        for _ in range(2 * len(given) + 2):
            beam = _beam((after for some in beam for after in self._neighbours(some)), best)
            beam = beam or _beam(self._through_rules(best), best)
            if not beam:
                break
            best = beam[0]
        return Decoding(best.pieces, best.fields, best.moves)

    def _through_rules(self, now: _State) -> Iterator[_State]:
        """A rule's value in the midst of a text takes two cuts, and the first gains nothing."""
        for test in self.judge.rules.values():
            if any(meets(test, piece) for piece in now.pieces):
                continue
            for at, width, whole in self.layout.wholes(self.source, now.pieces):
                if width > 1 or self.layout.typed_share(whole) > 0.5:
                    continue
                if cut := cut_before_rule(self.layout, test, whole):
                    pieces = [cut.left, cut.right]
                    way = _Way(cut, pieces, list(map(self.judge.fit, pieces)), UNMET_RULE_GAIN)
                    for after in self._neighbours(_moved(now, at, 1, whole, way, self.crowd_cost)):
                        if any(meets(test, piece) for piece in after.pieces):
                            yield after

    def _given_fit(self, piece: Piece) -> Floats:
        named = name_words(self.layout.tables[self.source].fields[piece.first].name)
        return self.judge.fit(piece) - (0 if named else self._constant_cost(piece))

    def _constant_cost(self, piece: Piece) -> float:
        return CONSTANT_COST * self.layout.is_constant(piece)

    def _neighbours(self, now: _State) -> Iterator[_State]:
        for at, width, whole in self.layout.wholes(self.source, now.pieces):
            stop, cost = at + width, self.crowd_cost
            if width > 1:
                cost += self._merge_cost(*now.pieces[at:stop])
            floor = sum(now.earned[at:stop]) + cost - HOPELESS
            for way in self._ways_of(whole):
                hopeful = (width > 1 or way.cut) and sum(map(np.max, way.fits)) + way.bonus > floor
                if hopeful and (
                    self.judge.has_peers or self._serves_a_rule(way, now.pieces[at:stop])
                ):
                    yield _moved(now, at, width, whole, way, cost)

    def _serves_a_rule(self, way: _Way, old: Sequence[Piece]) -> bool:
        """With no other source, nothing else speaks for a move. Only its own value joins fields."""
        seam = old[0].ends
        return any(
            self.judge.meets_a_rule(piece)
            and (len(old) == 1 or ((piece.starts < seam) & (seam < piece.ends)).any())
            for piece in way.pieces
        )

    def _merge_cost(self, left: Piece, right: Piece) -> float:
        fields = self.layout.tables[self.source].fields
        named = says_more(fields[right.first].name, fields[left.last].name)
        dangling = self.layout.dangling_share(left, right)
        seam = self.layout.given_seams[right.spans.starts].mean()
        return float(MERGE_COST + NAMED_COST * named - DANGLING_GAIN * dangling + seam)

    def _ways_of(self, whole: Piece) -> list[_Way]:
        key = whole.starts.tobytes() + whole.ends.tobytes()
        if key not in self._ways:
            self._ways[key] = list(self._find_ways(whole))
        return self._ways[key]

    def _find_ways(self, whole: Piece) -> Iterator[_Way]:
        judge = self.judge
        fit = judge.fit(whole)
        doubt = (1 - judge.belief) * (1 - self.layout.typed_share(whole))
        yield _Way(None, [whole], [fit - OWN_MERGE_COST * doubt], 0.0)
        for cut, side_fits, marked, bonus in proposals(self.layout, judge, whole):
            pieces = [cut.left, cut.right]
            marked = max(
                marked, *map(self.layout.typed_share, pieces), *map(judge.meets_a_rule, pieces)
            )
            doubt = OWN_SPLIT_COST * (1 - judge.belief) * (1 - marked)
            yield _Way(
                cut,
                pieces,
                [side - doubt for side in side_fits],
                bonus - SPLIT_COST - sum(map(self._constant_cost, pieces)),
            )
