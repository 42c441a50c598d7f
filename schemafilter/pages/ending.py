"""Tells a page that was cut off, as by an interrupted download, from one that is whole."""

from __future__ import annotations

import re
import sys
from typing import TYPE_CHECKING

from schemafilter.pages.limits import DEEPEST_POSSIBLE, Limits
from schemafilter.pages.load import parse_page

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

    from schemafilter.pages.page import Page

TAIL = 4096
"""Bytes. The end tags that a page finishes with are within this many."""

_ANY_SIZE = Limits(sys.maxsize, sys.maxsize, DEEPEST_POSSIBLE, sys.maxsize)
_ENDS = (b"</html", b"</body", b"</HTML", b"</BODY")
_NEEDS_NO_END = frozenset(
    {"p", "li", "dt", "dd", "tr", "td", "th", "tbody", "option", "br", "hr", "img", "input"}
    | {"meta", "link", "base", "source", "wbr"}
)
_LAST_PIECE = re.compile(rb"</([a-zA-Z][\w:-]*)\s*>|<!--.*?-->|\s+|(<[^<>]*\Z)|[^<]+|<", re.DOTALL)


def has_its_end(markup: bytes) -> bool:
    """The quick test: nearly every whole page says so, with ``</body>`` or ``</html>``."""
    return not markup or any(markup.rfind(end, len(markup) // 2) >= 0 for end in _ENDS)


def unclosed_in(page: Page) -> list[Element]:
    """Return the elements that are still open where the page stops, outermost first.

    A page may leave out the end tags that HTML does not ask for, and is whole all the same.

    >>> [e.tag for e in unclosed_in(parse_page("<ul><li><b>Emma</b></li><li><b>Kim</b> $1"))]
    ['ul', 'li']
    >>> unclosed_in(parse_page("<ul><li>Emma<li>Kim</ul><p>Two books"))
    []
    """
    if has_its_end(page.markup):
        return []
    if page.is_lifted and not unclosed_in(parse_page(page.markup, limits=_ANY_SIZE)):
        return []  # A lift may have renamed the elements that the last end tags close.
    line = [page.body.element]
    while len(line[-1]) and not (line[-1][-1].tail or "").strip():
        line.append(line[-1][-1])
    for name in _last_end_tags(page.markup[-TAIL:]):
        closed = [at for at, element in enumerate(line) if element.tag == name]
        line = line[: closed[-1]] if closed else line
    return [] if _NEEDS_NO_END.issuperset(element.tag for element in line[1:]) else line[1:]


def _last_end_tags(tail: bytes) -> list[str]:
    """The end tags after which nothing more is opened or said."""
    names: list[str] = []
    for piece in _LAST_PIECE.finditer(tail):
        if piece[1]:
            names.append(piece[1].decode().lower())
        elif not (piece[2] or piece[0].isspace() or piece[0].startswith(b"<!--")):
            names = []
    return names
