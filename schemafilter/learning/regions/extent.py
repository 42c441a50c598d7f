"""Settles which elements belong to the chosen list: all its kinds of record, and no side box."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from schemafilter.align.siblings import inside_of, table_headers
from schemafilter.classify.decisions import PRESUMED, Scorer, measure
from schemafilter.classify.distance import Comparer
from schemafilter.errors import InputError
from schemafilter.learning.regions.region import SEVERAL_FIELDS, Region
from schemafilter.pages.furniture import Furniture
from schemafilter.pages.nodes import Node
from schemafilter.plugin.registry import Registry
from schemafilter.schema.types import Instance, SchemaType

LEAST_SHARE = 0.25
"""Another kind of record is at least this frequent beside the main kind; adverts are rarer."""
LEAST_RECORDS = 3
LEAST_CONTENT = 0.4
"""Its records also say at least this much, against those of the main kind."""

_ADVERT = re.compile(r"\W*(?:ads?|advert\w*|sponsored.*|promoted.*|anzeige|publicité)\W*", re.I)


def whole_list(best: Region, regions: Sequence[Region], registry: Registry) -> SchemaType:
    marks = Comparer(registry.features.values()).marks
    kinds = [best.type] + [
        one.type
        for one in regions
        if (_is_another_kind(one, best) or _continues(one, best))
        and marks(one.records[0]) in map(marks, best.examples)
    ]
    records = best.type
    if len(kinds) > 1:
        instances = [instance for kind in kinds for instance in kind.instances]
        pages = list(dict.fromkeys(instance.page for instance in instances))
        instances.sort(
            key=lambda one: (pages.index(one.page), one.page and one.page.order[one.nodes[0]])
        )
        children = [child for kind in kinds for child in kind.children]
        records = replace(records, instances=instances, children=children)
    return _without_margins(_without_table_ends(records))


def wanted_records(records: SchemaType, registry: Registry) -> SchemaType:
    """Leave out the records that plugins' features speak against."""
    features = registry.features_of("record")
    scorer = Scorer({}, bias=PRESUMED).joined_by(features)
    kept = [one for one in records.instances if scorer.judge(one, measure(one, features)).score > 0]
    if not kept:
        names = ", ".join(one.name for one in features)
        raise InputError(f"no record of the list is left by the features {names}")
    return records if len(kept) == len(records.instances) else replace(records, instances=kept)


def _is_another_kind(other: Region, best: Region) -> bool:
    """Search results mix products with articles, say, in one container and under one tag."""
    count, main = len(other.type.instances), len(best.type.instances)
    return (
        other is not best
        and not best.type.instances[0].nodes[0].is_grid_row
        and count >= max(LEAST_RECORDS, LEAST_SHARE * main)
        and other.content / count >= LEAST_CONTENT * best.content / main
        and other.worth >= best.worth
        and other.fields >= SEVERAL_FIELDS
        and not _places(other.type).isdisjoint(_places(best.type))
        and all(len(one.nodes) == 1 for kind in (other, best) for one in kind.type.instances)
        and not any(
            one.is_constant and _ADVERT.fullmatch(one.values[0])
            for one in other.type.walk()
            if not one.children
        )
    )


def _continues(other: Region, best: Region) -> bool:
    """A second list of the very same named markup, as under another heading, is more of it."""
    first, main = other.type.instances[0].nodes[0], best.type.instances[0].nodes[0]
    return (
        other is not best
        and bool(main.roles)
        and (first.tag, first.roles) == (main.tag, main.roles)
        and inside_of(first) == inside_of(main)
        and other.worth >= best.worth
        and best.fields >= SEVERAL_FIELDS
        and other.type not in best.type.walk()
        and best.type not in other.type.walk()
    )


def _without_table_ends(records: SchemaType) -> SchemaType:
    """A table's header, and a last row that sums it up, may have the markup of its records."""
    rows = [one for one in records.instances if not _is_table_end(one.nodes[0])]
    is_whole = len(rows) == len(records.instances) or 2 * len(rows) <= len(records.instances)
    return records if is_whole else replace(records, instances=rows)


def _is_table_end(row: Node) -> bool:
    rows = row.parent.children if row.tag == "tr" and row.parent and row.children else []
    if len(rows) > 2 and row is rows[-1]:
        return row.children[0].get("colspan") not in (
            None,
            "1",
            rows[-2].children and rows[-2].children[0].get("colspan"),
        )
    if rows and row is rows[0]:
        return [cell.text for cell in row.children] == list(table_headers(row).values())
    return False


def _places(records: SchemaType) -> set[object]:
    return {_place(instance) for instance in records.instances[:50] if instance.nodes}


def _place(record: Instance) -> object:
    node = record.nodes[0]
    position = (
        node.parent.parent.children.index(node.parent)
        if node.parent and node.parent.parent and not node.parent.roles
        else 0
    )
    return (
        node.tag,
        position,
        tuple((above.tag, above.roles) for above in node.ancestors() if above.parent),
    )


def _without_margins(records: SchemaType) -> SchemaType:
    """Look-alikes in a side box are no records, if most of the list is in the page's main part."""
    furniture = Furniture()
    holders = [(one, one.nodes[0].parent) for one in records.instances if one.nodes]
    main = [one for one, holder in holders if holder is None or furniture.worth(holder) == 1]
    if len(main) == len(records.instances) or 2 * len(main) <= len(records.instances):
        return records
    return replace(records, instances=main)
