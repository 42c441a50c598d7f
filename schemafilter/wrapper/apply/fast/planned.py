"""The hot path: finds a page's records on lxml's elements. It mirrors locating.py."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from lxml import etree

from schemafilter.pages.boilerplate import Block, Hollows
from schemafilter.pages.nodes import UNREAD_TAGS, read_class
from schemafilter.wrapper.apply.aligner import DETOURS, BareHit, Hit
from schemafilter.wrapper.apply.by_label import hits_by_label
from schemafilter.wrapper.apply.fast.plans import Move, Planner, move_to
from schemafilter.wrapper.apply.fast.positions import ROLES, Spot, has_role, tidied
from schemafilter.wrapper.apply.fast.runner import Runner
from schemafilter.wrapper.apply.locating import Finder, marks_in
from schemafilter.wrapper.apply.pairing import Pairer
from schemafilter.wrapper.model import Ancestor, WrapperFile

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

Skimmed = tuple[Sequence[BareHit], float]
"""A record's hits and its fit."""

_CLASSES_BELOW, *_CLASSES_AROUND = (
    etree.XPath(f"{path}::*/@class", smart_strings=False, regexp=False)
    for path in ("descendant", "ancestor-or-self", "preceding", "following")
)


class NotWholeError(Exception):
    """The records may depend on boilerplate that was left out of the page."""

    def __init__(self, blocks: Collection[Block] = ()) -> None:
        self.blocks = blocks
        """Those to blame, where that is known."""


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
    if roles and has_role(element, roles):
        return True
    return not set(marks).isdisjoint(map(tidied, element.itertext()))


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
