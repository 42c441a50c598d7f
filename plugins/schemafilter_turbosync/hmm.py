"""The default field model: a label state, then a value state (the paper's Figure 10).

The value state emits a token's shape given the shape before it, and then its word; or else a whole
date, price or such. Every estimate backs off to the same estimate over all fields, so an unseen
format is unlikely but never absurd.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from schemafilter import Corpus, Spans, tokens_of
from schemafilter_turbosync.counts import Seen, numbered, paired, share
from schemafilter_turbosync.datatypes import KINSHIP, NAMES, typed_runs
from schemafilter_turbosync.layout import Floats, Ints, joined, positions

STRAY = 0.06
"""The share of tokens that follow no peer, because each source has habits of its own."""
REORDERED = 0.15
"""The share of tokens that the peers have too, but in another place."""
END_PRIOR = 4.0
"""Sightings of a word before its own habit of ending values outweighs that of its shape."""
LENGTH_SPREAD = 0.25
"""How far the logarithm of a value's length strays from those seen."""
LENGTH_WEIGHT = 0.6
"""Shapes already say something about length, so it counts only in part."""
LABEL_ODDS = 4.0
"""Nats that a label earns in the field where other sources print it."""
TYPE_ODDS = 7.5
"""Nats that a whole date, price or such earns in a field of that type."""
ANY_TYPE_ODDS = 5.5
"""What it earns with no such field: it is still likelier whole than in pieces."""
LONGEST = 128
"""Longer values count as this many words."""


class Chances(NamedTuple):
    """By field, each token's chance to start a value, to follow its neighbour, and to end one."""

    first: Floats
    then: Floats
    end: Floats

    def mixed(self, other: Chances, weight: float) -> Chances:
        return Chances(*(a + weight * (b - a) for a, b in zip(self, other, strict=True)))


class Examples:
    """The example values of some fields, parted into labels and tokens."""

    def __init__(self, learner: HmmLearner, fields: Sequence[Spans]) -> None:
        starts, self.ends = joined(fields)
        self.count = count = len(fields)
        self.field = field = np.repeat(np.arange(count), [len(spans.starts) for spans in fields])
        after = learner.label_ends[starts]
        labelled = (after > starts) & (after < self.ends)
        self.labels = Seen(after[labelled] - 1, field[labelled], count)
        self.starts = np.where(labelled, after, starts)
        first, stop = learner.first[self.starts], learner.first[self.ends]
        self.first, self.last = Seen(first, field, count), Seen(stop - 1, field, count)
        self.all = Seen(positions(first, stop), np.repeat(field, stop - first), count)
        self.later = Seen(positions(first + 1, stop), np.repeat(field, stop - first - 1), count)
        values, tokens = np.bincount(field), np.bincount(self.all.field)
        self.end_rate = (values / (tokens + 1))[:, None]

    def shares(self, keys: Ints, size: int) -> Floats:
        """Return, by field, the share of values with each key."""
        counts = np.bincount(self.field * size + keys, minlength=self.count * size)
        return np.asarray(counts.reshape(-1, size) / np.bincount(self.field)[:, None])

    def end_chance(self, keys: Ints, asked: slice, prior: Floats) -> Floats:
        ends = self.last.tally(keys, asked) + END_PRIOR * prior
        return np.minimum(ends / (self.all.tally(keys, asked) + END_PRIOR), 0.999)


class HmmLearner:
    def __init__(self, corpus: Corpus) -> None:
        per_word = [tokens_of(word) for word in corpus.words]
        tokens = [token for some in per_word for token in some]
        self.first = np.cumsum([0, *map(len, per_word)])
        """Each word's first token."""
        self.token = numbered(tokens)
        self.word = numbered(token.word for token in tokens)
        self.shape = numbered(token.shape for token in tokens)
        self.kind = numbered(token.kind for token in tokens)
        self.state = self.shape * 2
        self.state[self.first[:-1]] += 1  # A shape after a space differs from one inside a word.
        self.state_pair, self.state_before = paired(self.state), np.roll(self.state, 1)
        self.word_pair, self.word_before = paired(self.word), np.roll(self.word, 1)
        self.nothing = np.zeros_like(self.state)
        self.label_ends = corpus.label_ends
        self.label_word = numbered(word.lower().rstrip(":.") for word in corpus.words)
        self.type_ends, self.types = typed_runs(corpus.words)
        self.any_kind, self.any_state = share(self.kind), share(self.state)
        self.any_token = share(self.token) / share(self.shape)
        cells, everywhere = Examples(self, [corpus.cells]), slice(0, len(tokens))
        self.anything = self._chain(cells, everywhere, self.any_state, self.any_token)
        either = np.maximum(self.anything.first, self.anything.then)
        self.label_cost = np.append(0, np.cumsum(np.log(either)))[self.first]

    def fit(self, examples: Sequence[Spans], region: range) -> Callable[[Spans], Floats]:
        score = self.fit_all([joined(examples)] if examples else [], region)
        return lambda spans: score(spans)[0]

    def fit_all(self, fields: Sequence[Spans], region: range) -> Callable[[Spans], Floats]:
        """Scores have a row for each field, and a last one for text of no field in particular."""
        asked = slice(self.first[region.start], self.first[region.stop])
        words = slice(region.start, region.stop)
        anything = Chances(*(chance[:, asked] for chance in self.anything))
        examples = Examples(self, fields)
        own = self._chances(examples, asked).mixed(anything, STRAY)
        first, then, end = map(np.vstack, zip(own, anything, strict=True))
        # With running sums, a span costs two look-ups however long it is.
        running = np.cumsum(np.log(then * (1 - np.roll(end, 1, axis=1))), axis=1)
        edges = self.first[region.start : region.stop + 1] - asked.start
        opening = (np.log(first) - running).take(edges[:-1], axis=1)
        closing = (np.log(end) + running).take(edges[1:] - 1, axis=1)
        length = _with_row(_length_odds(examples), 0)
        type_odds = _with_row(self._type_odds(examples), ANY_TYPE_ODDS)
        type_odds[-1, -1] = -np.inf
        label_odds = _with_row(
            LABEL_ODDS * examples.labels.tally(self.label_word, words).clip(0, 1), 0
        )

        def value(starts: Ints, ends: Ints) -> Floats:
            total = opening.take(starts - region.start, axis=1)
            total += closing.take(ends - 1 - region.start, axis=1)
            total += length.take(ends - starts, axis=1, mode="clip")
            (typed,) = (self.type_ends[starts] == ends).nonzero()
            if len(typed):
                whole = total[-1, typed] + type_odds[:, self.types[starts[typed]] - 1]
                total[:, typed] = np.logaddexp(total[:, typed], whole)
            return np.asarray(total)

        def score(spans: Spans) -> Floats:
            """The forward sum. The label state is left once, so there are at most two paths."""
            starts, ends = spans
            total, after = value(starts, ends), self.label_ends[starts]
            (some,) = ((after > starts) & (after < ends)).nonzero()
            if len(some):
                label = self.label_cost[after[some]] - self.label_cost[starts[some]]
                label = label + label_odds[:, after[some] - 1 - region.start]
                total[:, some] = np.logaddexp(
                    total[:, some], label + value(after[some], ends[some])
                )
            return total

        return score

    def _chain(self, examples: Examples, asked: slice, state: Floats, token: Floats) -> Chances:
        """Return the chances by shape alone. ``state`` is a shape's chance in any place."""
        return Chances(
            token * examples.first.chance(self.state, self.nothing, asked, state),
            token * examples.later.chance(self.state_pair, self.state_before, asked, state),
            examples.end_chance(self.shape, asked, examples.end_rate),
        )

    def _chances(self, examples: Examples, asked: slice) -> Chances:
        any_kind = self.any_kind[asked]
        state = examples.all.chance(self.kind, self.nothing, asked, any_kind)
        state *= examples.all.chance(self.state, self.kind, asked, self.any_state[asked] / any_kind)
        token = examples.all.chance(self.token, self.shape, asked, self.any_token[asked])
        by_shape = self._chain(examples, asked, state, token)
        by_word = Chances(
            examples.first.chance(self.word, self.nothing, asked, by_shape.first),
            examples.later.chance(self.word_pair, self.word_before, asked, by_shape.then),
            examples.end_chance(self.word, asked, by_shape.end),
        )
        anywhere = Chances(state * token, state * token, np.minimum(examples.end_rate, 0.5))
        return by_word.mixed(anywhere, REORDERED)

    def _type_odds(self, examples: Examples) -> Floats:
        whole = self.type_ends[examples.starts] == examples.ends
        shares = examples.shares(self.types[examples.starts] * whole, len(NAMES) + 1)[:, 1:]
        return np.asarray(TYPE_ODDS + np.log(shares @ KINSHIP + 1e-3))


def _length_odds(examples: Examples) -> Floats:
    """Return how much likelier each length is than under the chain's own geometric law."""
    lengths = np.maximum(np.arange(LONGEST), 1)
    seen = examples.shares(np.minimum(examples.ends - examples.starts, LONGEST - 1), LONGEST)
    near = np.exp(-0.5 * (np.log(lengths[:, None] / lengths) / LENGTH_SPREAD) ** 2) / lengths
    smooth = seen @ (near / near[:, 1:].sum(axis=1, keepdims=True))
    stop = 1 / (seen @ lengths + 0.1)[:, None]
    geometric = np.maximum(stop * (1 - stop) ** (lengths - 1), 1e-4)
    return np.asarray(LENGTH_WEIGHT * np.log((1 - STRAY) * smooth / geometric + STRAY))


def _with_row(table: Floats, value: float) -> Floats:
    """Add the row for text of no field in particular."""
    return np.vstack([table, np.full(table.shape[1], value)])
