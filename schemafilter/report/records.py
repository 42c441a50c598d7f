"""The report of ``learn`` and ``extract``: the page, the fields and the records, side by side."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from schemafilter.batch.job import merit
from schemafilter.errors import PageError
from schemafilter.files import StrPath
from schemafilter.pages.load import Limits, PageSource, load_page
from schemafilter.pages.page import Page
from schemafilter.plugin.inputs import find_pages
from schemafilter.report.columns import ColumnView, columns_of
from schemafilter.report.document import write_report
from schemafilter.report.sheets import Sheet, sheet_of
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.wrapper import Wrapper

MOST_READ = 20
"""Fill rates are counted on this many pages, so a report costs the same for any size of run."""
MOST_SHOWN = 3
"""The picture of a real page adds about a megabyte to the file."""
MOST_PROBLEMS = 50
"""A large run may fail on thousands of pages, mostly for one reason."""

Read = tuple[Page, Reading]


@dataclass(frozen=True)
class WrapperSection:
    """What one wrapper made of its pages."""

    wrapper: Wrapper
    columns: list[ColumnView]
    sheets: list[Sheet]
    pages: int
    records: int

    def is_unseen(self, column: ColumnView) -> bool:
        """Whether the pictures lack a field that their pages have, as when a style hides it."""
        drawn = [sheet for sheet in self.sheets if sheet.picture]
        has_values = any(record.get(column.name) for sheet in drawn for record in sheet.records)
        keys = {one.key for one in column.walk()}
        marks = (mark for sheet in drawn for mark in sheet.marks)
        facts = {field.slot for field in self.wrapper.data.fields if field.fact}
        is_shown = facts.isdisjoint(column.slots)
        return (
            has_values
            and is_shown
            and not any(mark.column and mark.column.key in keys for mark in marks)
        )


def report_records(
    wrappers: Wrapper | Sequence[Wrapper],
    pages: Iterable[Page | PageSource | StrPath],
    path: StrPath,
    *,
    problems: Iterable[PageError] = (),
    visual: str = "auto",
    base_url: str | None = None,
    limits: Limits | None = None,
) -> None:
    """Show what the wrappers make of the first few pages. A page goes to the one that it fits.

    ``problems`` are those of the whole run, which may have had pages that are not read here.
    """
    wrappers = [wrappers] if isinstance(wrappers, Wrapper) else wrappers
    sources = list(islice(_sources(pages, limits), MOST_READ + 1))
    shares: dict[Wrapper, list[Read]] = {wrapper: [] for wrapper in wrappers}
    reasons = {problem.page: problem.reason for problem in problems}
    for source in sources[:MOST_READ]:
        try:
            page = (
                source
                if isinstance(source, Page)
                else load_page(source, base_url=base_url, limits=limits)
            )
        except PageError as error:
            reasons.setdefault(error.page, error.reason)
            continue
        readings = ((wrapper, wrapper.read(page)) for wrapper in wrappers)
        wrapper, reading = max(readings, key=lambda pair: merit(pair[1]))
        shares[wrapper].append((page, reading))
        if reading.misfit:
            reasons.setdefault(page.name, reading.misfit)
    write_report(
        path,
        "records.html",
        parts=[_part(wrapper, read, visual) for wrapper, read in shares.items()],
        problems=list(reasons.items())[:MOST_PROBLEMS],
        more_problems=max(len(reasons) - MOST_PROBLEMS, 0),
        first=MOST_READ if len(sources) > MOST_READ else None,
    )


def _sources(
    pages: Iterable[Page | PageSource | StrPath], limits: Limits | None
) -> Iterator[Page | PageSource]:
    for one in [pages] if isinstance(pages, str | os.PathLike) else pages:
        yield from [one] if isinstance(one, Page) else find_pages([one], limits)


def _part(wrapper: Wrapper, read: Sequence[Read], visual: str) -> WrapperSection:
    records = [record for _, reading in read for record in reading.records]
    columns = columns_of(wrapper, records)
    sheets = [sheet_of(page, reading, columns, visual) for page, reading in _worth_showing(read)]
    return WrapperSection(wrapper, columns, sheets, len(read), len(records))


def _worth_showing(read: Sequence[Read]) -> list[Read]:
    """The first pages with records, and one without, since that is where to look for a fault."""
    full = [one for one in read if one[1].records]
    empty = sorted((one for one in read if not one[1].records), key=lambda one: not one[1].misfit)
    return full[:MOST_SHOWN] + empty[:1]
