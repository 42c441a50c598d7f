"""A run's records on disk, with a hash of each cell, so that a million rows take little memory."""

from __future__ import annotations

import json
import re
import tempfile
from array import array
from collections.abc import Iterable, Mapping
from itertools import accumulate, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from schemafilter.tables.flat import TYPED_PARTS, as_shown
from schemafilter.tables.write import json_line

Hashes = NDArray[np.int64]

CHUNK = 5000
"""Records that are in memory at once."""
SAMPLE = 30
"""Values that show what kind a field is."""

_DOTTED = re.compile(r"(\w+)\.(\w+)")


class StoredRun:
    """The hash of an empty cell is 0. Hashes differ between processes, but no result does."""

    def __init__(self, records: Iterable[Mapping[str, Any]]) -> None:
        self.count = 0
        self.keys: dict[str, None] = {}
        self.samples: dict[str, list[Any]] = {}
        """The first values of each field, which is a key that does not start with ``_``."""
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._places = array("q")
        self._chunks: dict[str, list[tuple[slice, int]]] = {}
        remaining = iter(records)
        try:
            while chunk := list(islice(remaining, CHUNK)):
                self._add(chunk)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._file.close()

    def record(self, row: int) -> dict[str, Any]:
        self._file.seek(self._places[row])
        return dict(json.loads(self._file.readline()))

    def hashes(self, field: str) -> Hashes:
        column = np.zeros(self.count, np.int64)
        for rows, place in self._chunks.get(field, ()):
            self._file.seek(place)
            column[rows] = np.frombuffer(self._file.read(column[rows].nbytes), np.int64)
        return column

    def _add(self, records: list[Mapping[str, Any]]) -> None:
        keys = dict.fromkeys(key for layout in dict.fromkeys(map(tuple, records)) for key in layout)
        if dotted := {key: found for key in keys if (found := _DOTTED.fullmatch(str(key)))}:
            records = [_nested(record, dotted) for record in records]
            keys = dict.fromkeys(key for record in records for key in record)
        self.keys |= keys
        lines = [json_line(dict(record)) + b"\n" for record in records]
        self._places.extend(accumulate(map(len, lines[:-1]), initial=self._file.tell()))
        self._file.writelines(lines)
        rows = slice(self.count, self.count + len(records))
        for field in (key for key in keys if not str(key).startswith("_")):
            values = [record.get(field) for record in records]
            sample = self.samples.setdefault(field, [])
            sample += islice(filter(None, values), SAMPLE - len(sample))
            texts = [value.strip() if type(value) is str else _text(value) for value in values]
            self._chunks.setdefault(field, []).append((rows, self._file.tell()))
            self._file.write(array("q", map(hash, texts)))
        self.count += len(records)


def _nested(record: Mapping[str, Any], dotted: Mapping[str, re.Match[str]]) -> dict[str, Any]:
    """Undo a spreadsheet's ``price.amount``, so that it can be compared with JSON."""
    nested: dict[str, Any] = {}
    for key, value in record.items():
        if key not in dotted:
            nested[key] = nested.get(key) if value is None else value
        elif value is None:
            nested.setdefault(dotted[key][1], None)
        elif isinstance(inner := nested.get(dotted[key][1]) or {}, dict):
            nested[dotted[key][1]] = {**inner, dotted[key][2]: value}
        else:
            nested[key] = value
    return nested


def _text(value: Any) -> str:
    """Two values have one text only if they are the same."""
    if type(value) is str or value is None:
        return (value or "").strip()
    if isinstance(value, list):
        return "\n".join(map(_text, value))
    if isinstance(value, dict) and not value.keys() <= TYPED_PARTS.keys():
        return "\t".join(sorted(f"{key}\t{text}" for key in value if (text := _text(value[key]))))
    return as_shown(value)
