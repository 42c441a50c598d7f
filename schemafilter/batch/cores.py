"""Running a job on one core or on all. Pages stream in, and outcomes stream out in their order."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator, Iterable
from itertools import chain, islice

from schemafilter.batch.job import Job, Outcome
from schemafilter.pages.load import PageSource

FEW_PAGES = 64
"""One process is done with this many pages in about the time that starting more would save."""


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_job(job: Job, sources: Iterable[PageSource], jobs: int | None) -> Generator[Outcome]:
    """Yield each page's outcome. Without ``jobs``, a long input goes on to use every core."""
    sources = iter(sources)
    if jobs is None:
        yield from map(job.run, islice(sources, FEW_PAGES))
        jobs = available_cores()
    # A daemon, such as a worker of multiprocessing.Pool, may start no processes of its own.
    parent = sys.modules.get("multiprocessing")
    if jobs == 1 or not job.can_travel or (parent and parent.current_process().daemon):
        yield from map(job.run, sources)
    elif (first := next(sources, None)) is not None:
        from schemafilter.batch.pool import run_in_workers

        yield from run_in_workers(job, chain([first], sources), jobs)
