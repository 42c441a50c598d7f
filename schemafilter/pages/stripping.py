"""Cutting scripts, styles and drawings out of a page before it becomes a tree.

A pattern cannot know whether ``<script>`` is a tag or part of an attribute's value. So each cut
leaves a marker, and the cuts stand only if every marker comes out of the parser as an element.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from lxml import etree

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_MARKER = b"<base cut>"
"""Valid anywhere, and as unread as what it replaces."""

_CUTS = etree.XPath("count(/descendant::base/@cut)", regexp=False)

RAW_TEXT = (
    rb"!--[^<>]*+(?!(?<=--)>).*?(?:-->|\Z)"
    rb"|(?i:script)(?=[\s>])[^<>]*+(?<!/)>.*?(?:</(?i:script)|\Z)"
    rb"|(?i:style)(?=[\s>])[^<>]*+(?<!/)>.*?(?:</(?i:style)|\Z)"
)
"""After a ``<``: a comment, script or style, in which what looks like a tag is none."""

_ATTRIBUTES = rb"""(?:\s(?:[^<>"']++|"[^"]*+"|'[^']*+')*+)?"""
_SHAPES = rb"path|g|use|circle|ellipse|rect|line|poly(?:gon|line)|defs|symbol|stop|mask|clipPath"
_BODIES = {
    # After "<!--" a script may hold its own end tag, so such a script is left to the parser.
    b"script": rb"<(?!!--|/(?i:script))",
    b"style": rb"<(?!/(?i:style))",
    b"svg": rb"</?(?:%s)%s/?>|<title>[^<]*+</title>" % (_SHAPES, _ATTRIBUTES),
}
"""For each tag to cut, what a ``<`` inside it may start."""

_TO_CUT = b"|".join(
    rb"%s%s(?<!/)>[^<]*+(?:(?:%s)[^<]*+)*+</%s>" % (tag, _ATTRIBUTES, inner, tag)
    for tag, inner in _BODIES.items()
)
_UNREAD = re.compile(rb"<(?=[s!S])(?:%s|(%s))" % (_TO_CUT, RAW_TEXT), re.DOTALL)


def cut_unread(markup: bytes) -> tuple[bytes, int]:
    """Return the markup without the elements that no wrapper reads, and how many they were."""
    parts = _UNREAD.split(markup)
    kept = parts[1::2]
    parts[1::2] = [b"<" + text if text else _MARKER for text in kept]
    return b"".join(parts), kept.count(None)


def is_unread(element: bytes) -> bool:
    """Whether some markup is one element that ``cut_unread`` cuts, and nothing else."""
    return element.startswith(b"<s") and cut_unread(element)[0] == _MARKER


def cuts_in(root: Element) -> int:
    return int(_CUTS(root))
