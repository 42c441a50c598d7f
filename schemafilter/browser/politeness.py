"""What a polite visitor does: it stays on the site, obeys robots.txt and keeps a pace."""

from __future__ import annotations

import asyncio
import time
from urllib.parse import urlsplit

from playwright.async_api import APIRequestContext, Error
from protego import Protego

from schemafilter.browser.chromium import first_line

AGENT = "schemafilter"
"""The name that robots.txt can address, and that ends the User-Agent header."""

_TOO_MANY_REQUESTS = 429
_SERVER_ERRORS = 500

_last_visits: dict[tuple[str, int | None], float] = {}
"""By site. It outlasts a browser, so that a loop of calls keeps the pace too."""


def site_of(url: str) -> tuple[str, int | None]:
    """Two addresses are on one site if they differ at most in their scheme and a ``www.``."""
    parts = urlsplit(url)
    port = None if parts.port in (80, 443) else parts.port
    return (parts.hostname or "").removeprefix("www."), port


class Politeness:
    def __init__(self, client: APIRequestContext, delay: float, timeout: float) -> None:
        self._client = client
        self._delay = delay
        self._timeout = timeout
        self._robots: dict[str, Protego | str] = {}

    async def objection(self, url: str) -> str | None:
        """Return why the address may not be opened, if it may not."""
        robots = await self._robots_for(url)
        if isinstance(robots, str):
            return robots
        return None if robots.can_fetch(url, AGENT) else "the site's robots.txt forbids it"

    async def wait_turn(self, url: str) -> None:
        robots = await self._robots_for(url)
        asked = None if isinstance(robots, str) else robots.crawl_delay(AGENT)
        if (last := _last_visits.get(site_of(url))) is not None:
            await asyncio.sleep(last + max(self._delay, asked or 0) - time.monotonic())

    def note_visit(self, url: str) -> None:
        _last_visits[site_of(url)] = time.monotonic()

    async def _robots_for(self, url: str) -> Protego | str:
        parts = urlsplit(url)
        address = f"{parts.scheme}://{parts.netloc}/robots.txt"
        if address not in self._robots:
            self._robots[address] = await self._fetch_robots(address)
        return self._robots[address]

    async def _fetch_robots(self, address: str) -> Protego | str:
        """As RFC 9309 says, a missing file allows everything and a failing server nothing."""
        try:
            response = await self._client.get(address, timeout=self._timeout * 1000)
            content = await response.body() if response.ok else b""
        except Error as error:
            return f"the site does not answer ({first_line(error)})"
        if response.status >= _SERVER_ERRORS or response.status == _TOO_MANY_REQUESTS:
            return f"the site's robots.txt gives HTTP {response.status}, so nothing may be opened"
        return Protego.parse(content.decode("utf-8-sig", "replace"))
