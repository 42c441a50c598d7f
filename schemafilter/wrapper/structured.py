"""Types a wrapper's records. Some columns are written for programs, and follow no locale."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from schemafilter.wrapper.columns import sources_of
from schemafilter.wrapper.model import Field, WrapperFile

if TYPE_CHECKING:
    from schemafilter.values.kinds import ValueKind

_FOR_PROGRAMS = re.compile(r"(?:^|@)(?:content|datetime|value|inner:meta:.*)$")
"""HTML and microdata say how these attributes write a number or a date."""


def typed_as_read(
    records: Iterable[dict[str, Any]],
    wrappers: Mapping[str, WrapperFile],
    kinds: Collection[ValueKind],
) -> Iterator[dict[str, Any]]:
    """Type the records of these wrappers, each column by the rules of its source."""
    from schemafilter.tables.typed import typed_records

    structured = {
        (name, *column) if len(wrappers) > 1 else column
        for name, data in wrappers.items()
        for column in structured_columns(data)
    }
    return typed_records(records, kinds, structured)


def structured_columns(data: WrapperFile) -> Iterator[tuple[str, ...]]:
    """Yield the keys that lead to each such column of the records."""
    parts = data.template.walk()
    slots = {
        slot
        for part in parts
        for name, slot in part.attributes.items()
        if _FOR_PROGRAMS.match(name)
    }

    def within(fields: Sequence[Field]) -> Iterator[tuple[str, ...]]:
        for field in fields:
            yield from ((field.name, *inner) for inner in within(field.fields))
            if _is_structured(field) or (field.slot in slots and not field.select):
                yield (field.name,)

    found = list(within(data.fields))
    for column, origins in sources_of(data).items():
        yield from ((column, *inner) for name, *inner in found if name in origins)


def _is_structured(field: Field) -> bool:
    if not field.select:
        return bool(field.fact)
    first = field.select[0]
    is_attribute = "@" in first.xpath and _FOR_PROGRAMS.search(first.xpath)
    return bool(first.fact or is_attribute or _FOR_PROGRAMS.match(first.attribute))
