"""From what the user named to parsed pages."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from schemafilter.pages.base_url import base_address, own_address
from schemafilter.pages.decode import to_utf8
from schemafilter.pages.limits import DEFAULT_LIMITS, Limits
from schemafilter.pages.page import Page
from schemafilter.pages.parse import build_tree, check_elements
from schemafilter.pages.sniffing import check_is_html
from schemafilter.pages.sources import PageSource, read_source

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

__all__ = ["Limits", "Markup", "PageSource", "load_page", "parse_page"]


@dataclass(slots=True)
class Markup:
    """A page that is read and decoded, but not yet parsed."""

    name: str
    data: bytes
    """In UTF-8."""
    url: str | None
    limits: Limits
    path: Path | None = None
    styles: str = ""
    is_own_url: bool = True
    """The ``url`` is where the page came from, and no base that a whole folder shares."""

    def __post_init__(self) -> None:
        check_is_html(self.data, self.name)
        check_elements(self.data, self.name, self.limits)

    @classmethod
    def load(cls, source: PageSource, base_url: str | None, limits: Limits | None) -> Markup:
        limits = limits or DEFAULT_LIMITS
        data = to_utf8(read_source(source, limits), source.charset, source.url, source.name)
        url = source.url or base_url
        return cls(source.name, data, url, limits, source.path, source.styles, bool(source.url))

    @classmethod
    def of(
        cls,
        html: str | bytes,
        name: str,
        url: str | None,
        charset: str | None = None,
        limits: Limits | None = None,
    ) -> Markup:
        limits = limits or DEFAULT_LIMITS
        if len(html) > limits.page_bytes:
            raise limits.refusal(name, "page_bytes")
        if isinstance(html, str):
            return cls(name, html.removeprefix("\ufeff").encode("utf-8", "replace"), url, limits)
        return cls(name, to_utf8(html, charset, url, name), url, limits)

    def parse(self, root: Element | None = None) -> Page:
        """Return the page, with a browser's tree unless its ``root`` is given."""
        root = build_tree(self.data, self.name, self.limits) if root is None else root
        return Page(
            self.name,
            root,
            base_address(root, self.data, self.url),
            self.path,
            styles=self.styles,
            markup=self.data,
            address=(self.is_own_url and self.url) or own_address(root, self.data, self.url),
        )


def load_page(
    source: PageSource,
    *,
    base_url: str | None = None,
    limits: Limits | None = None,
) -> Page:
    """Read and parse a page, or raise PageError. The options are those of `parse_page`."""
    return Markup.load(source, base_url, limits).parse()


def parse_page(
    html: str | bytes,
    *,
    name: str = "<html>",
    url: str | None = None,
    charset: str | None = None,
    limits: Limits | None = None,
) -> Page:
    """Parse a document or a fragment as a browser would, or raise PageError.

    ``url`` is where it came from and ``charset`` what its HTTP header said.

    >>> [node.text for node in parse_page("<ul><li>Walden<li>Emma").body.children[0].children]
    ['Walden', 'Emma']
    """
    return Markup.of(html, name, url, charset, limits).parse()
