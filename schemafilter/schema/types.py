"""The schema tree: the one model that extractors, passes and wrappers share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from schemafilter.pages.addresses import address_in
from schemafilter.pages.nodes import Node, text_of, tidy
from schemafilter.pages.page import Page


class Kind(StrEnum):
    """The five kinds of type in a schema tree."""

    BASIC = "basic"
    """A text, link or image. It has no children."""
    TUPLE = "tuple"
    """Its children in a row. A child may be missing from some instances."""
    SET = "set"
    """A list. Its instances are the list's elements, and its children their parts."""
    OPTIONAL = "optional"
    """Children that come together, in only some instances of the parent."""
    DISJUNCTION = "disjunction"
    """Children that exclude each other."""


class TextRange(NamedTuple):
    """The characters ``node.raw[start:end]`` of a text node."""

    node: Node
    start: int
    end: int


class Instance:
    """One occurrence of a type: a run of siblings on a page, or plain text without a page.

    ``parent`` is the instance of the enclosing type that holds this one. A link or image names the
    ``attribute`` of its one node. An instance that is part of its nodes' text gives ``ranges``.
    ``origin`` is the entry of the tree file that it came from, which is written back as it was.
    """

    __slots__ = ("_is_given", "_ranges", "_text", "attribute", "nodes", "origin", "page", "parent")

    def __init__(
        self,
        page: Page | None = None,
        nodes: Sequence[Node] = (),
        parent: Instance | None = None,
        *,
        attribute: str | None = None,
        text: str | None = None,
        ranges: Sequence[TextRange] | None = None,
        origin: dict[str, Any] | None = None,
    ) -> None:
        self.page = page
        self.nodes = tuple(nodes)
        self.parent = parent
        self.attribute = attribute
        self.origin = origin
        self._text, self._is_given = text, text is not None
        self._ranges = None if ranges is None else tuple(ranges)

    def __repr__(self) -> str:
        return f"<Instance {self.text[:40]!r}>"

    @property
    def text(self) -> str:
        """Its value: tidied text, or the address of a link or image."""
        if self._text is None:
            self._text = self.shown
        return self._text

    @property
    def shown(self) -> str:
        """Its value as the page has it, whatever ``text`` it was given."""
        if self.attribute:
            return address_in(self.nodes[0].element, self.attribute) or ""
        if self._ranges is not None:
            return tidy(" ".join(r.node.raw[r.start : r.end] for r in self._ranges))
        return text_of(self.nodes)

    @property
    def is_rewritten(self) -> bool:
        """Whether it was given another text than the page has."""
        is_own = self._is_given and bool(self.nodes) and self.origin is None
        return is_own and self.text.split() != self.shown.split()

    @property
    def ranges(self) -> tuple[TextRange, ...]:
        """The stretches of text nodes that the instance is made of."""
        if self._ranges is not None or self.attribute:
            return self._ranges or ()
        texts = (node for top in self.nodes for node in top.walk() if node.is_text)
        return tuple(TextRange(node, 0, len(node.raw)) for node in texts)

    def child(self, *nodes: Node, attribute: str | None = None) -> Instance:
        """Make the instance of a child type that covers ``nodes``."""
        return Instance(self.page, nodes, self, attribute=attribute)

    def lineage(self) -> Iterator[Instance]:
        """Yield this instance, then its parent, and so on."""
        instance: Instance | None = self
        while instance is not None:
            yield instance
            instance = instance.parent


@dataclass(eq=False)
class SchemaType:
    """A node of the schema tree. Instances are in page order.

    The template's own text is in the tree too, as basic types whose instances all agree.
    """

    kind: Kind
    instances: list[Instance] = field(default_factory=list, repr=False)
    children: list[SchemaType] = field(default_factory=list, repr=False)
    id: str = ""
    """Unique in its tree. Leave it empty on a new type, and the framework assigns one."""
    name: str | None = None
    induced: bool = False
    """The children were worked out from the instances, and may be worked out again."""

    def walk(self) -> Iterator[SchemaType]:
        """Yield this type and all below it, parents first."""
        stack = [self]
        while stack:
            current = stack.pop()
            yield current
            stack.extend(reversed(current.children))

    @property
    def values(self) -> list[str]:
        """The text of each instance."""
        return [instance.text for instance in self.instances]

    @property
    def is_constant(self) -> bool:
        """Whether there are several instances, and all say the same."""
        first = self.instances[0].text if self.instances else ""
        return len(self.instances) > 1 and all(
            instance.text == first for instance in self.instances
        )


def assign_ids(root: SchemaType) -> None:
    """Give every type without an id a fresh one."""
    taken = {inner.id for inner in root.walk()}
    number = 0
    for inner in root.walk():
        while not inner.id:
            number += 1
            if f"t{number}" not in taken:
                inner.id = f"t{number}"
