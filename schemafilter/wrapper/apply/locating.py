"""Finds the records of a list on a page: along the learned path, or else wherever they went."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import fsum

from lxml import etree
from lxml.etree import _Element as Element

from schemafilter.align.evidence import form_of
from schemafilter.align.siblings import content_of, holder_of
from schemafilter.pages.furniture import Furniture, is_chrome
from schemafilter.pages.nodes import TEXT, Node
from schemafilter.pages.page import Page
from schemafilter.wrapper.apply.aligner import Aligner, BareHit, Match
from schemafilter.wrapper.apply.by_class import ByClass
from schemafilter.wrapper.apply.patterns import SURE, Memo, Pattern
from schemafilter.wrapper.model import RECORD, Ancestor, Locator

MOVED_FIT = 0.6
"""Away from their path, records must have this share of their fields, in their usual forms."""
SHORT_TEXT = 30
"""Characters. A longer text is no mark of an advert."""
SEARCHED_CONTAINERS = 400
"""The most elements that are tried as the list's new home."""

_WITH_CLASS = etree.XPath("descendant::*/@class[contains(., $name)]", regexp=False)


@dataclass(slots=True)
class Found:
    """A record on the page."""

    nodes: list[Node]
    match: Match
    fit: float = 0.0


class Finder:
    def __init__(self, locator: Locator, pattern: Pattern) -> None:
        self.locator = locator
        self.weights = locator.weights
        self.total = sum(self.weights.values()) or 1.0
        self.heads = [child for child in pattern.children if RECORD in child.part.starts]
        self.pattern = pattern
        self.forms = {part.text: part.form for part in pattern.part.walk() if part.text}
        self.by_class = ByClass(locator.own_classes)
        self._fits: Memo[float] = Memo()

    def fit(self, hits: Iterable[BareHit]) -> float:
        filled = frozenset([hit[0] for hit in hits if hit[1]])
        if (fit := self._fits.get(filled)) is None:
            weight = sum(self.weights.get(slot, 0.0) for slot in sorted(filled))
            self._fits.remember(filled, fit := min(1.0, weight / self.total))
        return fit

    def on_path(self, aligner: Aligner) -> tuple[list[Found], list[Found]]:
        """Return the records where the wrapper expects them, and the look-alikes passed over."""
        containers = self.containers(aligner.page)
        found = [one for container in containers for one in self.candidates(aligner, container)]
        further = self.further_containers(aligner.page, containers) if found else []
        found += [one for container in further for one in self.candidates(aligner, container)]
        if further or (len(containers) > 1 and len(self.locator.paths) > 1):
            found.sort(key=lambda one: aligner.page.order[one.nodes[0]])
        records: list[Found] = []
        others: list[Found] = []
        for one in found:
            (records if self.accepts(one) else others).append(one)
        return records, others

    def containers(self, page: Page) -> list[Node]:
        """Return the elements at the ends of the paths."""
        ends = (follow(path, page.body) for path in self.locator.paths)
        reached = dict.fromkeys(node for nodes in ends for node in nodes)
        # Where only some pages wrap their records, the longer path ends in the records themselves.
        return [node for node in reached if self.locator.anywhere not in node.classes]

    def further_containers(self, page: Page, known: Sequence[Node]) -> list[Node]:
        """Return what else holds elements with the records' own class in the page's main part."""
        marked = with_class(page.body, self.locator.anywhere) if self.locator.anywhere else []
        homes, outer = _with_bodies([node.element for node in known]), set(marked)
        strays = [
            one
            for one in marked
            if one.getparent() not in homes and outer.isdisjoint(one.iterancestors())
        ]
        furniture = Furniture()
        holders = (
            holder_of(node)
            for node in map(page.node_of, strays)
            if page.body in node.ancestors() and furniture.worth(node) == 1
        )
        return [one for one in dict.fromkeys(holders) if one and one.element not in homes]

    def accepts(self, found: Found) -> bool:
        if found.fit < self.locator.least_fit:
            return False
        return not (self.locator.unless and self.is_unwanted(found.nodes))

    def is_unwanted(self, nodes: Sequence[Node]) -> bool:
        return not marks_in(nodes).isdisjoint(self.locator.unless)

    def candidates(self, aligner: Aligner, container: Node) -> list[Found]:
        found: list[Found] = []
        for sibling, child in aligner.pairer.pair_up(self.pattern, content_of(container)):
            if child in self.heads:
                if sibling.tag != TEXT and self.only_wraps(sibling.nodes[0]):
                    continue
                found.append(Found([], Match()))
            if child is not None and found:
                found[-1].nodes += sibling.nodes
                found[-1].match.add(self.match(aligner, child, sibling.nodes))
        for one in found:
            one.fit = self.fit(one.match.hits)
        return found

    def match(self, aligner: Aligner, pattern: Pattern, nodes: Sequence[Node]) -> Match:
        """Match one of a record's siblings. Only what looks like a record is searched further."""
        match = aligner.match(pattern, nodes)
        if len(match.hits) > len(pattern.part.starts) or pattern.classes & nodes[0].roles:
            self.by_class.complete(nodes[0], match)
        return match

    def only_wraps(self, element: Node) -> bool:
        """Whether an element lacks the records' own class, and holds something that has it."""
        name = self.locator.anywhere
        return bool(name and name not in element.classes and with_class(element, name))

    def elsewhere(self, aligner: Aligner) -> list[Found]:
        """Return the best group of look-alike containers on the page, if it is convincing."""
        homes: dict[tuple[object, ...], list[Found]] = defaultdict(list)
        for container in self._possible_containers(aligner.page.body):
            home = tuple(node.tag for node in (container, *container.ancestors()))
            homes[container.roles, home] += filter(
                self.accepts, self.candidates(aligner, container)
            )
        convincing = [found for found in homes.values() if found and self._convinces(found)]
        return max(convincing, key=lambda found: sum(one.fit**2 for one in found), default=[])

    def _possible_containers(self, body: Node) -> list[Node]:
        best: dict[Node, float] = {}
        heads = {at for at, child in enumerate(self.pattern.children) if child in self.heads}
        for node in body.walk():
            scores = [score for at, score in self.pattern.options(node.tag, node) if at in heads]
            if scores and node.children and (container := holder_of(node)):
                best[container] = best.get(container, 0.0) + max(scores) ** 3
        likeliest = set(sorted(best, key=lambda node: -best[node])[:SEARCHED_CONTAINERS])
        return [node for node in best if node in likeliest]

    def _convinces(self, found: Sequence[Found]) -> bool:
        first = found[0].nodes[0]
        is_marked = (
            max(score for _, score in self.pattern.options(first.tag, first) or [(0, 0)]) > SURE
        )
        if is_chrome(first) or (not is_marked and len(found) < 2 and len(self.weights) < 3):
            return False
        texts = [hit for one in found[:20] for hit in one.match.hits if not hit.attribute]
        forms = [is_like(form_of(hit.value), self.forms[hit.slot]) for hit in texts]
        least = self.locator.least_fit if is_marked else MOVED_FIT
        return _mean([one.fit for one in found]) >= least and _mean(forms or [0]) >= MOVED_FIT


def _with_bodies(containers: Sequence[Element]) -> set[Element]:
    tables = (one for one in containers if one.tag == "table")
    return {*containers, *(body for table in tables for body in table.findall("tbody"))}


def _mean(values: Sequence[float]) -> float:
    return fsum(values) / len(values)  # Importing statistics would slow every start.


def is_like(form: str, usual: str) -> bool:
    wordy = ("word", "phrase", "prose", "dated")
    return (
        not usual
        or form == usual
        or (form in wordy and usual in wordy and {form, usual} != {"word", "prose"})
    )


def with_class(body: Node, name: str) -> list[Element]:
    attributes = _WITH_CLASS(body.element, name=name)
    return [one.getparent() for one in attributes if name in one.split()]


def follow(path: Sequence[Ancestor], body: Node) -> list[Node]:
    """Return the elements at the end of a path."""
    level = [body]
    for step in path[1:]:
        level = [node for parent in level for node in step_into(parent, step)]
    return level


def step_into(parent: Node, step: Ancestor) -> list[Node]:
    found = [
        node
        for node in content_of(parent)
        if node.tag == step.tag
        and (node.get("id") == step.id if step.id else node.roles.issuperset(step.classes))
    ]
    return found if step.nth is None else found[step.nth : step.nth + 1]


def marks_in(nodes: Iterable[Node]) -> set[str]:
    """The roles and the short texts in some nodes."""
    marks: set[str] = set()
    for node in (node for top in nodes for node in top.walk()):
        marks.update(f".{role}" for role in node.roles)
        if node.is_text and len(node.text) <= SHORT_TEXT:
            marks.add(node.text)
    return marks
