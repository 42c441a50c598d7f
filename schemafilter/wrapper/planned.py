"""The hot path: reads a page by following plans on lxml's elements. It mirrors matching.py."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from lxml import etree

from schemafilter.pages.addresses import address_in
from schemafilter.pages.boilerplate import Block, Hollows
from schemafilter.pages.nodes import UNREAD_TAGS, read_class
from schemafilter.wrapper.by_label import hits_by_label
from schemafilter.wrapper.clues import Inspector
from schemafilter.wrapper.locating import Finder, marks_in
from schemafilter.wrapper.matching import DETOURS, START, BareHit, Hit, Matcher
from schemafilter.wrapper.model import Ancestor, WrapperFile
from schemafilter.wrapper.pairing import Pairer
from schemafilter.wrapper.patterns import Pattern
from schemafilter.wrapper.plans import Barren, Find, Fork, Move, Plan, Planner, Search, move_to
from schemafilter.wrapper.spots import ROLES, Spot, markup_of, shape_of, text_in, tidied

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

Skimmed = tuple[Sequence[BareHit], float]
"""A record's hits and its fit."""

_CLASSES_WITHIN, _CLASSES_BELOW, *_CLASSES_AROUND = (
    etree.XPath(f"{path}::*/@class", smart_strings=False, regexp=False)
    for path in ("descendant-or-self", "descendant", "ancestor-or-self", "preceding", "following")
)


class NotWholeError(Exception):
    """The records may depend on boilerplate that was left out of the page."""

    def __init__(self, blocks: Collection[Block] = ()) -> None:
        self.blocks = blocks
        """Those to blame, where that is known."""


class Runner(Inspector):
    """Follows plans on one page."""

    def __init__(self, pairer: Pairer, planner: Planner) -> None:
        super().__init__(pairer)
        self.planner = planner

    def plan_for(self, pattern: Pattern, element: Element) -> tuple[Plan, list[Element]]:
        key, children = markup_of(element)
        plan = self.planner.plans[pattern].get(key)
        if type(plan) is Fork:
            plan = self._past_forks(plan, children)
        return plan or self.planner.plan(self, pattern, key, children), children

    def _past_forks(self, entry: Any, children: list[Element]) -> Any:
        while type(entry) is Fork:
            check, spot, pattern, branches = entry
            entry = branches.get(check(self, spot, children, pattern))
        return entry

    def record(self, moves: list[Move], children: list[Element]) -> list[BareHit]:
        """Return the hits of a record's siblings, each by its stencil if it has one."""
        hits: list[BareHit] = []
        for move in moves:
            finds = None
            if move.has_children and move.at >= 0:
                key, elements = shape_of(children[move.at])
                finds = self._past_forks(self.planner.stencils[move.pattern].get(key), elements)
                if finds is None:
                    finds = self.planner.stencil(self, move.pattern, key, elements)
            if finds is None:
                hits += self._without_stencil(move, children)
            else:
                self._read(finds, elements, hits)
        return hits

    def _without_stencil(self, move: Move, children: list[Element]) -> Sequence[BareHit]:
        hits: list[BareHit] = []
        self.follow((move._replace(rivals=()),), children, hits, DETOURS)
        finder = self.planner.finder
        missing = finder.by_class.missing(hits)
        if missing and _has_role(children[move.at], missing):
            nodes = move.spot.nodes(self.page, children)
            return finder.match(Matcher(self.pairer), move.pattern, nodes).hits
        return hits

    def follow(
        self, moves: Iterable[Move], children: list[Element], hits: list[BareHit], detours: int
    ) -> Barren:
        """Add the hits of some siblings."""
        barren: Barren = ()
        for at, starts, text, attributes, has_children, pattern, spot, rivals, number in moves:
            first = len(hits)
            if starts:
                hits += starts
            if at < 0:
                if text:
                    hits.append((text, spot.text(self.page, children), (), ""))
                continue
            element = children[at]
            if text:
                value = text_in(element) if len(element) else tidied(element.text)
                hits.append((text, value, (), ""))
            for name, slot in attributes:
                hits.append((slot, address_in(element, name) or "", (), name))
            if not has_children:
                continue
            has_strays = self._enter(pattern, element, hits, detours)
            if starts and len(hits) == first + len(starts):
                del hits[first:]
            if rivals:
                hits[first:] = self._best_of(hits[first:], pattern, rivals, children)
            if len(hits) == first:
                barren += ((number, has_strays),)
        return barren

    def _enter(self, pattern: Pattern, element: Element, hits: list[BareHit], detours: int) -> bool:
        """Add the hits below an element. If there are none, return whether it holds strays."""
        plan, children = self.plan_for(pattern, element)
        first = len(hits)
        barren = self.follow(plan.moves, children, hits, detours)
        if not barren and not (plan.has_spares and (plan.lacks_parts or not plan.moves)):
            return False
        key = detours, barren
        search: Search = self._past_forks(plan.searches.get(key), children)
        search = search or self.planner.search(self, pattern, plan, key, children)
        if search.finds and pattern.has_lists:  # It takes nodes to put these hits in page order.
            nodes = self.pairer.open(self.page.node_of(element))
            hits[first:] = Matcher(self.pairer).match_children(pattern, nodes, detours).hits
        else:
            self._read(search.finds, children, hits)
        return search.has_strays

    def _read(self, finds: list[Find], children: list[Element], hits: list[BareHit]) -> None:
        for slot, attribute, at, plain, spot in finds:
            if attribute == START:
                value = ""
            elif attribute:
                value = address_in(spot.element(children), attribute) or ""
            elif plain:
                value = tidied(getattr(children[at], plain))
            else:
                value = spot.text(self.page, children)
            hits.append((slot, value, (), attribute))

    def _best_of(
        self, hits: list[BareHit], pattern: Pattern, rivals: Sequence[int], children: list[Element]
    ) -> list[BareHit]:
        attempts = [hits]
        for at in rivals:
            attempts.append([])
            self.follow([move_to(pattern, Spot(at))], children, attempts[-1], 0)
        return max(attempts, key=lambda found: len({hit[0] for hit in found}))


class PlannedReader:
    """Finds the records that are where the wrapper expects them. It mirrors ``Finder.on_path``."""

    def __init__(self, data: WrapperFile, finder: Finder) -> None:
        self.data = data
        self.finder = finder
        self.planner = Planner(finder)

    def read(self, pairer: Pairer) -> list[Skimmed]:
        """Return nothing if the page needs a search, or does not fit."""
        runner = Runner(pairer, self.planner)
        return self._read_list(runner) if self.data.records == "list" else self._read_page(runner)

    def _read_page(self, runner: Runner) -> list[Skimmed]:
        body = runner.page.body
        bare: list[BareHit] = []
        runner.follow([move_to(self.finder.pattern, Spot(0))], [body.element], bare, DETOURS)
        hits = list(map(Hit._make, bare))
        hits += hits_by_label(body, self.data.fields, hits)
        if any(role in runner.pairer.roles for role in self.finder.by_class.missing(hits)):
            return []
        fit = self.finder.fit(hits)
        return [(hits, fit)] if fit >= self.data.locator.least_fit else []

    def _read_list(self, runner: Runner) -> list[Skimmed]:
        locator, page, hollows = self.data.locator, runner.page, runner.pairer.hollows
        ends = (_follow_path(path, page.body.element, hollows) for path in locator.paths)
        reached = dict.fromkeys(element for elements in ends for element in elements)
        markers = (marker for one in reached for marker in one.iter("base"))
        if needed := [hollows[at] for one in markers if (at := one.getparent()) in hollows]:
            raise NotWholeError(needed)
        containers = [
            one for one in reached if locator.anywhere not in read_class(one.get("class"))[0]
        ]
        found = [one for container in containers for one in self._candidates(runner, container)]
        is_all = len(containers) == 1 and not _is_class_elsewhere(locator.anywhere, containers[0])
        strays = self.finder.strays(page, containers) if found and not is_all else []
        if strays and hollows:  # Whether they are in a side box depends on all of the page.
            raise NotWholeError
        further = self.finder.further_containers(page, strays, containers) if strays else []
        found += [one for node in further for one in self._candidates(runner, node.element)]
        if further or (len(containers) > 1 and len(locator.paths) > 1):
            if any(moves[0].at < 0 for moves, _ in found):
                return []
            order = {element: at for at, element in enumerate(page.root.iter())}
            found.sort(key=lambda one: order[one[1][one[0][0].at]])
        records: list[Skimmed] = []
        for moves, children in found:
            hits = runner.record(moves, children)
            fit = self.finder.fit(hits)
            if fit >= locator.least_fit and not (
                locator.unless and self._is_ruled_out(runner, moves, children)
            ):
                records.append((hits, fit))
        return records

    def _candidates(
        self, runner: Runner, container: Element
    ) -> list[tuple[list[Move], list[Element]]]:
        plan, children = runner.plan_for(self.finder.pattern, container)
        found: list[tuple[list[Move], list[Element]]] = []
        for move in plan.paired:
            if move.pattern in self.finder.heads:
                if move.at >= 0 and self.finder.only_wraps(children[move.at]):
                    continue
                found.append(([], children))
            if found:
                found[-1][0].append(move)
        return found

    def _is_ruled_out(self, runner: Runner, moves: list[Move], children: list[Element]) -> bool:
        unless = self.data.locator.unless
        if not any(move.at < 0 or _may_hold(children[move.at], unless) for move in moves):
            return False
        nodes = [node for move in moves for node in move.spot.nodes(runner.page, children)]
        return not marks_in(nodes).isdisjoint(unless)


def _is_class_elsewhere(name: str, container: Element) -> bool:
    """Whether a class is used outside the container's children that have it."""
    if not name:
        return False
    found = [classes(container) for classes in _CLASSES_AROUND]
    found += [
        _CLASSES_BELOW(child)
        for child in container[:]
        if name not in read_class(child.get(b"class"))[0]
    ]
    names = " ".join(map(" ".join, found))
    return name in names and name in names.split()


def _may_hold(element: Element, marks: list[str]) -> bool:
    """Rule most records in without building their nodes."""
    roles = [mark[1:] for mark in marks if mark.startswith(".")]
    if roles and _has_role(element, roles):
        return True
    return not set(marks).isdisjoint(map(tidied, element.itertext()))


def _has_role(element: Element, roles: Collection[str]) -> bool:
    return any(not ROLES[name].isdisjoint(roles) for name in set(_CLASSES_WITHIN(element)))


def _follow_path(path: Sequence[Ancestor], body: Element, hollows: Hollows) -> list[Element]:
    """The same as ``locating.follow``."""
    level = [body]
    for depth, step in enumerate(path[1:], 1):
        for block in (hollows[one] for one in level if one in hollows):
            if all(later.id or block.roles.issuperset(later.classes) for later in path[depth:]):
                raise NotWholeError([block])
        level = [element for parent in level for element in _step_into(parent, step)]
    return level


def _step_into(parent: Element, step: Ancestor) -> list[Element]:
    children = parent[:]
    if parent.tag == "table":
        children = [row for one in children for row in (one[:] if one.tag == "tbody" else [one])]
    found = [
        child
        for child in children
        if child.tag == step.tag
        and step.tag not in UNREAD_TAGS
        and (
            child.get(b"id") == step.id
            if step.id
            else ROLES[child.get(b"class")].issuperset(step.classes)
        )
    ]
    return found if step.nth is None else found[step.nth : step.nth + 1]
