"""A parsed page."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from schemafilter.pages.nodes import Node

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


class Box(NamedTuple):
    """Where the browser drew an element, in CSS pixels from the page's top left corner."""

    x: float
    y: float
    width: float
    height: float


@dataclass(eq=False)
class Page:
    """One document, from a file, an archive or a string."""

    name: str
    """The path as the user gave it; it becomes a record's ``_page``."""
    root: Element
    """The ``html`` element. It always has a ``body``."""
    url: str | None = None
    """The address that relative links are resolved against, where one is known."""
    path: Path | None = None
    """The file, whose folder holds the page's style sheets and images."""
    boxes: dict[Element, Box] = field(default_factory=dict, repr=False)
    """Empty unless the page was rendered. The box of ``root`` is the whole page."""
    styles: str = field(default="", repr=False)
    """Style sheets that came with it in one file."""
    markup: bytes = field(default=b"", repr=False)
    """What it was parsed from, in UTF-8."""
    is_lifted: bool = field(default=False, repr=False, kw_only=True)
    """It is a copy that was rewritten to say what a reader sees, with tables as plain grids."""

    @cached_property
    def body(self) -> Node:
        """The node of the ``body`` element."""
        body = self.root.find("body")
        return Node(self.root if body is None else body)

    @cached_property
    def order(self) -> dict[Node, int]:
        """Each node's position in the page."""
        return {node: position for position, node in enumerate(self.body.walk())}

    @cached_property
    def _nodes(self) -> dict[Element, Node]:
        return {self.body.element: self.body}

    def node_of(self, element: Element) -> Node:
        """Return the node of an element in the body, building only those on the way to it."""
        if element not in self._nodes and (parent := element.getparent()) is not None:
            children = self.node_of(parent).children
            self._nodes.update((node.element, node) for node in children if not node.is_text)
        return self._nodes.get(element) or Node(element)

    def box(self, node: Node) -> Box | None:
        """Return the node's box; a text node has that of its parent."""
        owner = node.parent if node.is_text and node.parent else node
        return self.boxes.get(owner.element)
