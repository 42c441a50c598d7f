"""A summary of each subtree, so that comparing two of them is one set operation."""

from __future__ import annotations

from typing import NamedTuple

from schemafilter import Node


class Shape(NamedTuple):
    parts: frozenset[object]
    """The parent-child tag pairs and class names below. A longer list is not a different shape."""
    texts: int
    """How many text nodes it holds."""
    images: int
    digest: int
    """Equal for subtrees that say the same."""
    is_flowing: bool
    """It holds nothing but text and inline elements."""

    @property
    def is_empty(self) -> bool:
        return not self.texts and not self.images


class Shapes:
    """Works out each node's shape once."""

    def __init__(self) -> None:
        self._known: dict[Node, Shape] = {}

    def of(self, node: Node) -> Shape:
        shape = self._known.get(node)
        if shape is None:
            shape = self._known[node] = self._measure(node)
        return shape

    def _measure(self, node: Node) -> Shape:
        if node.is_text:
            return Shape(frozenset(), 1, 0, hash(node.raw.strip()), True)
        parts: set[object] = set()
        texts, images, digests, is_flowing = 0, int(node.tag == "img"), [], node.is_inline
        for child in node.children:
            below = self.of(child)
            if child.tag not in _UNSHAPED:
                parts.add(("ul" if node.tag == "ol" else node.tag, child.tag))
                parts.update(child.roles, below.parts)
            elif below.texts:
                parts.add((node.tag, "#text"))
            texts += below.texts
            images += below.images
            is_flowing = is_flowing and (below.is_flowing or child.tag == "br")
            if below.texts:
                digests.append(below.digest)
        return Shape(frozenset(parts), texts, images, hash(tuple(digests)), is_flowing)


_UNSHAPED = frozenset({"br", "wbr", "b", "em", "strong", "mark"})
"""Highlights and line breaks come and go with the text, so they are no part of a shape."""
