"""Nested records as rows of cells: objects become dotted columns, and lists become JSON."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec

from schemafilter.tables.write import Records, json_line, to_json

# Records wait in memory up to this size, and then in a temporary file.
SPOOL_BYTES = 4 << 20

TYPED_PARTS = {"amount": "{}", "max_amount": "- {}", "currency": "{}", "per": "per {}"}
"""The keys of a price from ``--typed``, and how a page would show each."""


@contextmanager
def spooled(records: Records) -> Iterator[tuple[Nesting, Iterator[dict[str, Any]]]]:
    """See all records, then yield their shape and the records again, in flat memory.

    A header cannot be taken from the first record, where an object may be null.
    """
    shape = Nesting()
    with tempfile.SpooledTemporaryFile(SPOOL_BYTES) as spool:
        for record in records:
            shape.add(record)
            spool.write(json_line(record) + b"\n")
        spool.seek(0)
        yield shape, map(json.loads, spool)


class Nesting:
    """Everything that was seen at one place in the records."""

    def __init__(self) -> None:
        self.scalars: set[type] = set()
        self.keys: dict[str, Nesting] = {}
        self.items: Nesting | None = None

    def add(self, value: object) -> None:
        if isinstance(value, dict):
            for key, inner in value.items():
                (self.keys.get(key) or self.keys.setdefault(key, Nesting())).add(inner)
        elif isinstance(value, list | tuple):
            self.items = self.items or Nesting()
            for inner in value:
                self.items.add(inner)
        elif isinstance(value, int) and abs(value) >= 1 << 63:
            self.scalars.add(str)  # No column type holds it exactly.
        elif value is not None:
            self.scalars.add(type(value))

    def columns(self) -> Iterator[tuple[str, ...]]:
        """The path of keys to each column."""
        for key, inner in self.keys.items():
            if inner.scalars or inner.items or not inner.keys:
                yield (key,)
            yield from ((key, *path) for path in inner.columns())


@contextmanager
def flattened(records: Records) -> Iterator[tuple[list[str], Iterator[list[Any]]]]:
    """Yield the header and the rows. A cell is text, a number, a boolean or None."""
    with spooled(records) as (shape, again):
        paths = list(shape.columns())
        rows = ([_cell(record, path) for path in paths] for record in again)
        yield [".".join(path) for path in paths], rows


def _cell(value: Any, path: tuple[str, ...]) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    if isinstance(value, dict):
        return None  # Its values have columns of their own.
    return to_json(value) if isinstance(value, list) else value


def list_in(text: str) -> Any:
    """Return the list that was written to a cell, or else the cell's text."""
    if text.startswith(('["', '[{"', "[]")):
        with suppress(msgspec.DecodeError, ValueError, RecursionError):
            return msgspec.json.decode(text)
    return text


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else to_json(value)


def as_shown(value: object) -> str:
    """A value as a page might show it, whatever its type.

    >>> as_shown({"currency": "$", "amount": 4.50}), as_shown(12.0), as_shown(None)
    ('4.5 $', '12', '')
    """
    if isinstance(value, dict):
        forms = TYPED_PARTS if value.keys() <= TYPED_PARTS.keys() else dict.fromkeys(value, "{}")
        value = [forms[key].format(text) for key in forms if (text := as_shown(value.get(key)))]
    if isinstance(value, list | tuple):
        return " ".join(filter(None, map(as_shown, value)))
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"  # A spreadsheet's own precision.
    return as_text(value).strip()
