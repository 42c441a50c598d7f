"""Decides which of a tree's lists is what the pages are about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import log, log1p
from statistics import fmean, median
from typing import TYPE_CHECKING

from schemafilter.classify.decisions import Rated, Scorer, measure
from schemafilter.learning.regions.region import Region

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

Evidence = Callable[[Region], float]
"""Log-odds for a list that only the caller knows of, such as that it has the fields asked for."""

FULL_PAGE = 30
"""Past a page's worth of records, a longer list is hardly likelier: it may be an index."""
RECORDS = "records"
"""A pass or a tree file picks the list by giving its set this name."""
DECISIVE = 100.0
"""Log-odds that no fitted evidence outweighs."""


def rank_regions(
    regions: Sequence[Region], registry: Registry, evidence: Evidence | None = None
) -> list[Rated[Region]]:
    """Return the lists, likeliest first."""
    scorer = Scorer.load("region").joined_by(registry.features_of("region"))
    scorer = replace(scorer, weights={**scorer.weights, "named_records": DECISIVE, "asked_for": 1})
    rows = [region_row(one, registry) for one in regions]
    for one, row in zip(regions, rows, strict=True):
        row["named_records"] = one.type.name == RECORDS
        row["asked_for"] = evidence(one) if evidence else 0.0
    return scorer.rank(regions, rows)


def region_row(region: Region, registry: Registry) -> dict[str, float]:
    """The registered features, and what the tree itself says, which needs no plugin."""
    per_page = Counter(one.page for one in region.records)
    count, mean = len(region.records) / len(region.pages), fmean(region.sizes)
    inner, outer = region.inner, region.outer
    inner_share = inner.content / region.content if inner else 0.0
    outer_share = region.content / outer.content if outer else 0.0
    return {
        "amount_of_data": log1p(fmean(size**0.7 for size in region.sizes) * min(count, FULL_PAGE)),
        "record_count": log(min(count, FULL_PAGE)),
        "few_records": max(0, 4 - max(per_page.values())),
        "record_size": log1p(min(mean, 200)),
        "field_count": log(min(max(region.fields, 0.5), 5)),
        "own_field_count": log(min(max(region.own_fields, 0.5), 4)),
        "even_sizes": min(1.0, median(region.sizes) / mean),
        "in_main_part": log(region.worth),
        "on_every_page": len(per_page) / len(region.pages),
        # The level: sections hold little but a list, and a record's inner list is a small part.
        "holds_a_list": inner_share**2,
        "holds_records": inner_share**2 * (inner is not None and inner.fields >= 1.5),
        "fills_sections": outer_share**2,
        "inside_records": (
            min(outer.own_fields, 4) * min(len(outer.records) / len(outer.pages) / 4, 1) ** 2
            if outer
            else 0.0
        ),
    } | measure(region, registry.features_of("region"))
