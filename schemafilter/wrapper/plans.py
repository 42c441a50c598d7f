"""The hot path: replays earlier pairings straight on lxml's elements.

Most elements have children with the same markup as one seen before. The first is paired up by the
tolerant matcher, and its pairs are kept as a plan for the others. An element whose pairing goes
by anything but its children's markup gets no plan, so both ways give the same records.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from schemafilter.align.evidence import has_words
from schemafilter.align.siblings import content_of
from schemafilter.pages.addresses import address_in
from schemafilter.pages.nodes import TEXT, Node, element_text, read_class, text_of, tidy
from schemafilter.wrapper.matching import DETOURS, START, Hit, Match, Matcher, rivals_of
from schemafilter.wrapper.pairing import Pairer, Pairs
from schemafilter.wrapper.patterns import Move, Pattern, Plan

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


class PlannedMatcher(Matcher):
    """Finds the same hits as ``Matcher``, without their nodes, strays and moves."""

    def __init__(self, pairer: Pairer) -> None:
        super().__init__(pairer)
        self._tolerant = Matcher(pairer)

    def match(self, pattern: Pattern, nodes: Sequence[Node], detours: int = DETOURS) -> Match:
        if pattern.part.tag == TEXT:
            return self._tolerant.match(pattern, nodes)
        found = Match()
        self._run(pattern, nodes[0].element, found.hits)
        return found

    def _run(self, pattern: Pattern, element: Element, hits: list[Hit]) -> bool:
        """Add an element's hits, and return whether something in it may have had no place."""
        part, first = pattern.part, len(hits)
        if part.text:
            hits.append(Hit(part.text, element_text(element)))
        for name, slot in part.attributes.items():
            hits.append(Hit(slot, address_in(element, name) or "", (), name))
        has_strays = False
        if pattern.children:
            children = list(element)
            plan = self._plan(pattern, element, children)
            outcome = self._follow(plan, element, children, hits) if plan else None
            if outcome is None:
                tolerant = self._tolerant.match(pattern, (self.page.node_of(element),))
                hits[first:] = tolerant.hits
                return bool(tolerant.strays)
            has_strays = outcome
        if part.starts and (len(hits) > first or not pattern.children):
            hits[first:first] = [Hit(slot, "", (), START) for slot in part.starts]
        return has_strays

    def _follow(
        self, plan: Plan, element: Element, children: list[Element], hits: list[Hit]
    ) -> bool | None:
        """Return whether there may be strays, or None where the tolerant matcher would detour."""
        has_strays = plan.has_spares
        for child, at, row, run in plan.moves:
            if run is None and at is not None:
                before = len(hits)
                inner = self._run(child, children[at] if row is None else children[at][row], hits)
                if len(hits) == before and (inner or plan.has_spares):
                    return None
                has_strays |= inner
                continue
            if at is None:
                text = text_of(Node(element).children[run or slice(None)])
            else:
                text = tidy((element.text if at < 0 else children[at].tail) or "")
            hits += [Hit(slot, "", (), START) for slot in child.part.starts]
            if child.part.text:
                hits.append(Hit(child.part.text, text))
        return has_strays

    def _plan(self, pattern: Pattern, element: Element, children: list[Element]) -> Plan | None:
        if pattern.has_labels or pattern.has_columns or element.tag == "table":
            # These depend on text, on other rows or on grandchildren, which no key holds.
            node = self.page.node_of(element) if pattern.has_columns else Node(element)
            return _plan_of(pattern, node, self.pairer.pair_up(pattern, content_of(node)), children)
        key = _markup_key(pattern, element, children)
        plan = pattern.plans.get(key)
        if plan is None:
            node, looks = Node(element), self.pairer.closer_looks
            plan = _plan_of(pattern, node, self.pairer.pair_up(pattern, node.children), children)
            if plan and looks == self.pairer.closer_looks:
                pattern.plans.remember(key, plan)
        return plan


def _markup_key(pattern: Pattern, element: Element, children: list[Element]) -> tuple[object, ...]:
    text = element.text
    key: list[object] = [None if not text or text.isspace() else has_words(text)]
    for child in children:
        text = child.tail
        key += (
            child.tag,
            read_class(child.get("class"))[1],
            None if not text or text.isspace() else has_words(text),
        )
    if pattern.ids:
        key += [pattern.id_key(child.get("id")) for child in children]
    return tuple(key)


def _plan_of(pattern: Pattern, node: Node, pairs: Pairs, children: list[Element]) -> Plan | None:
    plan = Plan([], has_spares=any(child is None for _, child in pairs))
    if plan.has_spares:
        paired = {child for _, child in pairs}
        has_rivals = any(child and rivals_of(sibling, child, pairs) for sibling, child in pairs)
        if has_rivals or not paired.issuperset(pattern.useful):
            return None
    position = {element: at for at, element in enumerate(children)}
    rows: dict[Element, int] = {}
    for sibling, child in pairs:
        if child is None or not child.is_useful:
            continue
        first = sibling.nodes[0]
        if sibling.tag == TEXT:
            if node.tag == "table":
                return None
            start = node.children.index(first)
            is_plain = len(sibling.nodes) == 1 and first.tag == TEXT
            at = None if not is_plain else position[first.element] if first.is_tail else -1
            plan.moves.append(Move(child, at, run=slice(start, start + len(sibling.nodes))))
        elif first.parent is node or first.parent is None:
            plan.moves.append(Move(child, position[first.element]))
        else:  # A row inside a tbody.
            if first.element not in rows:
                rows.update((row, at) for at, row in enumerate(first.parent.element))
            plan.moves.append(Move(child, position[first.parent.element], rows[first.element]))
    return plan
