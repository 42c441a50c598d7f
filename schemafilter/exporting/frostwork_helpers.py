"""What an exported frostwork module calls. It is never imported: an export copies what it needs."""

from __future__ import annotations

import re
from html import unescape

from frostwork import Page

from schemafilter.values.finding import nth_value
from schemafilter.wrapper.apply.assembly import absolute, trimmed
from schemafilter.wrapper.apply.selecting import cut_out

_UNREAD = re.compile(r"(?s)<!--.*?-->|<(script|style|svg)\b.*?</\1>")
_INLINE = "a|b|em|font|i|mark|small|span|strong|su[bp]|wbr"
_TAG = re.compile(rf"""<(/?(?:{_INLINE})\b)?(?:[^>"]|"[^"]*")*>""")


def scanner(records: list[str], fields: dict[str, str]) -> Page:
    page = Page().field("_base", "base::attr(href)")
    for record in records:
        page.many(record, record, {name: (selector, "all") for name, selector in fields.items()})
    for name in () if records else fields:
        page.field_all(name, fields[name])
    return page


def texts(found: list[str], prefix: str = "", suffix: str = "") -> list[str]:
    """frostwork gives an element as its source."""
    plain = (_text_in(match) if match.startswith("<") else match for match in found)
    return list(filter(None, (trimmed(" ".join(text.split()), prefix, suffix) for text in plain)))


def _text_in(source: str) -> str:
    return unescape(_TAG.sub(lambda tag: "" if tag[1] else " ", _UNREAD.sub("", source)))


def text(found: list[str], prefix: str = "", suffix: str = "") -> str | None:
    return next(iter(texts(found, prefix, suffix)), None)


def cut(found: list[str], pattern: str) -> list[str]:
    return [cut_out(pattern, text) for text in texts(found)]


def find(found: list[str], kind: str, number: int) -> list[str]:
    return [nth_value(kind, text, number) for text in texts(found)]


def links(found: list[str], url: str) -> list[str]:
    usable = (match for match in found if not re.match(r"\s*(#|javascript:|data:|$)", match))
    return [absolute(address.strip(), url) for address in usable]


def link(found: list[str], url: str) -> str | None:
    return next(iter(links(found, url)), None)
