"""Reads a ``table`` element as a grid: which rows are headers, and which cell is where."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile
from typing import TYPE_CHECKING

from schemafilter_lifts.trees import text_in

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

WIDEST_SPAN = 1000
"""HTML's own limit for ``colspan``."""
MOST_COPIES = 20
"""A table whose spans would multiply its cells by more than this only lays something out."""
LONGEST_HEADER = 60
"""Characters, for a header that is not marked as one."""
LONGEST_NAME = 500
"""Each cell repeats its column's name, and a header may hold a whole table."""


@dataclass(eq=False)
class Row:
    """A ``tr``, with the cell at each position. A cell that spans is at several."""

    element: Element
    own: list[Element]
    cells: list[Element | None]

    @cached_property
    def texts(self) -> list[str]:
        return ["" if cell is None else text_in(cell) for cell in self.cells]

    @property
    def section(self) -> str:
        parent = self.element.getparent()
        return "" if parent is None else str(parent.tag)

    @property
    def is_banner(self) -> bool:
        """One cell runs across the whole row."""
        return len(set(self.cells) - {None}) == len(self.own) == 1

    @cached_property
    def is_all_th(self) -> bool:
        filled = [cell for cell in self.own if cell.tag == "th" or text_in(cell)]
        return bool(filled) and all(cell.tag == "th" for cell in filled)

    @property
    def has_only_its_header(self) -> bool:
        return self.own[:1] == self.cells[:1] and {cell.tag for cell in self.own[1:]} == {"td"}

    @property
    def has_digits(self) -> bool:
        return any(map(has_digit, self.texts))


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def rows_of(table: Element) -> list[Row]:
    """Return a table's rows with their spans filled, or none if the spans are beyond reason."""
    elements = [
        row
        for child in table
        for row in (child if child.tag in ("thead", "tbody", "tfoot") else [child])
        if row.tag == "tr"
    ]
    rows = [Row(tr, list(tr.iterchildren("td", "th")), []) for tr in elements]
    room = MOST_COPIES * sum(len(row.own) for row in rows)
    for _, section in groupby(rows, lambda row: row.element.getparent()):
        above: dict[int, tuple[Element, int]] = {}
        for number, row in enumerate(section):
            above = {at: span for at, span in above.items() if span[1] > number}
            column = 0
            for cell in row.own:
                while column in above:
                    column += 1
                width = min(number_in(cell, "colspan") or 1, WIDEST_SPAN)
                until = number + (number_in(cell, "rowspan") or len(rows))  # 0 is "to the end".
                above.update(dict.fromkeys(range(column, column + width), (cell, until)))
                if len(above) > room:
                    return []
            width = max(above, default=-1) + 1
            row.cells = [above[at][0] if at in above else None for at in range(width)]
            if (room := room - width) < 0:
                return []
    return [row for row in rows if row.cells]


def number_in(cell: Element, name: str) -> int:
    digits = "".join(takewhile(str.isdecimal, cell.get(name, "").strip()[:6]))
    return int(digits) if digits else 1


def header_length(rows: Sequence[Row]) -> int:
    """How many of the first rows are the header, counting any title rows above it."""
    marked = list(takewhile(lambda row: row.section == "thead", rows))
    if not all(row.is_banner for row in marked):
        return len(marked)
    start = sum(1 for _ in takewhile(lambda row: row.is_banner or not any(row.texts), rows))
    headed = takewhile(lambda row: row.is_all_th and not row.is_banner, rows[start:])
    # Below the first, a row with only its own header is a record whose other cells are empty.
    headed = takewhile(lambda row: row is rows[start] or not row.has_only_its_header, headed)
    if count := sum(1 for _ in headed):
        return start + count
    if len(rows) < start + 2 or not _looks_like_a_header(rows[start], rows[start + 1 :]):
        return 0
    # A cell that reaches down from the header shows that it has a further row.
    first = set(rows[start].own)
    return start + sum(1 for _ in takewhile(lambda r: not first.isdisjoint(r.cells), rows[start:]))


def _looks_like_a_header(row: Row, below: Sequence[Row]) -> bool:
    """Without ``th``, a header is in bold, has a class, or is words above a column of figures."""
    texts = [text for text in row.texts if text]
    if len(texts) < 2 or any(len(text) > LONGEST_HEADER or text.endswith(":") for text in texts):
        return False
    if _is_set_off(row):
        return not all(map(_is_set_off, below[:2]))
    if len(texts) < 3 or row.has_digits or row.element.find(".//a") is not None:
        return False
    full = [
        other.texts for other in below if len(other.cells) == len(row.cells) and not other.is_banner
    ]
    columns = zip(*full, strict=True)
    return len(full) > 3 and any(all(map(has_digit, column)) for column in columns)


def _is_set_off(row: Row) -> bool:
    def is_called_a_header(element: Element) -> bool:
        return "head" in element.get("class", "").lower()

    def is_bold(cell: Element) -> bool:
        bold = "".join(text_in(part) for part in cell.iter("b", "strong"))
        return cell.tag == "th" or bold.replace(" ", "") == text_in(cell).replace(" ", "")

    return is_called_a_header(row.element) or all(
        is_bold(cell) or is_called_a_header(cell) for cell in row.own
    )


def column_names(header: Sequence[Row], width: int) -> list[str]:
    """Join the rows of a header, and number the names that come again: "Home Won", "Rate 2"."""
    names, seen = [], Counter[str]()
    for column in range(width):
        levels = (row.texts[column] for row in header if column < len(row.cells))
        name = " ".join(dict.fromkeys(filter(None, levels)))[:LONGEST_NAME]
        seen[name] += 1
        names.append(f"{name} {seen[name]}" if name and seen[name] > 1 else name)
    return names
