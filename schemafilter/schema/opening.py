"""Opens what holds a schema, a tree file or a wrapper, for the commands that take either."""

from __future__ import annotations

import os
from collections.abc import Callable, Container
from dataclasses import replace
from typing import TYPE_CHECKING

from schemafilter.errors import InputError
from schemafilter.files import StrPath, read_json
from schemafilter.plugin.context import Source
from schemafilter.schema.treefile import read_tree
from schemafilter.schema.types import Instance, Kind, SchemaType

if TYPE_CHECKING:
    from schemafilter.wrapper.wrapper import Wrapper


def open_schema(given: StrPath | Source | Wrapper) -> Source | Wrapper:
    if not isinstance(given, str | os.PathLike):
        return given
    document = read_json(given)
    found = str(document.get("format")) if isinstance(document, dict) else ""
    if found.startswith("schemafilter-tree/"):
        return read_tree(given)
    if found.startswith("schemafilter-wrapper/"):
        from schemafilter.wrapper.wrapper import Wrapper

        return Wrapper.load(given)
    raise InputError(
        f"{os.fspath(given)}: neither a wrapper nor a tree file. "
        "Make one with: schemafilter learn PAGES -o wrapper.json --tree tree.json"
    )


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
