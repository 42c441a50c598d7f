"""Rewrites each data table as a plain grid: one row of headers, and one cell at each position."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import islice
from typing import TYPE_CHECKING
from zlib import crc32

from lxml import etree

from schemafilter import settable
from schemafilter_lifts.grid import Row, column_names, has_digit, header_length, rows_of
from schemafilter_lifts.trees import HEADINGS, text_in

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

HEADER = "schemafilter-header"
ROW_CLASS = "grid-row-"
CAPTION = "schemafilter-caption"
GROUP = "schemafilter-group"
"""The attributes that give a row its table's caption, and the heading row that it is under."""

REGULAR = 0.6
"""In a data table, at least this share of the rows is as wide as the header."""
PAIRED = 0.3
"""With more banner rows or inner tables than this share, a record is more than a row of cells."""
FIGURES = 0.6
"""Without a header, more than this share of figures tells data from labelled values or layout."""
HEADING_REACH = 3
"""How many elements may wrap a table below its heading, and how many may stand between them."""

_TOTAL = re.compile(r"totaa?l|\bsum|gesamt|\bsomm|razem|итого|всего|合[計计]|합계|المجموع", re.I)
_LETTERS = str.maketrans("0123456789", "ghijklmnop")  # In a class, all numbers count the same.
_TAGS_BY_ROLE = {
    "row": "tr", "columnheader": "th", "rowheader": "th", "cell": "td", "gridcell": "td",
}  # fmt: skip
_ARIA_TABLES = etree.XPath(
    ".//*[@role='table' or @role='grid'][not(.//tr)][.//*[@role='columnheader']]"
)


def lift_tables(body: Element) -> Iterator[Element]:
    """Yield the rows of the tables that are now grids. Layout tables stay as they are."""
    for table in _ARIA_TABLES(body):
        _as_html(table)
    waiting = list(body.iter("table"))  # Inner tables come first, so that copies of them are whole.
    while waiting:
        table = waiting.pop()
        if table.get("role") not in ("presentation", "none"):
            waiting += _cut_at_new_headers(table)
            yield from _lift(table)


def _as_html(table: Element) -> None:
    """Elements that only have the roles of a table get its tags."""
    rows = [one for one in table.iter() if one.get("role") == "row"]
    for row in rows:
        row[:] = [one for one in row.iterdescendants() if one.get("role") in _TAGS_BY_ROLE]
        for one in (row, *row):
            one.tag = _TAGS_BY_ROLE[one.get("role", "")]
            for name in ("colspan", "rowspan"):
                one.set(name, settable(one.get(f"aria-{name}", "1")))
    table.tag, table[:] = "table", rows


def _cut_at_new_headers(table: Element) -> list[Element]:
    """Other headers halfway down begin another table. Return the tables that were cut off."""
    rows = rows_of(table)
    length = header_length(rows)
    known = {tuple(row.texts) for row in rows[:length]}
    parts: list[Element] = []
    for above, row in zip(rows[length:], rows[length + 1 :], strict=False) if length else ():
        is_header = row.is_all_th and len(set(row.texts) - {""}) > 1 and not row.has_digits
        is_header = (
            is_header
            and all(cell is None or cell.tag == "th" or cell in row.own for cell in row.cells)
            and len(row.own) > 1
        )
        is_new = is_header and row.section != "tfoot" and (parts or tuple(row.texts) not in known)
        if is_new and (above.is_banner or not above.is_all_th):
            parts.append(table.makeelement("table"))
            (parts[-2] if len(parts) > 1 else table).addnext(parts[-1])
            parts[-1].extend([above.element] * above.is_banner)
        if parts:
            parts[-1].append(row.element)
    return parts


def _lift(table: Element) -> list[Element]:
    rows = rows_of(table)
    length = header_length(rows)
    header = [row for row in rows[:length] if not row.is_banner]
    repeats = {tuple(row.texts) for row in header}
    body = [
        row
        for row in rows[length:]
        if row.section != "tfoot"
        and tuple(row.texts) not in repeats
        and (any(row.texts) or row.element.find(".//img") is not None)
    ]
    if not _holds_data(table, header, body):
        return []
    groups = _groups(body)
    data = [row for row in body if row in groups]
    names = column_names(header, max(len(row.cells) for row in (*header, *data)))
    titles = [row.texts[0] for row in rows[:length] if row.is_banner]
    caption = next(filter(None, (*map(text_in, table.findall("caption")), *titles)), "")
    caption = caption or _heading_above(table)
    digest = f"{crc32('|'.join(names).casefold().encode()):08x}".translate(_LETTERS)
    used: set[Element] = set()
    for row in data:
        _fill(row, names, used)
        row.element.set("class", ROW_CLASS + digest)
        for name, value in ((CAPTION, caption), (GROUP, groups[row])):
            if value:
                row.element.set(name, settable(value))
    table[:] = table.findall("caption")
    if header:
        top = etree.SubElement(etree.SubElement(table, "thead"), "tr")
        for name in names:
            etree.SubElement(top, "th").text = settable(name)
    etree.SubElement(table, "tbody").extend(row.element for row in data)
    headings = set(groups.values())
    notes = [row for row in body if row not in groups and row.texts[0] not in headings]
    if notes := notes + [row for row in rows if row.section == "tfoot"]:
        etree.SubElement(table, "tfoot").extend(row.element for row in notes)
    return [row.element for row in data]


def _holds_data(table: Element, header: Sequence[Row], body: Sequence[Row]) -> bool:
    plain = [row for row in body if not row.is_banner]
    if not plain:
        return False
    parts = ("caption", "thead", "tbody", "tfoot", "tr", "td", "th")
    holders = (table, *table.iterchildren("tbody"), *(row.element for row in body))
    if any(one.tag not in parts and text_in(one) for holder in holders for one in holder):
        return False  # Rows or cells are inside something else, such as a form.
    widths = Counter(len(row.cells) for row in plain)
    width = max(len(row.cells) for row in header) if header else widths.most_common(1)[0][0]
    nested = sum(row.element.find(".//table") is not None for row in plain)
    # Under a header, rows may lack their last cell, or have one more for a button.
    near = (width - 1, width, width + 1) if header and width > 2 else (width,)
    regular = sum(widths[one] for one in near)
    if width < 2 or regular < REGULAR * len(plain) or nested > PAIRED * len(plain):
        return False
    sequels = sum(len(row.own) == 1 and row.cells.count(row.own[0]) > 1 for row in body)
    if sequels > max(2, PAIRED * len(body)) and not body[0].is_banner:
        return False
    if header:
        return True
    texts = [text for row in plain for text in row.texts]
    figures = sum(has_digit(text) and sum(map(str.isalpha, text)) < 3 for text in texts)
    return min(width, len(plain)) > 2 and (figures > FIGURES * len(texts) or _is_grouped(plain))


def _is_grouped(rows: Sequence[Row]) -> bool:
    """Rows of plain text share their first cell. In a layout, such a cell spans just two."""
    heights = Counter(row.cells[0] for row in rows)
    cells = (cell for row in rows for cell in row.own)
    return max(heights.values()) > 2 and not any(
        len(cell) > 1 or cell.get("colspan") or text_in(cell).endswith(":") for cell in cells
    )


def _groups(body: Sequence[Row]) -> dict[Row, str]:
    """Return the rows of data, each with the text of the heading row above it."""
    first, banners = body[0], sum(row.is_banner for row in body)
    has_headings = first.is_banner and (banners > 1 or len(first.cells) > 3 or _is_styled(first))
    groups, heading = {}, ""
    for row in body:
        if row.is_banner and (has_headings or row.is_all_th):
            heading = row.texts[0]
        elif not _is_a_note(row, is_last=row is body[-1]):
            groups[row] = heading
    return groups


def _is_a_note(row: Row, *, is_last: bool) -> bool:
    """A row across the table that is set off from the data, or a last one that sums it up."""
    if row.is_banner:
        return len(row.cells) == 1 or _is_styled(row) or (is_last and len(row.cells) > 3)
    is_spanned = len(row.cells) > 1 and row.cells[0] is row.cells[1]
    return is_last and is_spanned and _TOTAL.search(row.texts[0]) is not None


def _is_styled(row: Row) -> bool:
    cell = row.own[0]
    return len(cell) > 0 or cell.tag == "th" or bool(cell.get("class") or row.element.get("class"))


def _fill(row: Row, names: Sequence[str], used: set[Element]) -> None:
    """Give the row a cell of its own under each name."""
    cells = []
    for at, name in enumerate(names):
        source = row.cells[at] if at < len(row.cells) else None
        if source is None:
            cell = row.element.makeelement("td")
        else:
            cell = source if source in row.own and source not in used else deepcopy(source)
            used.add(source)
        for span in ("colspan", "rowspan"):
            cell.attrib.pop(span, "")
        cell.set(HEADER, settable(name))
        cell.tag = cell.tag if len(names) == 2 else "td"  # Two columns may be labels and values.
        cell.tail = None
        cells.append(cell)
    row.element[:] = cells


def _heading_above(table: Element) -> str:
    for holder in (table, *islice(table.iterancestors(), HEADING_REACH)):
        for before in islice(holder.itersiblings(preceding=True), HEADING_REACH):
            if next(before.iter("table"), None) is not None:
                return ""
            if headings := list(before.iter(*HEADINGS)):
                return text_in(headings[-1])
    return ""
