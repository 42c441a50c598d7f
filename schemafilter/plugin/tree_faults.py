"""What can be wrong with a plugin's trees. Each function yields its findings as phrases.

These run on every call of an extractor or pass, so each looks at an instance about once.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from schemafilter.pages.nodes import Node
from schemafilter.schema.types import Instance, Kind, SchemaType


def name_of(type_: SchemaType) -> str:
    label = type_.name or type_.id
    return f"the {type_.kind} type {label!r}" if label else f"a new {type_.kind} type"


def shape_faults(root: object) -> Iterator[str]:
    """Check that this is a tree of types. The other checks rely on it."""
    seen: set[SchemaType] = set()
    ids: set[str] = set()
    stack = [root]
    while stack:
        type_ = stack.pop()
        if not isinstance(type_, SchemaType):
            yield f"{type_!r:.60} stands where a SchemaType belongs"
        elif type_ in seen:
            yield f"{name_of(type_)} is in the tree twice"
        elif not isinstance(type_.children, list) or not isinstance(type_.instances, list):
            yield f"the children and instances of {name_of(type_)} must be lists"
        else:
            yield from _type_faults(type_)
            if type_.id and type_.id in ids:
                yield f"two types have the id {type_.id!r}"
            seen.add(type_)
            ids.add(type_.id)
            stack += type_.children


def _type_faults(type_: SchemaType) -> Iterator[str]:
    if not isinstance(type_.kind, Kind):
        yield f"a type has the kind {type_.kind!r}, which is not a schemafilter.Kind"
    if not isinstance(type_.id, str) or not isinstance(type_.name, str | None):
        yield f"the id and name of {name_of(type_)} must be text"
    if type_.kind is Kind.BASIC and type_.children:
        yield f"{name_of(type_)} has children"
    for instance in type_.instances:
        if not isinstance(instance, Instance):
            yield f"{name_of(type_)} holds {instance!r:.60}, which is not an Instance"


def strays(root: SchemaType) -> Iterator[tuple[SchemaType, Instance]]:
    """Yield the instances whose ``parent`` is not an instance of the enclosing type."""
    for enclosing in root.walk():
        if enclosing.children and enclosing.instances:
            parents = set(enclosing.instances)
            for type_ in enclosing.children:
                yield from ((type_, each) for each in type_.instances if each.parent not in parents)


def stray_fault(type_: SchemaType) -> str:
    return f"the parent of an instance of {name_of(type_)} is no instance of the enclosing type"


def place_faults(types: Iterable[SchemaType]) -> Iterator[str]:
    """Check that each instance is siblings of its parent's page that lie within its parent."""
    for type_ in types:
        for instance in type_.instances:
            problem = _place_fault(instance)
            if problem:
                yield f"an instance of {name_of(type_)} {problem}"


def _place_fault(instance: Instance) -> str | None:
    nodes, parent = instance.nodes, instance.parent
    for node in nodes:
        if not isinstance(node, Node):
            return f"covers {node!r:.60}, which is not a Node"
        if node.parent is not nodes[0].parent:
            return "covers nodes that are not siblings"
    if instance.attribute and (len(nodes) != 1 or nodes[0].is_text):
        return "names an attribute but does not cover exactly one element"
    if not nodes or parent is None or not parent.nodes:
        return None
    if instance.page is not parent.page:
        return "is not on its parent's page"
    if not (_lies_in(nodes[0], parent.nodes) and _lies_in(nodes[-1], parent.nodes)):
        return "lies outside its parent"
    return None


def _lies_in(node: Node | None, run: Sequence[Node] | set[Node]) -> bool:
    while node is not None and node not in run:
        node = node.parent
    return node is not None


def induced_faults(samples: Sequence[Instance], children: object) -> Iterator[str]:
    """Check what an extractor returned. Take only the first finding: the rest assume it away."""
    if not isinstance(children, list):
        yield f"{children!r:.60} stands where a list of SchemaType belongs"
        return
    root = SchemaType(Kind.TUPLE, list(samples), children)
    yield from shape_faults(root)
    yield from (stray_fault(type_) for type_, _ in strays(root))
    yield from place_faults(type_ for child in children for type_ in child.walk())


class Inventory:
    """The instances of a tree before a pass, to hold the tree after it against."""

    def __init__(self, root: SchemaType, *, values_may_change: bool) -> None:
        """``values_may_change`` is for passes that cut and join the values of records."""
        self._strays = {instance for _, instance in strays(root)}
        self._known: set[Instance] = set()
        self._given: list[tuple[SchemaType, list[Instance]]] = []
        self._values: list[tuple[SchemaType, list[Instance]]] = []
        stack = [(root, False)]
        while stack:
            type_, derived = stack.pop()
            stack += [(child, derived or type_.induced) for child in type_.children]
            self._known.update(type_.instances)
            if values_may_change and type_ is not root:
                continue
            if not derived:
                self._given.append((type_, list(type_.instances)))
            elif type_.kind is Kind.BASIC:
                self._values.append((type_, list(type_.instances)))

    def faults(self, root: SchemaType, induced_again: Iterable[Instance]) -> Iterator[str]:
        """Check the tree after the pass. Take only the first finding: the rest assume it away.

        An instance that a tree file gave must still be there. What an extractor worked out may be
        regrouped at will, as long as each value is still in some leaf or was induced again.
        """
        yield from shape_faults(root)
        for type_, instance in strays(root):
            if instance not in self._strays:
                yield stray_fault(type_)
        now = {instance for type_ in root.walk() for instance in type_.instances}
        for instance in now - self._known:
            if not all(isinstance(node, Node) for node in instance.nodes):
                yield "a new instance covers something that is not a Node"

        if gone := _missing(self._given, now):
            places = set(map(_place, now))
            yield from (_lost(type_, each) for type_, each in gone if _place(each) not in places)
        if gone := _missing(self._values, now):
            holders = [
                each for type_ in root.walk() if not type_.children for each in type_.instances
            ]
            holders += [each for each in induced_again if each in now]
            held = {node for each in holders for node in each.nodes}
            for type_, instance in gone:
                if not all(_is_held(node, held) for node in instance.nodes):
                    yield _lost(type_, instance)


def _missing(
    before: list[tuple[SchemaType, list[Instance]]], now: set[Instance]
) -> list[tuple[SchemaType, Instance]]:
    return [(type_, each) for type_, instances in before for each in instances if each not in now]


def _place(instance: Instance) -> object:
    return (instance.nodes, instance.attribute) if instance.nodes else instance.text


def _is_held(node: Node, held: set[Node]) -> bool:
    if _lies_in(node, held):
        return True
    return not node.is_text and all(_is_held(child, held) for child in node.children)


def _lost(type_: SchemaType, instance: Instance) -> str:
    return f"the instance {instance.text[:40]!r} of {name_of(type_)} is lost"
