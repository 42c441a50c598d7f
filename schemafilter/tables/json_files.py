"""Reading JSON Lines and JSON, both as a stream."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import msgspec

from schemafilter.errors import InputError

log = logging.getLogger("schemafilter")

CHUNK_CHARACTERS = 1 << 20
BATCH_CHARACTERS = 1 << 15

# Python and pandas write NaN for a missing number, although JSON has no such thing.
_LENIENT = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_RECORDS = msgspec.json.Decoder(list[dict[str, Any]])
_SPACE = re.compile(r"[\s\ufeff\x1a]*")


def read_json_lines(text: IO[str], name: str) -> Iterator[dict[str, Any]]:
    decode = msgspec.json.Decoder(dict).decode
    for number, line in enumerate(text, 1):
        try:
            record = decode(line)
        except (msgspec.DecodeError, RecursionError):
            # Not one plain object on one line. The slower reader takes it, or says what is wrong.
            yield from _Scanner(text, name, line, number).records()
            return
        yield record


def read_json(text: IO[str], name: str) -> Iterator[dict[str, Any]]:
    """Read an array of records, an object that holds one, or records one after another."""
    scanner = _Scanner(text, name)
    if scanner.peek() == "{":
        first = scanner.value()
        if not scanner.peek():
            yield from _unwrapped(first, name)
            return
        yield first
    yield from scanner.records()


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


class _Scanner:
    """Takes JSON values one at a time from a window that slides over the text."""

    def __init__(self, text: IO[str], name: str, window: str = "", line: int = 1) -> None:
        self.text, self.name = text, name
        self.window, self.at = window, 0
        self.first_line = line
        self.slow_until = 0
        """Where to try a batch again, after one that failed."""

    def records(self) -> Iterator[dict[str, Any]]:
        while start := self.peek():
            if start == "[":
                yield from self._array()
            else:
                yield self._record()

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            space = _SPACE.match(self.window, self.at)
            self.at = space.end() if space else self.at
            if self.at < len(self.window) or not self._slide():
                return self.window[self.at : self.at + 1]

    def value(self) -> Any:
        while True:
            try:
                value, self.at = _LENIENT.raw_decode(self.window, self.at)
            except json.JSONDecodeError as error:
                # An error within a word's length of the edge may be the window's fault.
                cut_off = error.msg.startswith("Unterminated") or error.pos > len(self.window) - 16
                if not (cut_off and self._slide()):
                    raise self._error(error.msg.removesuffix(" starting at"), error.pos) from error
            except (RecursionError, ValueError) as error:
                raise self._error("a value is too deep or too long", self.at) from error
            else:
                return value

    def _array(self) -> Iterator[dict[str, Any]]:
        self.at += 1
        while (start := self.peek()) != "]":
            if not start:
                raise self._error("the file ends before its array does", self.at)
            yield from self._batch()
            yield self._record()
            if (after := self.peek()) == ",":
                self.at += 1
            elif after not in ("]", ""):
                raise self._error("expecting ',' or ']'", self.at)
        self.at += 1

    def _batch(self) -> list[dict[str, Any]]:
        """Decode many records of an array at once, up to a comma that has one more behind it.

        The comma is a guess. One inside a record leaves a bracket or a text open, and so fails.
        """
        if self.at < self.slow_until:
            return []
        stop = self.at + BATCH_CHARACTERS
        opening = self.window[self.at : self.window.find(":", self.at, stop) + 1]
        # Records mostly open with one key, and the objects inside them with another.
        after = self.window.rfind(opening, self.at + 1, stop) if opening[:1] == "{" else -1
        some = self.window[self.at : max(after, self.at)].rstrip()
        if some.endswith(","):
            with suppress(ValueError, RecursionError, msgspec.DecodeError):
                records = _RECORDS.decode(f"[{some[:-1]}]")
                self.at = after
                return records
        self.slow_until = stop
        return []

    def _record(self) -> dict[str, Any]:
        value = self.value()
        if not isinstance(value, dict):
            raise InputError(
                f"{self.name}: line {self._line(self.at)}: a record must be a JSON object, "
                f"not {json.dumps(value)[:40]}"
            )
        return value

    def _slide(self) -> bool:
        # Doubling keeps the work linear when one value is larger than the window.
        more = self.text.read(max(CHUNK_CHARACTERS, len(self.window) - self.at))
        if more:
            self.first_line = self._line(self.at)
            self.window, self.at, self.slow_until = self.window[self.at :] + more, 0, 0
        return bool(more)

    def _line(self, at: int) -> int:
        return self.first_line + self.window.count("\n", 0, at)

    def _error(self, reason: str, at: int) -> InputError:
        rest = self.window[at : at + 20].partition("\n")[0]
        near = f", near {rest!r}" if rest else ""
        return InputError(f"{self.name}: not valid JSON at line {self._line(at)}{near}: {reason}")
