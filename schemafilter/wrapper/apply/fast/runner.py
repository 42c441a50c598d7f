"""Reads elements by following plans, without building nodes. It mirrors aligner.py."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from schemafilter.pages.addresses import address_in
from schemafilter.wrapper.apply.aligner import DETOURS, START, Aligner, BareHit
from schemafilter.wrapper.apply.fast.guards import Inspector
from schemafilter.wrapper.apply.fast.plans import (
    Barren,
    Find,
    Fork,
    Move,
    Plan,
    Planner,
    Search,
    move_to,
)
from schemafilter.wrapper.apply.fast.positions import (
    Spot,
    has_role,
    markup_of,
    shape_of,
    text_in,
    tidied,
)
from schemafilter.wrapper.apply.pairing import Pairer
from schemafilter.wrapper.apply.patterns import Pattern

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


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
        if missing and has_role(children[move.at], missing):
            nodes = move.spot.nodes(self.page, children)
            return finder.match(Aligner(self.pairer), move.pattern, nodes).hits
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
            hits[first:] = Aligner(self.pairer).match_children(pattern, nodes, detours).hits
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
