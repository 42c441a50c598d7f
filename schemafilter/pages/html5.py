"""Repair of misnested markup by lexbor, which follows the HTML standard as browsers do."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache
from typing import TYPE_CHECKING

from lxml import etree
from selectolax.lexbor import LexborHTMLParser

from schemafilter.errors import PageError
from schemafilter.pages.limits import Limits
from schemafilter.pages.nesting import NEWER_VOID_TAGS, RAW_TEXT
from schemafilter.pages.nodes import settable

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_VOID = "|".join(NEWER_VOID_TAGS).encode()
_NEVER_OPEN = _VOID + b"|br|img|input|meta|link|hr|area|base|col|param"
_TO_RESPELL = re.compile(
    rb"""<(?!/[^n])(?:%s|(?=[^<>]*+(?<=/)>)(?!(?:%s)\b)"""
    rb"""(?P<empty>[a-z][\w:-]*+)(?P<attributes>(?:\s[^<>]*["'\s])?)/>"""
    rb"|(?P<tag>/?noscript|tbody)(?=[\s>]))" % (RAW_TEXT, _NEVER_OPEN),
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(rb"<(/?)(?!(?:%s)\b)([a-z][\w:-]*+)" % _NEVER_OPEN, re.IGNORECASE)
_OPENS_WITH_TABLE_PART = re.compile(
    rb"(?:\s|<!--.*?-->)*+<(?:tr|td|th|tbody|thead|tfoot)[\s>]", re.IGNORECASE | re.DOTALL
)
_WRITTEN = "sf-written"
"""Marks a ``tbody`` that the markup has, as against one that lexbor adds."""

_RESPELT = {
    b"tbody": b"<tbody %s=1" % _WRITTEN.encode(),
    # A browser that runs scripts skips a noscript as raw text. lexbor does so for a noframes.
    b"noscript": b"<noframes",
    b"/noscript": b"</noframes",
}

_CLOSERS = (
    "p", "li", "table", "form", "fieldset", "center", "ul", "dl", "dd", "dt", "address", "pre",
    "menu",
)  # fmt: skip
"""Tags that libxml2, unlike a browser, takes to close an open ``a``, ``b``, ``h2`` or the like."""

_DISGUISE = "sf:"
_TO_ADAPT = re.compile(
    rb"<(?:(script|style|xmp|iframe|noembed|noframes)[ >].*?</\1>|(/?)(%s)(?=[ >])"
    rb'|((?:%s)(?: (?:[^>"]|"[^"]*")*+)?)>)' % ("|".join(_CLOSERS).encode(), _VOID),
    re.DOTALL,
)

_NOTICE = 400
"""Characters. A ``noscript`` with fewer holds a notice or a tracker, and is not worth parsing."""

_MOST_EMPTY_TAGS = 100
"""Each kind costs a search of the page. One with more kinds is XML, where all such are empty."""

_UNCLOSED_AT_A_TIME = 10_000
"""lexbor's time grows with the square of the depth. This much of it takes under a second."""


def repair(markup: bytes, parser: etree.HTMLParser, name: str, limits: Limits) -> Element:
    """Let lexbor nest the elements, and have ``parser`` read them back without second thoughts."""
    markup = _as_html(markup)
    for end in _checkpoints(markup):
        _read_back(markup[:end], parser, name, limits)
    root = _read_back(markup, parser, name, limits)
    for element in list(root.iter(*(_DISGUISE + tag for tag in _CLOSERS))):
        element.tag = str(element.tag).removeprefix(_DISGUISE)
    for element in list(root.iter("tbody")):
        if element.attrib.pop(_WRITTEN, None) is None:
            element.tag = _DISGUISE[:-1]
    etree.strip_tags(root, _DISGUISE[:-1])
    for element in list(root.iter("noframes")):
        text, element.text, element.tag = element.text or "", None, "noscript"
        if len(text) > _NOTICE:
            markup = re.sub(rb"(?i)<no(?:frames|script)", b"<span", f"<body>{text}".encode())
            content = repair(markup, parser, name, limits)[-1]
            element.text, element[:] = settable(content.text or ""), list(content)
    return root


def _read_back(markup: bytes, parser: etree.HTMLParser, name: str, limits: Limits) -> Element:
    tidy = (LexborHTMLParser(markup).html or "").encode("utf-8", "replace")
    root = etree.fromstring(_TO_ADAPT.sub(_adapt, tidy), parser)
    for error in parser.error_log.filter_from_fatals():
        if "depth" in error.message:
            raise limits.refusal(name, "depth")
        raise PageError(name, f"the parser could not read all of it ({error.message.strip()})")
    return root


def _checkpoints(markup: bytes) -> list[int]:
    """Return the lengths of the prefixes to try first, so that a bottomless page fails early."""
    if markup.count(b"<") < 4 * _UNCLOSED_AT_A_TIME:
        return []
    ends: list[int] = []
    unclosed: Counter[bytes] = Counter()
    total, allowed = 0, _UNCLOSED_AT_A_TIME
    for tag in _TAG.finditer(markup):
        step = -min(1, unclosed[tag[2]]) if tag[1] else 1
        unclosed[tag[2]] += step
        total += step
        if total > allowed:
            ends.append(tag.start())
            allowed += max(_UNCLOSED_AT_A_TIME, allowed // 2)
    return ends


def _as_html(markup: bytes) -> bytes:
    """Spell out what libxml2 would have assumed, so that both ways of parsing agree."""

    found = [tag for tag in _TO_RESPELL.finditer(markup) if tag.lastgroup]
    empties = Counter(tag["empty"] for tag in found)

    @cache
    def has_spare_end_tag(tag: bytes) -> bool:
        slashes = re.findall(rb"<(/?)%s(?![\w:-])" % re.escape(tag), markup)
        return empties[tag] + 2 * slashes.count(b"/") > len(slashes)

    pieces, done = [b"<table>" if _OPENS_WITH_TABLE_PART.match(markup) else b""], 0
    for tag in found:
        if tag["tag"]:
            pieces += markup[done : tag.start()], _RESPELT[tag["tag"].lower()]
        elif len(empties) > _MOST_EMPTY_TAGS or not has_spare_end_tag(tag["empty"]):
            # "<div/>" is empty, as in XHTML, unless the page has an end tag to spare for it.
            spelt = b"<%s%s></%s>" % tag.group("empty", "attributes", "empty")
            pieces += markup[done : tag.start()], spelt
        else:
            continue
        done = tag.end()
    return b"".join([*pieces, markup[done:]])


def _adapt(found: re.Match[bytes]) -> bytes:
    raw_text, slash, closer, void = found.groups()
    if raw_text:
        return found[0]
    return b"<%s%s%s" % (slash, _DISGUISE.encode(), closer) if closer else b"<%s />" % void
