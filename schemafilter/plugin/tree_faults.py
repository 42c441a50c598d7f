"""What can be wrong with a plugin's trees. Each function yields its findings as phrases.

These run on every call of an extractor or pass, so each looks at an instance about once.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from schemafilter.pages.nodes import Node
from schemafilter.schema.types import Instance, Kind, SchemaType


def name_of(one: SchemaType) -> str:
    label = one.name or one.id
    return f"the {one.kind} type {label!r}" if label else f"a new {one.kind} type"


def shape_faults(root: object) -> Iterator[str]:
    """Check that this is a tree of types. The other checks rely on it."""
    seen: set[SchemaType] = set()
    ids: set[str] = set()
    stack = [root]
    while stack:
        one = stack.pop()
        if not isinstance(one, SchemaType):
            yield f"{one!r:.60} stands where a SchemaType belongs"
        elif one in seen:
            yield f"{name_of(one)} is in the tree twice"
        elif not isinstance(one.children, list) or not isinstance(one.instances, list):
            yield f"the children and instances of {name_of(one)} must be lists"
        else:
            yield from _type_faults(one)
            if one.id and one.id in ids:
                yield f"two types have the id {one.id!r}"
            seen.add(one)
            ids.add(one.id)
            stack += one.children


def _type_faults(one: SchemaType) -> Iterator[str]:
    if not isinstance(one.kind, Kind):
        yield f"a type has the kind {one.kind!r}, which is not a schemafilter.Kind"
    if not isinstance(one.id, str) or not isinstance(one.name, str | None):
        yield f"the id and name of {name_of(one)} must be text"
    if one.kind is Kind.BASIC and one.children:
        yield f"{name_of(one)} has children"
    for instance in one.instances:
        if not isinstance(instance, Instance):
            yield f"{name_of(one)} holds {instance!r:.60}, which is not an Instance"


def strays(root: SchemaType) -> Iterator[tuple[SchemaType, Instance]]:
    """Yield the instances whose ``parent`` is not an instance of the enclosing type."""
    for enclosing in root.walk():
        if enclosing.children and enclosing.instances:
            parents = set(enclosing.instances)
            for one in enclosing.children:
                yield from ((one, each) for each in one.instances if each.parent not in parents)


def stray_fault(one: SchemaType) -> str:
    return f"the parent of an instance of {name_of(one)} is no instance of the enclosing type"


def place_faults(types: Iterable[SchemaType]) -> Iterator[str]:
    """Check that each instance is siblings of its parent's page that lie within its parent."""
    for one in types:
        for instance in one.instances:
            problem = _place_fault(instance)
            if problem:
                yield f"an instance of {name_of(one)} {problem}"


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
    yield from (stray_fault(one) for one, _ in strays(root))
    yield from place_faults(one for child in children for one in child.walk())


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
            one, derived = stack.pop()
            stack += [(child, derived or one.induced) for child in one.children]
            self._known.update(one.instances)
            if values_may_change and one is not root:
                continue
            if not derived:
                self._given.append((one, list(one.instances)))
            elif one.kind is Kind.BASIC:
                self._values.append((one, list(one.instances)))

    def faults(self, root: SchemaType, induced_again: Iterable[Instance]) -> Iterator[str]:
        """Check the tree after the pass. Take only the first finding: the rest assume it away.

        An instance that a tree file gave must still be there. What an extractor worked out may be
        regrouped at will, as long as each value is still in some leaf or was induced again.
        """
        yield from shape_faults(root)
        for one, instance in strays(root):
            if instance not in self._strays:
                yield stray_fault(one)
        now = {instance for one in root.walk() for instance in one.instances}
        for instance in now - self._known:
            if not all(isinstance(node, Node) for node in instance.nodes):
                yield "a new instance covers something that is not a Node"

        if gone := _missing(self._given, now):
            places = set(map(_place, now))
            yield from (_lost(one, each) for one, each in gone if _place(each) not in places)
        if gone := _missing(self._values, now):
            holders = [each for one in root.walk() if not one.children for each in one.instances]
            holders += [each for each in induced_again if each in now]
            held = {node for each in holders for node in each.nodes}
            for one, instance in gone:
                if not all(_is_held(node, held) for node in instance.nodes):
                    yield _lost(one, instance)


def _missing(
    before: list[tuple[SchemaType, list[Instance]]], now: set[Instance]
) -> list[tuple[SchemaType, Instance]]:
    return [(one, each) for one, instances in before for each in instances if each not in now]


def _place(instance: Instance) -> object:
    return (instance.nodes, instance.attribute) if instance.nodes else instance.text


def _is_held(node: Node, held: set[Node]) -> bool:
    if _lies_in(node, held):
        return True
    return not node.is_text and all(_is_held(child, held) for child in node.children)


def _lost(one: SchemaType, instance: Instance) -> str:
    return f"the instance {instance.text[:40]!r} of {name_of(one)} is lost"
