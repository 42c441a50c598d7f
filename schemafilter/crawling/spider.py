"""A Scrapy spider that fetches the pages that it is asked for, and the settings that it needs."""

from __future__ import annotations

from http import HTTPStatus
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, Spider
from scrapy.exceptions import DownloadCancelledError, DownloadTimeoutError, IgnoreRequest
from scrapy.settings import default_settings
from w3lib.encoding import http_content_type_encoding

from schemafilter.browser.chromium import first_line
from schemafilter.browser.fetcher import Browsing, Manners
from schemafilter.crawling.politeness import AGENT, Boundary, Pace
from schemafilter.crawling.rendering import LateBrowser, Renderer
from schemafilter.crawling.state import PageStorage
from schemafilter.errors import SchemafilterError
from schemafilter.pages.limits import Limits
from schemafilter.pages.sources import PageSource

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from scrapy.http import Response

_HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
_AT_ONCE = 4
"""Requests to a site, and tabs. The delay between their starts holds all the same."""


def _settings(manners: Manners) -> dict[str, Any]:
    retried = default_settings.RETRY_EXCEPTIONS
    return {
        "USER_AGENT": f"Mozilla/5.0 (compatible) {AGENT}",
        "ROBOTSTXT_OBEY": True,
        "ROBOTSTXT_USER_AGENT": AGENT,
        "CONCURRENT_REQUESTS_PER_DOMAIN": _AT_ONCE,
        "DOWNLOAD_DELAY": manners.delay,
        "DOWNLOAD_DELAY_JITTER": 0,
        "DOWNLOAD_TIMEOUT": manners.timeout,
        "DOWNLOAD_MAXSIZE": manners.page_bytes,
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        # A page that never ends would use up its time again and again.
        "RETRY_EXCEPTIONS": [name for name in retried if "Timeout" not in str(name)],
        "METAREFRESH_MAXDELAY": 5,  # A later refresh keeps a page up to date, and is no redirect.
        "HTTPCACHE_ENABLED": bool(manners.state),
        **(
            {"HTTPCACHE_STORAGE": PageStorage, "HTTPCACHE_DIR": manners.state}
            if manners.state
            else {}
        ),
        "PLAYWRIGHT_BROWSER_PROVIDER": LateBrowser,
        "PLAYWRIGHT_MAX_PAGES_PER_CONTEXT": _AT_ONCE,
        "PLAYWRIGHT_DEFAULT_NAVIGATION_TIMEOUT": manners.timeout * 1000,
        "PLAYWRIGHT_PROCESS_REQUEST_HEADERS": None,  # The browser knows where a cookie belongs.
    }


class FetchingSpider(Spider):
    manners: Manners
    _has_cookies = False

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider, settings = super().from_crawler(crawler, *args, **kwargs), crawler.settings
        settings.setdict(_settings(spider.manners), "addon")  # A project's own settings win.
        settings["DOWNLOAD_HANDLERS"].update({"http": _HANDLER, "https": _HANDLER}, "addon")
        settings["DOWNLOADER_MIDDLEWARES"].update({Boundary: 60, Pace: 560, Renderer: 950}, "addon")
        return spider

    async def fetch(self, url: str, browsing: Browsing | None) -> PageSource:
        """Return the page, or a source that says what went wrong."""
        # Redirects copy the request's meta, so these lists hear of each of them.
        trail, lost_cookies = [url], list[str]()
        try:
            if objection := self.manners.objection(url, url):
                return PageSource(url, problem=objection)
            meta = {"browsing": browsing, "trail": trail, "lost_cookies": lost_cookies}
            response = await self.crawler.engine.download_async(Request(url, meta=meta))
            if lost_cookies and not self._has_cookies:
                # Cookies are never saved, so a run that goes on must be given them again.
                self._has_cookies = True
                again = Request(url, meta={"browsing": browsing, "dont_cache": True})
                await self.crawler.engine.download_async(again)
            problem = _fault_in(response)
        except Exception as error:
            problem = self._cause_of(error)
        if problem:
            is_elsewhere = len(trail) > 1
            return PageSource(
                url, problem=f"it leads to {trail[-1]}, and " * is_elsewhere + problem
            )
        charset = http_content_type_encoding(_content_type(response))
        return PageSource(url, data=response.body, url=response.url, charset=charset)

    def _cause_of(self, error: Exception) -> str:
        if isinstance(error, DownloadTimeoutError):
            return f"timed out after {self.manners.timeout:g} s waiting for it to load"
        if isinstance(error, DownloadCancelledError):
            return Limits(self.manners.page_bytes).refusal("", "page_bytes").reason
        if isinstance(error, IgnoreRequest | SchemafilterError):
            return str(error).replace("Forbidden by robots.txt", "the site's robots.txt forbids it")
        return f"cannot fetch it ({first_line(error).partition(' at http')[0]})"


def _content_type(response: Response) -> str:
    return (response.headers.get("Content-Type") or b"").decode("latin-1")


def _fault_in(response: Response) -> str | None:
    if not 200 <= response.status < 300:
        phrases = (status.phrase for status in HTTPStatus if status == response.status)
        return f"HTTP {response.status} {next(phrases, '')}".strip()
    media_type = _content_type(response).partition(";")[0] or "html"
    return None if "html" in media_type.lower() else f"it is {media_type}, not an HTML page"
