"""Follows a list from page to page."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import TYPE_CHECKING
from urllib.parse import unquote

from schemafilter.browser.fetcher import Browsing, Fetch, Manners, site_of
from schemafilter.crawling.features import Control
from schemafilter.crawling.next_page import LIKELY, rank_controls
from schemafilter.doubts import doubt
from schemafilter.errors import PageError
from schemafilter.pages.load import Limits, PageSource, load_page

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry


@dataclass
class Follower:
    fetch: Fetch
    manners: Manners
    registry: Registry
    limits: Limits | None = None
    words: str | None = None
    """The text of the control that leads on, if the user gave it."""
    tell_ending: Callable[[], None] = lambda: None
    """Raises the doubt about the end of the last walk, if there is one."""
    _visited: set[str] = field(default_factory=set)

    def pages(
        self, url: str, browsing: Browsing | None, most: int | None = None
    ) -> Iterator[Future[PageSource]]:
        """Ask for each page of the list, once the page before it has come."""
        visited = self._visited = set()
        self.tell_ending = lambda: None
        for number in count(1):
            future = self.fetch(url, browsing)
            yield future
            source = future.result()
            if self.has_seen(source):
                return
            visited |= {unquote(url), unquote(source.url or url)}
            if (following := self._next_address(source, visited)) is None:
                return
            if number == most:
                reason = f"is past the limit of {most:,} pages"
                self._doubt_end(source, following, reason, f"--max-pages {most * 10}")
                return
            url = following

    def has_seen(self, latest: PageSource) -> bool:
        """Past its end, a list may redirect to one of its earlier pages."""
        return unquote(latest.url or "") in self._visited

    def _next_address(self, source: PageSource, visited: set[str]) -> str | None:
        try:
            ranked = rank_controls(load_page(source, limits=self.limits), self.registry, self.words)
        except PageError:  # Whoever reads the page will say so.
            return None
        links = (pair for pair in ranked if site_of(pair[1].address or ""))
        fresh = (pair for pair in links if unquote(pair[1].address or "") not in visited)
        probability, link = next(fresh, (0.0, None))
        if link is None or link.address is None:
            return None
        if probability < LIKELY:
            self._doubt_end(source, link.address, "may be its next page", _naming(link))
        elif self.manners.objection(link.address, source.url or source.name):
            remedy = f"--allow-host {site_of(link.address)}"
            self._doubt_end(source, link.address, "is on another site", remedy)
        else:
            return link.address
        return None

    def _doubt_end(self, last: PageSource, address: str, reason: str, remedy: str | None) -> None:
        message = f"that the list ends at {last.name}: {address} {reason}"
        self.tell_ending = partial(doubt, message, page=last.name, remedy=remedy)


def _naming(link: Control) -> str | None:
    return f"--next={shlex.quote(link.text)}" if link.text and not link.text.isdigit() else None
