"""The address that a page's relative links are resolved against."""

from __future__ import annotations

import re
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
_BASE = etree.XPath("/*/*/base/@href", smart_strings=False, regexp=False)
_CLAIMS = (
    etree.XPath(
        "/*/*/link[@rel='canonical' or @rel='Canonical']/@href", smart_strings=False, regexp=False
    ),
    etree.XPath("/*/*/meta[@property='og:url']/@content", smart_strings=False, regexp=False),
)


def is_web_address(text: str) -> bool:
    return _WEB_ADDRESS.match(text) is not None


def base_address(root: Element, markup: bytes, known: str | None) -> str | None:
    """Apply ``<base>`` to where the page came from, or failing that to where it says it lives."""
    address = known or _saved_from(markup) or _claimed(root)
    for base in _BASE(root)[:1]:
        try:
            joined = urljoin(address or "https:", base.strip())
        except ValueError:
            break
        if is_web_address(joined):
            return joined
    return address


def _saved_from(markup: bytes) -> str | None:
    found = _SAVED_FROM.search(markup, 0, _SAVED_FROM_REACH)
    address = found[1].decode() if found else ""
    return address if is_web_address(address) else None


def _claimed(root: Element) -> str | None:
    for claim in _CLAIMS:
        for value in claim(root):
            address: str = value.strip()
            address = f"https:{address}" if address.startswith("//") else address
            if is_web_address(address):
                return address
    return None
