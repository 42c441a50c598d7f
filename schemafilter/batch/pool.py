"""Worker processes that take pages a few at a time, and are replaced when one dies."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from schemafilter.batch.job import Job, Outcome
from schemafilter.errors import InputError, PageError
from schemafilter.pages.browser import close_browser
from schemafilter.pages.limits import MEGABYTE
from schemafilter.pages.load import PageSource

_CHUNK_PAGES = 16
"""Enough to make the cost of a message small, and few enough for workers to finish together."""

_CHUNK_BYTES = 2 * MEGABYTE
"""Pages from an archive travel with their content."""

_CHUNKS_AHEAD = 3
"""For each worker. This bounds memory, and keeps workers busy behind a slow page."""

Chunk = list[PageSource]

_job: Job
"""In a worker, its job."""


def run_in_workers(job: Job, sources: Iterable[PageSource], workers: int) -> Iterator[Outcome]:
    close_browser()  # Its thread would rule out forking.
    pool = _Pool(job, workers)
    try:
        for chunk in _chunks(sources):
            pool.submit(chunk)
            if len(pool.pending) >= workers * _CHUNKS_AHEAD:
                yield from pool.oldest()
        while pool.pending:
            yield from pool.oldest()
    finally:
        pool.stop()


def _chunks(sources: Iterable[PageSource]) -> Iterator[Chunk]:
    chunk: Chunk = []
    size = 0
    for source in sources:
        chunk.append(source)
        size += len(source.data or b"")
        if len(chunk) == _CHUNK_PAGES or size >= _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


class _Pool:
    def __init__(self, job: Job, workers: int) -> None:
        self.pending: deque[tuple[Chunk, Future[list[Outcome]]]] = deque()
        self._job = job
        self._workers = workers
        self._executor: ProcessPoolExecutor | None = None

    def submit(self, chunk: Chunk) -> None:
        self.pending.append((chunk, self._send(chunk)))

    def oldest(self) -> list[Outcome]:
        chunk, future = self.pending.popleft()
        try:
            return future.result()
        except BrokenProcessPool:
            self.stop()
        # Any page in hand may have killed the worker. Only one that does so alone is given up.
        outcomes = [self._alone(source) for source in chunk]
        self.pending = deque((chunk, self._send(chunk)) for chunk, _ in self.pending)
        return outcomes

    def stop(self) -> None:
        executor, self._executor = self._executor, None
        if executor is not None:
            executor.shutdown(cancel_futures=True)

    def _alone(self, source: PageSource) -> Outcome:
        if self._send([]).exception():
            raise InputError(
                "worker processes die as they start. Use --jobs 1, or in a script call extract "
                "under 'if __name__ == \"__main__\":'"
            )
        try:
            return self._send([source]).result()[0]
        except BrokenProcessPool:
            self.stop()
        reason = "the process that read it died, perhaps for lack of memory"
        return Outcome(failure=PageError(source.name, reason))

    def _send(self, chunk: Chunk) -> Future[list[Outcome]]:
        if self._executor is None:
            # A fork starts at once and runs no script again, but is only safe without threads.
            can_fork = sys.platform == "linux" and threading.active_count() == 1
            context = multiprocessing.get_context("fork" if can_fork else "spawn")
            self._executor = ProcessPoolExecutor(self._workers, context, _start, (self._job,))
        try:
            return self._executor.submit(_work, chunk)
        except BrokenProcessPool as error:
            failed: Future[list[Outcome]] = Future()
            failed.set_exception(error)
            return failed


def _start(job: Job) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()  # What was inherited is never garbage.


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(chunk: Chunk) -> list[Outcome]:
    return [_job.run(source) for source in chunk]
