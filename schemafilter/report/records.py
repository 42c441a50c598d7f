"""The report of ``learn`` and ``extract``: the page, the fields and the records, side by side."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from schemafilter.batch.job import merit
from schemafilter.doubts import Doubt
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
EXAMPLES = "examples.jsonl"
"""The name under which correct.js saves the corrections."""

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
        keys = {inner.key for inner in column.walk()}
        marks = (mark for sheet in drawn for mark in sheet.marks)
        facts = {
            field.slot
            for field in self.wrapper.data.fields
            if field.fact or any(selector.fact for selector in field.select)
        }
        is_shown = facts.isdisjoint(column.slots)
        return (
            has_values
            and is_shown
            and not any(mark.column and mark.column.key in keys for mark in marks)
        )

    def as_data(self, command: str) -> dict[str, Any]:
        """What correct.js works on."""
        columns = [
            {"key": column.key, "name": column.name, "colour": column.colour, "kind": column.kind}
            for column in self.columns
        ]
        sheets = [sheet.as_data() for sheet in self.sheets]
        shape = self.wrapper.data.records
        return {"shape": shape, "columns": columns, "sheets": sheets, "command": command}


def report_records(
    wrappers: Wrapper | Sequence[Wrapper],
    pages: Iterable[Page | PageSource | StrPath],
    path: StrPath,
    *,
    problems: Iterable[PageError] = (),
    doubts: Iterable[Doubt] = (),
    given: object = None,
    visual: str = "auto",
    base_url: str | None = None,
    limits: Limits | None = None,
) -> None:
    """Show what the wrappers make of the first few pages. A page goes to the one that it fits.

    ``problems`` are those of the whole run, which may have had pages that are not read here.
    ``given`` are the pages as the user named them, for the command that uses the corrections.
    """
    wrappers = [wrappers] if isinstance(wrappers, Wrapper) else wrappers
    pages = [pages] if isinstance(pages, str | os.PathLike) else list(pages)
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
        doubts=list(dict.fromkeys(doubts))[:MOST_PROBLEMS],
        command=_command(given if isinstance(given, Sequence | os.PathLike) else pages, base_url),
        more_problems=max(len(reasons) - MOST_PROBLEMS, 0),
        first=MOST_READ if len(sources) > MOST_READ else None,
    )


def _sources(
    pages: Iterable[Page | PageSource | StrPath], limits: Limits | None
) -> Iterator[Page | PageSource]:
    for page in pages:
        yield from [page] if isinstance(page, Page) else find_pages([page], limits)


def _command(given: StrPath | Sequence[object], base_url: str | None) -> str:
    pages = [given] if isinstance(given, str | os.PathLike) else given
    names = [page.name if isinstance(page, Page | PageSource) else str(page) for page in pages]
    paths = [f"./{name}" if name.startswith("-") and name != "-" else name for name in names]
    options = ["--base-url", base_url] if base_url else []
    return shlex.join(["schemafilter", "extract", *paths, *options, "--examples", EXAMPLES])


def _part(wrapper: Wrapper, read: Sequence[Read], visual: str) -> WrapperSection:
    records = [record for _, reading in read for record in reading.records]
    columns = columns_of(wrapper, records)
    sheets = [sheet_of(page, reading, columns, visual) for page, reading in _worth_showing(read)]
    return WrapperSection(wrapper, columns, sheets, len(read), len(records))


def _worth_showing(read: Sequence[Read]) -> list[Read]:
    """The first pages with records, and one without, since that is where to look for a fault."""
    full = [(page, reading) for page, reading in read if reading.records]
    empty = [(page, reading) for page, reading in read if not reading.records]
    return full[:MOST_SHOWN] + sorted(empty, key=lambda pair: not pair[1].misfit)[:1]
