"""Fits a whole model, or teaches one more sites.

The trees see the words' scores as a feature. So that they learn how far to trust those on a new
site, each site's scores come from weights that were fitted without its fold.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from zlib import crc32

import numpy as np
from sklearn.linear_model import LogisticRegression

from schemafilter.classify.forest import Forest, Measures
from schemafilter.classify.model import Model
from schemafilter.classify.words import Hashes, WordWeights, hash_of, words_in
from schemafilter.learning.columns.names import Names
from schemafilter.learning.columns.scoring import USUAL_NAME, Pairs, usual_names
from schemafilter.learning.records.scoring import set_rows, shape_row
from schemafilter.training import lessons
from schemafilter.training.boosting import Batch, fit_forest
from schemafilter.training.descent import LEAST_SITES, Lesson, Schedule, fit_words
from schemafilter.training.labelling import Labelled

FOLDS = 5
SCHEDULES = {
    "set_words": Schedule(rounds=8, rate=0.08, dropout=0.3),
    "page_words": Schedule(rounds=8, rate=0.04, dropout=0.5),
    "topic_words": Schedule(rounds=8, rate=0.08, dropout=0.3),
    "leaf_words": Schedule(rounds=8, rate=0.04, dropout=0.25),
}
TREES = {
    "sets": {
        "max_iter": 300,
        "max_leaf_nodes": 31,
        "learning_rate": 0.05,
        "min_samples_leaf": 15,
        "max_features": 0.12,
    },
    "shape": {
        "max_iter": 400,
        "max_leaf_nodes": 6,
        "learning_rate": 0.03,
        "min_samples_leaf": 20,
        "max_features": 0.08,
    },
    "columns": {
        "max_iter": 200,
        "max_leaf_nodes": 40,
        "learning_rate": 0.075,
        "min_samples_leaf": 40,
    },
}
EVERY_FOREST = {"max_features": 0.25, "l2_regularization": 5.0, "max_depth": 9}
STYLING = 0.035
"""A word is about looks if this share of the sites has it in a class, and no column is named so."""


def fold_of(group: str, folds: int = FOLDS) -> int:
    return crc32(group.encode(errors="replace")) % folds


@dataclass
class Fit:
    """The parts of a model, each fitted when it is first needed, without any one fold."""

    sites: Sequence[Labelled]
    names: Names
    folds: int = FOLDS

    def __post_init__(self) -> None:
        self.fitted: dict[tuple[str, int | None], WordWeights | Forest] = {}
        self._fold = {id(site): fold_of(site.site.group, self.folds) for site in self.sites}

    def model(self, without: int | None = None) -> Model:
        """Return the model of all the sites, or of all but one fold's."""
        return Model(
            **{part: self.words(part, without) for part in SCHEDULES},  # type: ignore[arg-type]
            **{part: self.forest(part, without) for part in TREES},  # type: ignore[arg-type]
            calibration=self._calibration(without),
            names=_name_counts(self._sites(without)),
            own_names=[],
            styling=_styling(self._sites(without)),
        )

    def words(self, part: str, without: int | None) -> WordWeights:
        if (part, without) not in self.fitted:
            taught = _lessons(part, self._sites(without), self.names, None)
            self.fitted[part, without] = fit_words(taught, SCHEDULES[part])
        words = self.fitted[part, without]
        assert isinstance(words, WordWeights)
        return words

    def forest(self, part: str, without: int | None) -> Forest:
        if (part, without) not in self.fitted:
            batches = [batch for batch in getattr(self, f"_{part}") if batch.fold != without]
            self.fitted[part, without] = fit_forest(batches, **EVERY_FOREST | TREES[part])
        forest = self.fitted[part, without]
        assert isinstance(forest, Forest)
        return forest

    def part(self, part: str, without: int | None) -> WordWeights | Forest:
        return self.words(part, without) if part in SCHEDULES else self.forest(part, without)

    def _sites(self, without: int | None) -> list[Labelled]:
        return [site for site in self.sites if self._fold[id(site)] != without]

    def set_rows(self, site: Labelled) -> Measures:
        assert site.sets
        return set_rows(site.sets, self.words("set_words", self._fold[id(site)]))

    def shape_row(self, site: Labelled) -> Measures:
        assert site.sets
        fold, rows = self._fold[id(site)], self.set_rows(site)
        scores = self.forest("sets", fold).scores(rows)
        return shape_row(site.sets, rows, scores, self.words("page_words", fold))

    def pairs(self, site: Labelled) -> Pairs:
        assert site.leaves
        fold = self._fold[id(site)]
        usual = usual_names(self._counts[fold], site.is_list, self.names)
        words, topics = self.words("leaf_words", fold), self.words("topic_words", fold)
        return Pairs(site.leaves, words, topics, usual)

    @cached_property
    def _counts(self) -> list[dict[str, dict[str, int]]]:
        return [_name_counts(self._sites(fold)) for fold in range(self.folds)]

    def _batch(self, site: Labelled, measures: Measures, right: Iterable[float]) -> Batch:
        return Batch(
            self._fold[id(site)], measures, np.fromiter(right, np.float32), site.site.weight
        )

    @cached_property
    def _sets(self) -> list[Batch]:
        return [
            self._batch(site, self.set_rows(site), lessons.against_best(site.set_f1))
            for site in self.sites
            if site.set_f1 is not None and lessons.has_its_set(site)
        ]

    @cached_property
    def _shape(self) -> list[Batch]:
        usable = (site for site in self.sites if site.sets and site.leaves)
        return [self._batch(site, self.shape_row(site), [site.is_list]) for site in usable]

    @cached_property
    def _columns(self) -> list[Batch]:
        return [batch for site in self.sites if site.leaves for batch in self.column_batches(site)]

    def column_batches(self, site: Labelled) -> list[Batch]:
        found = lessons.column_rows(site, self.pairs(site), self.names)
        return [self._batch(site, rows, right) for rows, right in found]

    @cached_property
    def _choices(self) -> list[tuple[int, float, float]]:
        """For each name of a real site: the fold, the best score, and how right it is."""
        choices = []
        for site in (site for site in self.sites if site.leaves and not site.site.is_derived):
            fold, pairs = self._fold[id(site)], self.pairs(site)
            for text in (*lessons.names_in(site).values(), *site.absent):
                name = self.names(text)
                if len(leaves := pairs.shortlist(name, is_asked=True)):
                    scores = self.forest("columns", fold).scores(
                        pairs.rows(name, leaves, is_asked=True)
                    )
                    right = site.column_precision.get(text)
                    best = leaves[scores.argmax()]
                    choices.append((fold, scores.max(), 0.0 if right is None else right[best]))
        return choices

    def _calibration(self, without: int | None) -> list[float]:
        scores, right = np.array([rest for fold, *rest in self._choices if fold != without]).T
        line = LogisticRegression().fit(
            np.tile(scores, 2)[:, None],
            np.arange(2 * len(scores)) < len(scores),
            sample_weight=np.append(right, 1 - right),
        )
        return [round(line.coef_.item(), 3), round(line.intercept_.item(), 3)]


def teach(base: Model, sites: Sequence[Labelled], names: Names) -> Model:
    """Go on fitting a model's words on more sites. Its trees stay, since they know no name."""
    own = _name_counts(sites, base)
    taught = {
        part: fit_words(found, SCHEDULES[part], getattr(base, part))
        for part in SCHEDULES
        if (found := _lessons(part, sites, names, base))
    }
    counts = {
        shape: base.names[shape]
        | {name: base.names[shape].get(name, 0) + USUAL_NAME for name in found}
        for shape, found in own.items()
    }
    spelt = (name for site in sites for name in lessons.names_in(site).values())
    own_names = list(dict.fromkeys([*spelt, *base.own_names]))
    return replace(base, **taught, names=counts, own_names=own_names)  # type: ignore[arg-type]


def _lessons(
    part: str, sites: Sequence[Labelled], names: Names, base: Model | None
) -> list[Lesson]:
    counts = _name_counts(sites, base)
    least = 1 if base else USUAL_NAME
    usual = {
        shape: [n for n, count in found.items() if count >= least]
        for shape, found in counts.items()
    }
    groups = defaultdict(set)
    for site in sites:
        for name in (*lessons.names_in(site).values(), *site.absent):
            groups[names(name).meaning].add(site.site.group)
    meanings = {meaning for meaning, found in groups.items() if base or len(found) >= LEAST_SITES}
    makers: dict[str, Callable[[Labelled], Iterable[Lesson]]] = {
        "set_words": lessons.set_lessons,
        "page_words": lessons.page_lessons,
        "topic_words": lambda site: lessons.topic_lessons(
            site, usual["list" if site.is_list else "page"]
        ),
        "leaf_words": lambda site: lessons.leaf_lessons(site, names, meanings),
    }
    return [lesson for site in sites for lesson in makers[part](site) if lesson.questions]


def _name_counts(sites: Sequence[Labelled], base: Model | None = None) -> dict[str, dict[str, int]]:
    """A user's own spelling of a name counts as it is."""
    found: dict[str, set[tuple[str, str]]] = {"list": set(), "page": set()}
    for site in (site for site in sites if not site.site.is_derived):
        named = lessons.names_in(site)
        spelt = named.values() if base else named
        found["list" if site.is_list else "page"] |= {(name, site.site.group) for name in spelt}
    return {
        shape: dict(sorted(Counter(n for n, _ in pairs).items())) for shape, pairs in found.items()
    }


def _styling(sites: Sequence[Labelled]) -> Hashes:
    sites = [site for site in sites if not site.site.is_derived]
    uses = {(word, site.site.group) for site in sites for word in site.class_words}
    groups = len({site.site.group for site in sites})
    named = {
        word for site in sites for name in lessons.names_in(site) for word in words_in(name)[-1:]
    }
    counts = Counter(word for word, _ in uses)
    words = [
        word for word, count in counts.items() if count > STYLING * groups and word not in named
    ]
    return np.unique(np.array(list(map(hash_of, words)), np.uint32))
