"""One live page in its own tab, from its first request to its snapshot."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from html import escape
from importlib.resources import files
from typing import Any

from playwright.async_api import Error, JSHandle, Page, Request, Response

from schemafilter.browser.fetched_json import as_scripts
from schemafilter.browser.fetcher import NOTE, PRESSABLE, Browsing, site_of

_QUIET_SECONDS = 0.5
"""A page has settled when it has neither loaded nor grown for this long."""
_RESTLESS_SECONDS = 5.0
"""Some pages never settle: they poll, or run a ticker. They are taken as they are after this."""
_GROWING_SECONDS = 1.5
"""A list has ended if a press or a scroll brings neither a request nor a row for this long."""
_POLL_SECONDS = 0.05
_MOST_FUTILE_PRESSES = 3
_DATA = ("xhr", "fetch")

_NO_OTHER_PAGES = """window.open = () => null;
new MutationObserver(() => {
    for (const rules of document.querySelectorAll("script[type=speculationrules]")) rules.remove();
}).observe(document, {childList: true, subtree: true})"""
"""Pop-ups and speculation rules would fetch other pages behind the back of robots.txt."""

Chooser = Callable[[str], dict[str, int]]
"""From a page's markup to the numbers of the controls that may load more, by their text."""


class Tab:
    """It opens one document. Where that leads on to another, it only notes the address."""

    def __init__(self, page: Page, browsing: Browsing, delay: float, timeout: float) -> None:
        self.page = page
        self.document: Response | None = None
        self.leads_to: str | None = None
        self.awaited = "it to load"
        self._browsing, self._delay, self._timeout = browsing, delay, timeout
        self._loading: dict[Request, float] = {}
        """When each request that is under way began."""
        self._last_traffic = time.monotonic()
        self._responses: list[Response] = []
        self._notes: set[str] = set()
        self._futile: set[str] = set()
        self._script: JSHandle | None = None
        self._is_opened = False
        self._next_page: str | None = None
        page.on("request", self._started)
        page.on("requestfinished", self._ended)
        page.on("requestfailed", self._ended)
        page.on("response", self._answered)

    async def guard(self) -> None:
        """Vet each document before it is asked for. Playwright's routes never see a redirect."""
        await self.page.add_init_script(_NO_OTHER_PAGES)
        session = await self.page.context.new_cdp_session(self.page)
        main_frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]

        async def vet(event: dict[str, Any]) -> None:
            request, answer = event["request"], {"requestId": event["requestId"]}
            if event["resourceType"] != "Document":  # A prefetch is a page that nobody asked for.
                is_prefetch = any(name.lower().endswith("purpose") for name in request["headers"])
                refusal = "Aborted" if is_prefetch else None
            else:
                refusal = self._refusal(request) if event["frameId"] == main_frame else "Aborted"
            with suppress(Error):  # The tab may be closed by now.
                if refusal:
                    await session.send("Fetch.failRequest", {**answer, "errorReason": refusal})
                else:
                    await session.send("Fetch.continueRequest", answer)

        session.on("Fetch.requestPaused", vet)
        await session.send("Fetch.enable", {"patterns": [{"urlPattern": "*"}]})

    def _refusal(self, request: dict[str, Any]) -> str | None:
        if not self._is_opened:
            self._is_opened = True
            return None
        if self._script is None:
            self.leads_to = request["url"] + request.get("urlFragment", "")
            return "BlockedByClient"  # Unlike an abort, this ends the wait for the first document.
        if request["method"] == "GET":  # A control that was pressed has turned out to be a link.
            self._next_page = request["url"]
        else:
            self._notes.add("form")
        return "Aborted"

    async def read(self, url: str, choose: Chooser) -> str:
        """Return the page once its scripts have run, or raise Error or TimeoutError."""
        if selector := self._browsing.wait_for:
            self.awaited = repr(selector)
            await asyncio.wait_for(
                self.page.wait_for_selector(selector, state="attached", timeout=0), self._timeout
            )
        self.awaited = "its scripts to finish"
        await self._settle(_QUIET_SECONDS)
        if self.leads_to:
            return ""
        self._script = await self.page.evaluate_handle(_source("unroll.js"), PRESSABLE)
        if self._browsing.loads:
            await self._unroll(choose)
        elif choose(await self._call("offer")):
            self._notes.add("more")
        if any(request.resource_type in _DATA for request in self._loading):
            self._notes.add("loading")
        return await asyncio.wait_for(self._snapshot(url), self._timeout)

    async def _call(self, function: str, *arguments: object) -> Any:
        assert self._script is not None
        call = self._script.evaluate(f"(script, rest) => script.{function}(...rest)", [*arguments])
        return await asyncio.wait_for(call, self._timeout)

    async def _settle(self, quiet_seconds: float) -> None:
        size, changed = -1, time.monotonic()
        deadline = changed + min(_RESTLESS_SECONDS, self._timeout)
        while (now := time.monotonic()) < deadline and not self.leads_to:
            counting = self.page.evaluate("document.getElementsByTagName('*').length")
            if (seen := await asyncio.wait_for(counting, self._timeout)) != size:
                size, changed = seen, now
            is_busy = any(now - start < _RESTLESS_SECONDS for start in self._loading.values())
            if not is_busy and now - max(changed, self._last_traffic) >= quiet_seconds:
                return
            await asyncio.sleep(_POLL_SECONDS)

    async def _unroll(self, choose: Chooser) -> None:
        for _ in range(self._browsing.loads - 1):
            if not await self._load_more(choose):
                return
            self._notes.add("grown")
            await asyncio.sleep(self._delay)
        self._notes.add("unfinished")

    async def _load_more(self, choose: Chooser) -> bool:
        """Scroll to the end and, if that brings nothing, press what may. Return if it grew."""
        growths = await self._call("aim")
        while await self._call("step"):
            if any(request.resource_type in _DATA for request in self._loading):
                await self._settle(_POLL_SECONDS)
        if await self._grows(growths, 0):
            return True
        for text, number in choose(await self._call("offer")).items():
            if text not in self._futile and len(self._futile) < _MOST_FUTILE_PRESSES:
                await self._call("press", number)
                if await self._grows(growths, _GROWING_SECONDS):
                    return True
                if self._next_page or "form" in self._notes:
                    return False
                self._futile.add(text)
        return await self._grows(growths, _GROWING_SECONDS)

    async def _grows(self, growths: int, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while True:
            await self._settle(_POLL_SECONDS)
            if await self._call("look") > growths:
                return True
            if time.monotonic() >= deadline or self._next_page:
                return False

    async def _snapshot(self, url: str) -> str:
        sheets, data = {}, []
        for response in self._responses:
            if response.request not in self._loading:
                with suppress(Error):
                    text = (await response.body()).decode("utf-8-sig", "replace")
                    if response.request.resource_type == "stylesheet":
                        sheets[response.url] = text
                    else:
                        data.append((response.url, text))
        # In one call, so that no script of the page sees the rows that are put back.
        restore = "script.restore()," if self._browsing.loads else ""
        both = f"(script, given) => ({restore} ({_source('snapshot.js')})(given))"
        assert self._script is not None
        html: str = await self._script.evaluate(both, [sheets, url])
        added = as_scripts(data, html, url)
        if self._next_page:
            added += f'<link rel="next" href="{escape(self._next_page)}">'
        start, end, rest = html.rpartition("</body>")
        return start + added + end + rest + "".join(map(NOTE.format, sorted(self._notes)))

    def _started(self, request: Request) -> None:
        if request.resource_type not in ("eventsource", "media"):  # These may never end.
            self._loading[request] = time.monotonic()

    def _ended(self, request: Request) -> None:
        self._loading.pop(request, None)
        self._last_traffic = time.monotonic()

    def _answered(self, response: Response) -> None:
        kind = response.request.resource_type
        is_json = kind in _DATA and "json" in response.headers.get("content-type", "")
        is_refusal = response.status == 429 or response.status >= 500
        if self.document is None and kind == "document":
            self.document = response
        elif response.ok and (is_json or kind == "stylesheet"):
            self._responses.append(response)
        elif kind in _DATA and is_refusal and site_of(response.url) == site_of(self.page.url):
            self._notes.add("refused")


def _source(name: str) -> str:
    return files("schemafilter.browser").joinpath(name).read_text("utf-8")
