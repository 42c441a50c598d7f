"""Finds the lists in a schema tree, and measures how much data each holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt
from statistics import fmean

from schemafilter.classify.values import spaced_sample
from schemafilter.pages.furniture import Furniture
from schemafilter.pages.page import Page
from schemafilter.schema.types import Instance, Kind, SchemaType

LONG_VALUE = 300
"""Characters. Past this, more text is no more evidence that a value is data."""
IMAGE = 6
"""What a picture counts for, in characters: enough for a gallery to be found."""
EVERYWHERE = 0.2
"""What a text counts for if every page has it."""
SEVERAL_FIELDS = 1.8
"""With this many varying values, an element is more than a line or a link."""
EXAMPLES = 16
"""Shares and means settle within this many records."""

NovelText = dict[SchemaType, list[tuple[Instance, float]]]


@dataclass(eq=False)
class Region:
    """A list that may hold the records. A feature with ``of="region"`` gets one."""

    type: SchemaType
    """The set in the schema tree."""
    pages: Sequence[Page] = field(repr=False)
    """All the pages that are learned from, whether or not they have the list."""
    records: list[Instance] = field(repr=False)
    """The list's elements on all the pages."""
    sizes: list[float] = field(repr=False)
    """For each record, the characters of text that are not the template's."""
    fields: float
    """How many of a record's values vary. Rare ones and links count less."""
    own_fields: float
    """The same, outside the lists inside a record."""
    worth: float
    """1 in the page's main part, and less in what the markup calls a menu, footer or side box."""
    outer: Region | None = field(default=None, repr=False)
    """The list that it is in."""
    inner: Region | None = field(default=None, repr=False)
    """The list inside it that holds the most."""

    @cached_property
    def content(self) -> float:
        """The sum of the ``sizes``."""
        return sum(self.sizes)

    @cached_property
    def examples(self) -> Sequence[Instance]:
        """A few of the records, spread evenly."""
        return spaced_sample(self.records, EXAMPLES)


def find_regions(root: SchemaType, pages: Sequence[Page], novel: NovelText) -> list[Region]:
    """Return every list that holds data, outer ones first."""
    furniture = Furniture()
    regions = {
        one: region
        for one in root.walk()
        if one.kind is Kind.SET and (region := _measure(one, novel, pages, furniture))
    }
    for outer in regions.values():
        inside = [regions[one] for one in outer.type.walk() if one in regions][1:]
        outer.inner = max(inside, key=lambda one: one.content, default=None)
        for inner in inside:
            inner.outer = outer
    return list(regions.values())


def novel_text(root: SchemaType, pages: int) -> NovelText:
    """Weigh each text by its length, and by how little it repeats in its type and across pages."""
    weighed = {}
    for one in root.walk():
        if one.kind is not Kind.BASIC or not one.instances:
            continue
        counts = Counter(one.values)
        if len(counts) == 1 < len(one.instances) or one.instances[0].attribute not in (None, "src"):
            continue
        on_pages = Counter(text for text, _ in {(i.text, i.page) for i in one.instances})
        weighed[one] = [
            (
                instance,
                min(len(text := instance.text), IMAGE if instance.attribute else LONG_VALUE)
                / sqrt(counts[text])
                * (EVERYWHERE if on_pages[text] == pages > 1 else 1.0),
            )
            for instance in one.instances
        ]
    return weighed


def _measure(
    one: SchemaType, novel: NovelText, pages: Sequence[Page], furniture: Furniture
) -> Region | None:
    records = [instance for instance in one.instances if instance.nodes]
    if len(records) < 2:
        return None
    sizes: dict[Instance, float] = dict.fromkeys(records, 0.0)
    columns: dict[SchemaType, float] = {}
    for basic in one.walk():
        holders = set()
        for instance, weight in novel.get(basic, ()):
            if holder := next((above for above in instance.lineage() if above in sizes), None):
                sizes[holder] += weight
                holders.add(holder)
        if not basic.instances or not basic.instances[0].attribute:
            columns[basic] = (len(holders) / len(records)) ** 2
        elif basic.instances[0].attribute in ("href", "src") and not basic.is_constant:
            columns[basic] = 0.5 * min(1.0, len(basic.instances) / len(records)) ** 2
    if not any(sizes.values()):
        return None
    lists = (inner for inner in one.walk() if inner.kind is Kind.SET and inner is not one)
    nested = {basic for inner in lists for basic in inner.walk()}
    return Region(
        one,
        pages,
        records,
        list(sizes.values()),
        fields=sum(columns.values()),
        own_fields=sum(share for basic, share in columns.items() if basic not in nested),
        worth=fmean(furniture.worth(r.nodes[0]) for r in spaced_sample(records, EXAMPLES)),
    )
