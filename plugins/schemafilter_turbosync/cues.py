"""Turns the models' cuts into cues that a wrapper can follow without the models."""

from __future__ import annotations

from collections import Counter

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from schemafilter import Split
from schemafilter_turbosync.cutting import Cut
from schemafilter_turbosync.layout import Floats, Ints, Layout, Piece

WORST = -7.0
"""A value that the models get wrong counts against a rule by no more than this many nats."""
PLAIN_RULE_LOSS = 0.15
"""Nats a value that one plain cue may lose against the models. It is likelier right than they."""
SHRINKAGE = 0.05
"""The pull of weights toward 0. Where the models waver, the column's habit then decides."""
COMMON = 0.25
"""A cue that this share of the values show is worth a weight, even if no cut is near it."""
SLIGHT = 0.05
"""Smaller weights are dropped."""


def cues_for(layout: Layout, whole: Piece, cut: Cut) -> dict[str, float]:
    """Return one cue that places the cuts, if there is one, or else the weights of many."""
    rows: list[list[str]] = []
    odds: list[float] = []
    starts: list[int] = []
    by_value = np.split(np.maximum(cut.odds, WORST), cut.gaps.firsts[1:])
    for text, some in zip(layout.texts(whole.spans), by_value, strict=True):
        gaps = Split.gaps(text)
        if len(gaps) == len(some):
            starts.append(len(rows))
            rows += [gap.cues for gap in gaps]
            odds += some.tolist()
    counts = Counter(cue for row in rows for cue in row)
    useful = {cue for row, odd in zip(rows, odds, strict=True) if odd > WORST / 2 for cue in row}
    names = [cue for cue in counts if cue in useful or counts[cue] >= COMMON * len(starts)]
    column = {cue: at for at, cue in enumerate(names)}
    cells = [(at, column[cue]) for at, row in enumerate(rows) for cue in row if cue in column]
    if not cells:
        return {}
    shown = csr_array((np.ones(len(cells)), np.transpose(cells)), shape=(len(rows), len(names)))
    problem = shown, np.array(odds), np.array(starts), names
    return _plain_rule(*problem) or _weights(*problem)


def _plain_rule(shown: csr_array, odds: Floats, starts: Ints, names: list[str]) -> dict[str, float]:
    """Try "cut at the first gap with this cue", with all on one side where there is none."""
    (common,) = (shown.sum(axis=0) >= COMMON * len(starts)).nonzero()
    places = np.where(shown[:, common].toarray(), np.arange(len(odds))[:, None], len(odds))
    first = np.minimum.reduceat(places, starts)
    best = np.maximum.reduceat(odds, starts).mean()
    options = []
    for rest, fallback in (
        ({}, starts),
        ({"all right": 0.5}, np.append(starts[1:], len(odds)) - 1),
    ):
        losses = best - odds[np.where(first < len(odds), first, fallback[:, None])].mean(axis=0)
        for at, loss in zip(common, losses, strict=True):
            options.append((round(loss, 2), _fragility(names[at]), {**rest, names[at]: 1.0}))
    loss, _, rule = min(options, key=lambda option: option[:2], default=(np.inf, 0, {}))
    return rule if loss <= PLAIN_RULE_LOSS else {}


def _fragility(cue: str) -> int:
    """Of cues that do equally well, a label or separator outlasts a shape, and a shape a count."""
    if cue.endswith(":") and cue.startswith(("before word", "one word before")):
        return 0
    return 1 if cue.startswith("at ") and "space" not in cue else 3 if cue[0].isdigit() else 2


def _weights(shown: csr_array, odds: Floats, starts: Ints, names: list[str]) -> dict[str, float]:
    """Fit a log-linear choice among each value's gaps, to agree with the models."""
    value = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(odds)))
    by_cue = shown.T.tocsr()

    def chances(scores: Floats) -> tuple[float, Floats]:
        totals = np.logaddexp.reduceat(scores, starts)
        return totals.sum(), np.exp(scores - totals[value])

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = shown @ weights
        (total, own), (agreed, joint) = chances(scores), chances(scores + odds)
        pull = SHRINKAGE * weights
        return total - agreed + float(pull @ weights) / 2, by_cue @ (own - joint) + pull

    options = {"maxiter": 40}
    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options=options).x
    ranked = sorted(
        zip(names, found.round(2).tolist(), strict=True), key=lambda pair: -abs(pair[1])
    )
    return {cue: weight for cue, weight in ranked if abs(weight) >= SLIGHT}
