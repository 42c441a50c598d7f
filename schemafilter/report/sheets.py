"""One page as the report shows it: its records, and their boxes on its picture."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, NamedTuple

from schemafilter.pages.nodes import Node, text_of
from schemafilter.pages.page import Box, Page
from schemafilter.report.columns import ColumnView
from schemafilter.report.picks import Pick, picks_on
from schemafilter.report.picture import Picture, around, take_picture
from schemafilter.schema.steps import Record, plain_text
from schemafilter.wrapper.apply.aligner import START
from schemafilter.wrapper.apply.locating import Found
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.apply.selecting import compiled

MOST_RECORDS = 200
"""Of one page. Nobody reads more, and pointing stays instant."""
NARROWEST_VIEW = 720
"""In pixels. The picture is zoomed in on the records, but no further than to this width."""
MARGIN = 24
TEXT_PADDING = 1
ADDRESS_PADDING = 4
"""A link's box is drawn outside that of its text, so that both can be pointed at."""
SHORTEST_PART = 20
"""Characters. A shorter text may occur in a long value by chance."""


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
    picks: list[Pick] = field(default_factory=list)

    def title_among(self, sheets: Sequence[Sheet]) -> str:
        """The shortest end of its path that tells it from the others: many are index.html."""
        parts = PurePath(self.name).parts
        others = [PurePath(sheet.name).parts for sheet in sheets if sheet.name != self.name]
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

    def as_data(self) -> dict[str, Any]:
        """What correct.js works on."""
        picks = []
        for pick in self.picks:
            box = self.picture and self.picture.box_of(_texts([pick.node]) or [pick.node])
            places = [pick.record, pick.cell, pick.kin, pick.item]
            picks.append([pick.text, pick.link, box and list(map(round, box)), *places])
        return {"name": self.name, "records": self.records, "picks": picks}


def sheet_of(page: Page, reading: Reading, columns: Sequence[ColumnView], visual: str) -> Sheet:
    page = reading.page or page
    found = reading.found[:MOST_RECORDS]
    sheet = Sheet(page.name, reading, picks=picks_on(page, [record.nodes for record in found]))
    picture = sheet.picture = take_picture(page, visual)
    if picture is None:
        return sheet
    for number, (record, place) in enumerate(zip(sheet.records, found, strict=False)):
        if place.nodes != [page.body] and (box := picture.box_of(place.nodes)):
            sheet.marks.append(Mark(box, number))
        picks = [
            pick for pick in sheet.picks if pick.record == number and picture.box_of([pick.node])
        ]
        for column, nodes, is_address in _places(page, record, place, columns, picks):
            if box := picture.box_of(nodes if is_address else _texts(nodes)):
                box = _padded(box, ADDRESS_PADDING if is_address else TEXT_PADDING)
                sheet.marks.append(Mark(box, number, column, is_address))
    # The last one is on top, and gets the pointer.
    sheet.marks.sort(key=lambda mark: (bool(mark.column), -mark.box.width * mark.box.height))
    return sheet


def _places(
    page: Page, record: Record, found: Found, columns: Sequence[ColumnView], picks: Sequence[Pick]
) -> Iterator[tuple[ColumnView, Sequence[Node], bool]]:
    """Yield where each value of a record stands, and whether it is an address."""
    by_slot = {slot: column for top in columns for column in top.walk() for slot in column.slots}
    placed = set()
    for hit in found.match.hits:
        is_shown = hit.nodes and hit.attribute != START and (hit.attribute or text_of(hit.nodes))
        if is_shown and (column := by_slot.get(hit.slot)):
            placed.add(column.key.partition(".")[0])
            yield column, hit.nodes, bool(hit.attribute)
    # A selector or a step gives a value without its place, so that is looked for.
    for column in (column for column in columns if column.key not in placed):
        is_address = column.kind.startswith(("link", "image"))
        xpaths = column.xpaths if found.nodes == [page.body] else ()
        selected = {element for xpath in xpaths for element in _elements(page, xpath)}
        near = [pick for pick in picks if not selected.isdisjoint(_lineage(pick.node))] or picks
        value = record.get(column.name)
        for text in filter(None, map(plain_text, value if isinstance(value, list) else [value])):
            for pick in _showing(text, near):
                yield column, [pick.node], is_address


def _showing(text: str, picks: Sequence[Pick]) -> list[Pick]:
    """The first that is the text, or else the first that holds it, or else those that it joins."""
    return (
        [pick for pick in picks if text in (pick.text, pick.link)][:1]
        or [pick for pick in picks if text in pick.text and pick.node.tag != "img"][:1]
        or [pick for pick in picks if len(pick.text) >= SHORTEST_PART and pick.text in text]
    )


def _elements(page: Page, xpath: str) -> list[Any]:
    found = compiled(xpath)(page.root)
    return found if isinstance(found, list) else []


def _lineage(node: Node) -> Iterator[object]:
    return (holder.element for holder in (node, *node.ancestors()) if not holder.is_text)


def _texts(nodes: Sequence[Node]) -> list[Node]:
    return [node for top in nodes for node in top.walk() if node.is_text]


def _padded(box: Box, by: int) -> Box:
    return Box(box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by)
