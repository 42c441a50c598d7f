"""Worker processes that take pages a few at a time, and are replaced when one dies.

Each has a pipe of its own. The standard library's pools share one, and hang for ever if a worker
is killed while it writes there.
"""

from __future__ import annotations

import multiprocessing
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import Any

from schemafilter.batch.job import Job, Outcome
from schemafilter.browser.boxes import close_browser
from schemafilter.errors import InputError, PageError
from schemafilter.pages.limits import MEGABYTE
from schemafilter.pages.load import PageSource

_CHUNK_PAGES = 16
"""Enough to make the cost of a message small, and few enough for workers to finish together."""

_CHUNK_BYTES = 2 * MEGABYTE
"""Pages from an archive travel with their content."""

_CHUNKS_AHEAD = 3
"""For each worker. This bounds memory, and keeps workers busy behind a slow page."""


@dataclass(eq=False)
class _Chunk:
    sources: list[PageSource]
    is_retry: bool = False
    is_taken: bool = False
    outcomes: list[Outcome] | None = None


def run_in_workers(job: Job, sources: Iterable[PageSource], workers: int) -> Iterator[Outcome]:
    close_browser()  # Its thread would rule out forking.
    chunks, pool = _chunks(sources), _Pool(job, workers)
    try:
        while True:
            pool.pending += islice(chunks, max(0, workers * _CHUNKS_AHEAD - len(pool.pending)))
            if not pool.pending:
                return
            yield from pool.oldest()
    finally:
        pool.stop()


def _chunks(sources: Iterable[PageSource]) -> Iterator[_Chunk]:
    held: list[PageSource] = []
    size = 0
    for source in sources:
        held.append(source)
        size += len(source.data or b"")
        if len(held) == _CHUNK_PAGES or size >= _CHUNK_BYTES:
            yield _Chunk(held)
            held, size = [], 0
    if held:
        yield _Chunk(held)


class _Worker:
    def __init__(self, job: Job) -> None:
        # A fork starts at once, but is only safe without threads.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_work, args=(job, far_end, self.pipe), daemon=True)
        with _script_hidden():
            self.process.start()
        far_end.close()
        self.has_started = False
        self.chunk: _Chunk | None = None

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


@contextmanager
def _script_hidden() -> Iterator[None]:
    """A spawned process runs its parent's script again, unless there seems to be none."""
    script = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


def _work(job: Job, pipe: Connection, parents_end: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    parents_end.close()  # So that the pipe ends if the parent is killed.
    with suppress(EOFError, OSError):
        pipe.send([])
        while True:
            pipe.send([job.run(source) for source in pipe.recv()])


class _Pool:
    def __init__(self, job: Job, size: int) -> None:
        self.pending: list[_Chunk] = []
        """In input order."""
        self._job = job
        self._size = size
        self._workers: list[_Worker] = []

    def oldest(self) -> list[Outcome]:
        """Keep the workers busy until the first pending chunk is done, and return its outcomes."""
        self._hear_from_workers(0)
        while (outcomes := self.pending[0].outcomes) is None:
            self._hear_from_workers(None)
        del self.pending[0]
        return outcomes

    def stop(self) -> None:
        while self._workers:
            self._workers.pop().stop()

    def _hear_from_workers(self, timeout: float | None) -> None:
        ready = wait([worker.pipe for worker in self._workers], timeout)
        for worker in [worker for worker in self._workers if worker.pipe in ready]:
            try:
                outcomes = worker.pipe.recv()
            except (EOFError, OSError):
                self._bury(worker)
                continue
            if worker.chunk is not None:
                worker.chunk.outcomes = outcomes
            worker.has_started, worker.chunk = True, None
        self._hand_out()

    def _hand_out(self) -> None:
        waiting = [chunk for chunk in self.pending if not chunk.is_taken]
        idle = [worker for worker in self._workers if worker.has_started and worker.chunk is None]
        for worker, chunk in zip(idle, waiting, strict=False):
            worker.chunk, chunk.is_taken = chunk, True
            with suppress(OSError):  # It is dead, and its pipe will say so.
                worker.pipe.send(chunk.sources)
        while waiting and len(self._workers) < min(self._size, len(self.pending)):
            self._workers.append(_Worker(self._job))

    def _bury(self, worker: _Worker) -> None:
        """Any page of its chunk may have killed it. Only one that does so alone is given up."""
        self._workers.remove(worker)
        worker.stop()
        if not worker.has_started:
            raise InputError("a worker process died as it started. Try --jobs 1")
        if (chunk := worker.chunk) is None:
            return
        if chunk.is_retry:
            reason = "the process that read it died, perhaps for lack of memory"
            chunk.outcomes = [Outcome(failure=PageError(chunk.sources[0].name, reason))]
        else:
            at = self.pending.index(chunk)
            self.pending[at : at + 1] = [_Chunk([one], is_retry=True) for one in chunk.sources]
