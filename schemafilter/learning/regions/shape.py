"""Decides whether the pages hold a list of records, or each page is one record."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import log, log1p
from statistics import fmean
from typing import TYPE_CHECKING

from schemafilter.classify.decisions import Rated, Scorer
from schemafilter.learning.regions.ranking import DECISIVE, RECORDS, region_row
from schemafilter.learning.regions.region import SEVERAL_FIELDS, NovelText, Region
from schemafilter.pages.furniture import Furniture
from schemafilter.pages.nodes import TEXT, Node
from schemafilter.schema.types import Kind, SchemaType

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

USUAL = 0.8
"""A value that this share of the pages has is one of a page's fields."""


def judge_shape(
    row: dict[str, float], best: Region, registry: Registry, lean: float
) -> Rated[Region]:
    """Return how likely it is that the best list holds the records."""
    scorer = Scorer.load("shape" if len(best.pages) > 1 else "lone_shape")
    scorer = scorer.joined_by(registry.features_of("region"))
    bias = scorer.bias + lean + DECISIVE * (best.type.name == RECORDS)
    return replace(scorer, bias=bias).judge(best, row)


def shape_row(
    root: SchemaType, best: Region, regions: Sequence[Region], novel: NovelText, registry: Registry
) -> dict[str, float]:
    """The best list's features, and what the pages hold beside it."""
    pages, furniture = best.pages, Furniture()
    alike = [one for one in regions if _looks(one) == _looks(best)]
    inside = {inner for one in alike for inner in one.type.walk()}
    singles = set(outside_lists(root))
    outside = own_text = own_fields = 0.0
    for one, texts in novel.items():
        if one in inside or not one.instances[0].nodes:
            continue
        worth = furniture.worth(one.instances[0].nodes[0]) ** 2
        length = worth * sum(weight for _, weight in texts)
        outside += length
        if one in singles and not one.instances[0].attribute:
            own_text += length
            own_fields += worth * (len(one.instances) >= USUAL * len(pages))
    content = sum(one.content * one.worth for one in alike)
    return region_row(best, registry) | {
        "share_of_the_text": content / (content + outside),
        "text_outside_lists": own_text / (content + own_text),
        "fields_outside_lists": log1p(min(own_fields, 30)),
        "records_in_all_sections": log(min(sum(len(r.records) for r in alike) / len(pages), 60)),
        "plain_lines": _are_plain_lines(best),
        "heading_of_its_own": _own_headings(best),
    }


def outside_lists(root: SchemaType) -> list[SchemaType]:
    listed = {inner for one in root.walk() if one.kind is Kind.SET for inner in one.walk()}
    return [one for one in root.walk() if one not in listed]


def _are_plain_lines(region: Region) -> bool:
    """One text each, and no link: the steps of a recipe, or the points of a job advert."""
    links = (one for one in region.type.walk() if one.instances and one.instances[0].attribute)
    is_linked = any(2 * len(one.instances) > len(region.records) for one in links)
    is_prose = region.records[0].nodes[0].tag in ("p", TEXT)
    return region.fields < SEVERAL_FIELDS and (is_prose or not is_linked)


def _own_headings(region: Region) -> float:
    """Pages of one list share their heading, but for a number or the words searched for."""
    headings = [page.root.find(".//h1") for page in region.pages]
    words = [set(Node(one).text.lower().split()) for one in headings if one is not None]
    is_in_records = region.records[0].nodes[0].element.find(".//h1") is not None
    if is_in_records or len(words) < len(headings) or not all(words):
        return 0.0
    return 1 - len(set.intersection(*words)) / fmean(map(len, words))


def _looks(region: Region) -> object:
    """Lists with the same named markup are sections of one list, as in an index."""
    node = region.records[0].nodes[0]
    around = node.parent.roles if node.parent else frozenset()
    return (node.tag, node.roles, around) if node.roles or around else region.type
