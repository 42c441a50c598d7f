"""For a Scrapy project: a spider that crawls as `crawl` does, and a check of any spider's items."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import Future
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.exceptions import NotConfigured

from schemafilter.api.crawl import Crawl
from schemafilter.browser.fetcher import Browsing
from schemafilter.checks.baseline import Baseline
from schemafilter.checks.output import as_junit
from schemafilter.checks.verdict import Finding, Verdict, counted
from schemafilter.crawling.spider import FetchingSpider
from schemafilter.errors import MisfitError
from schemafilter.files import write_text
from schemafilter.pages.sources import PageSource

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from twisted.python.failure import Failure

log = logging.getLogger("schemafilter")


class TableSpider(FetchingSpider):
    """Yields the rows of the list at each of its ``start_urls`` as items."""

    options: Mapping[str, Any] = {}
    """The keywords of `crawl`, without those for its output."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.manners = Crawl("", **self.options).manners

    async def start(self) -> AsyncIterator[Any]:
        """Learning and reading run in a thread, so that they hold up no download."""
        loop = asyncio.get_running_loop()

        def fetch(url: str, browsing: Browsing | None) -> Future[PageSource]:
            return asyncio.run_coroutine_threadsafe(self.fetch(url, browsing), loop)

        for url in self.start_urls:
            crawl = Crawl(url, **self.options)
            rows = crawl.rows(fetch)
            while row := await asyncio.to_thread(next, rows, None):
                yield row
            self.crawler.stats.inc_value("schemafilter/failed_pages", len(crawl.tally.failures))


class CheckItems:
    """Takes each item that leaves the pipelines, and gives its verdict when the spider closes.

    EXTENSIONS = {"schemafilter.scrapy.CheckItems": 500}
    SCHEMAFILTER_BASELINE = "baseline.json"
    """

    def __init__(self, crawler: Crawler, baseline: Baseline) -> None:
        self.crawler = crawler
        self.checker = baseline.checker(
            allow_empty=crawler.settings.getbool("SCHEMAFILTER_ALLOW_EMPTY")
        )
        self.misfits = 0
        self.first_misfit = ""
        self.verdict: Verdict | None = None
        crawler.signals.connect(self.item_scraped, signals.item_scraped)
        crawler.signals.connect(self.spider_error, signals.spider_error)
        crawler.signals.connect(self.spider_closed, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Scrapy calls this to build the extension from the crawl's settings."""
        path = crawler.settings.get("SCHEMAFILTER_BASELINE")
        if not path:
            raise NotConfigured("SCHEMAFILTER_BASELINE names no file, so no items are checked")
        return cls(crawler, Baseline.load(path))

    def item_scraped(self, item: Any) -> None:
        """Add one item to the check."""
        self.checker.add(ItemAdapter(item).asdict())

    def spider_error(self, failure: Failure) -> None:
        """Count a page that no longer fits. It gives no items, so the others alone would pass."""
        if isinstance(failure.value, MisfitError):
            self.misfits += 1
            self.first_misfit = self.first_misfit or str(failure.value)

    def spider_closed(self) -> None:
        """Judge the crawl's items, and report the verdict."""
        verdict = self.checker.verdict()
        if self.misfits:
            seen = f"{counted(self.misfits, 'page')} did not fit the wrapper"
            misfit = Finding("misfit", None, "none", seen, (self.first_misfit,))
            verdict = replace(verdict, findings=(misfit, *verdict.findings))
        self.verdict = verdict
        self._count(verdict)
        for finding in verdict.findings:
            log.log(logging.ERROR if finding.level == "failure" else logging.INFO, "%s", finding)
        log.log(logging.INFO if verdict else logging.ERROR, "%s", verdict.summary)
        if junit := self.crawler.settings.get("SCHEMAFILTER_JUNIT"):
            write_text(junit, as_junit(verdict))

    def _count(self, verdict: Verdict) -> None:
        stats = self.crawler.stats
        stats.set_value("schemafilter/passed", verdict.passed)
        stats.set_value("schemafilter/records", verdict.records)
        stats.set_value("schemafilter/failures", len(verdict.failures))
        stats.set_value("schemafilter/notes", len(verdict.notes))
        for finding in verdict.failures:
            stats.inc_value(
                "/".join(filter(None, ("schemafilter/failures", finding.kind, finding.field)))
            )
