"""What the other sources, the references and the rules say about one source's text."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from schemafilter import Spans
from schemafilter_turbosync.layout import Floats, Piece

RARITY_COST = 1.15
"""Nats a record, per unit of log rarity, for using a field that few other sources have."""
OWN_SIGHTINGS = 0.5
"""A field that no other source has counts as seen this often: among few sources it is no rarity."""
LEAST_SUPPORT = 0.05
"""However many sources there are, one may have a field of its own."""
CREDIBLE = 0.5
"""From this support on, a field is believed in full; a rarer one may be a shared mistake."""
ODDNESS = 1.5
"""Nats a record from which a poor fit is put down to the source's format, and grows slowly."""


def meets(test: Callable[[Spans], Floats], piece: Piece) -> bool:
    """Whether most of a column's values meet a rule."""
    odds = test(piece.spans)
    return 2 * int(np.count_nonzero(odds > 0)) > len(odds)


class Judge:
    """Scores spans under each shared field, and last under "a field of this source's own".

    ``support`` is the share of the ``others`` that have each field. ``rules`` tests spans
    against a field's rule; a rule that no other source meets has a row here but none in ``model``.
    """

    def __init__(
        self,
        model: Callable[[Spans], ArrayLike],
        support: Sequence[float],
        others: int,
        rules: Mapping[int, Callable[[Spans], Floats]],
    ) -> None:
        self.model = model
        self.rules = rules
        self.has_peers = others > 0
        self.own = len(support)
        shares = np.maximum([*support, OWN_SIGHTINGS / (others + 1)], LEAST_SUPPORT)
        self.belief = np.minimum(shares / CREDIBLE, 1)
        self.belief[-1] = 0
        self.costs = -RARITY_COST * np.log(shares)

    def scores(self, spans: Spans) -> Floats:
        """Return log-probabilities, with a row per field."""
        known = np.asarray(self.model(spans), dtype=float)
        odds = np.zeros((self.own + 1, known.shape[1]))
        odds[: len(known)] = known - known[-1]
        odds = np.minimum(odds, odds * self.belief[:, None])
        for field, test in self.rules.items():
            # The peers' model counts only where it agrees with the rule.
            ruled = test(spans)
            odds[field] = ruled + odds[field] * (odds[field] * ruled > 0)
        return np.asarray(known[-1] + odds)

    def fit(self, piece: Piece) -> Floats:
        """Return, by field, the mean log-probability of a column, less the field's cost."""
        return self.pooled(self.scores(piece.spans), len(piece.starts))

    def meets_a_rule(self, piece: Piece) -> bool:
        return any(meets(test, piece) for test in self.rules.values())

    def pooled(self, scores: Floats, records: int) -> Floats:
        """Sum up a column. Its values share one format, so an odd one is not held against each."""
        if not scores.shape[1]:
            return np.zeros(len(scores))
        means = scores.mean(axis=1)
        odds = means - means[-1]
        odds = np.maximum(odds, 0) - ODDNESS * np.log1p(np.maximum(-odds, 0) / ODDNESS)
        return np.asarray((means[-1] + odds - self.costs) * (scores.shape[1] / records))
