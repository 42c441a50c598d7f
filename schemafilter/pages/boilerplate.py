"""Markup that a site repeats byte for byte, and that therefore need only be parsed once.

A *block* is one whole, well-nested element. On a further page it is found by comparing bytes, and
a marker takes the place of its content. As in stripping.py, that stands only if every marker comes
out of the parser as an element.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from schemafilter.pages.landmarks import roles_of
from schemafilter.pages.page import Page
from schemafilter.pages.parse import parse_alone
from schemafilter.pages.stripping import RAW_TEXT, is_unread

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

SMALLEST = 300
"""Bytes. A smaller element is parsed in about the time that it takes to find it."""
MOST_BLOCKS = 64
"""Each one that a page lacks costs a search of the page."""
OPENING = 48
"""Bytes. A search for a short text needs no preparation."""

_CONTAINERS = rb"div|ul|ol|dl|nav|header|footer|section|aside|article|table|select|form|svg"
_TAG = re.compile(
    rb"""<(?:(%s)|(/?)(%s)(?=[\s>])(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>)""" % (RAW_TEXT, _CONTAINERS),
    re.DOTALL,
)


@dataclass(eq=False, slots=True)
class Block:
    markup: bytes
    start_tag: bytes = b""
    end_tag: bytes = b""
    """A script or a style has neither tag: all of it goes."""
    roles: frozenset[str] = frozenset()
    """Those that go with its content."""


Hollows = Mapping["Element | None", Block]
"""The elements of a page that lost their content."""


def shared_blocks(markup: bytes, other: bytes, is_needed: Callable[[Page], bool]) -> list[Block]:
    """Return the largest blocks that two pages both have, in the order of the first."""
    # Records repeat their share buttons and the like, and a record must be read whole.
    theirs = Counter(hash(other[start:end]) for start, _, end in _spans(other))
    blocks, covered = [], 0
    for start, content, end in sorted(_spans(markup)):
        if start < covered or theirs[hash(element := markup[start:end])] != 1:
            continue
        if block := _as_block(element, content - start, is_needed):
            blocks.append(block)
            covered = end
    largest = sorted(blocks, key=lambda block: -len(block.markup))[:MOST_BLOCKS]
    return [block for block in blocks if block in largest]


def _spans(markup: bytes) -> Iterator[tuple[int, int, int]]:
    """Yield where each large element starts, where its content does, and where it ends."""
    unclosed: dict[bytes, list[re.Match[bytes]]] = {}
    for found in _TAG.finditer(markup):
        raw_text, slash, tag = found.groups()
        if raw_text and len(raw_text) >= SMALLEST:
            yield found.start(), found.start(), found.end() + len(b">")
        elif tag and not slash:
            unclosed.setdefault(tag, []).append(found)
        elif tag and unclosed.get(tag):
            start, content = unclosed[tag].pop().span()
            if found.start() - content >= SMALLEST:
                yield start, content, found.end()


def _as_block(element: bytes, content: int, is_needed: Callable[[Page], bool]) -> Block | None:
    if is_unread(element):
        return Block(element)
    if not content or (root := parse_alone(element)) is None or is_needed(page := Page("", root)):
        return None
    end_tag = element[element.rindex(b"</") :]
    return Block(element, element[:content], end_tag, frozenset(roles_of(page)))


def hollow_out(markup: bytes, blocks: Sequence[Block]) -> tuple[bytes, list[Block]]:
    """Return the markup with a marker for the content of each block in it, and those blocks."""
    pieces: list[bytes] = []
    found: list[Block] = []
    done = 0
    for block in blocks:
        opening = block.markup[:OPENING]
        start = markup.find(opening, done)
        while start >= 0 and not markup.startswith(block.markup, start):
            start = markup.find(opening, start + 1)
        if start >= 0:
            marker = b"<base block=%d>" % len(found)
            pieces += markup[done:start], block.start_tag, marker, block.end_tag
            found.append(block)
            done = start + len(block.markup)
    pieces.append(markup[done:])
    return b"".join(pieces), found


def hollows_in(root: Element, blocks: Sequence[Block]) -> Hollows | None:
    """Return None if some of the markers did not come out as they were written."""
    markers = [one for one in root.iter("base") if one.get(b"block") is not None]
    if [marker.get("block") for marker in markers] != list(map(str, range(len(blocks)))):
        return None
    pairs = zip(markers, blocks, strict=True)
    return {marker.getparent(): block for marker, block in pairs if block.start_tag}
