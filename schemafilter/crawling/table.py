"""From one address to the rows of its list, with those of their detail pages."""

from __future__ import annotations

import logging
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import chain, islice

from schemafilter.batch.job import Job, Outcome
from schemafilter.batch.tally import Tally, Watcher
from schemafilter.browser.fetcher import Browsing, answered, has_note, tell_notes
from schemafilter.crawling.joining import Joiner, Record
from schemafilter.crawling.lists import Follower
from schemafilter.crawling.needs import OWN_DETAILS, OWN_ROWS, is_worth_a_trial, shows_more
from schemafilter.doubts import doubt, doubts_raised
from schemafilter.errors import InputError, MisfitError
from schemafilter.pages.base_url import is_web_address
from schemafilter.pages.load import PageSource, load_page
from schemafilter.values.kinds import ValueKind
from schemafilter.wrapper.structured import structured_columns

log = logging.getLogger("schemafilter")

LIST, DETAILS = "list", "details"
MOST_PAGES = 500
MOST_LOADS = 100
"""The default for one page that grows, which the browser has to hold whole."""
_LISTS_TO_LEARN = 3
_DETAILS_TO_LEARN = 8
_AHEAD = 32
"""Detail pages that are asked for before their turn: enough to keep Scrapy busy."""
_ANCHOR = re.compile("#(?![/!]).*")
"""A place on a page. The other fragments are the routes of an application."""

Asked = tuple[Record, Future[PageSource] | None]
"""A row, and its detail page if it has a link."""


@dataclass
class Table:
    follower: Follower
    learn: Callable[[str, Sequence[PageSource]], Job]
    """Gives what reads the pages of LIST or of DETAILS."""
    save: Callable[[str, PageSource], None]
    watcher: Watcher
    render: str
    wait_for: str | None
    max_pages: int | None
    jobs: dict[str, Job] = field(default_factory=dict)
    example_pages: dict[str, list[str]] = field(default_factory=dict)
    joiner: Joiner | None = None
    is_cut: bool = False
    """The list may go on, and the user has been told how to get the rest."""

    def rows(self, url: str) -> Iterator[Record]:
        """Yield the records of the list's pages in order, each once."""
        pages, browsing = self._list_pages(url)
        sample = list(islice(pages, _LISTS_TO_LEARN))
        if problem := sample[0].result().problem:
            raise InputError(f"{url}: {problem}")
        self._learn(LIST, sample, url, browsing)
        pages, seen = chain(sample, pages), set[int]()
        future, has_failed = next(pages, None), False
        while future:
            source = future.result()
            outcome = self._read(LIST, source)
            records = _unseen(outcome.records, source, self.jobs[LIST], seen)
            # One odd page ends no list, but two in a row are another part of the site.
            if not records and (has_failed or not outcome.failure):
                log.info("%s brings no new record, so the list ends there.", source.name)
                return
            has_failed = not records
            future = next(pages, None)  # It comes while these records are being worked on.
            yield from records
        with doubts_raised() as doubts:
            self.follower.tell_ending()
        self.is_cut = bool(doubts)

    def _list_pages(self, url: str) -> tuple[Iterator[Future[PageSource]], Browsing | None]:
        most, loads = self.max_pages or MOST_PAGES, self.max_pages or MOST_LOADS
        browsing = Browsing(self.wait_for, loads, self.follower.words)
        if self.render == "always" or (self.wait_for and self.render == "auto"):
            return self.follower.pages(url, browsing, most), browsing
        plain = self.follower.pages(url, None, most)
        sample = list(islice(plain, 2))
        sources = [future.result() for future in sample]
        if self.render == "auto" and is_worth_a_trial(sources, OWN_ROWS):
            rendered = self.follower.pages(url, browsing, most)
            ending, first = self.follower.tell_ending, next(rendered)
            if shows_more(first.result(), sources[0]):
                log.info("Scripts fill the list, so its pages are opened in a browser.")
                return chain([first], rendered), browsing
            self.follower.tell_ending = ending
        return chain(sample, plain), None

    def with_details(self, rows: Iterator[Record], origin: str) -> Iterator[Record]:
        """Yield each row with the columns of the page that it links to."""
        held = list(islice(rows, _AHEAD))
        link = _link_column(held)
        # Rows that are near each other may share a page.
        ask = lru_cache(maxsize=_AHEAD)(partial(self._ask, origin))

        def asked(row: Record) -> Asked:
            url = row[link] if isinstance(row[link], str) else None
            return row, ask(_ANCHOR.sub("", url), browsing) if url else None

        browsing = Browsing() if self.render == "always" else None
        rows = chain(held, rows)
        window, sample = self._first_details(map(asked, rows))
        sources = [future.result() for future in sample]
        known = (value for row, _ in window for value in row.values() if isinstance(value, str))
        is_trial = self.render == "auto" and is_worth_a_trial(sources, OWN_DETAILS, known)
        if is_trial and shows_more(ask(sources[0].name, Browsing()).result(), sources[0]):
            log.info("Scripts fill the detail pages, so they are opened in a browser.")
            browsing, rows = Browsing(), chain([row for row, _ in window], rows)
            window, sample = self._first_details(map(asked, rows))
        if sample:
            job = self._learn(DETAILS, sample, origin, browsing)
            read = ((row, job.run(future.result()).records) for row, future in window if future)
            pairs = [(row, next(iter(records), {})) for row, records in read]
            self.joiner = Joiner(pairs, [name for each in job.wrappers for name in each.columns])
        while window:
            window.extend(map(asked, islice(rows, max(_AHEAD - len(window), 0))))
            row, future = window.popleft()
            records = self._read(DETAILS, future.result()).records if future else []
            yield self.joiner.join(row, next(iter(records), {})) if self.joiner else row

    def typed(self, rows: Iterator[Record], kinds: Collection[ValueKind]) -> Iterator[Record]:
        """A column that both pages have is read as the list's."""
        from schemafilter.tables.typed import typed_records

        first = list(islice(rows, 1))  # The wrappers are known only now.
        listed, structured = self.jobs[LIST].wrappers[0].columns, set[tuple[str, ...]]()
        for kind, job in self.jobs.items():
            names = self.joiner.targets if self.joiner and kind == DETAILS else {}
            for name, *inner in structured_columns(job.wrappers[0].data):
                if kind == LIST or names[name] not in listed:
                    structured.add((names.get(name, name), *inner))
        yield from typed_records(chain(first, rows), kinds, structured)

    @staticmethod
    def _first_details(
        asked: Iterator[Asked],
    ) -> tuple[deque[Asked], list[Future[PageSource]]]:
        """Take rows until enough of their pages have come to learn from. Return both."""
        window, sample = deque[Asked](), {}
        for row, future in asked:
            window.append((row, future))
            if future and not future.result().problem:
                sample[future.result().url] = future
            if len(sample) == _DETAILS_TO_LEARN:
                break
        return window, list(sample.values())

    def _ask(self, origin: str, url: str, browsing: Browsing | None) -> Future[PageSource]:
        if objection := self.follower.manners.objection(url, origin):
            return answered(PageSource(url, problem=objection))
        return self.follower.fetch(url, browsing)

    def _learn(
        self,
        kind: str,
        sample: Iterable[Future[PageSource]],
        origin: str,
        browsing: Browsing | None,
    ) -> Job:
        pages = {future.result().name: future for future in sample}
        for url in self.example_pages.get(kind, ()):
            pages[url] = pages.get(url) or self._ask(origin, url, browsing)
        sources = [future.result() for future in pages.values() if not future.result().problem]
        self.jobs[kind] = self.learn(kind, sources)
        return self.jobs[kind]

    def _read(self, kind: str, source: PageSource) -> Outcome:
        tell_notes(source)
        if has_note(source, "unfinished"):
            loads = self.max_pages or MOST_LOADS
            message = f"that {source.name} is whole: it still grew at the limit of {loads:,} pages"
            doubt(message, page=source.name, remedy=f"--max-pages {loads * 10}")
        if not source.problem:
            self.save(kind, source)
        # A source with a problem fails before any wrapper is needed.
        outcome = self.jobs.get(kind, self.jobs[LIST]).run(source)
        if kind == DETAILS and not (outcome.records or outcome.failure):
            outcome = outcome._replace(failure=MisfitError(source.name, "it shows no record"))
        self.watcher.add(replace(Tally.of(outcome), records=0))
        return outcome


def _unseen(
    records: Sequence[Record], source: PageSource, job: Job, seen: set[int]
) -> list[Record]:
    """Equal rows of one page are kept, unless that page came in portions, which may overlap."""
    rows = [repr([value for name, value in row.items() if name[0] != "_"]) for row in records]
    if not all(row.get("url") for row in records):
        # Two records may agree in the few columns that were asked for, so all their text counts.
        found = job.wrappers[0].read(load_page(source, limits=job.limits)).found
        texts = [" ".join(node.text for node in record.nodes) for record in found]
        if len(texts) != len(rows):  # Embedded records repeat only if their whole page does.
            texts = [f"{number} {hash(tuple(rows))}" for number in range(len(rows))]
        rows = [row + text for row, text in zip(rows, texts, strict=True)]
    unseen, has_grown = [], has_note(source, "grown")
    for key, record in zip(map(hash, rows), records, strict=True):
        if key not in seen:
            unseen.append(record)
        if has_grown:
            seen.add(key)
    seen.update(map(hash, rows))
    return unseen


def _link_column(rows: Sequence[Record]) -> str:
    """It is ``url``, or what the user's examples call that: the first column of pages' links."""
    names = [name for name in (rows[0] if rows else ["url"]) if not name.startswith(("_", "image"))]
    for name in sorted(names, key=lambda name: name != "url"):
        if not rows or any(is_web_address(str(row[name])) for row in rows):
            return name
    raise InputError(
        f"--details needs a link in each record, and they have only {', '.join(names)}"
    )
