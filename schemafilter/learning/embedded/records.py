"""The schema tree and the wrapper for records that are objects in the embedded data."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence

from schemafilter.learning.compile.own_address import add_own_address
from schemafilter.learning.embedded.columns import (
    JsonColumn,
    columns_of,
    embedded_slots,
    field_of,
    name_columns,
    nested,
    type_of,
)
from schemafilter.learning.embedded.keys import names_for
from schemafilter.learning.embedded.regions import JsonRegion
from schemafilter.pages.page import Page
from schemafilter.schema.types import Instance, Kind, SchemaType, assign_ids
from schemafilter.wrapper.model import FORMAT, Learned, Locator, Part, WrapperFile

log = logging.getLogger("schemafilter")

MOST_COLUMNS = 40
"""A site's own objects can have hundreds of keys. The best filled and least nested are kept."""
LEAST_FIT = 0.3
"""An object with less than this share of the usual keys is something else, such as an advert."""

_FIRST = ("title", "name", "url", "price")
_ALWAYS_OF_USE = frozenset({"currency", "availability", "price", "brand", "unit", "in_stock"})
"""Facts about a record even where a few pages all give the same."""


def is_telling(column: JsonColumn) -> bool:
    if column.columns:
        return any(map(is_telling, column.columns))
    if column.path == "position" and all(map(str.isdecimal, column.texts)):
        return False
    return not column.is_constant or next(names_for(column.path)) in _ALWAYS_OF_USE


def record_columns(
    region: JsonRegion, examples: Mapping[str, str], *, all_fields: bool
) -> list[JsonColumn]:
    """Return the region's columns that a person would keep, named and in order."""
    if examples:
        return [_by_example(region.columns, name, value) for name, value in examples.items()]
    if all_fields:
        columns = nested(columns_of(region.objects, with_plumbing=True), region.objects)
    else:
        columns = list(filter(is_telling, nested(_without_copies(region.columns), region.objects)))
    if len(columns) > MOST_COLUMNS and not all_fields:
        log.info("Kept %d of %d keys. --all-fields keeps more.", MOST_COLUMNS, len(columns))
        kept = sorted(columns, key=lambda one: one.path.count(".") / 4 - one.fill)[:MOST_COLUMNS]
        columns = [one for one in columns if one in kept]
    _name_main_addresses(columns)
    name_columns(columns)
    return sorted(
        columns, key=lambda one: _FIRST.index(one.name) if one.name in _FIRST else len(_FIRST)
    )


def _name_main_addresses(columns: Sequence[JsonColumn]) -> None:
    """The record's own link and picture are called what they are on a page that shows them."""
    names = {one: next(names_for(one.path)) for one in columns if not one.many}
    owned = {f"{name}_url" for name in names.values()}
    links = (one for one in names if one.kind == "link" and names[one] not in owned)
    images = (one for one in names if one.kind == "image")
    for name, found in (("url", links), ("image", images)):
        if name not in names.values() and (first := next(found, None)):
            first.name = name


def _by_example(columns: Sequence[JsonColumn], name: str, value: str) -> JsonColumn:
    wanted = value.strip().casefold()
    found = next(one for one in columns if wanted in map(str.casefold, one.texts))
    return JsonColumn(found.path, found.cells, found.many, name=name)


def _without_copies(columns: Sequence[JsonColumn]) -> list[JsonColumn]:
    """Flags and small counts agree by chance, so only longer texts are taken for copies."""
    first: dict[object, JsonColumn] = {}
    for column in columns:
        is_long = sum(map(len, set(column.texts))) >= 12
        first.setdefault(tuple(map(tuple, column.cells)) if is_long else column, column)
    return list(first.values())


def compile_region(
    region: JsonRegion,
    columns: Sequence[JsonColumn],
    pages: Sequence[Page],
    learned: Learned,
    *,
    is_by_example: bool,
) -> tuple[SchemaType, SchemaType, WrapperFile]:
    """Return the tree's root, the type of the records in it, and the wrapper."""
    root = SchemaType(Kind.TUPLE, [Instance(page, [page.body]) for page in pages])
    instances = [
        Instance(top.page, parent=top, text="")
        for top, objects in zip(root.instances, region.by_page, strict=True)
        for _ in objects
    ]
    records = SchemaType(Kind.SET if region.is_list else Kind.TUPLE, instances)
    records.children = [type_of(column, instances) for column in columns]
    root.children = [records]
    assign_ids(root)
    slots = embedded_slots()
    fields = [field_of(column, slots) for column in columns]
    learned.pages, learned.records = len(pages), len(instances)
    data = WrapperFile(
        format=FORMAT,
        records="list" if region.is_list else "page",
        learned=learned,
        fields=fields,
        locator=Locator(embedded=region.address, least_fit=LEAST_FIT),
        template=Part(tag=""),
    )
    if not region.is_list and not is_by_example:
        add_own_address(data, pages)
    return root, records, data
