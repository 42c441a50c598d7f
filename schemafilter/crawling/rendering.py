"""Hands the pages that need a browser to scrapy-playwright, and keeps one set of cookies."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from functools import cached_property, partial
from http.cookiejar import DefaultCookiePolicy
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Browser, Error, Page
from playwright.async_api import TimeoutError as BrowserTimeoutError
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy_playwright.provider import PlaywrightBrowserProvider

from schemafilter.browser.chromium import VIEWPORT, close_tab, launch, require_chromium
from schemafilter.browser.fetcher import PRESSABLE
from schemafilter.browser.tab import Tab
from schemafilter.crawling.cookies import for_browser, for_jar
from schemafilter.crawling.politeness import Middleware
from schemafilter.pages.load import parse_page

_PASSED_HEADERS = ("content-type", "retry-after")


class LateBrowser(PlaywrightBrowserProvider):  # type: ignore[misc]
    """Starts nothing before a page needs it, and then the Chromium that boxes use."""

    async def start(self) -> None:
        pass

    async def launch_browser(self) -> Browser:
        require_chromium()
        if self.playwright is None:
            await super().start()
        return await launch(self.playwright)


class Renderer(Middleware):
    """To the other middlewares, a tab's page is a response, and where it leads is a redirect."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # By default, Python gives the cookies of one host to its subdomains too.
        self._jar = CookieJar(
            DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
        )
        for cookie in self.manners.cookies:
            self._jar.set_cookie(for_jar(cookie))
        crawler.signals.connect(self._share_jar, signals.spider_opened)

    def _share_jar(self) -> None:
        if middleware := self.crawler.get_downloader_middleware(CookiesMiddleware):
            middleware.jars[None] = self._jar

    def process_request(self, request: Request) -> None:
        if request.meta.get("browsing"):
            request.meta.update(
                playwright=True,
                playwright_include_page=True,
                playwright_page_init_callback=self._prepare,
                playwright_page_goto_kwargs={"wait_until": "domcontentloaded"},
                playwright_context_kwargs={
                    "viewport": VIEWPORT,
                    "user_agent": self.crawler.settings["USER_AGENT"],
                    "accept_downloads": False,
                    "service_workers": "block",
                },
            )

    async def _prepare(self, page: Page, request: Request) -> None:
        tab = Tab(page, request.meta["browsing"], self.manners.delay, self.manners.timeout)
        request.meta["tab"] = tab
        await tab.guard()
        host = urlsplit(request.url).hostname or ""
        for cookie in filter(None, (for_browser(cookie, host) for cookie in self._jar)):
            with suppress(Error):  # A browser refuses some that Python takes.
                await page.context.add_cookies([cookie])
        # scrapy-playwright would wait for ever for a page whose script never returns.
        page.content = partial(asyncio.sleep, 0, "")  # type: ignore[method-assign, assignment]

    async def process_response(self, request: Request, response: Response) -> Response:
        return await self._finish(request, None) if "tab" in request.meta else response

    async def process_exception(self, request: Request, exception: Exception) -> Response | None:
        return await self._finish(request, exception) if "tab" in request.meta else None

    async def _finish(self, request: Request, error: Exception | None) -> Response:
        tab: Tab = request.meta.pop("tab")
        answer, html = tab.document, ""
        try:
            headers = await answer.all_headers() if answer else {}
            is_page = not answer or (answer.ok and "html" in headers.get("content-type", "html"))
            if is_page and error:
                raise error
            if is_page:
                html = await tab.read(request.url, partial(self._choose, request))
        except Exception as failure:
            if not tab.leads_to and isinstance(failure, TimeoutError | BrowserTimeoutError):
                waited = f"timed out after {self.manners.timeout:g} s waiting for {tab.awaited}"
                raise IgnoreRequest(waited) from None
            if not tab.leads_to:
                raise
        finally:
            with suppress(Error):
                for cookie in await tab.page.context.cookies(request.url):
                    self._jar.set_cookie(for_jar(cookie))
            await close_tab(tab.page)
        kept = {name: value for name, value in headers.items() if name in _PASSED_HEADERS}
        if "set-cookie" in headers:
            kept["set-cookie"] = ""  # The jar has it, and the state need only know of it.
        if tab.leads_to:
            return Response(request.url, 302, {**kept, "location": tab.leads_to})
        if html:
            kept["content-type"] = "text/html; charset=utf-8"
        return Response(
            request.url, answer.status if answer else 200, kept, html.encode("utf-8", "replace")
        )

    def _choose(self, request: Request, html: str) -> dict[str, int]:
        from schemafilter.crawling.next_page import LIKELY, rank_controls

        page = parse_page(html, url=request.url)
        ranked = rank_controls(page, self._registry, request.meta["browsing"].words)
        numbers: dict[str, int] = {}
        for probability, control in ranked:
            if probability >= LIKELY and not control.address and control.element.get(PRESSABLE):
                numbers.setdefault(control.text, int(control.element.get(PRESSABLE, "")))
        return numbers

    @cached_property
    def _registry(self) -> Any:
        from schemafilter.plugin.registry import load_plugins

        return load_plugins()
