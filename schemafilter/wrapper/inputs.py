"""Accepts a page in whatever form the caller's scraping code already has it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from lxml import etree

from schemafilter.errors import InputError
from schemafilter.pages.base_url import is_web_address
from schemafilter.pages.load import Markup
from schemafilter.pages.page import Page
from schemafilter.pages.sources import PageSource
from schemafilter.plugin.inputs import find_pages

Markups = str | bytes | Iterable[str | bytes]


def given_pages(pages: Any, html: Markups | None) -> Any:
    """Return the inputs of ``learn`` or ``extract``, with markup and responses made into
    sources."""
    if html is not None:
        if pages:
            raise InputError("give either pages or html=, not both")
        texts = [html] if isinstance(html, str | bytes) else html
        marks = (Markup.of(text, f"<html {n}>", None) for n, text in enumerate(texts, 1))
        return [PageSource(one.name, data=one.data) for one in marks]
    if _is_response(pages):
        pages = [pages]
    if isinstance(pages, list | tuple) and any(map(_is_response, pages)):
        return [_source_of(one) if _is_response(one) else one for one in pages]
    return pages


def _is_response(given: object) -> bool:
    return hasattr(given, "headers") and hasattr(given, "url")


def _source_of(response: object) -> PageSource:
    markup = _from_response(response, None)
    return PageSource(markup.name, data=markup.data, url=markup.url)


def to_page(page: object, *, html: str | bytes | None, url: str | None) -> Page | Markup:
    if (page is None) == (html is None):
        raise InputError("give either a page or html=, not both or neither")
    if html is not None:
        return Markup.of(html, url or "<html>", url)
    if isinstance(page, Page | Markup):
        return replace(page, url=url) if url else page
    if isinstance(page, str | os.PathLike):
        return _from_path(page, url)
    if isinstance(page, bytes | bytearray):
        return to_page(None, html=bytes(page), url=url)
    if etree.iselement(root := getattr(page, "root", None)):
        page = root  # A parsel or Scrapy selector.
    if etree.iselement(page) or isinstance(page, etree._ElementTree):
        # Parsing it again repairs it as the learned pages were, and leaves the caller's tree alone.
        markup = etree.tostring(page, method="html", encoding="unicode", with_tail=False)
        tree = page if isinstance(page, etree._ElementTree) else page.getroottree()
        claimed = tree.docinfo.URL or ""
        return to_page(None, html=markup, url=url or (claimed if is_web_address(claimed) else None))
    return _from_response(page, url)


def _from_path(path: str | os.PathLike[str], url: str | None) -> Markup:
    if isinstance(path, str) and path.lstrip().startswith("<"):
        raise InputError("a string is taken for a file's name. For markup, use html=text")
    sources = find_pages([path])
    first, second = next(sources, None), next(sources, None)
    if first is None or second is not None:
        raise InputError(f"{os.fspath(path)}: not one page. For many, use schemafilter.extract")
    return Markup.load(first, url, None)


def _from_response(response: object, url: str | None) -> Markup:
    body = getattr(response, "body", getattr(response, "content", None))
    if not isinstance(body, bytes) or not hasattr(response, "url"):
        raise InputError(
            f"cannot read a page from {type(response).__name__}: give a path, bytes, an lxml tree,"
            " a response, or html=text"
        )
    from w3lib.encoding import http_content_type_encoding

    # The libraries' own guesses differ from a browser's, so only the header is believed.
    header = getattr(response, "headers", {}).get("Content-Type") or ""
    charset = http_content_type_encoding(
        header.decode("latin-1") if isinstance(header, bytes) else header
    )
    # Scrapy keeps an encoding here that was set outright, as when a middleware recodes the body.
    if hasattr(response, "body"):  # httpx has an attribute of that name too, for its own guess.
        charset = getattr(response, "_encoding", None) or charset
    address = url or str(response.url)
    return Markup.of(body, address, address, charset)
