"""Cutting scripts, styles and drawings out of a page before it becomes a tree.

A pattern cannot know whether ``<script>`` is a tag or part of an attribute's value. So each cut
leaves a marker, and the cuts stand only if every marker comes out of the parser as an element.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_MARKER = b"<base cut>"
"""Valid anywhere, and as unread as what it replaces."""

_REST_OF_TAG = rb"""(?:\s(?:[^>"']++|"[^"]*+"|'[^']*+')*+)?(?<!/)>"""
_SHAPES = rb"path|g|use|circle|ellipse|rect|line|poly(?:gon|line)|defs|symbol|title|desc|stop|mask"
_BODIES = {
    # After "<!--" a script may hold its own end tag, so such a script is left to the parser.
    b"script": rb"<(?!!--|/(?i:script))",
    b"style": rb"<(?!/(?i:style))",
    b"svg": rb"</?(?:%s|clip[pP]ath|linear[gG]radient)(?=[\s/>])" % _SHAPES,
    b"select": rb"</?opt(?:ion|group)(?=[\s>])",
}
"""For each tag to cut, what a ``<`` inside it may start."""

_UNREAD = re.compile(
    rb"<(?:s(?:%s)|(!--[^<>]*+(?!(?<=--)>).*?(?:-->|\Z)))"
    % b"|".join(
        rb"%s%s[^<]*+(?:%s[^<]*+)*+</%s>" % (tag[1:], _REST_OF_TAG, inner, tag)
        for tag, inner in _BODIES.items()
    ),
    re.DOTALL,
)
"""An element to cut, or a comment that might seem to hold one."""


def cut_unread(markup: bytes) -> tuple[bytes, int]:
    """Return the markup without the elements that no wrapper reads, and how many they were."""
    parts = _UNREAD.split(markup)
    comments = parts[1::2]
    parts[1::2] = [b"<" + comment if comment else _MARKER for comment in comments]
    return b"".join(parts), comments.count(None)


def cuts_in(root: Element) -> int:
    return sum(element.get("cut") is not None for element in root.iter("base"))
