"""``diff``: what is new, gone or changed since last time."""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import Any

from schemafilter.checks.differences import SIGNS, Comparison, Record, line_for
from schemafilter.checks.keys import Runs
from schemafilter.checks.stored import StoredRun
from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.outputs import Output, guard_outputs
from schemafilter.plugin.registry import Registry
from schemafilter.tables.read import records_in
from schemafilter.tables.write import choose_format, write_records

log = logging.getLogger("schemafilter")

MOST_LINES = 200
"""Beyond this many, nobody scrolls back to the top of a terminal."""


class Differences(list[Record]):
    """The records that differ. It is empty if they were written out instead."""

    def __init__(self, key: Sequence[str]) -> None:
        super().__init__()
        self.key = list(key)
        """The fields that told which records are the same. There are none if no key was sound."""
        self.counts = dict.fromkeys(SIGNS, 0)
        """How many records were ``added``, ``removed`` and ``changed``."""

    @property
    def summary(self) -> str:
        """The counts and the key, as one line."""
        counts = ", ".join(f"{count:,} {change}" for change, count in self.counts.items())
        key = f" Key: {', '.join(self.key)}." if self.key else ""
        return f"{counts}.{key}" if any(self.counts.values()) else "No record differs."

    def _counting(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            self.counts[record["_change"]] += 1
            yield record


def diff(
    old: Any,
    new: Any,
    *,
    key: str | Sequence[str] = (),
    output: StrPath | None = None,
    format: str | None = None,
    registry: Registry | None = None,
) -> Differences:
    """Return the records that differ, or stream them to ``output`` ("-" is standard output).

    ``old`` and ``new`` are each a file of records, a DataFrame or an iterable of dicts. Each
    result has ``_change``, and a changed one has the old values of its changed fields in
    ``_before``. Without a ``key``, the fields that identify a record are found.
    """
    files = [given for given in (old, new) if isinstance(given, str | os.PathLike)]
    if files == ["-", "-"]:
        raise InputError("only one of OLD and NEW can be standard input")
    guard_outputs(Output(output, "table"), inputs=files)
    offered = registry.formats.values() if registry else ()
    output = "-" if output is None and format else output
    is_summary = choose_format(output, format, offered=offered).name == "table" and output == "-"
    names = [name.strip() for name in key.split(",")] if isinstance(key, str) else key
    with closing(StoredRun(records_in(old))) as before, closing(StoredRun(records_in(new))) as now:
        comparison = Comparison(Runs(before, now), names)
        result = Differences(comparison.key)
        records = result._counting(comparison)
        if output is None:
            result.extend(records)
        elif is_summary:
            _print_summary(records, result)
        else:
            write_records(records, output, format, offered=offered)
            log.info("%s", result.summary)
    return result


def _print_summary(records: Iterator[Record], result: Differences) -> None:
    for record in islice(records, MOST_LINES if sys.stdout.isatty() else None):
        print(line_for(record, result.key))
    if more := sum(1 for _ in records):
        print(f"Not shown: {more:,} more. Use -o FILE or --format jsonl.")
    print(result.summary)
