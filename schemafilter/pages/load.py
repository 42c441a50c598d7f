"""From what the user named to parsed pages."""

from __future__ import annotations

import re

from schemafilter.errors import PageError
from schemafilter.pages.decode import to_utf8
from schemafilter.pages.find import find_pages
from schemafilter.pages.limits import DEFAULT_LIMITS, Limits
from schemafilter.pages.location import base_address
from schemafilter.pages.page import Page
from schemafilter.pages.parse import build_tree
from schemafilter.pages.sources import PageSource, read_source

__all__ = ["Limits", "PageSource", "find_pages", "load_page", "parse_page"]

_SNIFFED_BYTES = 1024
_OPENS_WITH_TAG = re.compile(rb"\s*<[a-zA-Z!?]")
_ANY_TAG = re.compile(rb"<[a-zA-Z!]")
_BINARY = re.compile(rb"\A%PDF-|[\x00-\x08\x0e-\x1a]")


def load_page(
    source: PageSource,
    *,
    base_url: str | None = None,
    limits: Limits | None = None,
    lean: bool = False,
) -> Page:
    """Read and parse a page, or raise PageError. The options are those of `parse_page`."""
    limits = limits or DEFAULT_LIMITS
    markup = to_utf8(read_source(source, limits), source.charset)
    page = _parse(markup, source.name, source.url or base_url, limits, lean)
    page.path = source.path
    return page


def parse_page(
    html: str | bytes,
    *,
    name: str = "<html>",
    url: str | None = None,
    charset: str | None = None,
    limits: Limits | None = None,
    lean: bool = False,
) -> Page:
    """Parse a document or a fragment as a browser would, or raise PageError.

    ``url`` is where it came from and ``charset`` what its HTTP header said. A ``lean`` page is
    only good for extraction: it may lack its scripts and styles.
    """
    limits = limits or DEFAULT_LIMITS
    if len(html) > limits.page_bytes:
        raise limits.refusal(name, "page_bytes")
    if isinstance(html, str):
        markup = html.removeprefix("\ufeff").encode("utf-8", "replace")
    else:
        markup = to_utf8(html, charset)
    return _parse(markup, name, url, limits, lean)


def _parse(markup: bytes, name: str, url: str | None, limits: Limits, lean: bool) -> Page:
    if not _OPENS_WITH_TAG.match(markup):
        _check_is_html(markup, name)
    root = build_tree(markup, name, limits, lean=lean)
    return Page(name, root, base_address(root, markup, url))


def _check_is_html(markup: bytes, name: str) -> None:
    if not markup.strip():
        raise PageError(name, "it is empty")
    if markup.startswith((b"WARC/", b"PK\x03\x04")):
        raise PageError(
            name, "it is an archive. To read it, end its name in .zip, .warc or .warc.gz"
        )
    if _BINARY.search(markup, 0, _SNIFFED_BYTES):
        raise PageError(name, "it is a binary file, not an HTML page")
    if not _ANY_TAG.search(markup):
        raise PageError(name, "it has no HTML tags, so it is not a page")
