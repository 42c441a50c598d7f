"""A browser that visits the addresses that the user gave."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing

from playwright.async_api import BrowserContext, Error

from schemafilter.browser.chromium import VIEWPORT, Chromium, close_tab, first_line
from schemafilter.browser.politeness import AGENT, Politeness, site_of
from schemafilter.browser.tab import Patience, Tab
from schemafilter.errors import BrowserError, PageError
from schemafilter.pages.base_url import is_web_address
from schemafilter.pages.load import PageSource

_NO_SPECULATION = """new MutationObserver(() => {
    for (const rules of document.querySelectorAll("script[type=speculationrules]")) rules.remove();
}).observe(document, {childList: true, subtree: true})"""
"""Speculation rules would fetch other pages behind the back of robots.txt."""
_NO_POPUPS = "window.open = () => null"


class Visitor:
    """Its pages share cookies, as they would for a person who pages through a list."""

    def __init__(self, patience: Patience) -> None:
        self._patience = patience
        self._chromium = Chromium()
        self._context = self._chromium.run(self._new_context())
        self._politeness = Politeness(self._context, patience.delay, patience.timeout)

    def close(self) -> None:
        self._chromium.close()

    def fetch(self, url: str) -> PageSource:
        """Return the page after its scripts have run, or a source that says what went wrong."""
        if not is_openable(url):
            return PageSource(url, problem="it is not a valid http:// or https:// address")
        try:
            return self._chromium.run(self._fetch(url))
        except PageError as error:
            return PageSource(url, problem=error.reason)
        except Error as error:
            return PageSource(url, problem=f"the browser failed ({first_line(error)})")

    async def _new_context(self) -> BrowserContext:
        browser = self._chromium.browser
        session = await browser.new_browser_cdp_session()
        usual_agent = (await session.send("Browser.getVersion"))["userAgent"]
        context = await browser.new_context(
            viewport=VIEWPORT,
            user_agent=f"{usual_agent} {AGENT}",
            accept_downloads=False,
            service_workers="block",
        )
        await context.add_init_script(f"{_NO_POPUPS}; {_NO_SPECULATION}")
        return context

    async def _fetch(self, url: str, *, may_retry: bool = True) -> PageSource:
        if objection := await self._politeness.objection(url):
            raise PageError(url, objection)
        await self._politeness.wait_turn(url)
        page = await self._context.new_page()
        tab = Tab(page, url, self._politeness, self._patience)
        try:
            return await tab.read()
        except PageError:
            if not (may_retry and 0 < tab.pause <= self._patience.timeout):
                raise
        finally:
            self._politeness.note_visit(url, tab.pause)
            await close_tab(page)
        return await self._fetch(url, may_retry=False)


def is_openable(url: str) -> bool:
    try:
        return is_web_address(url) and bool(site_of(url)[0])
    except ValueError:
        return False


def fetch_pages(urls: Iterable[str]) -> Iterator[PageSource]:
    """Yield a source for each address, with `capture`'s default options."""
    try:
        visitor = Visitor(Patience())
    except BrowserError as error:
        yield from (PageSource(url, problem=f"an address needs a browser: {error}") for url in urls)
        return
    with closing(visitor):
        yield from map(visitor.fetch, urls)
