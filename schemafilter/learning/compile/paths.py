"""Works out the paths from the body to the elements that hold the records."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from schemafilter.align.siblings import holder_of
from schemafilter.pages.nodes import Node
from schemafilter.schema.types import Instance
from schemafilter.wrapper.apply.locating import step_into
from schemafilter.wrapper.model import Ancestor


def paths_to(records: Sequence[Instance]) -> list[list[Ancestor]]:
    """One path per kind of container, the one with the most records first."""
    held: dict[Node, int] = defaultdict(int)
    for record in records:
        held[holder_of(record.nodes[0]) or record.nodes[0]] += 1
    kinds: dict[tuple[str, ...], list[list[Node]]] = defaultdict(list)
    for container in held:
        line = _line(container)
        kinds[tuple(node.tag for node in line)].append(line)
    in_records = {node for record in records for node in record.nodes}
    ranked = sorted(kinds.values(), key=lambda lines: -sum(held[line[-1]] for line in lines))
    return [_path(lines, in_records) for lines in ranked]


def _line(node: Node) -> list[Node]:
    line = [node]
    while (above := holder_of(line[-1])) is not None:
        line.append(above)
    return line[::-1]


def _path(lines: list[list[Node]], in_records: set[Node]) -> list[Ancestor]:
    path = []
    for level in zip(*lines, strict=True):
        nodes = list(dict.fromkeys(level))
        ids = {node.get("id") or "" for node in nodes}
        name = ids.pop() if len(ids) == 1 else ""
        step = Ancestor(
            tag=nodes[0].tag,
            id="" if any(map(str.isdigit, name)) else name,
            classes=sorted(frozenset.intersection(*(node.roles for node in nodes))),
        )
        spare: dict[object, int] = defaultdict(int)
        for node in nodes:
            spare[node.element.getroottree().getroot()] += _texts_outside(node, in_records)
        step.spare = max(spare.values())
        path.append(step)
    return path


def _texts_outside(node: Node, in_records: set[Node]) -> int:
    if node in in_records:
        return 0
    return node.is_text + sum(_texts_outside(child, in_records) for child in node.children)


def pin_down(path: list[Ancestor], wanted: set[Node], strangers: set[Node]) -> None:
    """Count positions at the steps where the way to other lists leaves the way to the records."""
    lines = [line for node in wanted if len(line := _line(node)) == len(path)]
    on_the_way = {node for line in lines for node in line}
    for stranger in strangers:
        line = _line(stranger)
        depth = next((at for at, node in enumerate(line) if node not in on_the_way), 0)
        if len(line) != len(path) or not depth or path[depth].nth is not None:
            continue
        options = [(step_into(one[depth - 1], path[depth]), one[depth]) for one in lines]
        positions = {found.index(node) for found, node in options if node in found}
        if len(positions) == 1:
            path[depth].nth = positions.pop()
