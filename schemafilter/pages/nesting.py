"""Whether libxml2 nested a page's elements as a browser would.

It reads tags by the HTML standard but nests them by older rules. It complains of most markup on
which the two differ, and the rest leaves shapes in the tree that no browser builds.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from lxml import etree

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

NEWER_VOID_TAGS = ("source", "wbr", "embed", "track", "keygen", "bgsound")
"""Elements without content that libxml2 leaves open, so that they swallow what follows."""

RAW_TEXT = (
    rb"!--[^<>]*+(?!(?<=--)>).*?(?:-->|\Z)"
    rb"|(?i:script)(?=[\s>])[^<>]*+(?<!/)>.*?(?:</(?i:script)|\Z)"
    rb"|(?i:style)(?=[\s>])[^<>]*+(?<!/)>.*?(?:</(?i:style)|\Z)"
)
"""After a ``<``: a comment, script or style, in which what looks like a tag is none."""

SECOND_BODY = "misplaced <body>"

_HARMLESS = re.compile(
    rf"{SECOND_BODY}|misplaced <h|Unexpected end tag : (?:head|img|input|meta|link|hr|area)$"
)
"""Complaints about tags that a browser ignores too."""

_MOST_COMPLAINTS = 100
"""libxml2 falls silent after this many."""

_ENDS_PARAGRAPH = frozenset(
    {"address", "article", "aside", "blockquote", "center", "dd", "details", "dialog", "div", "dl"}
    | {"dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5"}
    | {"h6", "header", "hgroup", "hr", "li", "main", "menu", "nav", "ol", "p", "pre", "section"}
    | {"summary", "table", "ul"}
)


def _one_of(axis: str, tags: str) -> str:
    return " or ".join(f"{axis}::{tag}" for tag in tags.split())


def _strays(tag: str, usual_parents: str, test: str) -> str:
    """Counting is much cheaper than testing each element, and usually settles it."""
    every = f"/descendant::{tag}"
    counts = accumulate(
        f" + count(/descendant::{parent}/{tag})" for parent in usual_parents.split()
    )
    unsettled = " and ".join(f"count({every}) > 0{count}" for count in counts)
    return f"{unsettled} and {every}[{test}]"


def _any(*signs: str) -> etree.XPath:
    return etree.XPath(f"boolean({' or '.join(signs)})", regexp=False)


_UNSEEN = "meta link script style title base noscript template iframe svg"
_IN_AN_ITEM = (
    "ancestor::*[self::{0} or self::ul or self::ol or self::dl or self::table][1]/self::{0}"
)
_IN_THE_HEAD = frozenset(_UNSEEN.split())
_BESIDE_THE_BODY = _IN_THE_HEAD | {"head", "body"}
_OUTSIDE_THE_BODY = _any(
    "/*/following-sibling::*", "/*/body[2]", "/*/text()[normalize-space()]", "/*/head/*/body"
)
_NESTED_LINKS = _any("/descendant::a/descendant::a")
_NESTED_ITEMS = _any(_strays("li", "ul ol", _IN_AN_ITEM.format("li")))
_NESTED_TERMS = _any(
    *(
        _strays(tag, "dl", _IN_AN_ITEM.format(outer))
        for tag in ("dt", "dd")
        for outer in ("dt", "dd")
    )
)
_BROKEN_TABLE = _any(
    "count(/descendant::td) > count(/descendant::tr/td)",
    "count(/descendant::th) > count(/descendant::tr/th)",
    _strays("tr", "tbody table", f"not({_one_of('parent', 'table thead tbody tfoot')})"),
    "/descendant::table/*[not("
    + _one_of("self", f"tr tbody thead tfoot caption colgroup col input {_UNSEEN}")
    + ")]",
)
_HEAD = etree.XPath("/*/head/*", regexp=False)
_IN_PARAGRAPHS = etree.XPath("/descendant::p/descendant::*", regexp=False)


def close_void_elements(root: Element) -> None:
    """Move what a ``wbr``, a ``source`` or the like has swallowed to after it."""
    for element in reversed(list(root.iter(*NEWER_VOID_TAGS))):
        swallowed, tail = list(element), element.tail or ""
        element.tail = None
        for child in reversed(swallowed):
            element.addnext(child)
        element.tail, element.text = element.text, None
        last = swallowed[-1] if swallowed else element
        last.tail = (last.tail or "") + tail or None


def is_misnested(root: Element, complaints: Sequence[str]) -> bool:
    if len(complaints) >= _MOST_COMPLAINTS or not all(map(_HARMLESS.search, complaints)):
        return True
    return bool(
        _OUTSIDE_THE_BODY(root)
        or not _BESIDE_THE_BODY.issuperset([element.tag for element in root.iterchildren("*")])
        or not _IN_THE_HEAD.issuperset([element.tag for element in _HEAD(root)])
        or _NESTED_LINKS(root)
        or _NESTED_ITEMS(root)
        or (_has(root, "dt", "dd") and _NESTED_TERMS(root))
        or (_has(root, "td", "th") and _BROKEN_TABLE(root))
        or any(element.tag in _ENDS_PARAGRAPH for element in _IN_PARAGRAPHS(root))
    )


def _has(root: Element, *tags: str) -> bool:
    return next(root.iter(*tags), None) is not None
