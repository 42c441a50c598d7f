"""Keeping count of a run while its records go by."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from schemafilter.batch.job import Outcome, Record
from schemafilter.errors import InputError, MisfitError, PageError
from schemafilter.wrapper.apply.reading import REMARKS, Remark

log = logging.getLogger("schemafilter")

MOST_NAMED = 10
"""Pages for each kind of remark. When a site changes, every further page would say the same."""


@dataclass
class Tally:
    pages: int = 0
    """How many pages were found, used or not."""
    records: int = 0
    failures: list[PageError] = field(default_factory=list)
    empty: int = 0
    """How many pages have no results."""
    remarked: Counter[str] = field(default_factory=Counter)
    """How many pages had each kind of remark, such as "moved"."""
    remarks: list[tuple[str, Remark]] = field(default_factory=list)
    """The first few of each kind, each with its page."""

    def __str__(self) -> str:
        used = _counted(self.pages, "page")
        if self.failures:
            used = f"{self.pages - len(self.failures):,} of {used}"
        empty = f" ({self.empty:,} with no results)" if self.empty else ""
        return f"{_counted(self.records, 'record')} from {used}{empty}"

    @classmethod
    def of(cls, outcome: Outcome) -> Tally:
        failures = [outcome.failure] if outcome.failure else []
        empty = not (outcome.records or failures)
        kinds = Counter[str](remark.kind for _, remark in outcome.remarks)
        return cls(1, len(outcome.records), failures, empty, kinds, [*outcome.remarks])

    def add(self, other: Tally) -> None:
        self.pages += other.pages
        self.records += other.records
        self.failures += other.failures
        self.empty += other.empty
        for page, remark in other.remarks:
            if sum(one.kind == remark.kind for _, one in self.remarks) < MOST_NAMED:
                self.remarks.append((page, remark))
        self.remarked.update(other.remarked)

    @property
    def any_read(self) -> bool:
        return self.pages > sum(not isinstance(one, MisfitError) for one in self.failures)


class Watcher:
    """Adds to a tally, and tells the user of each failure as it comes."""

    def __init__(self, tally: Tally, progress: Callable[[int], None] | None) -> None:
        self._tally = tally
        self._progress = progress

    def add(self, more: Tally) -> None:
        named = len(self._tally.remarks)
        self._tally.add(more)
        for page, remark in self._tally.remarks[named:]:
            remark.tell(page)
        for failure in more.failures:
            log.warning("%s", failure)
        if self._progress is not None:
            self._progress(self._tally.pages)

    def finish(self) -> None:
        if not self._tally.any_read:
            raise InputError("no page could be read")
        for kind, count in self._tally.remarked.items():
            if count > MOST_NAMED:
                further = _counted(count - MOST_NAMED, "more page")
                log.warning("On %s, %s.", further, REMARKS[kind])

    def records_of(self, outcomes: Iterable[Outcome]) -> Iterator[Record]:
        for outcome in outcomes:
            self.add(Tally.of(outcome))
            yield from outcome.records
        self.finish()


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
