"""A page that is one record seldom has a known shape, but its blocks do, such as a box of facts.

Each part of the template is tried as a block, from the body down, until its shapes have proved too
varied. That only decides how soon a hit is found, and never which.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from schemafilter.pages.nodes import Node
from schemafilter.wrapper.apply.aligner import DETOURS, Aligner, Match
from schemafilter.wrapper.apply.fast.lifting import source_of
from schemafilter.wrapper.apply.fast.shapes import Shapes
from schemafilter.wrapper.apply.pairing import Pairer
from schemafilter.wrapper.apply.patterns import Memo, Pattern

FIRST_PAGES = 12
"""These are only aligned. A short run would not win back what it costs to learn the shapes."""
PATIENCE = 4
"""A part is given up once its shape has been new this much more often than known."""
SECOND_CHANCE = 64
"""A part that was given up is still tried at one in so many of its instances."""


class Blocks:
    """Which parts of one template are worth looking up by their shape."""

    def __init__(self, pattern: Pattern, shapes: Shapes) -> None:
        self.shapes, self._pages = shapes, 0
        self.misses = Counter(dict.fromkeys(_with_depth(pattern), 0))
        self.seen: dict[Pattern, Memo[bool]] = {one: Memo() for one in self.misses}

    def aligner(self, pairer: Pairer) -> Aligner:
        """Return the aligner for the next page."""
        self._pages += 1
        return Aligner(pairer) if self._pages <= FIRST_PAGES else BlockAligner(pairer, self)


def _with_depth(pattern: Pattern) -> Iterator[Pattern]:
    """The aligner reads a single level in less time than it takes to write it out and cut it."""
    if pattern.has_labels or any(child.children for child in pattern.useful):
        yield pattern
    for child in pattern.useful:
        yield from _with_depth(child)


class BlockAligner(Aligner):
    def __init__(self, pairer: Pairer, blocks: Blocks) -> None:
        super().__init__(pairer)
        self._blocks = blocks

    def match(self, pattern: Pattern, nodes: Sequence[Node], detours: int = DETOURS) -> Match:
        if pattern in self._blocks.misses and detours == DETOURS and not nodes[0].is_text:
            return self._by_shape(pattern, nodes[0]) or super().match(pattern, nodes, detours)
        return super().match(pattern, nodes, detours)

    def _by_shape(self, pattern: Pattern, top: Node) -> Match | None:
        misses, seen, shapes = self._blocks.misses, self._blocks.seen[pattern], self._blocks.shapes
        misses[pattern] += 1
        if misses[pattern] > PATIENCE and misses[pattern] % SECOND_CHANCE:
            return None
        if (source := source_of(top.element)) is None:
            return None
        if (tags := source.count("<")) not in seen:
            seen.remember(tags, True)  # So many tags are new, and it costs nothing to count them.
            return None
        if top.tag == "body":  # No parser reads one inside another element.
            source = f"<div{source.removeprefix('<body').removesuffix('</body>')}</div>"
        shape, values = shapes.cut(source)
        if shape.sightings == 1 or not shape.skeleton.is_valid:
            return None
        misses[pattern] = max(-PATIENCE, min(misses[pattern], PATIENCE) - 2)
        plain = Aligner(self.pairer)
        return shapes.match(
            self.pairer,
            pattern,
            top,
            shape,
            values,
            lambda: plain.match(pattern, (top,)),
            with_nodes=True,
        )
