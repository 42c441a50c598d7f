"""The one way to fetch live pages: Scrapy, in a process of its own.

Twisted's reactor runs once in a process, and the caller may be a notebook or a crawler itself.
"""

from __future__ import annotations

import logging
import os
import pickle
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from schemafilter.browser.chromium import find_chromium
from schemafilter.doubts import doubt
from schemafilter.errors import InputError
from schemafilter.pages.base_url import is_web_address
from schemafilter.pages.limits import DEFAULT_LIMITS
from schemafilter.pages.sources import PageSource

log = logging.getLogger("schemafilter")

PRESSABLE = "schemafilter-pressable"
"""The attribute that numbers the visible elements that take a click."""
NOTE = "<!-- schemafilter: {} -->\n"
"""What the browser met is noted at the end of the page, so that a saved page still says it."""
_DOUBTS = {
    "more": "it has a control that loads more. To get all of it, use: schemafilter crawl {}",
    "loading": "it was still loading data. To wait for that, use --wait-for SELECTOR",
    "refused": "the site refused some of the data that its scripts asked for",
    "form": "its next page is behind a form, and no form is sent",
}


@dataclass(frozen=True)
class Manners:
    """How pages are asked for. Times are in seconds."""

    delay: float = 1.0
    timeout: float = 30.0
    longest_pause: float = 30.0
    """A site that asks for a longer one is left alone for the rest of the run."""
    hosts: Sequence[str] = ()
    """Where a page may lead besides its own site, each with or without a port."""
    cookies: Sequence[dict[str, Any]] = field(default=(), repr=False)
    state: str | None = None
    page_bytes: int = DEFAULT_LIMITS.page_bytes

    def __post_init__(self) -> None:
        if not self.timeout > 0 or not self.delay >= 0:
            raise InputError("the timeout must be above 0 seconds, and the delay at least 0")

    def objection(self, url: str, origin: str) -> str | None:
        """Return why the page at ``origin`` may not lead to ``url``, if it may not."""
        if (site := site_of(url)) is None:
            return "it is not a valid http:// or https:// address"
        allowed = {site_of(host if "://" in host else f"http://{host}") for host in self.hosts}
        if site == site_of(origin) or allowed & {site, re.sub(r":\d+$", "", site)}:
            return None
        return f"it is on another site. Try: --allow-host {site}"


@dataclass(frozen=True)
class Browsing:
    """What the browser does with a page. A page that is fetched plainly has none."""

    wait_for: str | None = None
    loads: int = 0
    """How many portions of a growing list to take, the first included. 0 leaves it as it is."""
    words: str | None = None
    """The text of the control that leads on, if the user gave it."""


Fetch = Callable[[str, Browsing | None], Future[PageSource]]
"""Asks for a page. One that cannot be had is a source with a ``problem``."""


def site_of(url: str) -> str | None:
    """The host and the port. The scheme and a leading ``www.`` make no other site."""
    with suppress(ValueError):
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode().removeprefix("www.")
        if is_web_address(url) and re.fullmatch(r"[\w.:-]+", host):
            host = f"[{host}]" if ":" in host else host
            return host if parts.port in (None, 80, 443) else f"{host}:{parts.port}"
    return None


def answered(source: PageSource) -> Future[PageSource]:
    future: Future[PageSource] = Future()
    future.set_result(source)
    return future


def has_note(source: PageSource, note: str) -> bool:
    return NOTE.format(note).encode() in (source.data or b"")[-300:]


def tell_notes(source: PageSource) -> None:
    for note, reason in _DOUBTS.items():
        if has_note(source, note):
            doubt(f"that {source.name} is whole: {reason.format(source.name)}", page=source.name)


@contextmanager
def fetching(manners: Manners) -> Iterator[Fetch]:
    """Start the process. It ends when its input does, even if this one is killed."""
    waiting: dict[int, Future[PageSource]] = {}
    failure: list[str] = []
    lock = threading.Lock()

    def fetch(url: str, browsing: Browsing | None) -> Future[PageSource]:
        future: Future[PageSource] = Future()
        with lock:
            if failure:
                raise InputError(failure[0])
            waiting[id(future)] = future
        send((id(future), url, browsing))
        return future

    def send(message: object) -> None:
        with suppress(OSError):  # The listener says why the process has gone.
            pickle.dump(message, orders)
            orders.flush()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                number, answer = pickle.load(answers)
                if number is None:
                    log.info("%s", answer)
                else:
                    waiting.pop(number).set_result(answer)
        errors.seek(0)
        cause = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        with lock:
            failure.append(f"the process that fetches pages has ended ({cause or 'killed'})")
            for future in waiting.values():
                future.set_exception(InputError(failure[0]))

    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            [sys.executable, "-P", "-m", "schemafilter.crawling.process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C is for this process, which then ends that one.
        ) as process,
    ):
        assert process.stdin and process.stdout
        orders, answers = process.stdin, process.stdout
        listener = threading.Thread(target=listen, name="fetcher", daemon=True)
        listener.start()
        try:
            send(manners)
            yield fetch
        finally:
            send(None)  # A process that was forked meanwhile would keep the pipe open.
            with suppress(OSError):
                orders.close()
            listener.join()


def fetch_pages(urls: Iterable[str]) -> Iterator[PageSource]:
    """Yield each page after its scripts have run or, without a browser, as it is served."""
    browsing = Browsing() if find_chromium() else None
    with fetching(Manners()) as fetch:
        for url in urls:
            source = fetch(url, browsing).result()
            tell_notes(source)
            if not browsing and has_scripts(source):
                doubt_scripts(source)
            yield source


def has_scripts(source: PageSource) -> bool:
    return bool(re.search(rb"(?i)<script(?![^>]*json[\"' >])", source.data or b""))


def doubt_scripts(source: PageSource) -> None:
    reason = "its scripts need a browser. Run 'playwright install chromium'"
    doubt(f"that {source.name} is whole: {reason}", page=source.name)
