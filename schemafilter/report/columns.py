"""A wrapper's fields as its records have them, after any renames, splits and joins."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from schemafilter.report.document import colour
from schemafilter.schema.steps import Record, plain_text
from schemafilter.wrapper.columns import shown_names
from schemafilter.wrapper.model import Field
from schemafilter.wrapper.wrapper import Wrapper


@dataclass(frozen=True)
class ColumnView:
    name: str
    key: str
    """What ties it to its boxes and cells. The keys inside "2" are "2.0", "2.1" and so on."""
    colour: str
    kind: str
    label: str
    fill: float
    confidence: float | None
    sample: str
    slots: frozenset[str]
    """The template's slots that fill it. The second half of a split field has none."""
    xpaths: list[str]
    children: dict[str, ColumnView]

    def walk(self) -> Iterator[ColumnView]:
        yield self
        for child in self.children.values():
            yield from child.walk()


def columns_of(wrapper: Wrapper, records: Sequence[Record]) -> list[ColumnView]:
    shown = shown_names(wrapper.data)
    origins = {
        name: [field for field in wrapper.data.fields if shown.get(field.name) == name]
        for name in wrapper.columns
    }
    return list(_columns(origins, records, "", 0).values())


def _columns(
    origins: dict[str, list[Field]], records: Sequence[Record], above: str, first_colour: int
) -> dict[str, ColumnView]:
    columns = {}
    for number, (name, fields) in enumerate(origins.items()):
        key, values = f"{above}{number}", [record.get(name) for record in records]
        texts = list(filter(None, map(plain_text, values)))
        nested = {inner.name: [inner] for inner in fields[0].fields} if len(fields) == 1 else {}
        columns[name] = ColumnView(
            name,
            key,
            colour(first_colour),
            _kind(fields),
            fields[0].label if fields else "",
            len(texts) / len(values) if values else 0.0,
            min(
                (field.confidence for field in fields if field.confidence is not None), default=None
            ),
            texts[0] if texts and not nested else "",
            frozenset(inner.slot for field in fields for inner in field.walk()),
            [selector.xpath for field in fields for selector in field.select if selector.xpath],
            _columns(nested, _objects(values), f"{key}.", first_colour + 1),
        )
        first_colour += len(list(columns[name].walk()))
    return columns


def _kind(fields: Sequence[Field]) -> str:
    if len(fields) != 1:
        return "text"
    (field,) = fields
    return f"{field.kind} list" if field.many and field.kind != "objects" else field.kind


def _objects(values: Sequence[Any]) -> list[Record]:
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in items if isinstance(item, dict)]
