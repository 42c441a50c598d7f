"""The work on one page: load it, find the wrapper that it fits, and read its records."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from schemafilter.doubts import Doubt
from schemafilter.errors import MisfitError, PageError, SchemafilterError
from schemafilter.pages.load import Limits, Markup, PageSource
from schemafilter.pages.page import Page
from schemafilter.wrapper.apply.reading import Reading, Remark
from schemafilter.wrapper.wrapper import Wrapper

Record = dict[str, Any]


class Outcome(NamedTuple):
    """A page's records, or why it has none. A page that is cut off has both."""

    records: Sequence[Record] = ()
    failure: PageError | None = None
    remarks: Sequence[tuple[str, Remark]] = ()
    """Each with the page's name."""
    doubts: Sequence[Doubt] = ()
    """Those that were raised in a worker process, for its parent to tell."""

    @classmethod
    def of(cls, page: str, reading: Reading) -> Outcome:
        failure = MisfitError(page, reading.cut) if reading.cut else None
        return cls(reading.records, failure, [(page, remark) for remark in reading.remarks])


@dataclass(frozen=True)
class Job:
    """All that a worker needs to know."""

    wrappers: Sequence[Wrapper]
    limits: Limits
    base_url: str | None = None
    confidence: bool = False
    """Whether each record gets ``_confidence``."""

    @property
    def can_travel(self) -> bool:
        """Whether another process has all its lifts. It loads only the installed plugins."""
        for wrapper in self.wrappers:
            if registry := wrapper.registry:
                named = {plugin.name for plugin in registry.plugins if not plugin.entry_point}
                lifts = (*wrapper.data.lifts, *wrapper.data.lifts_if_met)
                if any(registry.owners["lifts"].get(lift.split()[0]) in named for lift in lifts):
                    return False
        return True

    def run(self, source: PageSource) -> Outcome:
        _keep_freed_memory()
        with _collecting_once():
            return self._run(source)

    def _run(self, source: PageSource) -> Outcome:
        """Return the outcome. Whatever one page does, the others must still be written."""
        try:
            markup = Markup.load(source, self.base_url, self.limits)
            if len(self.wrappers) > 1:
                return Outcome.of(markup.name, self._route(markup.parse()))
            wrapper = self.wrappers[0]
            if type(wrapper).extract is not Wrapper.extract:
                # A subclass may change the records. It logs the remarks itself.
                return Outcome(wrapper.extract(markup))
            reading = wrapper._reading_of(markup)
            reading.records = [self._rated(record, wrapper) for record in reading.records]
            return Outcome.of(markup.name, reading)
        except PageError as error:
            # A new error has no traceback, which would keep the page's tree alive.
            return Outcome(failure=type(error)(error.page, error.reason))
        except SchemafilterError:  # Such as a missing lift, which no page is to blame for.
            raise
        except Exception as error:
            reason = f"schemafilter failed on it ({error!r}). Please report this as a bug"
            return Outcome(failure=PageError(source.name, reason))

    def _route(self, page: Page) -> Reading:
        readings = [(wrapper, wrapper.skim(page)) for wrapper in self.wrappers]
        fitting = [(wrapper, reading) for wrapper, reading in readings if not reading.misfit]
        if not fitting:
            names = ", ".join(wrapper.name for wrapper in self.wrappers)
            withheld = (reading.misfit for _, reading in readings if reading.is_withheld)
            why = next(withheld, None)
            reason = f"it fits none of the wrappers ({names})" + (f": {why}" if why else "")
            raise MisfitError(page.name, reason)
        wrapper, reading = max(fitting, key=lambda pair: merit(pair[1]))
        blank = {"_page": page.name, "_wrapper": wrapper.name, **self._all_columns}
        reading.records = [self._rated({**blank, **record}, wrapper) for record in reading.records]
        return reading

    def _rated(self, record: Record, wrapper: Wrapper) -> Record:
        if not self.confidence:
            return record
        origin = {key: value for key, value in record.items() if key.startswith("_")}
        chances = dict.fromkeys(self._all_columns) | wrapper.confidences
        return {**origin, "_confidence": chances, **record}

    @cached_property
    def _all_columns(self) -> dict[str, None]:
        """The records of one run all have the same keys, whichever wrapper read them."""
        return dict.fromkeys(column for wrapper in self.wrappers for column in wrapper.columns)


@cache
def _keep_freed_memory() -> None:
    """Keep glibc from handing each page's memory back, only to fault it in for the next page.

    It holds on to twice the size of the largest block that was freed. This one is never touched.
    """
    bytes(8 << 20)


@contextmanager
def _collecting_once() -> Iterator[None]:
    """Collect a page's garbage when it is done, and not before.

    Nodes refer to each other, so only the collector frees a page's tree, and it cannot see how
    large a tree is. Left to itself it keeps many, and walks the nodes of each several times.
    """
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.collect(0)
        gc.enable()


def merit(reading: Reading) -> tuple[bool, float, int]:
    """Records where a wrapper expects them come first, then the best fit, then the most values."""
    values = sum(bool(value) for record in reading.records for value in record.values())
    return bool(reading.records) and not reading.moved, reading.fit, values
