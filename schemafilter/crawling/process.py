"""The process that `browser.fetcher` starts: orders come on its input, and pages go out."""

from __future__ import annotations

import asyncio
import logging
import os
import pickle
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import certifi


def answer(number: int | None, content: object) -> None:
    sys.stdout.buffer.write(pickle.dumps((number, content)))
    sys.stdout.buffer.flush()


class Relay(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        answer(None, record.getMessage())


def main() -> None:
    # Scrapy's cookie jar would download the list of public suffixes, of which it has a copy.
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
    if sys.platform != "linux":  # Only there does OpenSSL find the system's certificates.
        os.environ.setdefault("SSL_CERT_FILE", certifi.where())
    from scrapy.crawler import AsyncCrawlerProcess

    from schemafilter.crawling.spider import FetchingSpider

    class Server(FetchingSpider):
        async def start(self) -> AsyncIterator[Any]:
            await asyncio.to_thread(self.serve, asyncio.get_running_loop())
            os._exit(0)  # Nothing is left to wait for. Playwright's driver closes the browser.
            yield

        def serve(self, loop: asyncio.AbstractEventLoop) -> None:
            with suppress(EOFError, pickle.UnpicklingError):
                while order := pickle.load(sys.stdin.buffer):
                    asyncio.run_coroutine_threadsafe(self.reply(*order), loop)

        async def reply(self, number: int, *order: Any) -> None:
            answer(number, await self.fetch(*order))

    # Among the extensions are two consoles that would listen on ports.
    process = AsyncCrawlerProcess({"EXTENSIONS_BASE": {}, "LOG_LEVEL": "CRITICAL"})
    logging.getLogger("schemafilter").addHandler(Relay(logging.INFO))
    process.crawl(Server, name="pages", manners=pickle.load(sys.stdin.buffer))
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main()
