"""From the rows of a sheet, as people lay them out, to records."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import median_low
from typing import Any

from schemafilter.doubts import doubt
from schemafilter.errors import InputError
from schemafilter.tables.flat import list_in
from schemafilter.tables.formulas import unguard

log = logging.getLogger("schemafilter")

Row = tuple[int, Sequence[Any]]
"""A row's number in the file, and its cells. An empty cell is an empty string."""

Numbered = Iterator[tuple[int, dict[str, Any]]]
"""Records, each after the number by which a person would find it in its file."""

# Enough rows to outvote any title block, and few enough to hold in memory.
SAMPLE_ROWS = 200

# An amount, a date or an address is no column name. A year may be.
_VALUE = re.compile(r"(?!(?:19|20)\d\d$)[-+$€£]?\d[\d.,:/ -]+\d ?[%€]?|[$€£]\d+|https?://\S+")
_TOTAL = re.compile(r"\s*(?:grand )?(?:totals?|sum):?\s*", re.IGNORECASE)


def records_of(rows: Iterator[Row], name: str) -> Numbered:
    """Find the header, and yield a record for each row below it that is not empty."""
    rows = (row for row in rows if _has_content(row[1]))
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return
    start = _header_index(sample)
    number, header = sample[start]
    if start:
        log.info("%s: the header is in row %d; the text above it is left out", name, number)
    _refuse_values(header, name, number)
    body = sample[start + 1 :]
    keys = _keys(header, body, name)
    warned = False
    cells = header
    for number, cells in chain(body, rows):
        if cells == header:  # Files that were joined end to end.
            continue
        if len(cells) == len(keys) == len(header):
            yield number, dict(zip(keys.values(), _values(cells), strict=True))
            continue
        record = dict.fromkeys(keys.values())
        for index, cell in enumerate(cells):
            if (value := _value(cell)) is None:
                continue
            record[keys.get(index) or _unnamed(index)] = value
            if index >= len(header) and not warned:
                warned = True
                log.warning(
                    "%s: row %d has more cells than the header; they are kept from %s on. "
                    "Does a value need quotation marks?",
                    *(name, number, _unnamed(index)),
                )
        yield number, record
    if body and _TOTAL.fullmatch(str(cells[0])):
        doubt(f"that row {number} of {name} is a record: it looks like a total, and is kept")


def _has_content(cells: Sequence[Any]) -> bool:
    first = str(cells[0]).strip() if cells else ""
    if first.startswith("```"):  # Pasted from Markdown, with its fence.
        return _filled(cells) > 1
    return bool(first) or _filled(cells) > 0


def _filled(cells: Sequence[Any]) -> int:
    return sum(1 for cell in cells if str(cell).strip())


def _header_index(sample: list[Row]) -> int:
    """Skip titles: rows much narrower than the table, or narrower and set off by an empty row."""
    widths = [_filled(cells) for _, cells in sample]
    for index in range(len(sample) - 1):
        usual = max(median_low(widths[index + 1 :]), widths[index + 1])
        set_off = sample[index + 1][0] > sample[index][0] + 1
        # Names for half of the columns are a header that lacks some.
        are_names = widths[index] > 1 and all(str(cell).isidentifier() for cell in sample[index][1])
        is_wide = 2 * widths[index] + are_names > usual
        if widths[index] >= usual or (is_wide and not set_off):
            return index
    return 0


def _refuse_values(header: Sequence[Any], name: str, number: int) -> None:
    for cell in header:
        if _VALUE.fullmatch(str(cell).strip()):
            raise InputError(
                f"{name}: row {number} should name the columns, but {str(cell).strip()!r} looks "
                "like a value. Add a header row"
            )


def _unnamed(index: int) -> str:
    return f"column_{index + 1}"


def _keys(header: Sequence[Any], body: list[Row], name: str) -> dict[int, str]:
    """The key of each column that has a name or a value."""
    keys: dict[int, str] = {}
    given = [unguard(" ".join(str(cell).split())) for cell in header]
    for index, title in enumerate(given):
        if not title and not any(_filled(cells[index : index + 1]) for _, cells in body):
            continue
        key, copy = title or _unnamed(index), 1
        while key in keys.values() or (key != title and key in given):
            copy += 1
            key = f"{title or _unnamed(index)}_{copy}"
        if title and key != title:
            log.warning("%s: two columns are called %r; the later one is now %r", name, title, key)
        keys[index] = key
    return keys


def _values(cells: Sequence[Any]) -> list[Any]:
    """Most cells are plain text, which is spared a call."""
    return [
        text
        if type(cell) is str and (text := cell.strip()) and text[0] not in "'["
        else _value(cell)
        for cell in cells
    ]


def _value(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    text = cell.strip()
    if not text:
        return None
    return unguard(text) if text[0] == "'" else list_in(text)
