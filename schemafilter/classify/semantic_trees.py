"""An instance reduced to what comparisons need: the paper's semantic tree, as its leaf paths."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from schemafilter.pages.nodes import TEXT, Node, tidy
from schemafilter.schema.types import Instance

MOST_NODES = 250
"""A record is known by this many nodes; reading whole sections of a page would only be slow."""

MOST_REPEATS = 6
"""A path counts this often, enough for a table's columns. A longer list is not another shape."""

PLACE_DEPTH = 4
"""An instance's place is described by this many of its ancestors."""

HIGHLIGHTS = frozenset({"b", "br", "em", "i", "mark", "strong", "u", "wbr"})
"""Tags that come and go with the text, such as around a search term."""


class Skeleton(NamedTuple):
    """All that a tree says without its texts. Instances of one shape are compared once."""

    tags: tuple[str, ...]
    classes: frozenset[str]
    paths: tuple[str, ...]
    """The block tags down to each line of text or image, in page order."""
    markup: frozenset[str]
    """Each class, and each tag with its parent's."""


class SemanticTree:
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.pieces: list[str] = []
        """The text nodes."""
        self._lines: list[tuple[str, list[str]]] = []
        self._markup: set[str] = set()
        self._seen: Counter[str] = Counter()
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
            frozenset(self._markup),
        )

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
            self._markup.add(f"{parent}>{tag}")
            self._markup |= node.roles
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
        self._seen[path] += 1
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
    def path_set(self) -> frozenset[str]:
        return frozenset(self.shape.paths)

    @cached_property
    def place(self) -> frozenset[str]:
        """The tags and classes of the nearest ancestors, each with its distance."""
        nodes = self.instance.nodes
        above = islice(nodes[0].ancestors(), PLACE_DEPTH) if nodes else ()
        return frozenset(
            f"{distance}{mark}"
            for distance, node in enumerate(above)
            for mark in (node.tag, *node.roles)
        )
