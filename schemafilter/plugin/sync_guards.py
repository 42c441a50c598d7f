"""The guards round the parts of sync that a plugin can replace."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from schemafilter.plugin.blame import Blame, call, collect
from schemafilter.plugin.sync_parts import Corpus, SourceField, Spans


def match(
    blame: Blame, matcher: Callable[..., Any], fields: Sequence[SourceField]
) -> list[list[SourceField]]:
    unused = set(fields)
    groups = [call(blame, list, group) for group in collect(blame, matcher, Iterable, list(fields))]
    for field in (field for group in groups for field in group):
        if not isinstance(field, SourceField) or field not in fields:
            raise blame.error(f"returned {field!r:.60}, which is not one of the fields it got")
        if field not in unused:
            raise blame.error(f"returned the field {field.name!r} of {field.source} twice")
        unused.remove(field)
    return groups


class Learner:
    """Stands in for a field model's learner, and checks the scores of what it fits."""

    def __init__(self, blame: Blame, learner: Callable[..., Any], corpus: Corpus) -> None:
        self._blame = blame
        self._learner = call(blame, learner, corpus)

    def fit(self, examples: Sequence[Spans], region: range) -> Callable[[Spans], Any]:
        import numpy as np

        blame = self._blame
        model = call(blame, lambda: self._learner.fit(examples, region))

        def score(spans: Spans) -> Any:
            scores = call(blame, lambda: np.asarray(model(spans), dtype=float))
            # Minus infinity is a fair log-probability; NaN and plus infinity fail the comparison.
            if scores.shape != spans.starts.shape or not (scores < np.inf).all():
                raise blame.error("did not return one log-probability per span")
            return scores

        return score
