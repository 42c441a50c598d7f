"""Step 4: neighbours that come together are one optional; those that never do, a disjunction."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from schemafilter import Instance, Kind, Node, SchemaType

EXCLUSIVE_SAMPLES = 3
"""Fewer samples than this exclude each other by chance."""


def group_optionals(types: list[SchemaType], parents: Sequence[Instance]) -> list[SchemaType]:
    grouped: list[SchemaType] = []
    for holders, run in groupby(types, _holders):
        members = list(run)
        if len(holders) == len(parents) or all(one.kind is Kind.SET for one in members):
            grouped += members  # An absent list is an empty one.
        else:
            grouped.append(_enclose(Kind.OPTIONAL, members, parents))
    return _group_disjunctions(grouped, parents) if len(parents) >= EXCLUSIVE_SAMPLES else grouped


def _holders(one: SchemaType) -> set[Instance | None]:
    return {instance.parent for instance in one.instances}


def _group_disjunctions(types: list[SchemaType], parents: Sequence[Instance]) -> list[SchemaType]:
    grouped: list[SchemaType] = []
    start = 0
    while start < len(types):
        end, covered = start, set[Instance | None]()
        while end < len(types) and types[end].kind is Kind.OPTIONAL:
            holders = _holders(types[end])
            if not covered.isdisjoint(holders):
                break
            covered |= holders
            end += 1
        if end - start > 1 and len(covered) == len(parents):
            grouped.append(_enclose(Kind.DISJUNCTION, types[start:end], parents))
            start = end
        else:
            grouped.append(types[start])
            start += 1
    return grouped


def _enclose(kind: Kind, members: list[SchemaType], parents: Sequence[Instance]) -> SchemaType:
    held: dict[Instance | None, list[Instance]] = {}
    for member in members:
        for instance in member.instances:
            held.setdefault(instance.parent, []).append(instance)
    groups = []
    for parent in parents:
        if parent in held:
            groups.append(parent.child(*_span([n for one in held[parent] for n in one.nodes])))
            for instance in held[parent]:
                instance.parent = groups[-1]
    return SchemaType(kind, groups, members)


def _span(nodes: list[Node]) -> list[Node]:
    """The shortest run of siblings that covers all the nodes."""
    if len(nodes) == 1:
        return nodes
    lines = [[node, *node.ancestors()][::-1] for node in nodes]
    depth = 0
    while all(len(line) > depth + 1 and line[depth] is lines[0][depth] for line in lines):
        depth += 1
    tops = {line[depth] for line in lines}
    parent = lines[0][depth].parent
    if len(tops) == 1 or parent is None:
        return [lines[0][depth]]
    at = [position for position, child in enumerate(parent.children) if child in tops]
    return parent.children[at[0] : at[-1] + 1]
