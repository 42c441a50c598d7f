"""A large input in parts. Each has its own output file, which exists only once it is finished."""

from __future__ import annotations

import hashlib
import os
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path

import msgspec

from schemafilter.batch.job import Job, Record
from schemafilter.batch.tally import Tally
from schemafilter.errors import InputError, MisfitError, PageError
from schemafilter.files import read_json, replacing, write_json
from schemafilter.pages.load import PageSource
from schemafilter.plugin.inputs import find_pages, page_finder
from schemafilter.plugin.parts import OutputFormat
from schemafilter.wrapper.apply.reading import Remark

PART_FILES = 500
"""Loose files in a part: a few seconds of work, against a millisecond to schedule it."""

_DIGEST_LENGTH = 16
_STEM_LENGTH = 60
_PART_NAME = re.compile(rf"[^.].*-[0-9a-f]{{{_DIGEST_LENGTH}}}\.\w+")


class _Receipt(msgspec.Struct):
    """What a part's run found, kept so that a rerun which skips it reports the same."""

    pages: int
    records: int
    failures: list[tuple[str, str, bool]]
    """Each is a page, a reason, and whether it is a misfit."""
    empty: int = 0
    remarked: dict[str, int] = {}
    remarks: list[tuple[str, Remark]] = []


@dataclass(frozen=True)
class Shard:
    """One archive, or a run of loose files."""

    sources: tuple[PageSource, ...]
    output: Path

    def run(self, job: Job, format: OutputFormat) -> Tally:
        """Write the output. A part with no readable page gets none, so that a rerun tries again."""
        tally = Tally()

        def records() -> Iterator[Record]:
            for outcome in map(job.run, find_pages(self.sources, job.limits)):
                tally.add(Tally.of(outcome))
                yield from outcome.records
            if not tally.any_read:
                raise _NothingRead
            self._write_receipt(tally)  # Before the output appears.

        with suppress(_NothingRead), replacing(self.output) as stream:
            format.write(records(), stream)
        return tally

    def finished(self) -> Tally | None:
        """Return what an earlier run found, if it finished this part."""
        if not self.output.is_file():
            return None
        try:
            receipt = msgspec.convert(read_json(self._receipt), _Receipt)
        except (InputError, msgspec.ValidationError):
            return None
        failures = [
            (MisfitError if is_misfit else PageError)(page, reason)
            for page, reason, is_misfit in receipt.failures
        ]
        remarked = Counter(receipt.remarked)
        return Tally(
            receipt.pages, receipt.records, failures, receipt.empty, remarked, receipt.remarks
        )

    @property
    def _receipt(self) -> Path:
        return self.output.with_name(f".{self.output.name}.done")

    def _write_receipt(self, tally: Tally) -> None:
        failures = [
            (error.page, error.reason, isinstance(error, MisfitError)) for error in tally.failures
        ]
        receipt = _Receipt(
            tally.pages, tally.records, failures, tally.empty, dict(tally.remarked), tally.remarks
        )
        write_json(self._receipt, msgspec.structs.asdict(receipt))


class _NothingRead(Exception):
    pass


def plan_parts(
    files: Iterable[PageSource], job: Job, format: OutputFormat, folder: Path
) -> list[Shard]:
    """Name each part's output after all that decides its content."""
    recipe = ascii(
        [[(wrapper.name, wrapper.data) for wrapper in job.wrappers], job.limits, job.base_url]
    )
    extension = (*format.extensions, "out")[0].lstrip(".")
    parts: dict[str, Shard] = {}
    for sources in _grouped(files):
        content = ascii([recipe, format.name, [_identity(source) for source in sources]])
        digest = hashlib.sha256(content.encode()).hexdigest()[:_DIGEST_LENGTH]
        stem = re.sub(r"[^\w-]", "_", os.path.basename(sources[0].name), flags=re.ASCII)
        name = f"{stem[:_STEM_LENGTH] or 'part'}-{digest}.{extension}"
        parts[name] = Shard(sources, folder / name)
    _refuse_other_parts(folder, parts)
    return list(parts.values())


def remove_drafts(folder: Path) -> None:
    """Remove the half-written files that dead workers left."""
    for draft in folder.glob(".*.tmp"):
        if _PART_NAME.match(draft.name.lstrip(".")):
            draft.unlink(missing_ok=True)


def _grouped(files: Iterable[PageSource]) -> Iterator[tuple[PageSource, ...]]:
    # A worker has another working folder.
    anchored = (replace(file, path=file.path.absolute()) if file.path else file for file in files)
    for is_archive, run in groupby(anchored, page_finder().is_archive):
        while group := tuple(islice(run, 1 if is_archive else PART_FILES)):
            yield group


def _identity(source: PageSource) -> tuple[object, ...]:
    if source.path is not None:
        with suppress(OSError):
            status = source.path.stat()
            return source.name, status.st_size, status.st_mtime_ns
    return source.name, hashlib.sha256(source.data or b"").hexdigest()


def _refuse_other_parts(folder: Path, names: Container[str]) -> None:
    """Parts of another input or wrapper would double records for whoever reads the folder."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: it is a file, and a cluster writes its parts into a folder")
    found = (path.name for path in folder.glob("*"))
    others = sorted(name for name in found if _PART_NAME.fullmatch(name) and name not in names)
    if others:
        raise InputError(
            f"{folder}: {len(others)} of its parts came from other files, wrappers or options "
            f"(such as {others[0]}). Remove them, or choose another folder"
        )
