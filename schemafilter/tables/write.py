"""Records out: choosing a format, and the JSON formats, which need no import."""

from __future__ import annotations

import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import IO, Any

import msgspec

from schemafilter.errors import InputError, PluginError, SchemafilterError, unknown_name
from schemafilter.files import StrPath, replacing
from schemafilter.tables.formats import OutputFormat
from schemafilter.values.controls import without_controls

Records = Iterable[dict[str, Any]]

to_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def json_line(value: object) -> bytes:
    if type(value) is dict and _is_all_text(value):
        with suppress(UnicodeError):  # The same bytes as below, and quicker.
            line = msgspec.json.format(msgspec.json.encode(value), indent=0)
            if line.isascii() or not (
                b"\xe2\x80\xa8" in line or b"\xe2\x80\xa9" in line or b"\xc2\x85" in line
            ):
                return line
    # Some readers break lines at these three, though JSON allows them inside a string.
    text = to_json(value).replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")
    return text.replace("\x85", r"\u0085").encode("utf-8", "backslashreplace")


def _is_all_text(record: dict[str, Any]) -> bool:
    for value in record.values():
        if type(value) is str or value is None:
            continue
        if type(value) is not list:
            return False
        for item in value:
            if type(item) is not str and not (type(item) is dict and _is_all_text(item)):
                return False
    return True


def _write_jsonl(records: Records, stream: IO[bytes]) -> None:
    for record in records:
        stream.write(json_line(record) + b"\n")


def _write_json(records: Records, stream: IO[bytes]) -> None:
    empty = True
    for record in records:
        stream.write((b"[\n " if empty else b",\n ") + json_line(record))
        empty = False
    stream.write(b"[]\n" if empty else b"\n]\n")


def _late(module: str, function: str) -> Callable[[Records, IO[bytes]], None]:
    """A writer that is imported only when it is used."""

    def write(records: Records, stream: IO[bytes]) -> None:
        getattr(import_module(f"schemafilter.tables.{module}"), function)(records, stream)

    return write


BUILT_IN = (
    OutputFormat("table", _late("terminal", "write_table"), (".txt",)),
    OutputFormat("jsonl", _write_jsonl, (".jsonl", ".ndjson", ".jl")),
    OutputFormat("json", _write_json, (".json",)),
    OutputFormat("csv", _late("delimited", "write_csv"), (".csv",)),
    OutputFormat("tsv", _late("delimited", "write_tsv"), (".tsv", ".tab")),
    OutputFormat("xlsx", _late("xlsx", "write_xlsx"), (".xlsx",)),
    OutputFormat("parquet", _late("parquet", "write_parquet"), (".parquet",)),
    OutputFormat("sqlite", _late("sqlite", "write_sqlite"), (".sqlite", ".sqlite3", ".db")),
)
_BINARY = ("xlsx", "parquet", "sqlite")


def choose_format(
    path: StrPath | None, format: str | None = None, *, offered: Iterable[OutputFormat] = ()
) -> OutputFormat:
    """The format that is named, or that the path's extension stands for."""
    formats = {known.name: known for known in BUILT_IN}
    for added in offered:
        if formats.setdefault(added.name, added) is not added:
            raise PluginError(f"a plugin offers the format {added.name!r}, which is built in")
    to_terminal = _is_stdout(path) and sys.stdout.isatty()
    if format is not None:
        if format not in formats:
            raise unknown_name("format", format, formats)
        if to_terminal and format in _BINARY:
            raise InputError(f"{format} is not text. Write it to a file: -o records.{format}")
        return formats[format]
    name = os.path.basename(path or "").lower()
    if "." not in name:
        return formats["table" if to_terminal else "jsonl"]
    by_extension = {
        "." + extension.lower().lstrip("."): known
        for known in reversed(formats.values())
        for extension in known.extensions
    }
    for extension in sorted(by_extension, key=len, reverse=True):
        if name.endswith(extension):
            return by_extension[extension]
    raise InputError(
        f"{os.fspath(path or '')}: no format has this extension. "
        f"Use one of {' '.join(sorted(by_extension))}, or give --format"
    )


def write_records(
    records: Records,
    path: StrPath | None,
    format: str | None = None,
    *,
    offered: Iterable[OutputFormat] = (),
) -> int:
    """Write records to a file, whole or not at all, or to standard output. Returns their number."""
    chosen = choose_format(path, format, offered=offered)
    counted = _Counted(records)
    if path is not None and chosen.name == "sqlite" and os.path.isfile(path):
        import_module("schemafilter.tables.sqlite").replace_table(counted, path)
    elif path is not None and not _is_stdout(path):
        with replacing(path) as stream:
            _run(chosen, counted, stream)
    elif hasattr(sys.stdout, "buffer"):
        counted.records = map(_harmless, records) if sys.stdout.isatty() else records
        sys.stdout.flush()
        _run(chosen, counted, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    else:  # A notebook's standard output takes only text.
        held = io.BytesIO()
        _run(chosen, counted, held)
        sys.stdout.write(held.getvalue().decode("utf-8", "replace"))
    return counted.count


def _harmless(value: Any) -> Any:
    if isinstance(value, dict):
        return {_harmless(key): _harmless(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_harmless, value))
    return without_controls(value) if isinstance(value, str) else value


def _is_stdout(path: StrPath | None) -> bool:
    return path is None or path == "-"


class _Counted:
    """Counts what passes, and knows whether an error came from the records or their writer."""

    def __init__(self, records: Records) -> None:
        self.records = records
        self.count = 0
        self.failed = False

    def __iter__(self) -> Iterator[dict[str, Any]]:
        try:
            for record in self.records:
                self.count += 1
                yield record
        except Exception:
            self.failed = True
            raise


def _run(chosen: OutputFormat, counted: _Counted, stream: IO[bytes]) -> None:
    try:
        chosen.write(iter(counted), stream)
    except (SchemafilterError, OSError):
        raise
    except Exception as error:
        if counted.failed or chosen in BUILT_IN:
            raise
        raise PluginError(f"the format {chosen.name!r} failed: {error!r}") from error
