"""Reads the fields that a wrapper takes from a page's embedded data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from schemafilter.pages.embedded.facts import EmbeddedData
from schemafilter.pages.embedded.paths import texts_at, values_at
from schemafilter.pages.page import Page
from schemafilter.wrapper.apply.aligner import START, Hit
from schemafilter.wrapper.model import Field, WrapperFile


def uses_embedded_data(wrapper: WrapperFile) -> bool:
    return bool(wrapper.locator.embedded) or any(field.fact for field in wrapper.fields)


def fact_hits(page: Page, fields: Sequence[Field]) -> list[Hit]:
    """Return the hits of the fields that name a fact of the whole page."""
    data = EmbeddedData(page)
    return [hit for one in fields if one.fact for hit in _hits(*data.locate(one.fact), one)]


def embedded_records(page: Page, wrapper: WrapperFile) -> list[list[Hit]] | None:
    """Return the hits in each object at the wrapper's address, or None if nothing is there."""
    data, path = EmbeddedData(page).locate(wrapper.locator.embedded)
    objects = [one for one in values_at(data, path) if isinstance(one, dict)]
    if not objects:
        return [] if wrapper.records == "list" and _is_empty_at(data, path) else None
    return [
        [hit for one in wrapper.fields if one.fact for hit in _hits(record, one.fact, one)]
        for record in (objects if wrapper.records == "list" else objects[:1])
    ]


def _is_empty_at(data: object, path: str) -> bool:
    """Whether the list is there without elements, as after a search without results."""
    above, _, key = path.removesuffix(".*").rpartition(".")
    holders = values_at(data, above)
    return any(isinstance(one, dict) and one.get(key) in ([], [[]], {}) for one in holders)


def _hits(data: object, path: str, field: Field) -> Iterator[Hit]:
    if field.fields:
        for element in values_at(data, path):
            yield Hit(field.slot, "", (), START)
            for inner in field.fields:
                yield from _hits(element, inner.fact, inner) if inner.fact else ()
        return
    texts = texts_at(data, path)
    for text in texts if field.many else texts[:1]:
        yield Hit(field.slot, text, (), "" if field.kind == "text" else field.kind)
