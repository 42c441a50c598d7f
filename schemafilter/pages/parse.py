"""From UTF-8 to the tree that a browser would build.

libxml2's tree is kept unless nesting.py sees a sign that a browser's would differ. Then html5.py
repairs the page. Either way a table has a ``tbody`` only where the markup has one.
"""

from __future__ import annotations

import re
import sys
import threading
from functools import cache
from typing import TYPE_CHECKING

from lxml import etree

from schemafilter.pages.limits import Limits
from schemafilter.pages.nesting import (
    RAW_TEXT,
    SECOND_BODY,
    close_void_elements,
    is_misnested,
)
from schemafilter.pages.nodes import settable

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_FRAMES_PER_LEVEL = 10
"""The stack that recursive code may use for each level of a page."""

USUAL_DEPTH = 256
"""libxml2 reports a deeper tree as an error, unless it is told to expect huge ones."""

_START_TAG = re.compile(rb"<[a-zA-Z]")

_BODY_TAG = re.compile(
    rb"""<(?:%s|(body\s(?:[^<>"']|"[^"]*"|'[^']*')*+>))""" % RAW_TEXT, re.IGNORECASE | re.DOTALL
)
_WITH_BRACES = etree.XPath("/descendant::*/@*[starts-with(name(), '{')]/..", regexp=False)
_XML_PROLOGUE = re.compile(rb"\s*<\?xml")
_CDATA = re.compile(rb"<(?:%s|!\[CDATA\[(.*?)(?:]]>|\Z))" % RAW_TEXT, re.DOTALL)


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


def build_tree(markup: bytes, name: str, limits: Limits) -> Element:
    """Return the ``html`` element, which has a ``body`` and no comments."""
    _make_room_for(limits.depth)
    if _is_xml(markup):
        markup = _CDATA.sub(_as_text, markup)
    root, complaints = _read(markup)
    if root is None or not _touch_up(root, complaints, markup):
        from schemafilter.pages.html5 import repair

        root = repair(markup, _parsers.huge, name, limits)
        _check_depth(root, name, limits)
    elif limits.depth < USUAL_DEPTH:
        _check_depth(root, name, limits)
    if root.find("body") is None:
        etree.SubElement(root, "body")
    _drop_unusable_attributes(root)
    return root


def _is_xml(markup: bytes) -> bool:
    return _XML_PROLOGUE.match(markup) is not None


def read_plainly(markup: bytes) -> tuple[Element | None, list[str]]:
    """Return libxml2's own tree, which is quick to get and may be misnested, and its complaints."""
    root, complaints = _read(_CDATA.sub(_as_text, markup) if _is_xml(markup) else markup)
    if root is None or root.find("body") is None or _parsers.usual.error_log.filter_from_fatals():
        return None, complaints
    try:
        close_void_elements(root)
    except ValueError:  # lxml will not set text with control characters in it.
        return None, complaints
    return root, complaints


def _drop_unusable_attributes(root: Element) -> None:
    """lxml takes a name such as ``{{extra}}``, which a template left behind, for a namespace."""
    for element in _WITH_BRACES(root):
        usable = [(name, value) for name, value in element.items() if "{" not in name]
        element.attrib.clear()
        for name, value in usable:
            element.set(settable(name), settable(value))


def _as_text(found: re.Match[bytes]) -> bytes:
    """In XHTML a CDATA section is text, where HTML would take it for a comment."""
    return found[0] if found[1] is None else found[1].replace(b"&", b"&amp;").replace(b"<", b"&lt;")


def _read(markup: bytes) -> tuple[Element | None, list[str]]:
    root = etree.fromstring(markup, _parsers.usual)
    return root, [error.message for error in _parsers.usual.error_log]


def _touch_up(root: Element, complaints: list[str], markup: bytes) -> bool:
    """Mend libxml2's small mistakes, and say whether the tree is now a browser's."""
    try:
        close_void_elements(root)
        if is_misnested(root, complaints):
            return False
        if any(SECOND_BODY in complaint for complaint in complaints):
            _restore_body_attributes(root, markup)
    except ValueError:  # lxml will not set text with control characters in it.
        return False
    return True


def _check_depth(root: Element, name: str, limits: Limits) -> None:
    if _deeper_than(limits.depth)(root):
        raise limits.refusal(name, "depth")


def _restore_body_attributes(root: Element, markup: bytes) -> None:
    """Content in the head opens the body early, and libxml2 then drops the real tag."""
    tag = next(filter(None, (found[1] for found in _BODY_TAG.finditer(markup))), b"body>")
    for body, real in zip(
        root.iter("body"), etree.fromstring(b"<" + tag, _parsers.usual).iter("body"), strict=False
    ):
        body.attrib.update({**real.attrib, **body.attrib})


def check_elements(markup: bytes, name: str, limits: Limits) -> None:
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
