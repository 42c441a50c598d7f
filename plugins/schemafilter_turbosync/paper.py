"""The paper's own search (its Implementation 5), kept for comparison.

Each record takes its best merge or split. Each segment is scored by its best field, the source's
own among them, and the given boundaries have no prior. A record's likelihood is the product over
its segments: the printed sum rewards every cut. A table needs whole columns, so each round makes
the one move that most records want, in those records.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from schemafilter_turbosync.cutting import ALL_LEFT, SPACE, cut_at, gaps_of, side_scores
from schemafilter_turbosync.decoder import Decoding, Recut
from schemafilter_turbosync.layout import Floats, Layout, Piece
from schemafilter_turbosync.scoring import Judge

if TYPE_CHECKING:
    from schemafilter_turbosync.rounds import Turbo

NEVER = -50.0


def decode_records(turbo: Turbo, source: int) -> Decoding:
    layout, now = turbo.layout, turbo.decodings[source]
    own = [{source: piece} for piece in now.pieces if len(piece.spans.starts)]
    judge = turbo.judge(source, [*own, *turbo.fields])
    judge.belief[:] = 1
    pieces = list(now.pieces)
    options = [_option(layout, judge, pieces, *place) for place in layout.wholes(source, pieces)]
    if options:
        gains = np.array([gain for _, gain in options])
        votes = np.bincount(gains.argmax(axis=0), gains.max(axis=0) > 0)
        if votes.any():
            move = options[votes.argmax()][0]
            parts = [move.cut.left, move.cut.right] if move.cut else [move.whole]
            pieces[move.at : move.at + move.width] = parts
            now = now._replace(moves=[*now.moves, move])
    return Decoding(pieces, [None] * len(pieces), now.moves)


def _option(
    layout: Layout, judge: Judge, pieces: list[Piece], at: int, count: int, whole: Piece
) -> tuple[Recut, Floats]:
    """Return a split or a merge, made in the records that gain by it, and each record's gain."""
    gaps = gaps_of(layout, whole)
    left, right = side_scores(judge, whole, gaps)
    scores = left.max(axis=0) + right.max(axis=0)
    unchanged = gaps.kind == ALL_LEFT
    allowed = gaps.kind >= SPACE
    if count > 1:
        boundary = pieces[at].ends[gaps.record]
        allowed, unchanged = unchanged, (gaps.end <= boundary) & (boundary <= gaps.start)
    before = np.maximum.reduceat(np.where(unchanged, scores, scores.min()), gaps.firsts)
    gains = np.where(allowed | unchanged, scores - before[gaps.value], NEVER)
    best = np.maximum.reduceat(gains, gaps.firsts)
    cut = cut_at(whole, gaps, np.where(gains < best[gaps.value], NEVER, 0.0))
    by_record = np.zeros(len(whole.starts))
    by_record[gaps.record[gaps.firsts]] = best
    return Recut(
        at, count, whole, cut if len(cut.right.spans.starts) else None, best.mean()
    ), by_record
