"""Rates the leaves of some records for a name, by the model and by what plugins declare."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import tanh
from statistics import fmean
from typing import NamedTuple

import numpy as np

from schemafilter.classify.model import Model
from schemafilter.classify.words import words_in
from schemafilter.learning.columns.features import measure_leaves
from schemafilter.learning.columns.names import OTHER, Name, Names
from schemafilter.learning.columns.scoring import MATCHES, Pairs, usual_names
from schemafilter.learning.leaves.embedded import is_embedded
from schemafilter.learning.leaves.gathering import Leaves, overlap
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.leaves.pieces import cut_leaf
from schemafilter.plugin.parts import Feature, declared
from schemafilter.plugin.registry import Registry
from schemafilter.schema.types import Instance, Kind, SchemaType
from schemafilter.values.kinds import USUAL
from schemafilter.wrapper.model import Selector

SURE = 0.6
"""An asked column that is less likely than this to be right is announced as a guess."""
DECLARED = 3.0
"""Log-odds for values that look as a user's rule, table or vocabulary says that they should."""


_AT_THE_LEAF = [
    at
    for at, name in enumerate(MATCHES)
    if not name.endswith(("outer", "heading", "hinted", "unlike"))
]
_WHOLE = r"(?!(?<=\d)[.,]?\d|(?<=\d[.,])\d)({})(?!(?<=\d)[.,]?\d)"
"""A pattern may not start or end inside a number."""


class Rated(NamedTuple):
    leaf: Leaf
    score: float

    @property
    def probability(self) -> float:
        return (1 + tanh(self.score / 2)) / 2


@dataclass(eq=False)
class Column:
    """A field to be: some leaves, of which the first with a value counts, or a list of objects."""

    name: str
    leaves: list[Leaf] = field(default_factory=list)
    many: bool = False
    confidence: float = 1.0
    """That its values are right, if the records are. Without leaves, that there are none."""
    columns: list[Column] = field(default_factory=list)
    type: SchemaType | None = None
    """The set of the objects."""
    rivals: list[Leaf] = field(default_factory=list)
    wanted: float = 1.0
    """For a name that nobody asked for, the probability that a person would have given it."""
    support: float | None = None
    """If an example has settled it, the confidence that it would have had."""

    @property
    def all_leaves(self) -> list[Leaf]:
        return [*self.leaves, *(leaf for inner in self.columns for leaf in inner.all_leaves)]


class Rater:
    """``asked`` are the names that may bring their own ways to cut a text."""

    def __init__(
        self, leaves: Leaves, model: Model, registry: Registry, names: Names, asked: Sequence[Name]
    ) -> None:
        self.leaves, self.model, self.registry, self.names = leaves, model, registry, names
        for name in asked:
            if name.pattern or name.term.choices:
                way, sample = (
                    Selector(cut=_WHOLE.format(name.pattern) if name.pattern else ""),
                    leaves.sample,
                )
                texts = [leaf for leaf in leaves.all if leaves.may_be_cut(leaf) and not leaf.whole]
                texts.sort(key=lambda leaf: len(leaf.instances[0].text))
                pieces = (cut_leaf(leaf, way, sample, name.term.choices) for leaf in texts)
                leaves.add(filter(None, pieces))
        self.table = measure_leaves(leaves, registry.features_of("field"))
        usual = usual_names(model.names, leaves.is_list, names)
        self.pairs = Pairs(self.table, model.leaf_words, model.topic_words, usual)
        self.left_out: list[Leaf] = []
        """The data that a plain table had no room for."""
        self._asked = asked
        self._of_pages: dict[Instance, Rater] = {}
        self._numbers = {leaf: number for number, leaf in enumerate(leaves.all)}

    def rate(
        self, name: Name, *, is_asked: bool = True, among: Sequence[Leaf] | None = None
    ) -> list[Rated]:
        """Return the likeliest leaves, or all of those given, the best first."""
        if among is None:
            numbers = self._shortlist(name, is_asked)
        else:
            numbers = np.array([self._numbers[leaf] for leaf in among], np.intp)
        if not len(numbers):
            return []
        scores = self.model.columns.scores(self.pairs.rows(name, numbers, is_asked=is_asked))
        leaves = (self.leaves.all[number] for number in numbers)
        if self._is_a_stranger(name):
            scores = scores - DECLARED * (self.pairs.matches(name)[numbers].max(axis=1) == 0)
        rated = (
            Rated(leaf, float(s) + self._declared(name, leaf))
            for leaf, s in zip(leaves, scores, strict=True)
        )
        return sorted(rated, key=lambda found: -found.score)

    def confidence(self, rated: Rated) -> float:
        """That the values are right, for a leaf that was chosen for an asked name."""
        slope, intercept = self.model.calibration
        return Rated(rated.leaf, slope * rated.score + intercept).probability

    def renewed(self) -> Rater:
        """Return a rater that also knows the leaves that were added since this one was made."""
        if len(self._numbers) == len(self.leaves.all):
            return self
        return Rater(self.leaves, self.model, self.registry, self.names, self._asked)

    def of_page(self, record: Instance) -> Rater:
        """Return the rater for one of several pages, as if it were alone."""
        if record not in self._of_pages:
            facts = [child for child in self.leaves.records.children if is_embedded(child)]
            alone = Leaves(SchemaType(Kind.TUPLE, [record], facts), self.leaves.kinds)
            self._of_pages[record] = Rater(
                alone, self.model, self.registry, self.names, self._asked
            )
        return self._of_pages[record]

    def says(self, leaf: Leaf, name: Name) -> bool:
        """Whether a leaf's label or header has the name, or a vocabulary's word for it."""
        number, where = self._numbers.get(leaf), MATCHES.index("said_in_label")
        return number is not None and bool(self.pairs.matches(name)[number, where])

    def is_named(self, leaf: Leaf, name: Name) -> bool:
        """The same for any of the words at the leaf, or at another that has its values."""
        number = self._numbers.get(leaf)
        return number is not None and self.pairs.matches(name)[number, _AT_THE_LEAF].max() > 0.4

    def say_the_same(self, leaf: Leaf, other: Leaf) -> bool:
        agreeing, numbers = self.table.agreeing, self._numbers
        return (
            leaf in numbers
            and other in numbers
            and bool(agreeing[numbers[leaf]] == agreeing[numbers[other]])
        )

    def are_one(self, leaf: Leaf, other: Leaf) -> bool:
        """The same values from the same place."""
        return leaf is other or (self.say_the_same(leaf, other) and overlap(leaf, other))

    def _is_a_stranger(self, name: Name) -> bool:
        """Nothing is known of its values, so only the page's words can speak for a leaf."""
        is_met = any(name.text in met for met in (*self.model.names.values(), self.model.own_names))
        is_described = (
            name.is_known or name.term.form != "text" or name.pattern or name.text == OTHER
        )
        return not (is_met or is_described)

    def _shortlist(self, name: Name, is_asked: bool) -> np.typing.NDArray[np.intp]:
        leaves, among = self.leaves.all, None
        if name.pattern or name.term.choices:
            among = np.flatnonzero([_looks_right(name, leaf) for leaf in leaves])
        shortlist = self.pairs.shortlist(name, is_asked=is_asked, among=among)
        if name.term.examples or (name.term.form == "title" and self._title_features):
            favoured = [at for at, leaf in enumerate(leaves) if self._declared(name, leaf) > 0]
            return np.union1d(shortlist, np.array(favoured, np.intp))
        return shortlist

    @cached_property
    def _title_features(self) -> list[Feature]:
        return [feature for feature in self.registry.features_of("title") if feature.weight]

    def _declared(self, name: Name, leaf: Leaf) -> float:
        if name.text == OTHER or leaf.kind != name.kind:
            return 0.0
        added = declared(self._title_features, leaf) if name.text in ("title", "name") else 0.0
        added = min(added, 0.0) if leaf.whole else added
        if name.is_declared:
            added += 2 * DECLARED * self.is_named(leaf, name)
            added += DECLARED * (
                bool(name.pattern or name.term.choices) + name.term.often_unlabelled / 2
            )
        if name.term.examples:
            known = {frozenset(words_in(text)) for text in name.term.examples[:200]}
            said = (frozenset(words_in(text)) for text in leaf.values[:10])
            shares = (max(len(ours & k) / (len(ours | k) or 1) for k in known) for ours in said)
            added += DECLARED * (4 * fmean(shares) - 1)
        return added


def _looks_right(name: Name, leaf: Leaf) -> bool:
    if name.term.choices:
        return leaf.choices is name.term.choices
    fitting = [
        re.fullmatch(name.pattern, text, re.IGNORECASE) is not None for text in leaf.values[:10]
    ]
    return fmean(fitting) >= USUAL
