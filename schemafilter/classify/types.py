"""The paper's classifier of a schema type: it judges instances, finds them, and matches types."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import tanh
from statistics import fmean, median

from schemafilter.classify.clusters import cluster
from schemafilter.classify.distance import Comparer
from schemafilter.classify.labels import has_label, heading_before
from schemafilter.classify.sameness import SURE
from schemafilter.classify.samples import Comparison, Sample, compare, dice_distance
from schemafilter.classify.values import MOST_REASONS, Judgement, ValueClassifier, spaced_sample
from schemafilter.errors import InputError
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.plugin.parts import Feature
from schemafilter.schema.types import Instance, Kind, SchemaType
from schemafilter.schema.xpaths import run_from

LABEL_COST = SURE
"""In log-odds: lacking the type's label is enough to rule an instance out."""

HEADING_COST = SURE / 2
"""A heading may be reworded or have something put after it, so it counts for less."""

LEAST_REASON = 0.1
"""In log-odds. A difference that costs less is not worth naming."""

FAR = 0.75
"""Two types whose markup differs by more than this are not worth comparing."""

MOST_STUDIED = 16
"""Instances that are read to see what a type is like."""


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
        pages = list(dict.fromkeys(instance.page for instance in of.instances if instance.page))
        return cls(Comparer(features, pages), of.instances, is_basic=of.kind is Kind.BASIC)

    @cached_property
    def values(self) -> ValueClassifier:
        """The classifier of the instances' whole texts."""
        texts = [instance.text for instance in self._instances]
        return ValueClassifier.learn(texts, self._comparer.features)

    @property
    def label(self) -> str | None:
        """The fixed words that the instances have beside their value, such as "Height"."""
        return self._sample.label

    @cached_property
    def heading(self) -> str | None:
        """The fixed words that stand before the instances on the page."""
        return heading_before(self._instances)

    @cached_property
    def parts(self) -> float:
        """How many lines of text and images an instance usually has."""
        return median(len(tree.shape.paths) for tree in self._sample.members)

    @cached_property
    def constancy(self) -> float:
        """The share of the instances' text that the site's other pages show too."""
        return fmean(map(self._comparer.constancy, self._sample.members))

    def judge(self, subject: str | Instance) -> Judgement:
        """Say whether a text or a subtree is an instance of the type, and what decided it."""
        if isinstance(subject, str):
            return self.values.judge(subject)
        if not subject.nodes:
            return self.values.judge(subject.text)
        verdict = _judgement(self._trial(subject), self._naming_costs(subject))
        if self._is_basic:
            by_value = self.values.judge(subject.text)
            if verdict.accepted and not by_value.accepted:
                return by_value
        return verdict

    def find(self, page: Page) -> list[Instance]:
        """Return the type's instances on any page, in page order, wherever they stand.

        Of a type that never occurred twice on one page, only the best is returned.
        """
        tags = {top.tag for top in self._sample.tops}
        # Elements with another tag are many and unlikely, so they are only tried as a last resort.
        likely = self._likely(page, [node for node in page.order if node.tag in tags])
        likely = likely or self._likely(page, [node for node in page.order if node.tag not in tags])
        found: list[Instance] = []
        taken: set[Node] = set()
        for candidate in likely:
            covered = {node for top in candidate.nodes for node in top.walk()}
            if not covered & taken:
                taken |= covered
                found.append(candidate)
        if max(Counter(instance.page for instance in self._instances).values()) == 1:
            return found[:1]
        return sorted(found, key=lambda instance: page.order[instance.nodes[0]])

    def shares_markup_with(self, other: TypeClassifier) -> bool:
        """Whether some instance of each has exactly the same tags and classes."""
        ours = {tree.shape for tree in self._sample.members}
        return not ours.isdisjoint(tree.shape for tree in other._sample.members)

    def similarity(self, other: TypeClassifier) -> float:
        """The probability that two types of one site are the same type."""
        if dice_distance(self._sample.typical.markup, other._sample.typical.markup) > FAR:
            return 0.0
        return _probability(compare(self._sample, other._sample).log_odds)

    def compare(self, other: TypeClassifier) -> Judgement:
        """Say whether two types of one site are the same type, and what speaks against it."""
        is_named_apart = self.label and other.label and self.label != other.label
        naming = {"label": LABEL_COST} if is_named_apart else {}
        return _judgement(compare(self._sample, other._sample), naming)

    def clusters(self) -> list[list[Instance]]:
        """Divide the instances into kinds, the largest first. A sound type has one."""
        return cluster(self._comparer, self._instances)

    @cached_property
    def _sample(self) -> Sample:
        studied = spaced_sample(self._instances, MOST_STUDIED)
        trees = list(map(self._comparer.semantic_tree, studied))
        return Sample(self._comparer, trees, len(self._instances))

    def _trial(self, subject: Instance, *, is_placed: bool = False) -> Comparison:
        alone = Sample(self._comparer, [self._comparer.semantic_tree(subject)])
        return Comparison(self._sample, alone, is_placed)

    def _naming_costs(self, subject: Instance) -> dict[str, float]:
        costs = {}
        if self.label and not has_label(self._comparer.semantic_tree(subject), self.label):
            costs["label"] = LABEL_COST
        # Only the first element of a list has the list's heading before it.
        lists = {instance.parent or instance.page for instance in self._instances}
        if len(lists) == len(self._instances) > 1 and self.heading:
            costs["heading"] = HEADING_COST * (heading_before([subject]) != self.heading)
        return costs

    def _likely(self, page: Page, starts: list[Node]) -> list[Instance]:
        """The candidates that are accepted wherever they stand. The best has the usual place."""
        odds = {}
        for candidate in self._candidates(page, starts):
            markup = self._comparer.semantic_tree(candidate).markup
            if dice_distance(self._sample.typical.markup, markup) <= FAR:
                naming = sum(self._naming_costs(candidate).values())
                if self._trial(candidate).log_odds > naming:
                    trial = self._trial(candidate, is_placed=True)
                    odds[candidate] = trial.log_odds - naming, -sum(trial.differences.values())
        return sorted(odds, key=odds.__getitem__, reverse=True)

    def _candidates(self, page: Page, starts: list[Node]) -> Iterator[Instance]:
        forms = {
            (1 + sum(not node.is_text for node in instance.nodes[1:]), instance.attribute or "")
            for instance in self._instances
        }
        for node in starts:
            for span, attribute in sorted(forms):
                if (run := run_from(node, span)) and not (attribute and node.is_text):
                    candidate = Instance(page, run, attribute=attribute or None)
                    if not attribute or candidate.text:
                        yield candidate


def _probability(log_odds: float) -> float:
    return (1 + tanh(log_odds / 2)) / 2


def _judgement(comparison: Comparison, naming: dict[str, float]) -> Judgement:
    log_odds = comparison.log_odds - sum(naming.values())
    costs = comparison.costs() | naming
    heaviest = sorted(costs, key=lambda name: -costs[name])[:MOST_REASONS]
    reasons = tuple(name for name in heaviest if costs[name] >= LEAST_REASON)
    return Judgement(_probability(log_odds), log_odds >= 0, reasons)
