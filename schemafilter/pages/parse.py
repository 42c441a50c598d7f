"""From UTF-8 to the tree that a browser would build.

libxml2 reads tags as a browser does but nests them by older rules. On well-formed markup the two
agree, so its tree is kept unless there is a sign that they differ. Then html5.py takes over.
"""

from __future__ import annotations

import re
import sys
import threading
from functools import cache
from typing import TYPE_CHECKING

from lxml import etree

from schemafilter.pages.limits import Limits

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_FRAMES_PER_LEVEL = 10
"""The stack that recursive code may use for each level of a page."""

_USUAL_DEPTH = 256
"""libxml2 reports a deeper tree as an error, unless it is told to expect huge ones."""

_START_TAG = re.compile(rb"<[a-zA-Z]")

_MISNESTED = etree.XPath(
    "boolean(/*/following-sibling::* | /*/*[not(self::head or self::body)] | /*/body[2]"
    " | /*/text()[normalize-space()]"
    " | /*/head/*[not(self::meta or self::link or self::script or self::style or self::title"
    "   or self::base or self::noscript or self::template)]"
    " | /descendant::li[not(parent::ul or parent::ol)][ancestor::li]"
    " | /descendant::td[not(parent::tr)] | /descendant::th[not(parent::tr)]"
    " | /descendant::tr[not(parent::tbody or parent::table or parent::thead or parent::tfoot)]"
    " | /descendant::dd[not(parent::dl)][ancestor::dd or ancestor::dt]"
    " | /descendant::dt[not(parent::dl)][ancestor::dd or ancestor::dt]"
    " | /descendant::p/descendant::p | /descendant::a/descendant::a"
    " | /descendant::source[node()] | /descendant::wbr[node()] | /descendant::embed[node()]"
    " | /descendant::track[node()])"
)


class _Parsers(threading.local):
    """A parser keeps the errors of its last page, so each thread has its own."""

    def __init__(self) -> None:
        self.usual, self.huge = (
            etree.HTMLParser(
                encoding="utf-8",
                remove_comments=True,
                collect_ids=False,
                default_doctype=False,
                huge_tree=huge,
            )
            for huge in (False, True)
        )


_parsers = _Parsers()


def build_tree(markup: bytes, name: str, limits: Limits, *, lean: bool = False) -> Element:
    """Return the ``html`` element, which has a ``body`` and no comments."""
    _check_elements(markup, name, limits)
    _make_room_for(limits.depth)
    parser = _parsers.usual
    root: Element | None = etree.fromstring(markup, parser)
    repaired = root is None or bool(parser.error_log) or bool(_MISNESTED(root))
    if root is None or repaired:
        from schemafilter.pages.html5 import repair

        root = repair(markup, _parsers.huge, name, limits)
    if (repaired or limits.depth < _USUAL_DEPTH) and _deeper_than(limits.depth)(root):
        raise limits.refusal(name, "depth")
    if root.find("body") is None:
        etree.SubElement(root, "body")
    return root


def _check_elements(markup: bytes, name: str, limits: Limits) -> None:
    """Count start tags before any memory is spent on them."""
    if len(markup) > len(b"<a>") * limits.elements and markup.count(b"<") > limits.elements:
        for count, _ in enumerate(_START_TAG.finditer(markup), 1):
            if count > limits.elements:
                raise limits.refusal(name, "elements")


def _make_room_for(depth: int) -> None:
    needed = _FRAMES_PER_LEVEL * depth
    if sys.getrecursionlimit() < needed:
        sys.setrecursionlimit(needed)


@cache
def _deeper_than(depth: int) -> etree.XPath:
    return etree.XPath(f"boolean({'/*' * (depth + 1)})")
