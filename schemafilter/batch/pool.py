"""Worker processes that take pages a few at a time, and are replaced when one dies."""

from __future__ import annotations

import logging
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import asdict
from multiprocessing.connection import Connection, Pipe

from loky import BrokenProcessPool, ProcessPoolExecutor

from schemafilter.batch.job import Job, Outcome
from schemafilter.doubts import doubt, doubts_raised
from schemafilter.errors import InputError, PageError
from schemafilter.pages.limits import MEGABYTE
from schemafilter.pages.load import PageSource

_CHUNK_PAGES = 16
"""Enough to make the cost of a message small, and few enough for workers to finish together."""

_CHUNK_BYTES = 2 * MEGABYTE
"""Pages from an archive travel with their content."""

_CHUNKS_AHEAD = 3
"""For each worker. This bounds memory, and keeps workers busy behind a slow page."""

_job: Job
"""In a worker, the job that it was started with."""


def run_in_workers(job: Job, sources: Iterable[PageSource], workers: int) -> Iterator[Outcome]:
    pool = _Pool(job, workers)
    try:
        for chunk in _chunks(sources):
            pool.add(chunk)
            if len(pool.pending) >= workers * _CHUNKS_AHEAD:
                yield from _told(pool.oldest())
        while pool.pending:
            yield from _told(pool.oldest())
    finally:
        pool.stop()


def _chunks(sources: Iterable[PageSource]) -> Iterator[list[PageSource]]:
    held: list[PageSource] = []
    size = 0
    for source in sources:
        held.append(source)
        size += len(source.data or b"")
        if len(held) == _CHUNK_PAGES or size >= _CHUNK_BYTES:
            yield held
            held, size = [], 0
    if held:
        yield held


def _start(job: Job, lifeline: Connection) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    # So are doubts, which it must tell in the order of the pages.
    logging.getLogger("schemafilter").addFilter(lambda line: "Not sure" not in line.getMessage())
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()


def _end_with_parent(lifeline: Connection) -> None:
    """Nothing is ever sent. The system closes the other end, however the parent ends."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)


def _work(chunk: list[PageSource]) -> list[Outcome]:
    return [_with_doubts(source) for source in chunk]


def _with_doubts(source: PageSource) -> Outcome:
    with doubts_raised() as heard:
        return _job.run(source)._replace(doubts=heard)


def _told(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    for outcome in outcomes:
        for raised in outcome.doubts:
            doubt(**asdict(raised))
        yield outcome


class _Pool:
    def __init__(self, job: Job, size: int) -> None:
        self.pending: deque[tuple[list[PageSource], Future[list[Outcome]] | None]] = deque()
        """In input order. A chunk has no future if the workers were dead when it came."""
        lifeline, self._held_end = Pipe(duplex=False)
        self._options = {"max_workers": size, "initializer": _start, "initargs": (job, lifeline)}
        self._executor = ProcessPoolExecutor(**self._options)

    def add(self, chunk: list[PageSource]) -> None:
        future = None
        with suppress(BrokenProcessPool):
            future = self._executor.submit(_work, chunk)
        self.pending.append((chunk, future))

    def oldest(self) -> list[Outcome]:
        chunk, future = self.pending.popleft()
        with suppress(BrokenProcessPool):
            if future is not None:
                return future.result()
        # Any pending page may have killed the worker. Only one that does so alone is given up.
        self._restart()
        outcomes = [self._alone(source) for source in chunk]
        for _ in range(len(self.pending)):
            self.add(self.pending.popleft()[0])
        return outcomes

    def stop(self) -> None:
        self._executor.shutdown(kill_workers=True)

    def _restart(self) -> None:
        self.stop()
        self._executor = ProcessPoolExecutor(**self._options)
        try:
            self._executor.submit(_work, []).result()
        except BrokenProcessPool as error:  # No page is to blame, and each would cost a restart.
            raise InputError("the worker processes die as they start. Try --jobs 1") from error

    def _alone(self, source: PageSource) -> Outcome:
        try:
            outcomes: list[Outcome] = self._executor.submit(_work, [source]).result()
        except BrokenProcessPool:
            self._restart()
            reason = "the process that read it died, perhaps for lack of memory"
            return Outcome(failure=PageError(source.name, reason))
        return outcomes[0]
