"""Picks: how to make the text or the address of some nodes from the values of their record."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from typing import Any

from schemafilter.pages.addresses import address_in, sources_of
from schemafilter.pages.nodes import Node, text_of, tidy
from schemafilter.wrapper.apply.aligner import Hit
from schemafilter.wrapper.apply.fast.skeletons import (
    MARKER,
    Skeleton,
    Values,
    as_attribute,
    as_text,
    outline_of,
    picker,
)

Pick = Callable[[Values], str]


class Picker:
    """Makes the picks of one record, which has been both parsed and cut."""

    def __init__(self, top: Node, skeleton: Skeleton, values: Values) -> None:
        self.top, self.skeleton, self.values = top, skeleton, values
        elements = list(top.element.iter())
        self.is_valid = skeleton.is_valid and outline_of(elements)[1:] == skeleton.outline[1:]
        self._numbers = {element: at for at, element in enumerate(elements)}

    def address(self, hit: Hit) -> Pick:
        present = self.attributes(hit.nodes[0])
        sources = {name: present[name] for name in sources_of(hit.attribute) if name in present}
        return _address_pick(hit.attribute, sources)

    def ways(self, nodes: Sequence[Node]) -> list[Way]:
        return [way_to(node, self.top) for node in nodes]

    def attributes(self, node: Node) -> dict[str, int]:
        return self.skeleton.attributes[self._numbers[node.element]]

    def wording(self, nodes: Sequence[Node]) -> str:
        """Return what some nodes say, with a marker for each value."""
        if len(nodes) == 1 and nodes[0].is_text:
            return self.raw(nodes[0])
        return text_of([self._marked(node) for node in nodes])

    def raw(self, text: Node) -> str:
        return self.skeleton.texts[self._numbers[text.element]][text.is_tail]

    def _marked(self, node: Node) -> Node:
        if node.is_text:
            return Node(node.element, raw=self.raw(node), spaced=node.spaced)
        copy = Node(node.element, spaced=node.spaced)
        copy._children = [self._marked(child) for child in node.children]
        return copy


Way = tuple[int, ...]
"""The children to step into, from a record's first node."""


def way_to(node: Node, top: Node) -> Way:
    if node is top or node.parent is None:
        return ()
    return *way_to(node.parent, top), node.parent.children.index(node)


class NodesAt(Sequence[Node]):
    """Some nodes of a record. They are looked up only on use, which may parse the record."""

    __slots__ = ("_top", "ways")

    def __init__(self, top: Node, ways: Sequence[Way]) -> None:
        self._top, self.ways = top, ways

    def __len__(self) -> int:
        return len(self.ways)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return NodesAt(self._top, self.ways[index])
        return reduce(lambda node, at: node.children[at], self.ways[index], self._top)


def texts_pick(wordings: Sequence[str]) -> Callable[[Values], list[str]]:
    """Return what fills in the markers of several wordings at once, and tidies each."""
    pieces = MARKER.split("\0".join(wordings))
    layout = "%s".join(one.replace("%", "%%") for one in pieces[::2])
    chosen = picker([int(one) for one in pieces[1::2]])

    def pick(values: Values) -> list[str]:
        text = layout % tuple(chosen(values))
        if "&" in text:
            text = layout % tuple(map(as_text, chosen(values)))
        # Of blank and invisible marks, only the space is printable.
        return [
            one if one.isprintable() and "  " not in one else tidy(one)
            for one in map(str.strip, text.split("\0"))
        ]

    return pick if wordings else lambda _: []


@lru_cache(maxsize=4096)
def text_pick(wording: str) -> Pick:
    """The same for one wording. Equal wordings give one pick, so that questions compare equal."""
    if found := MARKER.fullmatch(wording):
        at = int(found[1])
        return lambda values: tidy(as_text(values[at]))
    pick = texts_pick([wording])
    return lambda values: pick(values)[0]


def _address_pick(attribute: str, sources: dict[str, int]) -> Pick:
    def pick(values: Values) -> str:
        attributes = {name: as_attribute(values[at]) for name, at in sources.items()}
        return address_in(attributes, attribute) or ""

    def pick_plain(values: Values) -> str:
        if not (value := values[only]).startswith(('"/', '"http')):
            return pick(values)
        return (as_attribute(value) if "&" in value else value[1:-1]).strip()

    only = sources.get(attribute, 0)
    return pick_plain if list(sources) == [attribute] else pick
