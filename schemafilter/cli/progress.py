"""A progress bar on standard error, for long work on a terminal."""

from __future__ import annotations

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_SHORT_WORK_SECONDS = 0.5
"""Work that ends sooner gets no bar, and does not pay for importing one."""

_REDRAW_SECONDS = 0.1

log = logging.getLogger("schemafilter")


@contextmanager
def progress_bar(
    unit: str, total: Callable[[], int | None] = lambda: None, *, wanted: bool = True
) -> Iterator[Callable[[int], None] | None]:
    """Yield a function to call with the number done, or None where no bar belongs.

    ``total`` is asked only once the work has proved long.
    """
    if not (wanted and sys.stderr.isatty() and log.isEnabledFor(logging.INFO)):
        yield None
        return
    bar = _Bar(unit, total)
    log.addFilter(bar)
    try:
        yield bar.update
    finally:
        log.removeFilter(bar)
        bar.clear()


class _Bar(logging.Filter):
    """As a filter it sees each message coming, and gets out of its way."""

    def __init__(self, unit: str, total: Callable[[], int | None]) -> None:
        super().__init__()
        self._unit = unit
        self._total = total
        self._due: float | None = None
        self._display: Progress | None = None

    def filter(self, record: logging.LogRecord) -> bool:
        self.clear()
        return True

    def clear(self) -> None:
        if self._display is not None and self._display.live.is_started:
            self._display.stop()

    def update(self, done: int) -> None:
        now = time.monotonic()
        if self._due is None:
            self._due = now + _SHORT_WORK_SECONDS
        if now < self._due:
            return
        self._due = now + _REDRAW_SECONDS
        display = self._display = self._display or self._new_display()
        display.update(display.task_ids[0], completed=done)
        display.start()
        display.refresh()

    def _new_display(self) -> Progress:
        from rich import progress
        from rich.console import Console

        display = progress.Progress(
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            self._unit,
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,  # That takes a thread, and a thread rules out forking workers.
            redirect_stdout=False,
            redirect_stderr=False,
        )
        display.add_task(self._unit, total=self._total())
        return display
