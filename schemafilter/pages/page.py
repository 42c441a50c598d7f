"""A parsed page."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote, urlsplit

from schemafilter.pages.nodes import DATA, Node

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

OWN_STYLES = 20_000
"""Characters of CSS in the page itself, which lay it out even if its linked sheets are missing."""


class Box(NamedTuple):
    """Where the browser drew an element, in CSS pixels from the page's top left corner."""

    x: float
    y: float
    width: float
    height: float


class Style(NamedTuple):
    """How the browser drew an element's text."""

    size: float
    """Of the font, in CSS pixels."""
    weight: float
    """400 is normal, and 700 bold."""
    is_struck: bool
    is_visible: bool
    """It takes up room on the page, and is neither hidden nor transparent."""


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
    address: str | None = field(default=None, repr=False, kw_only=True)
    """Where it came from, or else where it says that it lives. ``url`` may only be a base."""
    is_lifted: bool = field(default=False, repr=False, kw_only=True)
    """It is a copy that was rewritten to say what a reader sees, with tables as plain grids."""
    computed: dict[Element, Style] = field(default_factory=dict, repr=False, kw_only=True)
    """The computed styles. They come with the ``boxes``."""

    @cached_property
    def body(self) -> Node:
        """The node of the ``body`` element."""
        body = self.root.find("body")
        return Node(self.root if body is None else body)

    @cached_property
    def data(self) -> Node | None:
        """Its embedded data as elements, which follow the body. Only learning lifts them."""
        holder = self.root.find(DATA)
        return None if holder is None else Node(holder)

    @cached_property
    def order(self) -> dict[Node, int]:
        """Each node's position in the page."""
        nodes = chain(self.body.walk(), self.data.walk() if self.data else ())
        return {node: position for position, node in enumerate(nodes)}

    @cached_property
    def _nodes(self) -> dict[Element, Node]:
        return {node.element: node for node in (self.body, self.data) if node}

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

    def style(self, node: Node) -> Style | None:
        """Return the node's computed style; a text node has that of its parent."""
        owner = node.parent if node.is_text and node.parent else node
        return self.computed.get(owner.element)

    @cached_property
    def has_style_sheet(self) -> bool:
        """Whether it was saved with its styles, so that a browser draws it as visitors saw it."""
        links = (
            link for link in self.root.iter("link") if "stylesheet" in link.get("rel", "").lower()
        )
        saved = [self._has_file(link.get("href", "")) for link in links]
        inline = sum(len(style.text or "") for style in self.root.iter("style"))
        return any(saved) or bool(self.styles) or inline > (OWN_STYLES if saved else 0)

    def _has_file(self, address: str) -> bool:
        with suppress(OSError, ValueError):
            parts = urlsplit(address)
            if self.path and not parts.netloc:
                return (self.path.parent / unquote(parts.path).lstrip("/")).is_file()
        return False
