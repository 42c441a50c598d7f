"""How likely each set is to hold the records, and how likely it is that any does."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p

import numpy as np

from schemafilter.classify.forest import Measures
from schemafilter.classify.model import Model
from schemafilter.classify.words import sigmoid
from schemafilter.learning.records.features import measure_sets
from schemafilter.learning.records.regions import RECORDS, Region
from schemafilter.learning.records.scoring import MOSTLY, set_rows, shape_row
from schemafilter.plugin.parts import Feature, declared
from schemafilter.values.quoting import shortened

DECISIVE = 100.0
"""Log-odds that no fitted evidence outweighs."""
BARE_PAGE = 1500
"""Characters. The model has met few real pages with so little text."""
ALL_THERE_IS = 0.95
"""How likely a list is on a bare page with no heading and no other text."""


@dataclass(frozen=True)
class Ranked:
    region: Region
    number: int
    """What ``--region`` calls it."""
    probability: float
    """That it gives the right records, if the pages have a list."""
    score: float

    def __str__(self) -> str:
        records = self.region.records
        return f'{len(records)} of {self.region}, like "{shortened(records[0].text)}"'


class Ranking:
    """The sets, likeliest first. Of several that give much the same records, only the best."""

    def __init__(
        self, regions: Sequence[Region], model: Model, features: Sequence[Feature]
    ) -> None:
        self.ranked: list[Ranked] = []
        self.every: list[Ranked] = []
        """All the sets. An example may fit only one of those that are much the same."""
        self.list_probability = 0.0
        self._model = model
        if not regions:
            return
        table = measure_sets(regions, features)
        self._rows = set_rows(table, model.set_words)
        added = np.array(
            [declared(features, r) + DECISIVE * (r.type.name == RECORDS) for r in regions]
        )
        fitted = model.sets.scores(self._rows)
        scores = fitted + added.astype(np.float32)
        order = [int(at) for at in np.argsort(-scores, kind="stable")]
        self._shape = shape_row(table, self._rows, scores, model.page_words)
        odds_of_a_list = model.shape.scores(self._shape) + added[order[0]]
        self.list_probability = float(sigmoid(odds_of_a_list)[0])
        if _is_all_there_is(self._shape) and not regions[order[0]].address:
            self.list_probability = max(self.list_probability, ALL_THERE_IS)
        self._regions, self._features = regions, features
        counts = np.array([len(region.records) for region in regions])
        is_same = (
            (table.inside >= MOSTLY)
            & (counts[:, None] * MOSTLY <= counts)
            & (counts * MOSTLY <= counts[:, None])
        )
        is_same = (is_same & is_same.T) | np.eye(len(regions), dtype=bool)
        # Embedded data may hold one list in two places, or repeat the list that is shown.
        said = [
            {n.text for r in region.records[:2] for top in r.nodes for n in top.walk() if n.is_text}
            for region in regions
        ]
        for at in (at for at, region in enumerate(regions) if region.address):
            for other in np.flatnonzero(counts == counts[at]):
                is_copy = 2 * len(said[at] & said[other]) > min(len(said[at]), len(said[other]))
                is_same[at, other] = is_same[other, at] = is_copy or other == at
        leaders: list[int] = []
        for at in order:
            if not is_same[at, leaders].any():
                leaders.append(at)
        self._leaders = leaders
        # Each score is the log-odds of being right alone, and only one of the leaders can be.
        odds = np.exp((scores - scores.max()).astype(float))
        for at in order:
            number = int(is_same[at, leaders].argmax()) + 1
            found = Ranked(
                regions[at], number, float(odds[at] / odds[leaders].sum()), float(scores[at])
            )
            self.every.append(found)
            self.ranked += [found] * (at in leaders)

    def reasons_for_the_best(self) -> list[str]:
        rival = self._leaders[1] if len(self._leaders) > 1 else None
        best, *others = (self._regions[at] for at in self._leaders[:2])
        own = [
            feature.name
            for feature in self._features
            if declared([feature], best) > sum(declared([feature], other) for other in others)
        ]
        return own + self._model.sets.reasons(self._rows, self._leaders[0], rival)

    def reasons_for_the_shape(self, *, is_list: bool) -> list[str]:
        return self._model.shape.reasons(self._shape, 0, None, 1 if is_list else -1)


def _is_all_there_is(best: Measures) -> bool:
    is_alone = best["share_of_the_main_text"] > 0 and not best["main_text_outside"].any()
    is_bare = best["page_text"] < log1p(BARE_PAGE)
    return bool(
        is_alone
        and is_bare
        and np.isnan(best["heading_length"])
        and not best["labelled_pairs"].any()
    )
