"""LineSplitter, the turbo sync paper's deliberately weak extractor.

A record is cut at line breaks, and its k-th line is its k-th field::

    <li><b>Walden</b> by Thoreau<br>$4.50</li>   ->   "Walden by Thoreau", "$4.50"

Links and images are numbered in the same way.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from schemafilter import ADDRESS_ATTRIBUTES, Instance, Kind, Node, SchemaType


def induce(samples: Sequence[Instance]) -> list[SchemaType]:
    types: dict[tuple[str | None, int], SchemaType] = {}
    for sample in samples:
        seen: Counter[str | None] = Counter()
        for value in (*_lines(sample), *_addresses(sample)):
            if value.text:
                seen[value.attribute] += 1
                column = value.attribute, seen[value.attribute]
                types.setdefault(column, SchemaType(Kind.BASIC)).instances.append(value)
    return [types[column] for column in sorted(types, key=lambda c: (c[0] or "", c[1]))]


def _lines(sample: Instance) -> Iterator[Instance]:
    pending = _cut(sample.nodes)[::-1]
    while pending:
        part = pending.pop()
        if isinstance(part, Node):
            pending += _cut(part.children)[::-1]
        else:
            yield sample.child(*part)


def _cut(siblings: Sequence[Node]) -> list[Node | tuple[Node, ...]]:
    """Return the runs that stay on one line, and between them the nodes that break it."""
    parts: list[Node | tuple[Node, ...]] = []
    for on_one_line, run in groupby(siblings, lambda top: all(n.is_inline for n in top.walk())):
        nodes = tuple(run)
        parts += [nodes] if on_one_line else nodes
    return parts


def _addresses(sample: Instance) -> Iterator[Instance]:
    for top in sample.nodes:
        for node in top.walk():
            if node.tag in ADDRESS_ATTRIBUTES:
                yield sample.child(node, attribute=ADDRESS_ATTRIBUTES[node.tag])
