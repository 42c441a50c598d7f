"""Examples: records that a user knows to be right, from an option, a file or a DataFrame."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from schemafilter.doubts import doubt
from schemafilter.errors import InputError
from schemafilter.tables.flat import TYPED_PARTS, as_shown
from schemafilter.tables.read import read_numbered, records_in

Example = dict[str, str | list[str]]

_ROUNDED = re.compile(r"\d(?:[.,]\d{1,5})?E\+[1-9]\d")
"""What Excel saves to CSV in place of a number of twelve digits or more, such as an ISBN."""


@dataclass(frozen=True)
class Examples:
    """What a user has said about the records."""

    columns: list[str]
    """The names as they were typed, without those that start with ``_``."""
    rows: list[Example]
    """The cells that say something, as text, with ``_page`` where it was given."""
    places: list[str]
    """What a message calls each row, such as "fixes.csv row 4"."""
    is_whole: bool
    """Whether the columns are all that is wanted. If not, the other fields stay."""


def read_examples(given: Any) -> Examples:
    """Read one partial record, several records, a DataFrame or a file of records.

    >>> read_examples([{"title": "Walden", "year": 1854, "note": ""}]).rows
    [{'title': 'Walden', 'year': '1854'}]
    """
    if isinstance(given, Mapping):
        return _examples([("the example", given)], is_whole=False)
    if not isinstance(given, str | os.PathLike):
        numbered = enumerate(records_in(given), 1)
        return _examples(((f"example {number}", row) for number, row in numbered), is_whole=True)
    name = os.fspath(given)
    placed = ((f"{name} row {number}", row) for number, row in read_numbered(given))
    examples = _examples(placed, is_whole=True)
    if not examples.columns:
        raise InputError(
            f"{name}: there is no example in it. Keep a row under the header, "
            "or name the columns with --fields"
        )
    return examples


def _examples(placed: Iterable[tuple[str, Mapping[str, Any]]], *, is_whole: bool) -> Examples:
    columns: dict[str, None] = {}
    rows, places = [], []
    for place, record in placed:
        cells = _regrouped(record)
        columns.update(dict.fromkeys(name for name in cells if not name.startswith("_")))
        row = {name: value for name in cells if name in columns and (value := _said(cells[name]))}
        for name, value in list(row.items()):
            if isinstance(value, str) and _ROUNDED.fullmatch(value):
                doubt(
                    f"of {name} in {place}: a spreadsheet has rounded it to {row.pop(name)}, so "
                    "it is left out. Format the column as text, or save the file as XLSX",
                    field=name,
                )
        if row:
            page = as_shown(cells.get("_page"))
            rows.append({"_page": page, **row} if page else row)
            places.append(place)
    return Examples(list(columns), rows, places, is_whole)


def _regrouped(record: Mapping[str, Any]) -> dict[str, Any]:
    """Put the columns ``price.amount`` and ``price.currency`` together again as ``price``."""
    cells: dict[str, Any] = {}
    for key, value in record.items():
        name, _, part = str(key).strip().rpartition(".")
        if not name or part not in TYPED_PARTS:
            cells[str(key).strip()] = value
        elif isinstance(parts := cells.get(name) or {}, dict):  # Else the row's value stayed text.
            cells[name] = {**parts, part: value}
    return cells


def _said(value: Any) -> str | list[str]:
    if isinstance(value, list | tuple):
        return [text for item in value if (text := as_shown(item))]
    return as_shown(value)
