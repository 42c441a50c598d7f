"""Lays JSON objects out as columns, and makes each a type of the schema tree and a field."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from schemafilter.learning.embedded.keys import is_mostly_plumbing, is_plumbing, is_title, names_for
from schemafilter.pages.embedded.paths import texts_by_path, values_at
from schemafilter.schema.types import Instance, Kind, SchemaType
from schemafilter.wrapper.model import Field

SAMPLES = 3
SAMPLE_LENGTH = 80
MOST_PATHS = 300
"""Objects with keys of their own, such as dates, would otherwise make a square table."""

_ADDRESS = re.compile(r"(?:https?:)?/\S*")
_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|gif|avif|svg)\b", re.IGNORECASE)
_PICTURE_KEY = re.compile(r"image|img|photo|picture|thumb", re.IGNORECASE)
_OF_A_PICTURE = re.compile(r"(?:image|img|photo|picture|thumb).*(?:width|height|type|alt)$", re.I)


@dataclass(eq=False)
class JsonColumn:
    """The values at one path in each of some objects."""

    path: str
    cells: list[list[str]]
    many: bool = False
    columns: list[JsonColumn] = field(default_factory=list)
    """For an array of objects, their columns. Its own cells hold a blank for each object."""
    name: str = ""

    @property
    def texts(self) -> list[str]:
        return [text for cell in self.cells for text in cell]

    @property
    def fill(self) -> float:
        return sum(map(bool, self.cells)) / len(self.cells)

    @property
    def is_constant(self) -> bool:
        return len(self.cells) > 1 and all(cell == self.cells[0] for cell in self.cells)

    @property
    def kind(self) -> Literal["text", "link", "image", "objects"]:
        if self.columns:
            return "objects"
        if not all(map(_ADDRESS.fullmatch, self.texts)):
            return "text"
        is_picture = _PICTURE_KEY.search(self.path) or all(map(_PICTURE.search, self.texts))
        return "image" if is_picture else "link"

    @property
    def is_title(self) -> bool:
        return self.kind == "text" and not self.many and is_title(self.path)


def columns_of(objects: Sequence[object], *, with_plumbing: bool = False) -> list[JsonColumn]:
    """Return a flat column for each path that has text in any of the objects."""
    rows = [texts_by_path(one) for one in objects]
    columns = []
    fills = Counter(path for row in rows for path in row)
    wanted = [path for path in fills if with_plumbing or not _is_noise(path)]
    usual = set(sorted(wanted, key=lambda path: -fills[path])[:MOST_PATHS])
    for path in wanted:
        if path in usual:
            cells = [row.get(path, []) for row in rows]
            holders = [one for one, cell in zip(objects, cells, strict=True) if cell]
            columns.append(JsonColumn(path, cells, many=bool(array_on(holders, path))))
    return columns


def _is_noise(path: str) -> bool:
    above = path.rpartition(".")[0]
    return is_plumbing(path) or is_mostly_plumbing(above) or bool(_OF_A_PICTURE.search(path))


def array_on(objects: Sequence[object], path: str) -> str:
    """Return the start of a path up to its first array, if it runs through one.

    >>> array_on([{"stock": {"sizes": [{"name": "S"}]}}], "stock.sizes.name")
    'stock.sizes'
    """
    steps, holders = path.split("."), list(objects)
    for length, step in enumerate(steps, 1):
        if "*" in step or any(isinstance(h, dict) and type(h.get(step)) is list for h in holders):
            return ".".join(steps[:length])
        holders = values_at(holders, step)
    return ""


def nested(columns: Sequence[JsonColumn], objects: Sequence[object]) -> list[JsonColumn]:
    """Gather the columns that come from one array of objects, so that their values stay paired."""
    arrays: dict[str, list[JsonColumn]] = {}
    for column in columns:
        array = array_on(objects, column.path) if column.many else ""
        arrays.setdefault(array or column.path, []).append(column)
    result = []
    for array, members in arrays.items():
        elements = [values_at(one, array) for one in objects]
        wanted = {one.path.removeprefix(f"{array}.") for one in members}
        inner = columns_of(values_at(elements, ""), with_plumbing=True) if len(members) > 1 else []
        if len(inner := [one for one in inner if one.path in wanted]) > 1:
            result.append(JsonColumn(array, [[""] * len(e) for e in elements], True, inner))
        else:
            result += members
    return result


def name_columns(columns: Sequence[JsonColumn], taken: Collection[str] = ()) -> None:
    """Name those that have no name yet. The shortest paths choose first."""
    used = {*taken, *(one.name for one in columns)}
    for column in sorted(columns, key=lambda one: one.path.count(".")):
        name_columns(column.columns)
        if not column.name:
            names = list(names_for(column.path))
            numbered = (f"{names[0]}_{number}" for number in count(2))
            column.name = next((n for n in names if n not in used), "") or next(
                name for name in numbered if name not in used
            )
            used.add(column.name)


def type_of(column: JsonColumn, records: Sequence[Instance]) -> SchemaType:
    """Return the column's part of the schema tree. Its instances are texts without nodes."""
    instances = [
        Instance(record.page, parent=record, text=text)
        for record, cell in zip(records, column.cells, strict=True)
        for text in cell
    ]
    if column.columns:
        children = [type_of(inner, instances) for inner in column.columns]
        return SchemaType(Kind.SET, instances, children, name=column.name)
    if not column.many:
        return SchemaType(Kind.BASIC, instances, name=column.name)
    values = [Instance(one.page, parent=one, text=one.text) for one in instances]
    return SchemaType(Kind.SET, instances, [SchemaType(Kind.BASIC, values, name=column.name)])


def field_of(column: JsonColumn, slots: Iterator[str], address: str = "") -> Field:
    """``address`` is what stands before the column's path, if that is not from the record."""
    samples = [text[:SAMPLE_LENGTH] for text in dict.fromkeys(column.texts) if text]
    return Field(
        name=column.name,
        slot=next(slots),
        kind=column.kind,
        many=column.many,
        fact=address + column.path,
        fill=round(column.fill, 2),
        samples=samples[:SAMPLES],
        fields=[field_of(inner, slots) for inner in column.columns],
    )


def embedded_slots() -> Iterator[str]:
    return (f"e{number}" for number in count(1))
