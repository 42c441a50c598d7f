"""Reads the fields that a wrapper takes from a page's embedded data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from schemafilter.pages.embedded.facts import EmbeddedData
from schemafilter.pages.embedded.paths import texts_at, values_at
from schemafilter.pages.page import Page
from schemafilter.wrapper.apply.aligner import START, Hit
from schemafilter.wrapper.model import Field, WrapperFile


def fact_hits(page: Page, fields: Sequence[Field]) -> list[Hit]:
    """Return the hits of the fields that name a fact of the whole page."""
    data = EmbeddedData(page)
    return [hit for field in fields for hit in _hits(*data.locate(field.fact), field)]


def embedded_records(page: Page, wrapper: WrapperFile) -> list[tuple[list[Hit], float]] | str:
    """Return the hits and the fit of each record at the wrapper's address, or what is wrong."""
    address, is_list = wrapper.locator.embedded, wrapper.records == "list"
    data, path = EmbeddedData(page).locate(address)
    objects = [one for one in values_at(data, path) if isinstance(one, dict)]
    if not objects:
        return [] if is_list and _is_empty_at(data, path) else f"{address} is gone"
    fields = [one for one in wrapper.fields if one.fact]
    weights = {one.slot: top.fill**2 for top in fields for one in top.walk() if not one.fields}
    total = sum(weights.values()) or 1.0
    records = []
    for record in objects if is_list else objects[:1]:
        hits = [hit for field in fields for hit in _hits(record, field.fact, field)]
        filled = dict.fromkeys(hit.slot for hit in hits if hit.value)
        if (fit := sum(weights[slot] for slot in filled) / total) >= wrapper.locator.least_fit:
            records.append((hits, fit))
    is_sound = 2 * len(records) >= len(objects) if is_list else bool(records)
    return records if is_sound else f"the keys in {address} have changed"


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
    texts = texts_at(data, path, many=field.many)
    for text in texts if field.many else texts[:1]:
        yield Hit(field.slot, text)
