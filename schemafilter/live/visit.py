"""A browser that visits the addresses that the user gave, and their next pages."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin

from playwright.async_api import BrowserContext, Error

from schemafilter.browser.chromium import VIEWPORT, Chromium, first_line
from schemafilter.errors import BrowserError, PageError
from schemafilter.live.politeness import AGENT, Politeness, site_of
from schemafilter.live.tab import Patience, Tab
from schemafilter.pages.base_url import is_web_address
from schemafilter.pages.load import PageSource, load_page

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

log = logging.getLogger("schemafilter")

_NO_POPUPS = "window.open = () => null"


class Visitor:
    """Its pages share cookies, as they would for a person who pages through a list."""

    def __init__(self, patience: Patience) -> None:
        self._patience = patience
        self._chromium = Chromium()
        self._context = self._chromium.run(self._new_context())
        self._politeness = Politeness(self._context.request, patience.delay, patience.timeout)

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

    def follow(self, url: str, more: int, registry: Registry | None) -> Iterator[PageSource]:
        """Yield the page, and up to ``more`` pages that its pager leads on to."""
        source = self.fetch(url)
        yield source
        seen: set[str | None] = set()
        for _ in range(more):
            seen |= {source.name, source.url}
            following = None if source.problem else _next_address(source, registry)
            if following is None or following in seen:
                return
            source = self.fetch(following)
            if source.url in seen:  # Past its end, a list may redirect to its start.
                return
            yield source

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
        await context.add_init_script(_NO_POPUPS)
        return context

    async def _fetch(self, url: str) -> PageSource:
        if objection := await self._politeness.objection(url):
            raise PageError(url, objection)
        await self._politeness.wait_turn(url)
        page = await self._context.new_page()
        try:
            return await Tab(page, url, self._politeness, self._patience).read()
        finally:
            self._politeness.note_visit(url)
            with suppress(Error):
                await page.close()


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


def _next_address(source: PageSource, registry: Registry | None) -> str | None:
    from schemafilter.classify.pager import find_next_page
    from schemafilter.plugin.registry import load_plugins

    here = source.url or source.name
    try:
        link = find_next_page(load_page(source), registry or load_plugins())
        address = urldefrag(urljoin(here, link)).url if link else None
    except (PageError, ValueError) as error:
        log.warning("%s: cannot look for its next page (%s).", source.name, error)
        return None
    if address is None:
        log.info("%s: it links to no next page.", source.name)
    elif not is_openable(address) or site_of(address) != site_of(here):
        log.warning("%s: its next page is on another site, so it ends here: %s", here, address)
        return None
    return address
