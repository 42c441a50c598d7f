"""Adds the embedded data to the schema tree. JSON states its own types, so none is induced."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from schemafilter.errors import InputError
from schemafilter.pages.embedded.paths import text_of_value
from schemafilter.pages.nodes import FACT, VALUE, Node
from schemafilter.schema.types import Instance, Kind, SchemaType


def embedded_types(root: SchemaType) -> list[SchemaType]:
    """Return the types of the data that the pages of the root's instances hold."""
    pages = [(top, top.page.data) for top in root.instances if top.page and top.page.data]
    return _types_in(pages)


def is_embedded(found: SchemaType) -> bool:
    nodes = found.instances[0].nodes if found.instances else ()
    return bool(nodes and nodes[0].get(FACT))


def _types_in(holders: Sequence[tuple[Instance, Node]]) -> list[SchemaType]:
    members: dict[tuple[str, str], list[Instance]] = defaultdict(list)
    for parent, holder in holders:
        for node in holder.children:
            members[node.tag, node.get(FACT) or ""].append(parent.child(node))
    types = []
    for (tag, _), instances in members.items():
        repeats = len({instance.parent for instance in instances}) < len(instances)
        if tag != VALUE:
            inner = _types_in([(instance, instance.nodes[0]) for instance in instances])
            types.append(SchemaType(Kind.SET if repeats else Kind.TUPLE, instances, inner))
        elif repeats:
            texts = SchemaType(Kind.BASIC, [item.child(*item.nodes) for item in instances])
            types.append(SchemaType(Kind.SET, instances, [texts]))
        else:
            types.append(SchemaType(Kind.BASIC, instances))
    return types


def adopt(root: SchemaType, extractor: str) -> None:
    """Put embedded types in the place of an extractor's, if it gave texts that no node shows.

    A wrapper runs no extractor, so each text is traced to the address that holds the same values.
    """
    basics = [basic for basic in root.walk() if basic.kind is Kind.BASIC and basic.instances]
    if all(any(map(_is_shown, basic.instances)) for basic in basics):
        return
    root.children = embedded_types(root)
    stated = [basic for basic in root.walk() if basic.kind is Kind.BASIC]
    traced = set()
    for basic in basics:
        values = {_comparable(text_of_value(str(text))) for text in basic.values}
        same = [other for other in stated if set(map(_comparable, other.values)) <= values]
        if not same:
            raise InputError(
                f"the extractor {extractor!r} gives values such as {basic.values[0][:40]!r} that a"
                " wrapper could not read again. Either each instance covers nodes, or all are"
                " values from one list or object in the page's JSON"
            )
        best = max(same, key=lambda other: (len(set(other.values)), _is_keyed(other, basic.name)))
        best.name = basic.name
        traced.add(best)
    for outer in list(root.walk()):
        outer.children = [inner for inner in outer.children if not traced.isdisjoint(inner.walk())]


def _is_keyed(stated: SchemaType, name: str | None) -> bool:
    return (name or "") in stated.instances[0].nodes[0].classes


def _is_shown(instance: Instance) -> bool:
    """Whether the wrapper would get the same text from the instance's nodes."""
    if instance.attribute or not instance.nodes:
        return bool(instance.attribute)
    shown = Instance(instance.page, instance.nodes, ranges=instance.ranges).text
    return "".join(instance.text.split()) in "".join(shown.split())


def _comparable(text: str) -> str:
    """Python writes the JSON values 4.50 and true as 4.5 and True."""
    try:
        return repr(float(text))
    except ValueError:
        return text.casefold()
