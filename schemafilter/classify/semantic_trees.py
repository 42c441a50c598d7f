"""An instance reduced to what comparisons need: the paper's semantic tree, as its leaf paths."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from schemafilter.pages.nodes import TEXT, Node, tidy, unnumbered
from schemafilter.schema.types import Instance

MOST_NODES = 150
"""A record is known by this many nodes; reading whole sections of a page would only be slow."""

MOST_REPEATS = 6
"""A path counts this often, enough for a table's columns. A longer list is not another shape."""

PLACE_DEPTH = 4
"""An instance's place is described by this many of its ancestors."""

LONGEST_WORDS = 30
"""A text that recurs is known by this many characters."""

HIGHLIGHTS = frozenset({"b", "br", "em", "i", "mark", "strong", "u", "wbr"})
"""Tags that come and go with the text, such as around a search term."""

BAGS = ("tags", "classes", "attributes", "nesting", "roles", "paths", "words", "links", "place")
"""The names of a tree's ``bags``."""

_DIGIT = re.compile(r"\d")
_LINK_KIND = re.compile(r"(?:\w+:)?(?://[^/?#]*)?/?[^/?#]*[/?]|\w+:|#|")


class Skeleton(NamedTuple):
    """All that a tree says without its texts. Instances of one shape are compared once."""

    tags: tuple[str, ...]
    classes: frozenset[str]
    paths: tuple[str, ...]
    """The block tags down to each line of text or image, in page order."""
    nesting: frozenset[str]
    """Each tag with its parent's."""
    roles: frozenset[str]
    """The classes of all its elements."""


class SemanticTree:
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.pieces: list[str] = []
        """The text nodes."""
        self._lines: list[tuple[str, list[str]]] = []
        self._nesting: set[str] = set()
        self._roles: set[str] = set()
        self._links: list[Node] = []
        self._seen: dict[str, int] = {}
        self._open: list[str] | None = None
        self._left = MOST_NODES
        nodes = () if instance.attribute else instance.nodes
        if nodes:
            self._read(nodes, "", "")
        else:
            self.pieces = [instance.text]
            self._lines = [(f"@{instance.attribute}" if instance.attribute else "", self.pieces)]
        self.shape = Skeleton(
            tuple(dict.fromkeys(node.tag for node in instance.nodes)),
            frozenset(name for node in instance.nodes for name in node.roles),
            tuple(path for path, _ in self._lines),
            frozenset(self._nesting),
            frozenset(self._roles),
        )
        self.markup = self.shape.nesting | self.shape.roles
        self.length = sum(map(len, self.pieces))
        self.has_digits = any(map(_DIGIT.search, self.pieces))

    def _read(self, nodes: Sequence[Node], path: str, parent: str) -> None:
        for node in nodes:
            if not self._left:
                return
            self._left -= 1
            tag = node.tag
            if tag == TEXT:
                if self._open is None:
                    self._open = self._new_line(path)
                self._open.append(" " + node.raw if node.spaced else node.raw)
                self.pieces.append(node.raw.strip())
                continue
            if tag in HIGHLIGHTS:
                if self._open and (node.spaced or tag == "br"):
                    self._open.append(" ")
                self._read(node.children, path, parent)
                continue
            self._nesting.add(f"{parent}>{tag}")
            self._roles |= node.roles
            if tag == "a":
                self._links.append(node)
            if tag == "img":
                self._new_line(f"{path}/img")
            elif node.is_inline:
                if self._open and node.spaced:
                    self._open.append(" ")
                self._read(node.children, path, tag)
            else:
                self._open = None
                # The top's own tag is judged apart, so that it does not spoil every path.
                self._read(node.children, f"{path}/{tag}" if parent else path, tag)
                self._open = None

    def _new_line(self, path: str) -> list[str]:
        line: list[str] = []
        self._seen[path] = self._seen.get(path, 0) + 1
        if self._seen[path] <= MOST_REPEATS:
            self._lines.append((path, line))
        return line

    @cached_property
    def lines(self) -> list[str]:
        """The text at the end of each path; an image has none."""
        return [tidy("".join(line)) for _, line in self._lines]

    @cached_property
    def text(self) -> str:
        return " ".join(filter(None, self.lines))

    @cached_property
    def bags(self) -> tuple[frozenset[str], ...]:
        """What it has of each sort in ``BAGS``. Types are compared by what most members have."""
        tops = [node for node in self.instance.nodes if not node.is_text]
        attributes = {str(name) for node in tops for name in node.element.attrib}
        attributes.update(f"#{unnumbered(name)}" for node in tops if (name := node.get("id")))
        return (
            frozenset(self.shape.tags),
            self.shape.classes,
            frozenset(attributes),
            self.shape.nesting,
            self.shape.roles,
            frozenset(self.shape.paths),
            frozenset(unnumbered(piece[:LONGEST_WORDS]) for piece in self.pieces),
            frozenset(_link_kind(link.get("href") or "") for link in self._links),
            place_of(self.instance.nodes[0].parent) if self.instance.nodes else frozenset(),
        )


def place_of(parent: Node | None) -> frozenset[str]:
    """The tags and classes of an element and its nearest ancestors, each with its distance."""
    above = islice((parent, *parent.ancestors()), PLACE_DEPTH) if parent else ()
    return frozenset(
        f"{distance}{mark}"
        for distance, node in enumerate(above)
        for mark in (node.tag, *node.roles)
    )


def _link_kind(href: str) -> str:
    """The start of an address, which says what sort of page it leads to.

    >>> _link_kind("/books/walden?from=list"), _link_kind("view.php?id=7")
    ('/books/', 'view.php?')
    """
    start = _LINK_KIND.match(href)
    return unnumbered(start[0]) if start else ""
