"""What a caller may pass as records: files, DataFrames, or the records themselves."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, cast

from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.tables.read import is_frame, is_record_file, read_records, records_in

Records = Iterable[Mapping[str, Any]]
RecordInput = StrPath | Records | Iterable[StrPath | Records]


def runs_of(given: RecordInput) -> Iterator[tuple[str | None, Records]]:
    """Each run, with its file's name. A folder stands for the record files in it."""
    is_single = isinstance(given, str | os.PathLike) or is_frame(given)
    items: Iterator[Any] = iter([given] if is_single else cast("Iterable[Any]", given))
    nothing = True
    for item in items:
        nothing = False
        if isinstance(item, Mapping):
            yield None, chain([item], items)
        elif isinstance(item, str | os.PathLike):
            yield from ((path, read_records(path)) for path in _files(os.fspath(item)))
        elif is_frame(item):
            yield None, records_in(item)
        elif isinstance(item, Iterable):
            yield None, item
        else:
            raise InputError(f"{item!r:.60} is neither a record (a dict) nor a file's name")
    if nothing:
        yield None, ()


def _files(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    if files := [str(file) for file in sorted(Path(path).iterdir()) if is_record_file(file)]:
        return files
    raise InputError(f"{path}: this folder has no record files. To check pages, give -w WRAPPER")
