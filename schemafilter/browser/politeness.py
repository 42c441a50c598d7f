"""What a polite visitor does: it stays on the site, obeys robots.txt and keeps a pace."""

from __future__ import annotations

import asyncio
import time
from base64 import b64encode
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import BrowserContext, Error, Page, Response
from protego import Protego

from schemafilter.browser.chromium import close_tab, first_line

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


def seconds_in(retry_after: str) -> float:
    """Read a Retry-After header, which holds seconds or a date."""
    with suppress(ValueError, TypeError):
        if retry_after.strip().isdecimal():
            return float(retry_after)
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0)
    return 0.0


class Politeness:
    def __init__(self, context: BrowserContext, delay: float, timeout: float) -> None:
        self._context = context
        self._delay = delay
        self._timeout = timeout
        self._robots: dict[str, Protego | str] = {}

    async def objection(self, url: str) -> str | None:
        """Return why the address may not be opened, if it may not."""
        if (wait := _last_visits.get(site_of(url), 0) - time.monotonic()) > self._timeout:
            return f"the site has asked for a pause, of which {wait:.0f} s are left"
        robots = await self._robots_for(url)
        if isinstance(robots, str):
            return robots
        return None if robots.can_fetch(url, AGENT) else "the site's robots.txt forbids it"

    async def wait_turn(self, url: str) -> None:
        robots = await self._robots_for(url)
        asked = None if isinstance(robots, str) else robots.crawl_delay(AGENT)
        if (last := _last_visits.get(site_of(url))) is not None:
            await asyncio.sleep(last + max(self._delay, asked or 0) - time.monotonic())

    def note_visit(self, url: str, pause: float = 0.0) -> None:
        """``pause`` is how much longer the site has asked to be left alone."""
        _last_visits[site_of(url)] = time.monotonic() + pause

    async def _robots_for(self, url: str) -> Protego | str:
        parts = urlsplit(url)
        address = f"{parts.scheme}://{parts.netloc}/robots.txt"
        if address not in self._robots:
            self._robots[address] = await self._fetch_robots(address)
        return self._robots[address]

    async def _fetch_robots(self, address: str) -> Protego | str:
        """As RFC 9309 says, a missing file allows everything and a failing server nothing."""
        # A tab goes the browser's way, through its proxy. Playwright's own client does not.
        tab = await self._context.new_page()
        answers: list[Response] = []
        tab.on("response", lambda response: answers.append(response))
        try:
            await _as_plain_text(tab)
            response = await tab.goto(address, timeout=self._timeout * 1000)
            content = await response.body() if response and response.ok else b""
        except Error as error:
            # An error status without a body, or a download, is an answer but no page.
            if not answers or 300 <= answers[-1].status < 400:
                return f"the site does not answer ({first_line(error).partition(' at http')[0]})"
            if answers[-1].ok:
                return "the site's robots.txt cannot be read, so nothing may be opened"
            content = b""
        finally:
            await close_tab(tab)
        response = answers[-1]
        if response.status >= _SERVER_ERRORS or response.status == _TOO_MANY_REQUESTS:
            return f"the site's robots.txt gives HTTP {response.status}, so nothing may be opened"
        return Protego.parse(content.decode("utf-8-sig", "replace"))


async def _as_plain_text(tab: Page) -> None:
    """Whatever robots.txt claims to be, it must neither run as a page nor be downloaded."""
    session = await tab.context.new_cdp_session(tab)

    async def retype(event: dict[str, Any]) -> None:
        answer = {"requestId": event["requestId"]}
        status = event.get("responseStatusCode", 0)
        with suppress(Error):
            if status < 200 or 300 <= status < 400:
                await session.send("Fetch.continueRequest", answer)
                return
            body = await session.send("Fetch.getResponseBody", answer)
            text = (
                body["body"] if body["base64Encoded"] else b64encode(body["body"].encode()).decode()
            )
            headers = [{"name": "Content-Type", "value": "text/plain; charset=utf-8"}]
            plain = {"responseCode": status, "responseHeaders": headers, "body": text}
            await session.send("Fetch.fulfillRequest", {**answer, **plain})

    session.on("Fetch.requestPaused", retype)
    await session.send("Fetch.enable", {"patterns": [{"requestStage": "Response"}]})
