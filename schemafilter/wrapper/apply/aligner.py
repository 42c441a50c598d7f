"""Walks a page and a template side by side, and tolerates what real sites do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from schemafilter.align.siblings import Sibling, content_of, link_in, markup_name
from schemafilter.pages.addresses import address_in
from schemafilter.pages.nodes import TEXT, Node, text_of
from schemafilter.wrapper.apply.pairing import Pairer, Pairs
from schemafilter.wrapper.apply.patterns import Pattern
from schemafilter.wrapper.model import Part

DETOURS = 2
"""How many wrapping elements may have been added or taken away on the way to one value."""
RIVALS = 6
"""How many look-alikes are tried for one part."""

START = "#start"
"""The ``attribute`` of the hit that starts an element of a list of objects."""


class Hit(NamedTuple):
    """A slot was found: text in ``nodes``, an attribute of them, or the start of a list element."""

    slot: str
    value: str
    nodes: Sequence[Node] = ()
    attribute: str = ""


BareHit = tuple[str, str, Sequence[Node], str]
"""A hit as a plain tuple, which is much cheaper to make."""


@dataclass(slots=True)
class Match:
    hits: list[Hit] = field(default_factory=list)
    strays: list[Sibling] = field(default_factory=list)
    """What the template has no place for."""
    moved: int = 0
    """How many parts were found under other markup, or at another depth."""
    parts: list[tuple[Part, Sequence[Node]]] = field(default_factory=list)
    """The parts that were found, each with its nodes. Selectors are compiled from these."""

    def add(self, other: Match) -> None:
        self.hits += other.hits
        self.strays += other.strays
        self.moved += other.moved
        self.parts += other.parts

    @property
    def slots(self) -> int:
        return len({hit.slot for hit in self.hits})


class Aligner:
    """Matches one page."""

    def __init__(self, pairer: Pairer) -> None:
        self.pairer = pairer
        self.page = pairer.page

    def match(self, pattern: Pattern, nodes: Sequence[Node], detours: int = DETOURS) -> Match:
        part, found = pattern.part, Match(parts=[(pattern.part, nodes)])
        if part.text:
            found.hits.append(Hit(part.text, text_of(nodes), nodes))
        for name, slot in part.attributes.items():
            if holder := (link_in(nodes) if part.tag == TEXT else nodes[0]):
                found.hits.append(
                    Hit(slot, address_in(holder.element, name) or "", (holder,), name)
                )
        if pattern.children:
            found.add(self.match_children(pattern, content_of(nodes[0]), detours))
        if part.starts and (found.hits or not pattern.children):
            found.hits[:0] = [Hit(slot, "", nodes, START) for slot in part.starts]
        return found

    def match_children(
        self, pattern: Pattern, nodes: Sequence[Node], detours: int, *, wary: bool = False
    ) -> Match:
        found, filled, idle = Match(), set(), []
        pairs = self.pairer.pair_up(pattern, nodes, wary=wary)
        for sibling, child in pairs:
            if child is None:
                idle += [sibling] if sibling.has_content else []
            elif child.is_useful:
                inner = self.match(child, sibling.nodes, detours)
                for rival in rivals_of(sibling, child, pairs):
                    inner = max(inner, self.match(child, rival.nodes, 0), key=lambda one: one.slots)
                if inner.hits:
                    filled.add(child)
                    found.add(inner)
                    roles = sibling.nodes[0].roles
                    found.moved += bool(child.classes) and child.classes.isdisjoint(roles)
                else:
                    found.parts += inner.parts
                    idle += [sibling] * bool(inner.strays)
        missing = [child for child in pattern.useful if child not in filled]
        rescued = detours and idle and missing and self.rescue(pattern, missing, idle, detours - 1)
        if rescued and rescued.hits:
            found.add(rescued)
            found.moved += 1
            if pattern.has_lists:
                walk = (node for top in nodes for node in top.walk())
                order = {node: position for position, node in enumerate(walk)}
                found.hits.sort(key=lambda hit: order[hit.nodes[0]])
        else:
            found.strays += idle
        return found

    def rescue(
        self, pattern: Pattern, missing: list[Pattern], idle: list[Sibling], detours: int
    ) -> Match:
        """Look for the missing parts one level deeper, and for their children one level higher."""
        attempts = [Match()]
        if any(one.tag != TEXT for one in idle):
            unwrapped = [
                node
                for one in idle
                for node in (one.nodes if one.tag == TEXT else content_of(one.nodes[0]))
            ]
            wanted = [one for one in pattern.children if one in missing or not one.is_useful]
            attempts.append(
                self.match_children(pattern.only(wanted), unwrapped, detours, wary=True)
            )
        if inner := [one for child in missing if not child.part.strict for one in child.children]:
            loose = [node for one in idle for node in one.nodes]
            attempts.append(self.match_children(pattern.only(inner), loose, detours, wary=True))
        return max(attempts, key=lambda one: one.slots)


def rivals_of(chosen: Sibling, child: Pattern, pairs: Pairs) -> list[Sibling]:
    """Spare look-alikes of a container. The one that yields most of its fields is the real one."""
    if not child.children or child.part.repeats or child.part.strict:
        return []
    spare = [one for one, part in pairs if part is None and one.tag == chosen.tag]
    markup = markup_name(chosen.nodes[0]) if spare else ""
    return [one for one in spare if markup_name(one.nodes[0]) == markup][:RIVALS]
