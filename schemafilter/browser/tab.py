"""One live page in its own tab, from the first request to its snapshot."""

from __future__ import annotations

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from playwright.async_api import Error, Page, Request, Response

from schemafilter.browser.chromium import first_line
from schemafilter.browser.politeness import Politeness, seconds_in, site_of
from schemafilter.errors import InputError, PageError
from schemafilter.pages.base_url import is_web_address
from schemafilter.pages.sources import PageSource

log = logging.getLogger("schemafilter")

_QUIET_SECONDS = 0.5
"""A page has settled when it has neither loaded nor grown for this long."""

_RESTLESS_SECONDS = 5.0
"""Some pages never settle: they poll, or run a ticker. They are taken as they are after this."""

_POLL_SECONDS = 0.1
_MOST_SCROLLS = 50
"""An endless feed has to stop somewhere."""

_SIZE = "document.getElementsByTagName('*').length"
_SCROLL_TO_END = """async () => {
    const page = document.scrollingElement ?? document.documentElement, end = page.scrollHeight;
    // A screen at a time, so that whatever loads on coming into view does so.
    for (let top = page.scrollTop; top < end; top += innerHeight) {
        scrollTo({top: top + innerHeight, behavior: "instant"});
        await new Promise(done => setTimeout(done, 30));
    }
}"""


@dataclass(frozen=True)
class Patience:
    """What to wait for, and for how long. The fields are `capture`'s options."""

    wait_for: str | None = None
    scroll: bool = False
    delay: float = 1.0
    timeout: float = 30.0

    def __post_init__(self) -> None:
        if not self.timeout > 0 or not self.delay >= 0:
            raise InputError("the timeout must be above 0 seconds, and the delay at least 0")


class Tab:
    def __init__(self, page: Page, url: str, politeness: Politeness, patience: Patience) -> None:
        self._page = page
        self._url = url
        self._politeness = politeness
        self._patience = patience
        self._loading: set[Request] = set()
        self._last_traffic = time.monotonic()
        self._sheets: list[Response] = []
        self._document: Response | None = None
        self._refusal: str | None = None
        self._first_site: tuple[str, int | None] | None = None
        self._awaited = "it to load"
        page.set_default_timeout(0)  # `read` keeps the time.
        page.on("request", self._started)
        page.on("requestfinished", self._ended)
        page.on("requestfailed", self._ended)
        page.on("response", self._answered)

    @property
    def pause(self) -> float:
        """The seconds that a refusal asked for before the next request."""
        refusal = self._document if self._document and not self._document.ok else None
        return seconds_in(refusal.headers.get("retry-after", "")) if refusal else 0.0

    async def read(self) -> PageSource:
        """Return the page once its scripts have run, or raise PageError."""
        seconds = self._patience.timeout
        try:
            async with asyncio.timeout(seconds):
                await self._open()
            await self._settle()
            if self._patience.scroll:
                await self._scroll()
            async with asyncio.timeout(seconds):
                self._check_response()  # A script may have led on to another page.
                html = await self._snapshot()
        except TimeoutError:
            problem = f"timed out after {seconds:g} s waiting for {self._awaited}"
            raise PageError(self._url, self._refusal or problem) from None
        except Error as error:
            self._check_response()
            cause = first_line(error).partition(" at http")[0]
            raise PageError(self._url, f"cannot capture it ({cause})") from error
        return PageSource(self._url, data=html.encode("utf-8", "replace"), url=self._page.url)

    async def _open(self) -> None:
        await self._guard_navigation()
        await self._page.goto(self._url, wait_until="domcontentloaded")
        self._check_response()
        if selector := self._patience.wait_for:
            self._awaited = repr(selector)
            await self._page.wait_for_selector(selector, state="attached")
        self._awaited = "its scripts to finish"

    def _check_response(self) -> None:
        if self._refusal:
            raise PageError(self._url, self._refusal)
        if (response := self._document) is None:
            return
        if not response.ok:
            raise PageError(self._url, f"HTTP {response.status} {response.status_text}".strip())
        media_type = response.headers.get("content-type", "html").partition(";")[0]
        if "html" not in media_type.lower():
            raise PageError(self._url, f"it is {media_type}, not an HTML page")

    async def _guard_navigation(self) -> None:
        """Vet each document before it is asked for. Playwright's routes never see a redirect."""
        session = await self._page.context.new_cdp_session(self._page)
        main_frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]

        async def vet(event: dict[str, Any]) -> None:
            url, headers = event["request"]["url"], event["request"]["headers"]
            if event["resourceType"] == "Document":
                allowed = event["frameId"] == main_frame and await self._allows(url)
            else:  # A prefetch is a page that nobody has asked for.
                allowed = not any(name.lower().endswith("purpose") for name in headers)
            request = {"requestId": event["requestId"]}
            with suppress(Error):  # The tab may be closed by now.
                if allowed:
                    await session.send("Fetch.continueRequest", request)
                else:
                    await session.send("Fetch.failRequest", {**request, "errorReason": "Aborted"})

        session.on("Fetch.requestPaused", vet)
        await session.send("Fetch.enable", {"patterns": [{"urlPattern": "*"}]})

    async def _allows(self, url: str) -> bool:
        if self._first_site is None:
            self._first_site = site_of(url)  # As the browser spells it.
        if site_of(url) != self._first_site:
            self._refusal = f"it leads to another site. To capture that, name it: {url}"
        elif objection := await self._politeness.objection(url):
            self._refusal = f"it leads to {url}, and {objection}"
        return self._refusal is None

    async def _settle(self) -> int:
        """Wait until the page is quiet, and return its number of elements."""
        size, changed = -1, time.monotonic()
        deadline = changed + min(_RESTLESS_SECONDS, self._patience.timeout)
        while (now := time.monotonic()) < deadline:
            with suppress(Error):  # A script is loading another document.
                seen = await asyncio.wait_for(self._page.evaluate(_SIZE), self._patience.timeout)
                if seen != size:
                    size, changed = seen, now
            if not self._loading and now - max(changed, self._last_traffic) >= _QUIET_SECONDS:
                break
            await asyncio.sleep(_POLL_SECONDS)
        else:
            if any(request.resource_type in ("xhr", "fetch") for request in self._loading):
                log.warning(
                    "%s: it is still loading data. If some is missing, use --wait-for.", self._url
                )
        return size

    async def _scroll(self) -> None:
        size = None
        for _ in range(_MOST_SCROLLS):
            await asyncio.wait_for(self._page.evaluate(_SCROLL_TO_END), self._patience.timeout)
            before, size = size, await self._settle()
            if size == before:
                return
        log.warning(
            "%s: stopped after %d scrolls, though it still grows.", self._url, _MOST_SCROLLS
        )

    async def _snapshot(self) -> str:
        fetched = {}
        for response in self._sheets:
            if response.request not in self._loading:
                with suppress(Error):
                    fetched[response.url] = (await response.body()).decode("utf-8-sig", "replace")
        script = files("schemafilter.browser").joinpath("snapshot.js").read_text("utf-8")
        return str(await self._page.evaluate(script, fetched))

    def _started(self, request: Request) -> None:
        if request.resource_type not in ("eventsource", "media"):  # These may never end.
            self._loading.add(request)

    def _ended(self, request: Request) -> None:
        self._loading.discard(request)
        self._last_traffic = time.monotonic()

    def _answered(self, response: Response) -> None:
        if response.request.resource_type == "stylesheet":
            self._sheets.append(response)
        elif self._is_the_page(response):
            self._document = response

    def _is_the_page(self, response: Response) -> bool:
        """The browser shows a PDF in a viewer, whose own HTML must not pass for the answer."""
        return (
            response.request.is_navigation_request()
            and is_web_address(response.url)
            and response.frame == self._page.main_frame
            and not (300 <= response.status < 400 and "location" in response.headers)
        )
