"""The chosen field model, as one function that scores spans under several fields at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from schemafilter import Context, Corpus, Spans
from schemafilter_turbosync.hmm import HmmLearner
from schemafilter_turbosync.layout import Floats

FitAll = Callable[[Sequence[Spans], range], Callable[[Spans], Floats]]
"""Learns fields from their examples. Scores have a row for each, and a last for any text."""

IMPOSSIBLE = -1e4
"""Stands in for minus infinity, so that differences between scores stay numbers."""


def learner_for(context: Context, corpus: Corpus) -> FitAll:
    name = context.options.get("field_model") or "hmm"
    if name == "hmm":  # It is several times faster with all fields in one array.
        return HmmLearner(corpus).fit_all
    learner = context.registry.field_models[name].learner(corpus)

    def fit_all(fields: Sequence[Spans], region: range) -> Callable[[Spans], Floats]:
        models = [
            learner.fit(examples, region) for examples in [*([spans] for spans in fields), []]
        ]
        return lambda spans: np.maximum(
            [np.asarray(model(spans), float) for model in models], IMPOSSIBLE
        )

    return fit_all
