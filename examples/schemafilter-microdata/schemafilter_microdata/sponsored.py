"""Moves paid placements out of a list, into a type of their own."""

from collections.abc import Iterator

from schemafilter import Change, Context, Instance, Kind, SchemaType


def split_off(marker: str, context: Context) -> Iterator[Change]:
    [source] = context.sources
    pending = [source.root]
    while pending:
        parent = pending.pop()
        for items in list(parent.children):
            paid = {one for one in items.instances if _is_marked(one, marker)}
            if items.kind is Kind.SET and 0 < len(paid) < len(items.instances):
                adverts = _take(items, paid)
                adverts.id = f"{items.id}-sponsored"
                parent.children.insert(parent.children.index(items) + 1, adverts)
                reason = f"{len(paid)} of its elements say {marker!r}"
                yield Change("split", (items.id,), (items.id, adverts.id), reason)
            pending.append(items)


def _is_marked(instance: Instance, marker: str) -> bool:
    return any(each.node.text == marker for each in instance.ranges)


def _take(one: SchemaType, chosen: set[Instance]) -> SchemaType:
    """Move the chosen instances, and all that they hold, into a copy of the type."""
    taken = [each for each in one.instances if not chosen.isdisjoint(each.lineage())]
    one.instances = [each for each in one.instances if chosen.isdisjoint(each.lineage())]
    children = [_take(child, chosen) for child in one.children]
    one.children = [child for child in one.children if child.instances]
    children = [child for child in children if child.instances]
    return SchemaType(one.kind, taken, children, name=one.name, induced=one.induced)
