"""Records in: one reader for every file of records, whatever program saved it."""

from __future__ import annotations

import datetime
import gzip
import io
import math
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from typing import IO, Any, cast

from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.tables.delimited import read_delimited
from schemafilter.tables.encoding import encoding_of
from schemafilter.tables.grid import Numbered
from schemafilter.tables.json_files import read_json
from schemafilter.tables.parquet import read_parquet
from schemafilter.tables.sqlite import read_sqlite
from schemafilter.tables.xlsx import read_xlsx

_LINES = (".jsonl", ".ndjson", ".jl")
_TABS = (".tsv", ".tab")
_DATABASES = (".sqlite", ".sqlite3", ".db")
RECORD_EXTENSIONS = (".json", *_LINES, ".csv", *_TABS, ".xlsx", ".xlsm", ".parquet", *_DATABASES)

_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{\]])')
_MARKUP = re.compile(r"\s*<(?:[!?]|html|head|body|div|table|meta)", re.IGNORECASE)


def is_record_file(path: StrPath) -> bool:
    """Whether the name says that this is a file of records, and not a page or a folder."""
    return _extension(os.fspath(path)) in RECORD_EXTENSIONS and not os.path.isdir(path)


def read_records(path: StrPath) -> Iterator[dict[str, Any]]:
    """Stream the records of a file in any format that is read, or of ``-``.

    Keys keep the file's order. An empty cell is None, and an empty file has no records.
    """
    return (record for _, record in read_numbered(path))


def is_frame(given: object) -> bool:
    """Whether this is a DataFrame of pandas or Polars, neither of which need be installed."""
    return hasattr(given, "columns") and hasattr(given, "to_dict")


def records_in(given: Any) -> Iterator[Mapping[str, Any]]:
    """Stream the records of a file, a DataFrame or an iterable of mappings."""
    if isinstance(given, str | os.PathLike):
        return read_records(given)
    if is_frame(given):
        return _frame_records(given)
    if isinstance(given, Mapping) or not isinstance(given, Iterable):
        raise InputError(f"records are a file, a DataFrame or a list of dicts, not {given!r:.40}")
    return map(_checked, given)


def _checked(record: object) -> Mapping[str, Any]:
    if not isinstance(record, Mapping):
        raise InputError(f"a record must be a dict, not {record!r:.40}")
    return record


def _frame_records(frame: Any) -> Iterator[dict[str, Any]]:
    if hasattr(frame, "iter_rows"):
        rows = frame.iter_rows()
    else:
        if any(frame.index.names):  # A named index is data, as after set_index("url").
            frame = frame.reset_index(allow_duplicates=True)
        rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    names = [str(column) for column in frame.columns]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two columns of the DataFrame are called {repeated[0]!r}. Rename one")
    return (dict(zip(names, map(_plain, row), strict=True)) for row in rows)


def _plain(value: Any) -> Any:
    """A DataFrame's cell, as a file would give it."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, float):  # A gap turns a column of whole numbers into floats.
        return None if math.isnan(value) else int(value) if value.is_integer() else value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    return value


def read_numbered(path: StrPath) -> Numbered:
    """Stream a file's records, each with its row in a sheet, or else with its position."""
    name = "standard input" if path == "-" else os.fspath(path)
    try:
        with ExitStack() as stack:
            stream = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            if path == "-" or not stream.seekable():  # The encoding takes a pass of its own.
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(stream, copy)
                stream = copy
            if _head(stream).startswith(b"\x1f\x8b"):
                stream = cast("IO[bytes]", stack.enter_context(gzip.GzipFile(fileobj=stream)))
            yield from _read(stream, name)
    except UnicodeError as error:
        raise InputError(f"{name}: the text is damaged ({error}). Save it as UTF-8") from error
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{name}: cannot read it ({reason})") from error


def _extension(name: str) -> str:
    return os.path.splitext(name.lower().removesuffix(".gz"))[1]


def _head(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    head = stream.read(16)
    stream.seek(0)
    return head


def _read(stream: IO[bytes], name: str) -> Numbered:
    """The content decides the format. The extension settles what the content leaves open."""
    head, extension = _head(stream), _extension(name)
    if head.startswith(b"PK\x03\x04"):
        yield from read_xlsx(stream, name)
    elif head.startswith((b"PAR1\x15", b"PAR1\x00")) or extension == ".parquet":
        yield from enumerate(read_parquet(stream, name), 1)
    elif head.startswith(b"SQLite format 3\0"):
        yield from enumerate(read_sqlite(name), 1)
    elif head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name}: an old or encrypted Excel file. Save it as plain XLSX or CSV")
    else:
        with io.TextIOWrapper(stream, encoding_of(stream, name), newline="") as text:
            yield from _read_text(text, name, extension)


def _read_text(text: IO[str], name: str, extension: str) -> Numbered:
    start = text.read(4096)
    text.seek(0)
    if _MARKUP.match(start):
        raise InputError(f"{name}: this is markup, not records. Try: schemafilter extract {name}")
    if extension == ".json":
        return enumerate(read_json(text, name), 1)
    if extension in _LINES or _JSON.match(start):
        return enumerate(read_json(text, name, is_lines=True), 1)
    return read_delimited(text, name, "\t" if extension in _TABS else ",")
