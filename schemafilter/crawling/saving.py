"""Saves a crawl's pages in a folder, and answers from that folder in place of the site."""

from __future__ import annotations

from concurrent.futures import Future
from pathlib import Path

from schemafilter.browser.fetcher import Browsing, answered
from schemafilter.files import read_bytes, read_document, replacing, write_json
from schemafilter.pages.decode import to_utf8
from schemafilter.pages.sources import PageSource

FORMAT = "schemafilter-crawl/1"
INDEX = "crawl.json"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.pages: dict[str, tuple[str, str]] = {}
        """By the address that was asked for, the page's file and the address that answered."""

    @classmethod
    def open(cls, path: Path) -> Folder:
        folder = cls(path)
        folder.pages = read_document(path / INDEX, FORMAT)["pages"]
        return folder

    def fetch(self, url: str, _browsing: Browsing | None) -> Future[PageSource]:
        if url not in self.pages:
            return answered(PageSource(url, problem=f"it is not among the pages in {self.path}"))
        file, address = self.pages[url]
        return answered(PageSource(url, data=read_bytes(self._inside(file)), url=address))

    def save(self, kind: str, source: PageSource) -> None:
        if source.name in self.pages:
            return
        file, url = f"{kind}/{len(self.pages) + 1}.html", source.url or source.name
        self.pages[source.name] = file, url
        address = url.replace("--", "%2D%2D")
        # As a browser writes it. The byte order mark overrules the page's own declaration.
        opening = f"\ufeff<!-- saved from url=({len(address):04}){address} -->\n"
        with replacing(self.path / file) as stream:
            stream.write(opening.encode() + to_utf8(source.data or b"", source.charset, url))

    def finish(self) -> None:
        """Write the index. What is left of an earlier crawl would pass for part of this one."""
        earlier = Folder.open(self.path).pages if (self.path / INDEX).exists() else {}
        write_json(self.path / INDEX, {"format": FORMAT, "pages": self.pages})
        for file in {file for file, _ in earlier.values()} - {
            file for file, _ in self.pages.values()
        }:
            self._inside(file).unlink(missing_ok=True)

    def _inside(self, file: str) -> Path:
        """An index names no file but a page in one of the folder's own folders."""
        return self.path / Path(file).parent.name.strip(".") / f"{Path(file).stem}.html"
