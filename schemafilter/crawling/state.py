"""Keeps the answers for Scrapy's cache, so that a run can go on where it was stopped.

Scrapy's own storages write cookies to disk, and read pickles.
"""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING

from schemafilter.files import replacing

if TYPE_CHECKING:
    from scrapy import Request, Spider
    from scrapy.http import Response
    from scrapy.settings import BaseSettings

_SUFFIX = ".answer"
_KEPT_HEADERS = ("Content-Type", "Content-Encoding", "Location")


def kept_answers(folder: str, url: str | None = None) -> list[Path]:
    """The files for this address or for all, with any that a kill left half written."""
    return list(Path(folder).glob(f"{_digest(url) if url else ''}*{_SUFFIX}*"))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]


class PageStorage:
    """A file for each answer: a line of JSON, and then the body."""

    def __init__(self, settings: BaseSettings) -> None:
        self._folder = Path(settings["HTTPCACHE_DIR"])

    def open_spider(self, spider: Spider) -> None:
        """Scrapy calls this and the next, and a file is open only while it is read or written."""

    close_spider = open_spider

    def retrieve_response(self, spider: Spider, request: Request) -> Response | None:
        from scrapy.http import HtmlResponse

        if not (path := self._path(request)).exists():
            return None
        line, _, body = path.read_bytes().partition(b"\n")
        url, status, headers, sets_cookie = json.loads(line)
        if sets_cookie:
            request.meta.get("lost_cookies", []).append(url)
        return HtmlResponse(url, status, headers, body)

    def store_response(self, spider: Spider, request: Request, response: Response) -> None:
        if response.status < 400:  # A failure gets another chance.
            headers = response.headers.to_unicode_dict()
            kept = {name: headers[name] for name in _KEPT_HEADERS if name in headers}
            head = [response.url, response.status, kept, "Set-Cookie" in headers]
            with replacing(self._path(request)) as stream:
                stream.write(json.dumps(head).encode() + b"\n" + response.body)

    def _path(self, request: Request) -> Path:
        way = _digest(str(request.meta.get("browsing")))
        return self._folder / f"{_digest(request.url)}-{way}{_SUFFIX}"
