"""Places the cut in each record of a column, by exact search over its gaps."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from schemafilter import Spans
from schemafilter_turbosync.layout import Floats, Ints, Layout, Piece, positions
from schemafilter_turbosync.scoring import Judge

FIELDS = 7
"""How many fields are considered for each side of a cut."""
PAIRS = 4
"""How many pairs of them are tried in full."""
PAIR_MARGIN = 6.0
"""A pair that is this many nats a value behind the best is not tried."""
MISSING = 0.1
"""The first guess at how often one side of a cut is empty."""
BOTH = 0.35
"""The share of values that must hold both sides. Below it, a split only sorts values by look."""
UNSEEN_KIND = 0.02
"""The count given to a separator that parts no value of the column."""
RULE_WORDS = 8
"""A value in the midst of a text is looked for up to this length."""
ALL_LEFT, ALL_RIGHT, SPACE = range(3)


class Gaps(NamedTuple):
    """The places where a column's values can be cut, in the order of ``Split.gaps``."""

    record: Ints
    end: Ints
    """Of the left side."""
    start: Ints
    """Of the right side."""
    kind: Ints
    """ALL_LEFT, ALL_RIGHT, SPACE, or a higher number for each separator."""
    firsts: Ints
    """Where the gaps of each value begin."""
    value: Ints
    """The number of the value, not counting empty ones."""


class Cut(NamedTuple):
    left: Piece
    right: Piece
    gaps: Gaps
    odds: Floats
    """The log posterior of each gap."""
    best: Ints
    """The gap chosen in each value."""


class Proposal(NamedTuple):
    cut: Cut
    fits: tuple[Floats, Floats]
    """Of each side, under every field."""
    marked: float
    """The share of cuts that fall before a label or at a bar."""
    bonus: float
    """Nats a record beyond those: for other good places, less the cost of uneven separators."""


def gaps_of(layout: Layout, whole: Piece) -> Gaps:
    (filled,) = (whole.ends > whole.starts).nonzero()
    starts, ends = whole.starts[filled], whole.ends[filled]
    words, record = positions(starts, ends), np.repeat(filled, ends - starts)
    real = layout.separator[words] == 0
    words, record = words[real], record[real]
    inner = record[1:] == record[:-1]
    end, start = words[:-1][inner] + 1, words[1:][inner]
    kind = SPACE + layout.separator[start - 1]
    columns = (
        np.concatenate([filled, record[1:][inner], filled]),
        np.concatenate([ends, end, starts]),
        np.concatenate([ends, start, starts]),
        np.concatenate([np.full_like(filled, ALL_LEFT), kind, np.full_like(filled, ALL_RIGHT)]),
    )
    order = np.argsort(columns[0], kind="stable")
    record, end, start, kind = (column[order] for column in columns)
    return Gaps(record, end, start, kind, record.searchsorted(filled), filled.searchsorted(record))


def side_scores(judge: Judge, whole: Piece, gaps: Gaps) -> tuple[Floats, Floats]:
    """Score what each gap leaves on its left and on its right."""
    starts = np.concatenate([whole.starts[gaps.record], gaps.start])
    ends = np.concatenate([gaps.end, whole.ends[gaps.record]])
    filled = ends > starts
    scores = np.zeros((judge.own + 1, len(starts)))
    scores[:, filled] = judge.scores(Spans(starts[filled], ends[filled]))
    return scores[:, : len(gaps.end)], scores[:, len(gaps.end) :]


def cut_at(whole: Piece, gaps: Gaps, odds: Floats) -> Cut:
    """Cut each value at its likeliest gap."""
    (tops,) = (odds == np.maximum.reduceat(odds, gaps.firsts)[gaps.value]).nonzero()
    best = tops[tops.searchsorted(gaps.firsts)]
    ends, starts = whole.ends.copy(), whole.ends.copy()
    ends[gaps.record[best]], starts[gaps.record[best]] = gaps.end[best], gaps.start[best]
    return Cut(whole._replace(ends=ends), whole._replace(starts=starts), gaps, odds, best)


def proposals(layout: Layout, judge: Judge, whole: Piece) -> Iterator[Proposal]:
    """Yield the best cuts of a column, each placed to suit one pair of fields."""
    gaps = gaps_of(layout, whole)
    if len(gaps.record) <= (2 + BOTH) * len(gaps.firsts):
        return
    left, right = side_scores(judge, whole, gaps)
    seams = layout.seams[gaps.start] * (gaps.kind >= SPACE)
    records, seen = len(whole.starts), set()
    for first, second in _likeliest_pairs(judge, gaps, left, right + seams):
        cut, slack = _place(whole, gaps, left[first] + right[second] + seams)
        kinds = gaps.kind[cut.best]
        parted = np.count_nonzero(kinds >= SPACE)
        if parted >= BOTH * len(kinds) and cut.best.tobytes() not in seen:
            seen.add(cut.best.tobytes())
            fits = (
                judge.pooled(left[:, cut.best[kinds != ALL_RIGHT]], records),
                judge.pooled(right[:, cut.best[kinds != ALL_LEFT]], records),
            )
            marked = np.count_nonzero(seams[cut.best] > 0) / parted
            yield Proposal(cut, fits, marked, (slack + seams[cut.best].sum()) / records)


def cut_before_rule(layout: Layout, test: Callable[[Spans], Floats], whole: Piece) -> Cut | None:
    """Return the cut before the place inside most of a column's values that meets a rule."""
    gaps = gaps_of(layout, whole)
    merit = np.where(gaps.kind == ALL_LEFT, 0.0, -np.inf)
    for words in range(1, RULE_WORDS + 1):
        (some,) = (gaps.start + words <= whole.ends[gaps.record]).nonzero()
        odds = test(Spans(gaps.start[some], gaps.start[some] + words))
        merit[some[odds > 0]] = odds[odds > 0] + words  # The longest match is the value.
    cut = cut_at(whole, gaps, merit - np.maximum.reduceat(merit, gaps.firsts)[gaps.value])
    return cut if (gaps.kind[cut.best] >= SPACE).mean() > 0.5 else None


def _likeliest_pairs(
    judge: Judge, gaps: Gaps, left: Floats, right: Floats
) -> list[tuple[int, int]]:
    lefts, rights = _likeliest(left, gaps), _likeliest(right, gaps)
    both = left[lefts, None] + (right[rights] + np.where(gaps.kind < SPACE, np.log(MISSING), 0))
    totals = np.maximum.reduceat(both, gaps.firsts, axis=2).mean(axis=2)
    totals -= judge.costs[lefts, None] + judge.costs[rights]
    totals[(lefts[:, None] == rights) & (rights != judge.own)] = -np.inf
    ranked = np.argsort(-totals, axis=None, kind="stable")[:PAIRS]
    ranked = ranked[totals.flat[ranked] >= totals.max() - PAIR_MARGIN]
    return [(lefts[pair // len(rights)], rights[pair % len(rights)]) for pair in ranked]


def _likeliest(side: Floats, gaps: Gaps) -> Ints:
    own = len(side) - 1
    if own <= FIELDS:
        return np.arange(len(side))
    odds = np.maximum.reduceat(side[:-1] - side[-1], gaps.firsts, axis=1).sum(axis=1)
    return np.append(np.argsort(-odds, kind="stable")[:FIELDS], own)


def _place(whole: Piece, gaps: Gaps, scores: Floats) -> tuple[Cut, float]:
    """Find by EM what usually parts the two fields, and with that the best gap of each value.

    Also return the log of how much likelier all gaps together are than the best ones' scores.
    """
    scores = scores - np.maximum.reduceat(scores, gaps.firsts)[gaps.value]
    likelihood = np.exp(scores)
    share = np.where(np.arange(gaps.kind.max() + 1) < SPACE, MISSING, 1.0)
    for _ in range(3):
        weight = likelihood * share[gaps.kind]
        weight /= np.bincount(gaps.value, weight)[gaps.value]
        share = (np.bincount(gaps.kind, weight) + UNSEEN_KIND) / len(gaps.firsts)
    odds = scores + np.log(share)[gaps.kind]
    total = np.log(np.bincount(gaps.value, np.exp(odds)))
    cut = cut_at(whole, gaps, odds - total[gaps.value])
    return cut, float((total - scores[cut.best]).sum())
