"""Reads the schema that a page declares: each itemscope is a record, and each itemprop a field."""

from collections.abc import Iterable, Iterator, Sequence

from schemafilter import ADDRESS_ATTRIBUTES, Instance, Kind, Node, SchemaType


def induce(samples: Sequence[Instance]) -> list[SchemaType]:
    types: dict[tuple[Kind, str], SchemaType] = {}
    for sample in samples:
        inside = [child for node in sample.nodes for child in node.children]
        for node in _marked(inside):
            name = node.get("itemprop")
            if node.get("itemscope") is not None:
                kind, instance = Kind.SET, sample.child(node)
            else:
                attribute = ADDRESS_ATTRIBUTES.get(node.tag)
                kind, instance = Kind.BASIC, sample.child(node, attribute=attribute)
            key = kind, name or node.get("itemtype") or ""
            types.setdefault(key, SchemaType(kind, name=name)).instances.append(instance)
    for one in types.values():
        if one.kind is Kind.SET:
            one.children = induce(one.instances)
    return list(types.values())


def _marked(nodes: Iterable[Node]) -> Iterator[Node]:
    """Yield the outermost items and properties."""
    for node in nodes:
        if node.get("itemscope") is not None or node.get("itemprop"):
            yield node
        else:
            yield from _marked(node.children)
