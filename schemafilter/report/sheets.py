"""One page as the report shows it: its records, and their boxes on its picture."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from schemafilter.pages.nodes import Node, text_of
from schemafilter.pages.page import Box, Page
from schemafilter.report.columns import ColumnView
from schemafilter.report.picture import Picture, around, take_picture
from schemafilter.schema.steps import Record, plain_text
from schemafilter.wrapper.apply.aligner import START, Hit
from schemafilter.wrapper.apply.reading import Reading

MOST_RECORDS = 200
"""Of one page. Nobody reads more, and pointing stays instant."""
NARROWEST_VIEW = 720
"""In pixels. The picture is zoomed in on the records, but no further than to this width."""
MARGIN = 24
TEXT_PADDING = 1
ADDRESS_PADDING = 4
"""A link's box is drawn outside that of its text, so that both can be pointed at."""


class Mark(NamedTuple):
    """A box on the picture: a value, or without a column a whole record."""

    box: Box
    record: int
    column: ColumnView | None = None
    is_address: bool = False


@dataclass(eq=False)
class Sheet:
    name: str
    reading: Reading
    picture: Picture | None = None
    marks: list[Mark] = field(default_factory=list)

    def title_among(self, sheets: Sequence[Sheet]) -> str:
        """The shortest end of its path that tells it from the others: many are index.html."""
        parts = PurePath(self.name).parts
        others = [PurePath(one.name).parts for one in sheets if one.name != self.name]
        for length in range(1, len(parts)):
            if all(other[-length:] != parts[-length:] for other in others):
                return "/".join(parts[-length:])
        return self.name

    @property
    def records(self) -> list[Record]:
        return self.reading.records[:MOST_RECORDS]

    def close_up(self, whole: Box) -> Box:
        """Return the upright strip of the picture that has the values."""
        used = around(mark.box for mark in self.marks) or whole
        width = min(max(used.width + 2 * MARGIN, NARROWEST_VIEW), whole.width)
        left = min(max(used.x + (used.width - width) / 2, 0), whole.width - width)
        return Box(left, 0, width, whole.height)


def sheet_of(page: Page, reading: Reading, columns: Sequence[ColumnView], visual: str) -> Sheet:
    page = reading.page or page
    sheet = Sheet(page.name, reading)
    by_slot = {slot: one for top in columns for one in top.walk() for slot in one.slots}
    values = [
        (number, hit, column)
        for number, (record, found) in enumerate(zip(sheet.records, reading.found, strict=False))
        for hit in found.match.hits
        if hit.attribute != START and (hit.attribute or text_of(hit.nodes))
        for column in (by_slot.get(hit.slot), *_cut_from(hit, record, columns))
        if column
    ]
    texts = (text for _, hit, _ in values for text in _texts(hit))
    picture = sheet.picture = take_picture(page, texts, visual)
    if picture is None:
        return sheet
    for number, found in enumerate(reading.found[:MOST_RECORDS]):
        if found.nodes != [page.body] and (box := picture.box_of(found.nodes)):
            sheet.marks.append(Mark(box, number))
    for number, hit, column in values:
        if box := picture.box_of(hit.nodes if hit.attribute else _texts(hit)):
            box = _padded(box, ADDRESS_PADDING if hit.attribute else TEXT_PADDING)
            sheet.marks.append(Mark(box, number, column, bool(hit.attribute)))
    # The last one is on top, and gets the pointer.
    sheet.marks.sort(key=lambda mark: (bool(mark.column), -mark.box.width * mark.box.height))
    return sheet


def _cut_from(hit: Hit, record: Record, columns: Sequence[ColumnView]) -> Iterator[ColumnView]:
    """Yield the columns that a step has made out of a part of this text."""
    for column in columns:
        if not column.slots and not hit.attribute:
            value = plain_text(record.get(column.name))
            if value and value in text_of(hit.nodes):
                yield column


def _texts(hit: Hit) -> list[Node]:
    return [] if hit.attribute else [one for top in hit.nodes for one in top.walk() if one.is_text]


def _padded(box: Box, by: int) -> Box:
    return Box(box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by)
