"""Lists that come in groups: the items are the records, and each group's heading is a column."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from schemafilter.pages.nodes import Node
from schemafilter.schema.types import Kind, SchemaType

MOST_OF_THE_TEXT = 0.6
"""Elements are mere sections if their items have this share of their text."""
LEAST_ITEMS = 1.5
"""For each section."""


def items_of(
    records: SchemaType, root: SchemaType, induce: Callable[[SchemaType], None]
) -> SchemaType:
    """Return the items if the records are only sections, and all tables with the same headers."""
    items = _inner_list(records) or records
    rows = [one.nodes[0] for one in items.instances if one.nodes and one.nodes[0].is_grid_row]
    return _all_rows_like(rows, items, root, induce) if rows else items


def _all_rows_like(
    rows: list[Node], records: SchemaType, root: SchemaType, induce: Callable[[SchemaType], None]
) -> SchemaType:
    """Join the tables that have the commonest headers among some rows."""
    usual = Counter(row.classes for row in rows).most_common(1)[0][0]
    found = [
        whole.child(node)
        for whole in root.instances
        for node in whole.nodes[0].walk()
        if node.classes == usual and node.is_grid_row
    ]
    if [one.nodes for one in found] == [one.nodes for one in records.instances]:
        return records
    joined = SchemaType(Kind.SET, found)
    induce(joined)
    return joined


def _size_of(one: SchemaType) -> int:
    return sum(len(instance.text) for instance in one.instances)


def _inner_list(records: SchemaType) -> SchemaType | None:
    """The list inside the records, if they have nothing else but a heading."""
    lists = [one for one in records.walk() if one.kind is Kind.SET and one is not records]
    inner = max(lists, key=_size_of, default=None)
    if inner is None or not inner.instances[0].nodes:
        return None
    is_table = inner.instances[0].nodes[0].is_grid_row
    held = [one for one in lists if one.instances[0].nodes[0].is_grid_row] if is_table else [inner]
    if sum(len(one.instances) for one in held) < LEAST_ITEMS * len(records.instances):
        return None
    if not is_table and _size_of(inner) < MOST_OF_THE_TEXT * _size_of(records):
        return None
    inside = {part for one in held for part in one.walk()}
    fields = [one for one in records.walk() if one.kind is Kind.BASIC and not one.is_constant]
    own = [one for one in fields if one not in inside and _is_usual(one, records)]
    theirs = [one for one in fields if one in inside and _is_usual(one, inner)]
    is_bare = not any(one.instances[0].attribute for one in own) and len(own) <= 1 + is_table
    is_listed = is_table or len(theirs) > 1 or inner.instances[0].nodes[0].tag == "li"
    return _inner_list(inner) or inner if is_bare and is_listed else None


def _is_usual(field: SchemaType, records: SchemaType) -> bool:
    return 2 * len(field.instances) >= len(records.instances)
