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
from schemafilter_lifts.grid import Row, column_names, has_digit, header_length, number_in, rows_of
from schemafilter_lifts.trees import HEADINGS, text_in

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

HEADER = "schemafilter-header"
ROW_CLASS = "grid-row-"
DOUBT = "schemafilter-doubt"
CAPTION = "schemafilter-caption"
GROUP = "schemafilter-group"
"""The attributes that give a row its table's caption, and the heading row that it is under."""

REGULAR = 0.6
"""In a data table, at least this share of the rows is as wide as the header."""
PAIRED = 0.3
"""With more banner rows or inner tables than this share, a record is more than a row of cells."""
FIGURES = 0.6
"""Without a header, more than this share of figures tells data from labelled values or layout."""
MOST_COPIED = 50
"""Elements. Of a spanning cell with more, the other places get only the text."""
HEADING_REACH = 3
"""How many elements may wrap a table below its heading, and how many may stand between them."""

_TOTAL = re.compile(
    r"(?:grand |sub-?)?(?:totaa?le?s?|sum(?:m[ae])?|gesamt\w*|somm[ae]|razem"
    r"|итого|всего|合[計计]|합계|المجموع)(?: ?\(.*\))? ?:?",
    re.IGNORECASE,
)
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
    rows = [row for row in table.iter() if row.get("role") == "row"]
    for row in rows:
        row[:] = [cell for cell in row.iterdescendants() if cell.get("role") in _TAGS_BY_ROLE]
        for element in (row, *row):
            element.tag = _TAGS_BY_ROLE[element.get("role", "")]
            for name in ("colspan", "rowspan"):
                element.set(name, settable(element.get(f"aria-{name}", "1")))
    if all(cell.get("rowspan") == "1" for row in rows for cell in row):
        _fill_skipped_columns(rows)
    table.tag, table[:] = "table", rows


def _fill_skipped_columns(rows: Sequence[Element]) -> None:
    """A cell says by ``aria-colindex`` where it stands, since its row may leave others out."""
    columns = sorted({number_in(cell, "aria-colindex") for row in rows for cell in row})
    places = {column: place for place, column in enumerate(columns)}
    for row in rows if len(columns) <= max(map(len, rows), default=0) else ():
        place = 0
        for cell in list(row):
            while place < places[number_in(cell, "aria-colindex")]:
                cell.addprevious(row.makeelement("td"))
                place += 1
            place += number_in(cell, "colspan")


def _cut_at_new_headers(table: Element) -> list[Element]:
    """Other headers halfway down begin another table. Return the tables that were cut off."""
    rows = rows_of(table)
    length = header_length(rows)
    known = {tuple(row.texts) for row in rows[:length]}
    parts: list[Element] = []
    for above, row in zip(rows[length:], rows[length + 1 :], strict=False) if length else ():
        is_new = _is_another_header(row, above, known) and (parts or tuple(row.texts) not in known)
        if is_new and (above.is_banner or not above.is_all_th):
            parts.append(table.makeelement("table"))
            (parts[-2] if len(parts) > 1 else table).addnext(parts[-1])
            parts[-1].extend([above.element] * above.is_banner)
        if parts:
            parts[-1].append(row.element)
    return parts


def _is_another_header(row: Row, above: Row, known: set[tuple[str, ...]]) -> bool:
    """A record may be set in ``th`` too, so something more must set a header apart."""
    if not row.is_all_th or row.has_digits or len(set(row.texts) - {""}) < 2:
        return False
    if row.section == "tfoot" or len(row.own) < 2:
        return False
    if any(cell is not None and cell.tag != "th" and cell not in row.own for cell in row.cells):
        return False
    return (
        len(row.cells) != len(above.cells)
        or above.is_banner
        or above.has_digits
        or row.element.getparent() is not above.element.getparent()
        or any(cell.get("scope") == "col" for cell in row.own)
        or any(set(names).intersection(filter(None, row.texts)) for names in known)
    )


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
    _doubt_short_rows(data, len(names))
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
    if any(child.tag not in parts and text_in(child) for holder in holders for child in holder):
        return False  # Rows or cells are inside something else, such as a form.
    widths = Counter(len(row.cells) for row in plain)
    width = max(len(row.cells) for row in header) if header else widths.most_common(1)[0][0]
    nested = sum(row.element.find(".//table") is not None for row in plain)
    # Under a header, rows may lack their last cell, or have one more for a button.
    near = (width - 1, width, width + 1) if header and width > 2 else (width,)
    regular = sum(widths[count] for count in near)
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
        elif not _is_a_note(row, body):
            groups[row] = heading
    return groups


def _is_a_note(row: Row, body: Sequence[Row]) -> bool:
    """A row across the table that is set off from the data, or a last one that sums it up."""
    is_last = row is body[-1]
    if row.is_banner:
        return len(row.cells) == 1 or _is_styled(row) or (is_last and len(row.cells) > 3)
    is_spanned = len(row.cells) > 1 and row.cells[0] is row.cells[1]
    return is_last and is_spanned and bool(_TOTAL.fullmatch(row.texts[0]) or _sums_up(body))


def _sums_up(rows: Sequence[Row]) -> bool:
    """Whether a figure in the last row is the sum of its column."""
    last = rows[-1].texts
    for column in range(2, len(last)):
        cells = (row.texts[column] for row in rows if column < len(row.cells))
        *parts, total = (int(re.sub(r"\D", "", text)[:18] or 0) for text in cells)
        if sum(parts) == total > max(parts, default=0):
            return True
    return False


def _is_styled(row: Row) -> bool:
    cell = row.own[0]
    return len(cell) > 0 or cell.tag == "th" or bool(cell.get("class") or row.element.get("class"))


def _fill(row: Row, names: Sequence[str], used: set[Element]) -> None:
    """Give the row a cell of its own under each name."""
    cells, own = [], set(row.own)
    for at, name in enumerate(names):
        source = row.cells[at] if at < len(row.cells) else None
        if source is None:
            cell = row.element.makeelement("td")
        else:
            cell = source if source in own and source not in used else _copy_of(source)
            used.add(source)
        for span in ("colspan", "rowspan"):
            cell.attrib.pop(span, "")
        cell.set(HEADER, settable(name))
        cell.tag = cell.tag if len(names) == 2 else "td"  # Two columns may be labels and values.
        cell.tail = None
        cells.append(cell)
    row.element[:] = cells


def _copy_of(cell: Element) -> Element:
    """Copies of inner tables would multiply at each level, so only the first place has them."""
    if next(islice(cell.iter(), MOST_COPIED, None), None) is None and cell.find(".//table") is None:
        return deepcopy(cell)
    copy = cell.makeelement("td")
    copy.text = settable(text_in(cell)) if cell.find(".//table") is None else None
    return copy


def _doubt_short_rows(rows: Sequence[Row], width: int) -> None:
    """A row that lacks a cell in the middle has its figures under the wrong headers."""
    full = [row for row in rows if len(row.cells) == width]
    kinds = {tuple(map(has_digit, row.texts[-2:])) for row in full}
    for row in rows if len(full) > 2 and kinds in ({(False, True)}, {(True, False)}) else ():
        if len(row.cells) == width - 1 and has_digit(row.texts[-1]) == has_digit(full[0].texts[-1]):
            problem = f"of the row {row.texts[0][:40]!r}: it lacks a cell, so its values have moved"
            row.element.set(DOUBT, settable(problem))


def _heading_above(table: Element) -> str:
    for holder in (table, *islice(table.iterancestors(), HEADING_REACH)):
        for before in islice(holder.itersiblings(preceding=True), HEADING_REACH):
            if next(before.iter("table"), None) is not None:
                return ""
            if headings := list(before.iter(*HEADINGS)):
                return text_in(headings[-1])
    return ""
