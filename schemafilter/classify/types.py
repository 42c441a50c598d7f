"""The paper's classifier of a schema type: it judges instances, finds them, and matches types."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from statistics import fmean, median

from schemafilter.classify import clusters
from schemafilter.classify.distance import Comparer
from schemafilter.classify.fitted import FITTED
from schemafilter.classify.labels import has_label, heading_before, label_in
from schemafilter.classify.semantic_trees import SemanticTree
from schemafilter.classify.values import Judgement, ValueClassifier, spaced_sample
from schemafilter.errors import InputError
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.plugin.parts import Feature
from schemafilter.schema.types import Instance, Kind, SchemaType
from schemafilter.schema.xpaths import run_from

LABEL_COST = 1.0
"""As a share of the limit: lacking the type's label is enough to rule an instance out."""

HEADING_COST = 0.5
"""A heading may be reworded or have something put after it, so it counts for less."""

SEARCH_MARGIN = 0.35
"""A page holds thousands of candidates. One that is found must lie within this share of the limit
beyond the type's own instances."""

MOST_STUDIED = 30
"""Instances that are read to find a type's label and size."""


class TypeClassifier:
    """What a type's instances look like: their paths, markup, values and boxes."""

    def __init__(
        self, comparer: Comparer, instances: Sequence[Instance], *, is_basic: bool = False
    ) -> None:
        """Classifiers that share a ``comparer`` measure each instance only once."""
        if not instances:
            raise InputError("a type without instances has no classifier")
        self._comparer = comparer
        self._instances = list(instances)
        self._is_basic = is_basic

    @classmethod
    def learn(cls, of: SchemaType, features: Iterable[Feature]) -> TypeClassifier:
        """Learn the classifier of a type from its instances."""
        pages = list(dict.fromkeys(one.page for one in of.instances if one.page))
        return cls(Comparer(features, pages), of.instances, is_basic=of.kind is Kind.BASIC)

    @cached_property
    def values(self) -> ValueClassifier:
        """The classifier of the instances' whole texts."""
        return ValueClassifier.learn([one.text for one in self._instances], self._comparer.features)

    @cached_property
    def label(self) -> str | None:
        """The fixed words that the instances have beside their value, such as "Height"."""
        return label_in(self._studied)

    @cached_property
    def heading(self) -> str | None:
        """The fixed words that stand before the instances on the page."""
        return heading_before(self._instances)

    @cached_property
    def parts(self) -> float:
        """How many lines of text and images an instance usually has."""
        return median(len(one.shape.paths) for one in self._studied)

    @cached_property
    def constancy(self) -> float:
        """The share of the instances' text that the site's other pages show too."""
        return fmean(map(self._comparer.constancy, self._studied))

    @cached_property
    def spread(self) -> float:
        """How far its instances usually lie from one another, on the scale of ``distance``."""
        return fmean(self._among(self._exemplars) or [0.0])

    def judge(self, subject: str | Instance) -> Judgement:
        """Say whether a text or a subtree is an instance of the type, and what decided it."""
        if isinstance(subject, str):
            return self.values.judge(subject)
        if not subject.nodes:
            return self.values.judge(subject.text)
        costs = self._costs(self._comparer.semantic_tree(subject)) | self._naming_costs(subject)
        verdict = Judgement.of(costs, FITTED["subtree"]["limit"])
        if self._is_basic:
            by_value = self.values.judge(subject.text)
            if verdict.accepted and not by_value.accepted:
                return by_value
        return verdict

    def find(self, page: Page) -> list[Instance]:
        """Return the type's instances on any page, in page order, wherever they stand.

        Of a type that never occurred twice on one page, only the best is returned.
        """
        tags = {one.nodes[0].tag for one in self._instances if one.nodes}
        # Elements with another tag are many and unlikely, so they are only tried as a last resort.
        near = self._near(page, [node for node in page.order if node.tag in tags])
        near = near or self._near(page, [node for node in page.order if node.tag not in tags])
        found: list[Instance] = []
        taken: set[Node] = set()
        for _, candidate in sorted(near, key=lambda pair: pair[0]):
            covered = {node for top in candidate.nodes for node in top.walk()}
            if not covered & taken:
                taken |= covered
                found.append(candidate)
        if max(Counter(one.page for one in self._instances).values()) == 1:
            return found[:1]
        return sorted(found, key=lambda one: page.order[one.nodes[0]])

    def shares_markup_with(self, other: TypeClassifier) -> bool:
        """Whether some instance of each has exactly the same tags and classes."""
        return not {one.shape for one in self._studied}.isdisjoint(
            one.shape for one in other._studied
        )

    def distance(self, other: TypeClassifier) -> float:
        """How far the two types' instances are apart. Above 1, they are likelier two types."""
        return fmean(
            fmean(clusters.nearness(self._comparer, one, b._exemplars) for one in a._exemplars)
            for a, b in ((self, other), (other, self))
        )

    def compare(self, other: TypeClassifier) -> Judgement:
        """Say whether two types of one site are the same type."""
        limit = FITTED["subtree"]["limit"]
        totals: dict[str, float] = {}
        for a, b in ((self, other), (other, self)):
            for exemplar in a._exemplars:
                for name, cost in b._costs(exemplar).items():
                    totals[name] = totals.get(name, 0.0) + cost / (2 * len(a._exemplars))
        if self.label and other.label and self.label != other.label:
            totals["label"] = LABEL_COST * limit
        return Judgement.of(totals, limit)

    def clusters(self, company: Sequence[Instance] = ()) -> list[list[Instance]]:
        """Divide the instances into kinds, the largest first. A sound type has one.

        ``company`` are the elements of neighbouring sets, which help to judge a short one.
        """
        return clusters.cluster(self._comparer, self._instances, company)

    @cached_property
    def _studied(self) -> list[SemanticTree]:
        return [
            self._comparer.semantic_tree(one)
            for one in spaced_sample(self._instances, MOST_STUDIED)
        ]

    @cached_property
    def _exemplars(self) -> Sequence[SemanticTree]:
        """Members spread over the variants as the instances are, whatever their order."""
        ranked = [
            tree
            for variant in clusters.variants(self._comparer, self._instances)
            for tree in clusters.by_length(self._comparer, variant)
        ]
        count = min(len(ranked), clusters.EXEMPLARS)
        return [ranked[(2 * i + 1) * len(ranked) // (2 * count)] for i in range(count)]

    def _among(self, members: Sequence[SemanticTree]) -> list[float]:
        """How far each of its own instances lies from the others."""
        others = ((a, [b for b in self._exemplars if b is not a]) for a in members)
        return [clusters.nearness(self._comparer, a, rest) for a, rest in others if rest]

    def _costs(self, tree: SemanticTree) -> dict[str, float]:
        ranked = sorted(self._exemplars, key=lambda one: self._comparer.distance(tree, one))
        each = [self._comparer.costs(tree, one) for one in ranked[: clusters.NEAREST]]
        names = dict.fromkeys(name for costs in each for name in costs)
        return {name: fmean(costs.get(name, 0.0) for costs in each) for name in names}

    def _naming_costs(self, subject: Instance) -> dict[str, float]:
        limit = FITTED["subtree"]["limit"]
        costs = {}
        if self.label and not has_label(self._comparer.semantic_tree(subject), self.label):
            costs["label"] = LABEL_COST * limit
        # Only the first element of a list has the list's heading before it.
        is_single = len({one.parent or one.page for one in self._instances}) == len(self._instances)
        if is_single and len(self._instances) > 1 and self.heading:
            costs["heading"] = HEADING_COST * limit * (heading_before([subject]) != self.heading)
        return costs

    def _near(self, page: Page, starts: list[Node]) -> list[tuple[float, Instance]]:
        """The candidates that are within reach, with their distances."""
        comparer, limit = self._comparer, FITTED["subtree"]["limit"]
        near = []
        for candidate in self._candidates(page, starts):
            tree = comparer.semantic_tree(candidate)
            if any(comparer.least_distance(tree, one) <= self._reach for one in self._exemplars):
                distance = clusters.nearness(comparer, tree, self._exemplars)
                if distance <= self._reach:
                    distance += sum(self._naming_costs(candidate).values()) / limit
                if distance <= self._reach:
                    near.append((distance, candidate))
        return near

    @cached_property
    def _reach(self) -> float:
        return min(1.0, max(self._among(self._studied), default=SEARCH_MARGIN) + SEARCH_MARGIN)

    def _candidates(self, page: Page, starts: list[Node]) -> Iterator[Instance]:
        forms = {
            (1 + sum(not node.is_text for node in one.nodes[1:]), one.attribute or "")
            for one in self._instances
        }
        for node in starts:
            for span, attribute in sorted(forms):
                if (run := run_from(node, span)) and not (attribute and node.is_text):
                    candidate = Instance(page, run, attribute=attribute or None)
                    if not attribute or candidate.text:
                        yield candidate
