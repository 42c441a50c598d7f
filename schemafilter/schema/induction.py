"""Completes a tree whose types came without their inner structure."""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import replace

from schemafilter.schema.types import Instance, Kind, SchemaType


def filled_in(
    one: SchemaType, induce: Callable[[SchemaType], None], skip: Container[SchemaType] = ()
) -> SchemaType:
    """Copy a tree, giving each type without children the inner structure of its instances.

    The new types have ids below their owner's, such as ``t2.1``.
    """
    children = [filled_in(child, induce, skip) for child in one.children if child not in skip]
    copy = replace(one, instances=list(one.instances), children=children)
    if one.kind is Kind.BASIC or one.children or not one.instances:
        return copy
    if all(each.nodes and not each.attribute for each in one.instances):
        induce(copy)
    else:
        values = [
            Instance(each.page, each.nodes, each, attribute=each.attribute, text=each.text)
            for each in one.instances
        ]
        copy.children = [SchemaType(Kind.BASIC, values, induced=True)]
    for number, inner in enumerate(copy.walk()):
        inner.id = f"{one.id}.{number}" if number else one.id
    return copy
