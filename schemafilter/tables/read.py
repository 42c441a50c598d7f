"""Records in: one reader for every file of records, whatever program saved it."""

from __future__ import annotations

import gzip
import io
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Any, cast

from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.tables.delimited import read_delimited
from schemafilter.tables.encoding import encoding_of
from schemafilter.tables.json_files import read_json
from schemafilter.tables.parquet import read_parquet
from schemafilter.tables.xlsx import read_xlsx

_LINES = (".jsonl", ".ndjson", ".jl")
_TABS = (".tsv", ".tab")
RECORD_EXTENSIONS = (".json", *_LINES, ".csv", *_TABS, ".xlsx", ".xlsm", ".parquet")

_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{\]])')
_MARKUP = re.compile(r"\s*<(?:[!?]|html|head|body|div|table|meta)", re.IGNORECASE)


def is_record_file(path: StrPath) -> bool:
    """Whether the name says that this is a file of records, and not a page or a folder."""
    return _extension(os.fspath(path)) in RECORD_EXTENSIONS and not os.path.isdir(path)


def read_records(path: StrPath) -> Iterator[dict[str, Any]]:
    """Stream the records of a JSON, JSON Lines, CSV, TSV, XLSX or Parquet file, or of ``-``.

    Keys keep the file's order. An empty cell is None, and an empty file has no records.
    """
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
    head = stream.read(8)
    stream.seek(0)
    return head


def _read(stream: IO[bytes], name: str) -> Iterator[dict[str, Any]]:
    """The content decides the format. The extension settles what the content leaves open."""
    head, extension = _head(stream), _extension(name)
    if head.startswith(b"PK\x03\x04"):
        yield from read_xlsx(stream, name)
    elif head.startswith((b"PAR1\x15", b"PAR1\x00")) or extension == ".parquet":
        yield from read_parquet(stream, name)
    elif head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name}: an old or encrypted Excel file. Save it as plain XLSX or CSV")
    else:
        with io.TextIOWrapper(stream, encoding_of(stream, name), newline="") as text:
            yield from _read_text(text, name, extension)


def _read_text(text: IO[str], name: str, extension: str) -> Iterator[dict[str, Any]]:
    start = text.read(4096)
    text.seek(0)
    if _MARKUP.match(start):
        raise InputError(f"{name}: this is markup, not records. Try: schemafilter extract {name}")
    if extension == ".json":
        return read_json(text, name)
    if extension in _LINES or _JSON.match(start):
        return read_json(text, name, is_lines=True)
    return read_delimited(text, name, "\t" if extension in _TABS else ",")
