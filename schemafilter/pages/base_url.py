"""The address that a page's relative links are resolved against."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from lxml import etree

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_WEB_ADDRESS = re.compile(r"https?://[^/\s]", re.IGNORECASE)
_SAVED_FROM = re.compile(rb"<!--\s*saved from url=\(\d+\)(\S+?)\s*-->")
_SAVED_FROM_REACH = 2048
"""Browsers put the comment right after the doctype."""

# A stray element in the head ends it early, so these may be children of the body too.
_PATHS = (
    "/html/*/base/@href",
    "/html/*/link[@rel='canonical' or @rel='Canonical']/@href",
    "/html/*/meta[@property='og:url']/@content",
)
"""The page's ``<base>``, and then where it says that it lives."""

_HINTS = [etree.XPath(path, smart_strings=False, regexp=False) for path in _PATHS]


def is_web_address(text: str) -> bool:
    return _WEB_ADDRESS.match(text) is not None


def base_address(root: Element, markup: bytes, known: str | None) -> str | None:
    """Apply ``<base>`` to where the page came from, or failing that to where it says it lives."""
    hints = [hint(root) for hint in _HINTS]
    address = known or _saved_from(markup) or _claimed(hints[1:])
    for base in hints[0][:1]:
        try:
            joined = urljoin(address or "https:", base.strip())
        except ValueError:
            break
        if is_web_address(joined):
            return joined
    return address


def own_address(root: Element, markup: bytes, base: str | None) -> str | None:
    """Where a page says that it lives. It may say so relative to its ``base``."""
    claims = [[value.strip() for value in hint(root)] for hint in _HINTS[1:]]
    paths = (value for values in claims for value in values if re.match("/(?!/)", value))
    relative = (urljoin(base, path) for path in paths if base and is_web_address(base))
    with suppress(ValueError):
        return _saved_from(markup) or _claimed(claims) or next(relative, None)
    return None


def _saved_from(markup: bytes) -> str | None:
    found = _SAVED_FROM.search(markup, 0, _SAVED_FROM_REACH)
    address = found[1].decode() if found else ""
    return address if is_web_address(address) else None


def _claimed(claims: Sequence[Sequence[str]]) -> str | None:
    for values in claims:
        for value in values:
            address = value.strip()
            address = f"https:{address}" if address.startswith("//") else address
            if is_web_address(address):
                return address
    return None
