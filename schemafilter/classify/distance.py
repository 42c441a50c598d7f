"""Measures instances with the registered features, and says how far two of them are apart."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import expm1, log1p, sqrt

from rapidfuzz.distance import LCSseq

from schemafilter.classify.profile import Vector, measure
from schemafilter.classify.sameness import SURE, Sameness
from schemafilter.classify.semantic_trees import SemanticTree
from schemafilter.classify.values import measurer, spaced_sample
from schemafilter.pages.page import Page
from schemafilter.plugin.parts import Feature
from schemafilter.schema.types import Instance

MOST_LINES = 3
"""Matched lines whose texts are compared. More cost time and add no accuracy."""

MOST_PAGES = 4
"""Other pages in which a text is looked up to see whether it is constant."""

DECISIVE_SPREADS = 50
"""A feature that outweighs the model within this many spreads tells types apart by itself."""


class Comparer:
    """Measures the instances of one site, and remembers what it has measured."""

    def __init__(self, features: Iterable[Feature], pages: Sequence[Page] = ()) -> None:
        self.features = tuple(features)
        self.model = Sameness.load()
        measuring = [feature for feature in self.features if feature.of in ("value", "subtree")]
        fitted = [feature for feature in measuring if feature.name in self.model.features]
        self._of_values = tuple(feature for feature in fitted if feature.of == "value")
        self._of_subtrees = tuple(feature for feature in fitted if feature.of == "subtree")
        self._declared = [feature for feature in measuring if feature not in fitted]
        steps = ((feature, _deciding_step(feature)) for feature in self._declared)
        self._decisive = [(feature, step) for feature, step in steps if step is not None]
        self._measure_text = measurer(self._of_values)
        self._pages = spaced_sample(pages, MOST_PAGES + 1)
        self._trees: dict[object, SemanticTree] = {}
        self._statistics = lru_cache(None)(self._statistics_of)
        self._texts = lru_cache(None)(_texts_of)
        self.constancy = lru_cache(None)(self._constancy_of)
        self.lines_distance = lru_cache(None)(self._lines_distance)

    def semantic_tree(self, instance: Instance) -> SemanticTree:
        """Return an instance in the form in which it is compared."""
        key = (instance.nodes, instance.attribute) if instance.nodes else instance
        if key not in self._trees:
            self._trees[key] = SemanticTree(instance)
        return self._trees[key]

    def marks(self, instance: Instance) -> tuple[int | None, ...]:
        """Where an instance stands on each feature that is weighty enough to decide by itself.

        Instances with different marks are compared, even if their markup is the same.
        """
        numbers = ((_measured(feature, instance), step) for feature, step in self._decisive)
        return tuple(None if number is None else round(number / step) for number, step in numbers)

    def declared_costs(self, a: Instance, b: Instance) -> dict[str, float]:
        """In log-odds, what each feature that the model does not know says against one type."""
        return {
            feature.name: _gap(feature, _measured(feature, a), _measured(feature, b))
            for feature in self._declared
        }

    def statistics_gaps(self, a: SemanticTree, b: SemanticTree) -> dict[str, float]:
        """The terms of the paper's Statistical_Sim (section 3.2)."""
        pairs = zip(self._of_subtrees, self._statistics(a), self._statistics(b), strict=True)
        return {
            feature.name: abs(x - y) for feature, x, y in pairs if x is not None and y is not None
        }

    def text_distance(self, a: str, b: str) -> float:
        """The paper's Basic_Sim, as a distance."""
        if a == b:
            return 0.0
        pairs = zip(self._of_values, self._measure_text(a), self._measure_text(b), strict=True)
        return sum([_gap(feature, x, y) for feature, x, y in pairs if x != y])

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
        return sum([self.text_distance(*pair) for pair in chosen]) / len(chosen)

    def _statistics_of(self, tree: SemanticTree) -> Vector:
        return measure(self._of_subtrees, tree.instance)

    def _constancy_of(self, tree: SemanticTree) -> float:
        """The share of its text that the site's other pages show too; 0 if there are none."""
        others = [self._texts(page) for page in self._pages if page is not tree.instance.page]
        found = sum([len(piece) for texts in others for piece in tree.pieces if piece in texts])
        return found / (tree.length * len(others) or 1)


def _texts_of(page: Page) -> frozenset[str]:
    return frozenset([node.raw.strip() for node in page.order if node.raw])


def _measured(feature: Feature, instance: Instance) -> float | None:
    return measure([feature], instance.text if feature.of == "value" else instance)[0]


def _gap(feature: Feature, a: float | None, b: float | None) -> float:
    """The difference of two members has twice the variance of one."""
    if a is None or b is None:
        return 0.0
    return feature.weight * log1p(((a - b) / feature.spread) ** 2 / 2)


def _deciding_step(feature: Feature) -> float | None:
    """The difference at which the feature's ``_gap`` outweighs the model, if within reach."""
    if _gap(feature, 0, DECISIVE_SPREADS * feature.spread) < SURE:
        return None
    return feature.spread * sqrt(2 * expm1(SURE / feature.weight))
