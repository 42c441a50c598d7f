"""What Scrapy leaves to its user: staying on the site, and the pauses that a site asks for."""

from __future__ import annotations

import logging
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, signals
from scrapy.exceptions import IgnoreRequest

from schemafilter.browser.chromium import first_line
from schemafilter.browser.fetcher import Manners, site_of

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from scrapy.http import Response
    from scrapy.robotstxt import RobotParser

log = logging.getLogger("schemafilter")

AGENT = "schemafilter"
"""The name that robots.txt can address, and that ends the User-Agent header."""

_BUSY = (429, 503)
_LEAST_DELAY = 0.05
"""Seconds between the requests to a site that has said that it is busy, whatever --delay says."""


class Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.manners: Manners = getattr(crawler.spider, "manners")  # noqa: B009

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class Boundary(Middleware):
    """Stops a redirect to another site, before even its robots.txt is asked for."""

    def process_request(self, request: Request) -> None:
        if earlier := request.meta.get("redirect_urls"):
            request.meta.get("trail", []).append(request.url)
            if objection := self.manners.objection(request.url, earlier[0]):
                raise IgnoreRequest(objection)
        request.meta["download_slot"] = site_of(request.url)


class Pace(Middleware):
    """Obeys Crawl-delay and Retry-After, by way of the delay of the site's slot in Scrapy."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._delays: dict[str | None, float] = {}
        self._closed: dict[str | None, str] = {}
        """Why a site may not be asked for anything."""
        crawler.signals.connect(self._read_delay, signals.robots_parsed)
        crawler.signals.connect(self._keep_delay, signals.request_reached_downloader)
        crawler.signals.connect(self._restart_delay, signals.response_downloaded)

    def _read_delay(self, robotparser: RobotParser, request: Request) -> None:
        self._delays[site_of(request.url)] = robotparser.crawl_delay(AGENT) or 0

    def _slot(self, request: Request) -> Any:
        return self.crawler.engine.downloader.slots[request.meta["download_slot"]]

    def _keep_delay(self, request: Request) -> None:
        if delay := self._delays.get(site_of(request.url)):
            slot = self._slot(request)
            slot.delay, slot.concurrency = max(slot.delay, delay), 1

    def _restart_delay(self, request: Request) -> None:
        """Count from the answer. A tab takes a while to open, so its request may go out late."""
        slot = self._slot(request)
        slot.lastseen = max(slot.lastseen, time.monotonic())

    def process_request(self, request: Request) -> None:
        if _robots_of(request):
            request.meta["dont_cache"] = True
        elif reason := self._closed.get(site_of(request.url)):
            raise IgnoreRequest(reason)

    def process_response(self, request: Request, response: Response) -> Response:
        if site := _robots_of(request):
            # As RFC 9309 says, a missing file allows everything and a failing server nothing.
            fails = response.status >= 500 or response.status in _BUSY
            reason = f"the site's robots.txt gives HTTP {response.status}, so nothing may be opened"
            self._closed[site] = reason if fails else ""
        if response.status in _BUSY:
            self._pause(request, response)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if site := _robots_of(request):
            self._closed[site] = f"the site does not answer ({first_line(exception)})"
            if isinstance(exception, IgnoreRequest):
                self._closed[site] = f"its robots.txt leads to {request.url}, and {exception}"

    def _pause(self, request: Request, response: Response) -> None:
        site, slot = site_of(request.url), self._slot(request)
        pause = _seconds_in((response.headers.get("Retry-After") or b"").decode("latin-1"))
        pause = 2.0 ** request.meta.get("retry_times", 0) / 2 if pause is None else pause
        if pause > max(self.manners.longest_pause, 2):
            self._closed[site] = f"the site has asked for a pause of {pause:.0f} s"
            request.meta["dont_retry"] = True
            while slot.queue:
                slot.queue.pop()[1].errback(IgnoreRequest(self._closed[site]))
        else:
            log.info(
                "%s is busy (HTTP %d), so it gets a pause of %.3g s.", site, response.status, pause
            )
            slot.delay = max(slot.delay, _LEAST_DELAY)
            slot.lastseen = max(slot.lastseen, time.monotonic() + pause)


def _robots_of(request: Request) -> str | None:
    """The site whose robots.txt this request is for, if it is for one."""
    first = request.meta.get("redirect_urls", [request.url])[0]
    return site_of(first) if request.meta.get("dont_obey_robotstxt") else None


def _seconds_in(retry_after: str) -> float | None:
    """Read a Retry-After header, which holds seconds or a date."""
    with suppress(ValueError, TypeError):
        if retry_after.strip().isdecimal():
            return float(retry_after)
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0)
    return None
