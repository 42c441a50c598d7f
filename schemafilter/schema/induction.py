"""Completes a tree whose types came without their inner structure."""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import replace

from schemafilter.schema.types import Instance, Kind, SchemaType


def filled_in(
    schema_type: SchemaType, induce: Callable[[SchemaType], None], skip: Container[SchemaType] = ()
) -> SchemaType:
    """Copy a tree, giving each type without children the inner structure of its instances.

    The new types have ids below their owner's, such as ``t2.1``.
    """
    children = [
        filled_in(child, induce, skip) for child in schema_type.children if child not in skip
    ]
    copy = replace(schema_type, instances=list(schema_type.instances), children=children)
    if schema_type.kind is Kind.BASIC or schema_type.children or not schema_type.instances:
        return copy
    if all(each.nodes and not each.attribute for each in schema_type.instances):
        induce(copy)
    else:
        values = [
            Instance(each.page, each.nodes, each, attribute=each.attribute, text=each.text)
            for each in schema_type.instances
        ]
        copy.children = [SchemaType(Kind.BASIC, values, induced=True)]
    for number, inner in enumerate(copy.walk()):
        inner.id = f"{schema_type.id}.{number}" if number else schema_type.id
    return copy
