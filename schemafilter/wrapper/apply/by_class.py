"""Finds a field by a class that only it has, when it has left its place in the record."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from schemafilter.pages.nodes import Node
from schemafilter.wrapper.apply.aligner import BareHit, Hit, Match

CLIMB = 2
"""The class may be this many levels above the value, on an element that holds nothing else."""
LEAST_VALUES = 3
"""With fewer, a class may be a field's own by chance."""


def own_classes(records: Sequence[tuple[Node, Match]], slots: Iterable[str]) -> dict[str, str]:
    """Return a role for each slot whose texts, and nothing else in the records, have one."""
    used = Counter(role for top, _ in records for node in top.walk() for role in node.roles)
    found: dict[str, list[set[str]]] = defaultdict(list)
    for top, match in records:
        for hit in match.hits:
            if hit.value and not hit.attribute:
                found[hit.slot].append(_roles_around(hit, top))
    chosen = {}
    for slot in slots:
        if len(values := found[slot]) >= LEAST_VALUES:
            own = [role for role in set.intersection(*values) if used[role] == len(values)]
            if own:
                chosen[slot] = max(own, key=lambda role: (len(role), role))
    return chosen


def _roles_around(hit: Hit, top: Node) -> set[str]:
    line = (hit.nodes[0], *islice(hit.nodes[0].ancestors(), CLIMB))
    whole = (node for node in line if node.text == hit.value and top in node.ancestors())
    return {role for node in whole for role in node.roles}


class ByClass:
    def __init__(self, own: dict[str, str]) -> None:
        self._own = own

    def missing(self, hits: Iterable[BareHit]) -> dict[str, str]:
        """Return the slots that have no hit, by their roles."""
        filled = {hit[0] for hit in hits}
        return {role: slot for slot, role in self._own.items() if slot not in filled}

    def complete(self, top: Node, match: Match) -> None:
        """Add each missing slot whose class is there once, on text that no other field has."""
        if not (missing := self.missing(match.hits)):
            return
        bearers: dict[str, list[Node]] = defaultdict(list)
        for node in top.walk():
            for role in node.roles.intersection(missing):
                bearers[role].append(node)
        for role, (node, *others) in sorted(bearers.items()):
            read = [one for hit in match.hits if not hit.attribute for one in hit.nodes]
            if not others and node is not top and not any(_overlap(node, one) for one in read):
                match.hits.append(Hit(missing[role], node.text, (node,)))
                match.moved += 1


def _overlap(a: Node, b: Node) -> bool:
    return a is b or a in b.ancestors() or b in a.ancestors()
