"""``schemafilter crawl``: one address in, the whole table out."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any

from schemafilter.api.extract import Extraction
from schemafilter.batch.job import Job, Record
from schemafilter.batch.tally import Tally, Watcher
from schemafilter.browser.fetcher import Fetch, Manners, fetching, site_of
from schemafilter.crawling.cookies import read_cookies
from schemafilter.crawling.lists import Follower
from schemafilter.crawling.options import example_pages, shared_out, silent_on_absence
from schemafilter.crawling.saving import Folder
from schemafilter.crawling.state import kept_answers
from schemafilter.crawling.table import DETAILS, LIST, Table
from schemafilter.doubts import doubt, doubts_held
from schemafilter.errors import InputError, unknown_name
from schemafilter.files import StrPath
from schemafilter.outputs import Output, guard_outputs
from schemafilter.pages.load import Limits, PageSource
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.tables.examples import read_examples
from schemafilter.tables.write import choose_format, write_records
from schemafilter.values.vocabulary import checked_names
from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")

_RENDER = ("auto", "always", "never")
_LONGEST_PAUSE = 600
"""Seconds. After a longer Retry-After, a run had better end, and go on later from its state."""


def crawl(
    url: StrPath, *, output: StrPath | None = None, format: str | None = None, **options: Any
) -> Extraction:
    """Return the records of all pages of the list at ``url``, or stream them to ``output``.

    ``url`` may also be a folder that ``save`` has filled. The keywords are the command's options,
    with ``wrappers``, ``allow_hosts`` and ``next_text`` for -w, --allow-host and --next, and those
    of `learn`. ``progress`` is called with the number of pages done.

    A page that cannot be used is logged and listed in the result's ``failures``. If the first page
    cannot, InputError is raised and nothing is written.
    """
    run, result = Crawl(url, **options), Extraction([])
    formats, result.tally = run.registry.formats.values(), run.tally
    if output is not None or format is not None:
        choose_format(output, format, offered=formats)
        guard_outputs(Output(output, "table"), inputs=[options.get("cookies")])
    with run.connect() as fetch:
        rows = run.rows(fetch)
        first = list(islice(rows, 1))
        if output is None and format is None:
            result.extend(chain(first, rows))
        elif not first and result.failures and os.path.isfile(output or ""):
            log.warning("No page could be used, so %s is left as it was.", output)
        else:
            write_records(chain(first, rows), output, format, offered=formats)
            log.info("Wrote %s%s", run.tally, f" to {output}" * (output not in (None, "-")))
    result.wrappers = run.wrappers
    run.forget_state()
    return result


class Crawl:
    """One run, with whatever fetches its pages."""

    def __init__(
        self,
        url: StrPath,
        *,
        details: bool = False,
        wrappers: StrPath | Wrapper | Sequence[StrPath | Wrapper] = (),
        typed: bool = False,
        max_pages: int | None = None,
        next_text: str | None = None,
        render: str = "auto",
        wait_for: str | None = None,
        delay: float = 1.0,
        timeout: float = 30.0,
        cookies: StrPath | None = None,
        allow_hosts: Sequence[str] = (),
        state: StrPath | None = None,
        save: StrPath | None = None,
        limits: Limits | None = None,
        progress: Callable[[int], None] | None = None,
        registry: Registry | None = None,
        **learning: Any,
    ) -> None:
        if render not in _RENDER:
            raise unknown_name("way to render", render, _RENDER)
        if max_pages is not None and max_pages < 1:
            raise InputError(f"max_pages must be at least 1, not {max_pages}")
        for folder in filter(os.path.isfile, filter(None, (state, save))):
            raise InputError(f"{folder}: it is a file, and pages are kept in a folder")
        self.url, self.tally, self.registry = os.fspath(url), Tally(), registry or load_plugins()
        self.wrappers: list[Wrapper] = []
        self.limits, self.next_text = limits or Limits(), next_text
        self.manners = Manners(
            delay, timeout, max(timeout, _LONGEST_PAUSE), allow_hosts, read_cookies(cookies),
            os.path.abspath(state) if state else None, self.limits.page_bytes,
        )  # fmt: skip
        given = [wrappers] if isinstance(wrappers, str | os.PathLike | Wrapper) else wrappers
        self._given = [each if isinstance(each, Wrapper) else Wrapper.load(each) for each in given]
        self._fields = checked_names(learning["fields"]) if learning.get("fields") else ()
        taught = learning.get("examples")
        self._examples = read_examples({} if taught is None else taught)
        self._absent: set[str] = set()
        self._shares: dict[str, dict[str, Any]] = {}
        self._has_details, self._is_typed, self._learning = details, typed, learning
        self._render = render
        self._wait_for, self._max_pages, self._progress = wait_for, max_pages, progress
        self._folder = Folder(Path(save)) if save else None
        self._is_whole = False

    def connect(self) -> AbstractContextManager[Fetch]:
        if os.path.isdir(self.url):
            saved = Folder.open(Path(self.url))
            self.url, self._render = next(iter(saved.pages), self.url), "never"
            return nullcontext(saved.fetch)
        if site_of(self.url) is None:
            raise InputError(f"{self.url}: it is not a valid http:// or https:// address")
        if self.manners.state and (kept := kept_answers(self.manners.state)):
            log.warning("Going on with the %d pages that an earlier run left.", len(kept))
        return fetching(self.manners)

    def rows(self, fetch: Fetch) -> Iterator[Record]:
        follower = Follower(fetch, self.manners, self.registry, self.limits, self.next_text)
        save = self._folder.save if self._folder else lambda kind, source: None
        watcher = Watcher(self.tally, self._progress)
        table = Table(
            follower, self._job_for, save, watcher, self._render, self._wait_for, self._max_pages
        )
        table.example_pages = example_pages(self._examples)
        rows = table.rows(self.url)
        if self._has_details:
            rows = table.with_details(rows, self.url)
        # A file of examples names the columns too, but the list had to give its links besides.
        is_taught = self._has_details and self._examples.is_whole
        if columns := self._fields or self._examples.columns * is_taught:
            rows = _only(columns, rows)
        if self._is_typed:
            rows = table.typed(rows, self.registry.kinds.values())
        for row in rows:
            self.tally.records += 1
            yield row
        watcher.finish()
        self._is_whole = not (self.tally.failures or table.is_cut)
        if self._folder:
            self._folder.finish()

    def forget_state(self) -> None:
        """The next run must see the site as it is then: all of it, or the pages that failed."""
        urls = [None] if self._is_whole else [failure.page for failure in self.tally.failures]
        for url in urls if self.manners.state else ():
            for file in kept_answers(self.manners.state or "", url):
                file.unlink(missing_ok=True)

    def _job_for(self, kind: str, sample: Sequence[PageSource]) -> Job:
        if self._has_details and kind == LIST:
            self._shares = shared_out(self._examples, self._fields, sample)
        wrappers = [
            wrapper
            for wrapper in self._given
            if not self._has_details or (wrapper.data.records == "page") == (kind == DETAILS)
        ]
        wrappers = wrappers or [self._learn(kind, sample)]
        self.wrappers += wrappers
        return Job(wrappers, self.limits)

    def _learn(self, kind: str, sample: Sequence[PageSource]) -> Wrapper:
        from schemafilter.api.learn import learn

        options = {"limits": self.limits, "registry": self.registry, **self._learning}
        quiet = silent_on_absence if self._has_details else nullcontext
        # The user named the first page. What its links led to may be of another template.
        for pages in (sample, sample[:1]):
            with doubts_held() as doubts, quiet():
                wrapper = learn(pages, **options | self._shares.get(kind, {}))
            if kind == DETAILS or not Job([wrapper], self.limits).run(sample[0]).failure:
                break
        absent = {field.name for field in wrapper.data.fields if not field.fill}
        for held in doubts:
            if not (self._has_details and held.field in absent):
                doubt(**vars(held))
        for name in sorted(absent & self._absent) if kind == DETAILS else ():
            doubt(f"of {name}: it is found on neither kind of page, so it is null", field=name)
        self._absent = absent
        if self._folder:
            wrapper.save(self._folder.path / f"{kind}.json")
        return wrapper


def _only(columns: Sequence[str], rows: Iterator[Record]) -> Iterator[Record]:
    for number, row in enumerate(rows):
        if number == 0 and (missing := [name for name in columns if name not in row]):
            log.warning("No wrapper has %s, so that is null.", ", ".join(missing))
        yield {name: row.get(name) for name in (*(key for key in row if key[0] == "_"), *columns)}
