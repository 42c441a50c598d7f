"""Running a job on a ``dask.distributed`` cluster whose machines see the same files."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from schemafilter.batch.job import Job
from schemafilter.batch.shards import Shard, plan_parts, remove_drafts
from schemafilter.batch.tally import Tally
from schemafilter.errors import InputError, PageError, SchemafilterError
from schemafilter.pages.load import PageSource
from schemafilter.plugin.parts import OutputFormat

log = logging.getLogger("schemafilter")


def run_on_cluster(
    job: Job, files: Iterable[PageSource], folder: Path, format: OutputFormat, scheduler: Any
) -> Iterator[Tally]:
    """Write one file into ``folder`` for each part of the input, and yield the parts' tallies.

    ``scheduler`` is an address or a ``Client``. Dask runs a dead worker's parts again. A part
    appears whole or not at all and always under the same name, so no record is lost or doubled.
    """
    parts = plan_parts(files, job, format, folder.absolute())
    earlier = [part.finished() for part in parts]
    to_do = [part for part, tally in zip(parts, earlier, strict=True) if tally is None]
    if len(to_do) < len(parts):
        log.info("%d of %d parts are finished already.", len(parts) - len(to_do), len(parts))
    yield from filter(None, earlier)
    if to_do:
        with ExitStack() as cleanup:
            yield from _run_parts(_client(scheduler, cleanup), to_do, job, format)
    remove_drafts(folder)


def _client(scheduler: Any, cleanup: ExitStack) -> Any:
    if not isinstance(scheduler, str):
        return scheduler
    try:
        from distributed import Client
        from distributed.comm.addressing import resolve_address
    except ImportError:
        raise InputError("--scheduler needs: pip install 'schemafilter[dask]'") from None
    connect: Any = Client  # It has no type hints.
    try:
        resolve_address(scheduler)  # A client with a malformed address takes a minute to give up.
        return cleanup.enter_context(connect(scheduler, set_as_default=False))
    except (OSError, ValueError) as error:
        raise InputError(f"{scheduler}: no Dask scheduler answers there ({error})") from error


def _run_parts(
    client: Any, parts: Sequence[Shard], job: Job, format: OutputFormat
) -> Iterator[Tally]:
    from distributed import KilledWorker

    if not client.nthreads():
        log.info("The cluster has no workers yet. Waiting for them.")
    futures = client.map(_Task(job, format), parts, key="schemafilter", pure=False)
    try:
        for part, future in zip(parts, futures, strict=True):
            try:
                yield future.result()
            except KilledWorker:
                reason = "every worker that took its part died, so the part is not written"
                yield Tally(
                    len(part.sources), 0, [PageError(page.name, reason) for page in part.sources]
                )
    except SchemafilterError:
        raise
    except Exception as error:
        raise InputError(
            f"the cluster failed ({error!r}). Its workers need this release of schemafilter and "
            "the same files. Finished parts are kept, so run the command again to go on"
        ) from error
    finally:
        for future in futures:
            future.release()


class _Task:
    """Dask would look inside a dataclass or a list for other tasks. It leaves this alone."""

    def __init__(self, job: Job, format: OutputFormat) -> None:
        self.job = job
        self.format = format

    def __call__(self, part: Shard) -> Tally:
        return part.run(self.job, self.format)
