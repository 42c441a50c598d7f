"""From what the user named to parsed pages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from schemafilter.files import StrPath
from schemafilter.pages.page import Page


@dataclass(frozen=True)
class Limits:
    page_bytes: int = 64 << 20


@dataclass(frozen=True)
class PageSource:
    """A page that is found but not yet parsed. It is small and can be sent to a worker."""

    name: str
    path: Path | None = None
    data: bytes | None = None
    url: str | None = None
    charset: str | None = None


def find_pages(inputs: Iterable[StrPath], limits: Limits | None = None) -> Iterator[PageSource]:
    for given in map(Path, inputs):
        for path in sorted(given.glob("*.html")) if given.is_dir() else [given]:
            yield PageSource(str(path), path)


def load_page(
    source: PageSource, *, base_url: str | None = None, limits: Limits | None = None
) -> Page:
    data = source.path.read_bytes() if source.path else source.data or b""
    return parse_page(data, name=source.name, url=base_url or source.url)


def parse_page(
    html: str | bytes,
    *,
    name: str = "<html>",
    url: str | None = None,
    charset: str | None = None,
    limits: Limits | None = None,
) -> Page:
    text = html if isinstance(html, str) else html.decode("utf-8", "replace")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    return Page(name, etree.fromstring(text.encode(), parser), url)
