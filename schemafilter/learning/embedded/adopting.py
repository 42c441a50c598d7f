"""Lets a wrapper repeat what an extractor took from the embedded data.

A wrapper runs no plugin. So where an extractor gives texts that no node shows, each is traced to
the address that holds the same values, and the wrapper reads that address.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemafilter.errors import InputError
from schemafilter.learning.embedded.columns import JsonColumn, columns_of, name_columns
from schemafilter.learning.embedded.regions import JsonRegion, json_regions
from schemafilter.pages.embedded.facts import EmbeddedData
from schemafilter.pages.embedded.paths import text_of_value
from schemafilter.pages.page import Page
from schemafilter.schema.types import Instance, Kind, SchemaType


def adopt(
    root: SchemaType, pages: Sequence[Page], extractor: str
) -> tuple[JsonRegion, list[JsonColumn]] | None:
    """Return where the extractor's values are, or None if the pages show them."""
    basics = [one for one in root.walk() if one.kind is Kind.BASIC and one.instances]
    unseen = [one for one in basics if not any(map(_is_shown, one.instances))]
    if not unseen:
        return None
    missing = unseen[0]
    for region in json_regions([EmbeddedData(page) for page in pages]):
        columns = columns_of(region.objects, with_plumbing=True)
        traced = {one: found for one in basics if (found := _column_with(one, columns))}
        if absent := [one for one in basics if one not in traced]:
            missing = absent[0] if traced else missing
            continue
        name_columns(list(traced.values()))
        return region, list(traced.values())
    raise InputError(
        f"the extractor {extractor!r} gives values such as {missing.values[0][:40]!r} that a"
        " wrapper could not read again. Either each instance covers nodes, or all are values from"
        " one list or object in the page's JSON"
    )


def _is_shown(instance: Instance) -> bool:
    """Whether the wrapper would get the same text from the instance's nodes."""
    if instance.attribute or not instance.nodes:
        return bool(instance.attribute)
    shown = Instance(instance.page, instance.nodes, ranges=instance.ranges).text
    return "".join(instance.text.split()) in "".join(shown.split())


def _column_with(one: SchemaType, columns: Sequence[JsonColumn]) -> JsonColumn | None:
    wanted = {_comparable(text_of_value(str(text))) for text in one.values} - {""}
    same = [column for column in columns if wanted == set(map(_comparable, column.texts))]
    found = min(same, key=lambda column: not column.path.endswith(one.name or ""), default=None)
    return found and JsonColumn(found.path, found.cells, found.many, name=one.name or "")


def _comparable(text: str) -> str:
    """Python writes the JSON values 4.50 and true as 4.5 and True."""
    try:
        return repr(float(text))
    except ValueError:
        return text.casefold()
