"""Reading JSON Lines and JSON, both as a stream."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

import ijson
import msgspec

from schemafilter.errors import InputError

log = logging.getLogger("schemafilter")

# Python writes NaN for a missing number, although JSON has no such thing.
_LENIENT = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_CONTENT = re.compile(r"[^\s\ufeff\x1a]")
_DEEPEST = 4096
"""Open brackets. ijson keeps the path to every level, so its memory grows with their square."""

Records = Iterator[dict[str, Any]]


def read_json(text: IO[str], name: str, *, is_lines: bool = False) -> Records:
    """Read an array of records, records one after another, or an object that holds an array."""
    is_array = text.read(4096).lstrip().startswith("[")
    text.seek(0)
    records, done = _streamed(text, is_array), 0
    first = list(islice(records, 2))
    if is_array or is_lines or len(first) > 1:  # A lone object may be the records' envelope.
        for record in chain(first, records):
            if record is None:
                break
            yield record
            done += 1
        else:
            return
    text.seek(0)
    yield from islice(_read_whole(text.read(), name, is_lines), done, None)


def _streamed(text: IO[str], is_array: bool) -> Iterator[dict[str, Any] | None]:
    """Yield strict JSON in constant memory, and None at the first thing that is no such record."""
    try:
        if is_array:
            values = ijson.items(_ShallowJson(text), "item", use_float=True, buf_size=_DEEPEST)
        else:
            values = map(msgspec.json.decode, filter(str.strip, text))
        yield from (value if isinstance(value, dict) else None for value in values)
    except (ijson.JSONError, msgspec.DecodeError, RecursionError, UnicodeDecodeError):
        yield None


class _ShallowJson:
    """The text as UTF-8 for ijson. It stops where the nesting may be too deep."""

    def __init__(self, text: IO[str]) -> None:
        self._text, self._depth = text, 0

    def read(self, size: int) -> bytes:
        piece = self._text.read(size)
        self._depth += sum(map(piece.count, "[{")) - sum(map(piece.count, "]}"))
        self._depth = max(self._depth, 0)
        if self._depth > _DEEPEST:
            raise RecursionError
        return piece.encode("utf-8", "surrogatepass")


def _read_whole(text: str, name: str, is_lines: bool) -> Records:
    """The lenient reader, which can also say on which line a file is damaged."""
    end = 0
    while found := _CONTENT.search(text, end):
        is_first = not end
        try:
            value, end = _LENIENT.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            rest = text[error.pos : error.pos + 20].partition("\n")[0]
            where = f"line {error.lineno}" + (f", near {rest!r}" if rest else "")
            reason = error.msg if _CONTENT.search(text, error.pos) else "the file ends too early"
            raise InputError(f"{name}: not valid JSON at {where}: {reason}") from error
        except (RecursionError, ValueError) as error:
            raise InputError(f"{name}: a value in it is too deep or too long") from error
        if isinstance(value, dict) and is_first and not is_lines and not _CONTENT.search(text, end):
            value = _unwrapped(value, name)
        for record in value if isinstance(value, list) else [value]:
            if not isinstance(record, dict):
                line, shown = text.count("\n", 0, found.start()) + 1, json.dumps(record)[:40]
                raise InputError(
                    f"{name}: line {line}: a record must be a JSON object, not {shown}"
                )
            yield record


def _unwrapped(document: dict[str, Any], name: str) -> list[dict[str, Any]]:
    if str(document.get("format")).startswith("schemafilter-"):
        raise InputError(f"{name}: this is a {document['format']} file, not records")
    lists = dict(_record_lists(document))
    filled = {key: records for key, records in lists.items() if records}
    if len(filled) > 1:
        raise InputError(
            f"{name}: there are lists of records under {' and '.join(map(repr, filled))}. "
            "Save the one that you mean as a file of its own"
        )
    if filled:
        ((key, records),) = filled.items()
        log.info("%s: reading the records under %r", name, key)
        return records
    if len(document) > 1 and all(isinstance(value, dict) for value in document.values()):
        raise InputError(
            f"{name}: an object of objects, whose keys could be rows or columns. "
            'Save it as an array of records (in pandas, orient="records")'
        )
    return [] if len(lists) == len(document) else [document]


def _record_lists(document: dict[str, Any]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", found) for inner, found in _record_lists(value))
        elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
            yield key, value
