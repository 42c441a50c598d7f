"""Keeping count of a run while its records go by."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from schemafilter.batch.job import Outcome, Record
from schemafilter.errors import InputError, MisfitError, PageError

log = logging.getLogger("schemafilter")


@dataclass
class Tally:
    pages: int = 0
    """How many pages were found, used or not."""
    records: int = 0
    failures: list[PageError] = field(default_factory=list)

    def __str__(self) -> str:
        used = _counted(self.pages, "page")
        if self.failures:
            used = f"{self.pages - len(self.failures):,} of {used}"
        return f"{_counted(self.records, 'record')} from {used}"

    @classmethod
    def of(cls, outcome: Outcome) -> Tally:
        return cls(1, len(outcome.records), [outcome.failure] if outcome.failure else [])

    def add(self, other: Tally) -> None:
        self.pages += other.pages
        self.records += other.records
        self.failures += other.failures

    @property
    def any_read(self) -> bool:
        return self.pages > sum(not isinstance(one, MisfitError) for one in self.failures)


class Watcher:
    """Adds to a tally, and tells the user of each failure as it comes."""

    def __init__(self, tally: Tally, progress: Callable[[int], None] | None) -> None:
        self._tally = tally
        self._progress = progress

    def add(self, more: Tally) -> None:
        self._tally.add(more)
        for failure in more.failures:
            log.warning("%s", failure)
        if self._progress is not None:
            self._progress(self._tally.pages)

    def finish(self) -> None:
        if not self._tally.any_read:
            raise InputError("no page could be read")

    def records_of(self, outcomes: Iterable[Outcome]) -> Iterator[Record]:
        for outcome in outcomes:
            self.add(Tally.of(outcome))
            yield from outcome.records
        self.finish()


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
