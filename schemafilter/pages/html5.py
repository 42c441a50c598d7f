"""Repair of misnested markup by lexbor, which follows the HTML standard as browsers do."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from lxml import etree
from selectolax.lexbor import LexborHTMLParser

from schemafilter.errors import PageError
from schemafilter.pages.limits import Limits

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_ATTRIBUTES = rb"""(?:[^<>"']|"[^"<]*"|'[^'<]*')*?"""
_SELF_CLOSED = re.compile(rb"<(?!br\b)([a-zA-Z][\w:-]*+)(%s)/>" % _ATTRIBUTES)
_SELF_CLOSED_RAW = re.compile(
    rb"<(script|style|title|textarea|iframe)\b(%s)/>" % _ATTRIBUTES, re.IGNORECASE
)
_NOSCRIPT = re.compile(rb"<(/?)noscript(?=[\s>])", re.IGNORECASE)
_XML_PROLOGUE = re.compile(rb"\s*<\?xml")
_OPENS_WITH_TABLE_PART = re.compile(
    rb"(?:\s|<!--.*?-->)*+<(?:tr|td|th|tbody|thead|tfoot)[\s>]", re.IGNORECASE | re.DOTALL
)

_VOID = (b"source", b"wbr", b"embed", b"track", b"keygen", b"bgsound")
"""Elements without content that libxml2 does not know as such."""

_CLOSERS = (
    "p", "li", "table", "form", "fieldset", "center", "ul", "dl", "dd", "dt", "address", "pre",
    "menu",
)  # fmt: skip
"""Tags that libxml2 takes to close an open ``a``, ``b``, ``h2`` or the like, and browsers do not."""

_DISGUISE = "sf:"
_TO_ADAPT = re.compile(
    rb"<(?:(script|style|xmp|iframe|noembed|noframes)[ >].*?</\1>|(/?)(%s)(?=[ >])"
    rb'|((?:%s)(?: (?:[^>"]|"[^"]*")*+)?)>)' % ("|".join(_CLOSERS).encode(), b"|".join(_VOID)),
    re.DOTALL,
)


def repair(markup: bytes, parser: etree.HTMLParser, name: str, limits: Limits) -> Element:
    """Let lexbor nest the elements, and have ``parser`` read them back without second thoughts."""
    tidy = (LexborHTMLParser(_as_html(markup)).html or "").encode("utf-8", "replace")
    root = etree.fromstring(_TO_ADAPT.sub(_adapt, tidy), parser)
    for error in parser.error_log.filter_from_fatals():
        if "depth" in error.message:
            raise limits.refusal(name, "depth")
        raise PageError(name, f"the parser could not read all of it ({error.message.strip()})")
    for element in list(root.iter(*(_DISGUISE + tag for tag in _CLOSERS))):
        element.tag = str(element.tag).removeprefix(_DISGUISE)
    return root


def _as_html(markup: bytes) -> bytes:
    """Spell out what only XHTML or a fragment may leave unsaid, so that no content is lost."""
    self_closed = _SELF_CLOSED if _XML_PROLOGUE.match(markup) else _SELF_CLOSED_RAW
    markup = self_closed.sub(rb"<\1\2></\1>", markup)
    # A browser that runs scripts skips a noscript as raw text. lexbor does so for a noframes.
    markup = _NOSCRIPT.sub(rb"<\1noframes", markup)
    return b"<table>" + markup if _OPENS_WITH_TABLE_PART.match(markup) else markup


def _adapt(found: re.Match[bytes]) -> bytes:
    raw_text, slash, closer, void = found.groups()
    if raw_text:
        return b"<noscript></noscript>" if raw_text == b"noframes" else found[0]
    return b"<%s%s%s" % (slash, _DISGUISE.encode(), closer) if closer else b"<%s />" % void
