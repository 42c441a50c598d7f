"""Ranks a tree's lists by how likely each is to be what the pages are about."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import prod, sqrt
from statistics import fmean, median

from schemafilter.pages.furniture import Furniture, words_of
from schemafilter.pages.page import Page
from schemafilter.schema.types import Instance, Kind, SchemaType

LONG_VALUE = 300
"""Characters. Past this, more text is no more evidence that a value is data."""
IMAGE = 6
"""What a picture counts for, in characters: enough for a gallery to be found."""
FULL_PAGE = 30
EXAMPLES = 30
INNER_SHARE = 0.6
"""A list with this share of another's content inside it holds the records; the other, its rows."""
OWN_FIELDS = 2.5
"""With this many fields beside an inner list, an element is a record and no mere section."""


@dataclass(frozen=True)
class Region:
    """A list, and why it ranks where it does."""

    type: SchemaType
    terms: dict[str, float]
    content: float
    """Characters of text that is not the template's."""
    columns: float
    """How many fields vary outside its inner lists, with rare ones counting less."""

    @property
    def score(self) -> float:
        return prod(self.terms.values())


def rank_regions(root: SchemaType, pages: Sequence[Page]) -> list[Region]:
    furniture = Furniture()
    novel = novel_text(root, len(pages))
    regions = {
        one: region
        for one in root.walk()
        if one.kind is Kind.SET and (region := _rate(one, novel, pages, furniture))
    }
    for outer, region in regions.items():
        for inner in (regions[one] for one in outer.walk() if one is not outer and one in regions):
            has_own_fields = region.columns >= OWN_FIELDS and region.columns > inner.columns
            if has_own_fields and region.terms["several"] == 1:
                inner.terms["inside the records"] = 0.5
            elif inner.content >= INNER_SHARE * region.content and inner.terms["fields"] >= 1.5:
                region.terms["holds the records"] = 0.3
    return sorted(regions.values(), key=lambda region: -region.score)


def novel_text(root: SchemaType, pages: int) -> dict[SchemaType, list[tuple[Instance, float]]]:
    """Weigh each text by its length, and by how little it repeats in its type and across pages."""
    weighed = {}
    for one in root.walk():
        if one.kind is not Kind.BASIC or not one.instances or one.instances[0].attribute == "href":
            continue
        counts = Counter(one.values)
        if len(counts) == 1 < len(one.instances):
            continue
        on_pages = Counter(text for text, _ in {(i.text, i.page) for i in one.instances})
        weighed[one] = [
            (
                instance,
                min(len(text := instance.text), IMAGE if instance.attribute else LONG_VALUE)
                / sqrt(counts[text])
                * (0.2 if on_pages[text] == pages > 1 else 1.0),
            )
            for instance in one.instances
        ]
    return weighed


def _rate(
    one: SchemaType,
    novel: dict[SchemaType, list[tuple[Instance, float]]],
    pages: Sequence[Page],
    furniture: Furniture,
) -> Region | None:
    records = [instance for instance in one.instances if instance.nodes]
    if len(records) < 2:
        return None
    sizes: dict[Instance, float] = dict.fromkeys(records, 0.0)
    columns: dict[SchemaType, float] = defaultdict(float)
    for basic in one.walk():
        holders = set()
        for instance, weight in novel.get(basic, ()):
            holder: Instance | None = instance
            while holder is not None and holder not in sizes:
                holder = holder.parent
            if holder is not None:
                sizes[holder] += weight
                holders.add(holder)
        if not basic.instances or not basic.instances[0].attribute:
            columns[basic] = (len(holders) / len(records)) ** 2
        elif not basic.is_constant:
            columns[basic] = 0.5 * min(1.0, len(basic.instances) / len(records)) ** 2
    content = sum(sizes.values())
    if not content:
        return None
    examples = records[:: len(records) // EXAMPLES + 1]
    per_page = Counter(instance.page for instance in records)
    terms = {
        "size": (
            fmean(size**0.7 for size in sizes.values()) * _discounted(len(records), len(pages))
        )
        ** 0.85,
        "called results": 1.0 + 0.5 * _is_called_results(records[0]),
        "fields": min(max(sum(columns.values()), 0.5), 5.0) ** 0.7,
        "even": sqrt(min(1.0, median(sizes.values()) / fmean(sizes.values()) + 0.1)),
        "main": fmean(furniture.worth(instance.nodes[0]) for instance in examples),
        "on every page": len(per_page) / len(pages),
        "several": min(1.0, max(per_page.values()) / 4),
        "seen": _visibility(examples),
    }
    lists = (inner for inner in one.walk() if inner.kind is Kind.SET and inner is not one)
    nested = {basic for inner in lists for basic in inner.walk()}
    return Region(
        one, terms, content, sum(n for basic, n in columns.items() if basic not in nested)
    )


def _discounted(records: int, pages: int) -> float:
    """Past a page's worth, a longer list is hardly likelier: it may be an index or a schedule."""
    usual = FULL_PAGE * pages
    return records if records <= usual else sqrt(usual * records)


def _is_called_results(record: Instance) -> bool:
    near = (record.nodes[0], *islice(record.nodes[0].ancestors(), 3))
    names = (name for node in near for name in (*node.classes, node.get("id") or ""))
    return any(word in ("result", "results") for name in names for word in words_of(name))


def _visibility(records: Sequence[Instance]) -> float:
    """With boxes: records that the browser did not draw are unlikely to be the main ones."""
    drawn: dict[bool, int] = defaultdict(int)
    for record in records:
        if record.page and record.page.boxes:
            box = record.page.box(record.nodes[0])
            drawn[bool(box and box.width > 1)] += 1
    return 1.0 - 0.6 * drawn[False] / max(1, drawn[True] + drawn[False])
