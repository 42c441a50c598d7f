"""How far apart two instances are: one sum of named costs, with fitted weights."""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from math import expm1, log1p, sqrt

from rapidfuzz.distance import LCSseq

from schemafilter.classify.fitted import FITTED
from schemafilter.classify.profile import Vector, measure
from schemafilter.classify.semantic_trees import SemanticTree
from schemafilter.classify.values import measurer, spaced_sample
from schemafilter.pages.page import Page
from schemafilter.plugin.parts import Feature
from schemafilter.schema.types import Instance

MOST_LINES = 6
"""Matched lines whose texts are compared. More cost time and add no accuracy."""

HOPELESS = 2.0
"""No decision looks beyond this distance."""

MOST_PAGES = 4
"""Other pages in which a text is looked up to see whether it is constant."""

CONSTANT = 0.99
"""From this constancy up, an element is the template's own text, such as a header row."""


DECISIVE_SPREADS = 50
"""A feature that reaches the limit by itself within this many spreads tells types apart alone."""


class Comparer:
    """Compares the instances of one site, and remembers what it has measured."""

    def __init__(self, features: Iterable[Feature], pages: Sequence[Page] = ()) -> None:
        self.features = tuple(features)
        self._of_values = tuple(one for one in self.features if one.of == "value")
        self._of_subtrees = tuple(one for one in self.features if one.of == "subtree")
        steps = ((one, _deciding_step(one)) for one in self._of_subtrees)
        self._decisive = [(one, step) for one, step in steps if step is not None]
        self._measure_text = measurer(self._of_values)
        self._pages = spaced_sample(pages, MOST_PAGES + 1)
        self._trees: dict[object, SemanticTree] = {}
        self._distances: dict[tuple[SemanticTree, SemanticTree], float] = {}
        self._by_markup: dict[object, float] = {}
        self._statistics = lru_cache(None)(self._statistics_of)
        self._texts = lru_cache(None)(_texts_of)
        self.constancy = lru_cache(None)(self._constancy_of)

    def semantic_tree(self, instance: Instance) -> SemanticTree:
        """Return an instance in the form that ``distance`` and ``costs`` compare."""
        key = (instance.nodes, instance.attribute) if instance.nodes else instance
        if key not in self._trees:
            self._trees[key] = SemanticTree(instance)
        return self._trees[key]

    portrait = semantic_tree
    """Another name for ``semantic_tree``."""

    def marks(self, instance: Instance) -> tuple[int | None, ...]:
        """Where an instance stands on each feature that is weighty enough to decide by itself.

        Instances with different marks are compared, even if their markup is the same.
        """
        numbers = ((one.measure(instance), step) for one, step in self._decisive)
        return tuple(None if number is None else round(number / step) for number, step in numbers)

    def distance(self, a: SemanticTree, b: SemanticTree) -> float:
        """The sum of the costs, as a share of the limit: above 1, two types are likelier than one.

        Far above 1 it is only a lower bound, as texts are not read once the markup has decided.
        """
        if (a, b) not in self._distances:
            total = self.least_distance(a, b)
            if total < HOPELESS:
                total += sum(self._content(a, b).values()) / FITTED["subtree"]["limit"]
            self._distances[a, b] = self._distances[b, a] = total
        return self._distances[a, b]

    def least_distance(self, a: SemanticTree, b: SemanticTree) -> float:
        """The part of the distance that is known without reading any text."""
        key = (a.shape, a.place, b.shape, b.place)
        if key not in self._by_markup:
            costs = _weighted(self._structure(a, b))
            self._by_markup[key] = sum(costs.values()) / FITTED["subtree"]["limit"]
        return self._by_markup[key]

    def costs(self, a: SemanticTree, b: SemanticTree) -> dict[str, float]:
        """By name, how much speaks against the two being instances of one type."""
        return _weighted(self._structure(a, b)) | self._content(a, b)

    def _structure(self, a: SemanticTree, b: SemanticTree) -> dict[str, float]:
        ours, theirs = a.shape, b.shape
        return {
            # One minus the paper's Semantic_Sim: the most paths that match in order (section 3.1).
            "paths": _unshared(
                LCSseq.similarity(ours.paths, theirs.paths), len(ours.paths), len(theirs.paths)
            ),
            "foreign_paths": _foreign(a.path_set, b.path_set),
            "markup": _dice_distance(ours.markup, theirs.markup),
            "foreign_markup": _foreign(ours.markup, theirs.markup),
            "little_in_common": 1 / (1 + len(ours.markup & theirs.markup)),
            "tag": float(ours.tags != theirs.tags),
            "classes": _foreign(ours.classes, theirs.classes),
            "place": _dice_distance(a.place, b.place),
        }

    def _content(self, a: SemanticTree, b: SemanticTree) -> dict[str, float]:
        constancies = self.constancy(a), self.constancy(b)
        costs = _weighted(
            {
                "values": self._lines_distance(a, b),
                "text": self._text_distance(a.text, b.text),
                "constancy": abs(constancies[0] - constancies[1]),
            }
        )
        # The paper's Statistical_Sim (section 3.2).
        pairs = zip(self._of_subtrees, self._statistics(a), self._statistics(b), strict=True)
        for feature, ours, theirs in pairs:
            if ours is not None and theirs is not None:
                costs[feature.name] = _gap(feature, ours, theirs)
        return costs

    def _lines_distance(self, a: SemanticTree, b: SemanticTree) -> float:
        """The mean distance between the texts at the ends of matched paths."""
        if (b.shape.paths, b.text) < (a.shape.paths, a.text):
            a, b = b, a  # Equally long matchings differ; the choice must not depend on the order.
        pairs = [
            (a.lines[block.a + i], b.lines[block.b + i])
            for block in LCSseq.editops(a.shape.paths, b.shape.paths).as_matching_blocks()
            for i in range(block.size)
            if a.lines[block.a + i]
        ] or [(a.text, b.text)]
        chosen = spaced_sample(pairs, MOST_LINES)
        return sum([self._text_distance(*pair) for pair in chosen]) / len(chosen)

    def _text_distance(self, a: str, b: str) -> float:
        if a == b:
            return 0.0
        pairs = zip(self._of_values, self._measure_text(a), self._measure_text(b), strict=True)
        return sum(
            [_gap(one, x, y) for one, x, y in pairs if x != y and x is not None and y is not None]
        )

    def _statistics_of(self, tree: SemanticTree) -> Vector:
        return measure(self._of_subtrees, tree.instance)

    def _constancy_of(self, tree: SemanticTree) -> float:
        """The share of its text that the site's other pages show too; 0 if there are none."""
        others = [self._texts(page) for page in self._pages if page is not tree.instance.page]
        length = sum(map(len, tree.pieces)) * len(others)
        found = sum([len(piece) for texts in others for piece in tree.pieces if piece in texts])
        return found / (length or 1)


def _texts_of(page: Page) -> frozenset[str]:
    return frozenset([node.raw.strip() for node in page.order if node.raw])


def _weighted(costs: dict[str, float]) -> dict[str, float]:
    weights = FITTED["subtree"]
    return {name: weights[name] * cost for name, cost in costs.items()}


def _gap(feature: Feature, a: float, b: float) -> float:
    """The difference of two members has twice the variance of one."""
    return feature.weight * log1p(((a - b) / feature.spread) ** 2 / 2)


def _deciding_step(feature: Feature) -> float | None:
    """The difference at which the feature's ``_gap`` is the limit, if that is within reach."""
    limit = FITTED["subtree"]["limit"]
    if _gap(feature, 0, DECISIVE_SPREADS * feature.spread) < limit:
        return None
    return feature.spread * sqrt(2 * expm1(limit / feature.weight))


def _unshared(shared: int, ours: int, theirs: int) -> float:
    return 1 - 2 * shared / (ours + theirs) if ours + theirs else 0.0


def _dice_distance(a: Set[str], b: Set[str]) -> float:
    return _unshared(len(a & b), len(a), len(b))


def _foreign(a: Set[str], b: Set[str]) -> float:
    """The share of the smaller set that the larger lacks. Optional parts cost nothing here."""
    if not a or not b:
        return 0.5 * (a != b)
    return 1 - len(a & b) / min(len(a), len(b))
