"""What the classifiers make of a tree's lists, and how sure they are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from schemafilter.classify.decisions import Rated
from schemafilter.learning.regions.extent import wanted_records, whole_list
from schemafilter.learning.regions.ranking import Evidence, rank_regions
from schemafilter.learning.regions.region import NovelText, Region, find_regions, novel_text
from schemafilter.learning.regions.shape import judge_shape, shape_row
from schemafilter.pages.page import Page
from schemafilter.schema.types import Instance, SchemaType

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

LONE_PAGE = 1.1
"""Log-odds. Who gives a single page usually has a list: the fit saw as many pages without one."""
CLOSE = 0.9
"""A list that is likelier than this is hardly ever unseated by boxes."""
NOTABLE = 0.02
"""A list that is less likely than this is not worth a closer look, or a mention."""
SAME_RECORDS = 0.8
"""Two lists are one choice if this share of the records of each is in the other's."""


@dataclass
class Survey:
    """Ranks the lists when it is first asked to."""

    root: SchemaType
    pages: Sequence[Page]
    registry: Registry
    evidence: Evidence | None = None
    """Adds log-odds to each list."""
    lean: float = 0.0
    """Adds log-odds to there being a list of records at all."""
    refine: Callable[[SchemaType], SchemaType] | None = None
    """Turns a list into the records that it stands for, as sections into their items."""

    @cached_property
    def _novel(self) -> NovelText:
        return novel_text(self.root, len(self.pages))

    @cached_property
    def ranked(self) -> list[Rated[Region]]:
        regions = find_regions(self.root, self.pages, self._novel)
        return rank_regions(regions, self.registry, self.evidence)

    @cached_property
    def regions(self) -> list[Region]:
        """Likeliest first."""
        return [one.candidate for one in self.ranked]

    @cached_property
    def shape(self) -> Rated[Region]:
        """How likely it is that the pages are lists. There must be a list on them."""
        best = self.regions[0]
        row = shape_row(self.root, best, self.regions, self._novel, self.registry)
        return judge_shape(row, best, self.registry, self.lean + LONE_PAGE * (len(self.pages) == 1))

    @property
    def is_list(self) -> bool:
        return bool(self.regions) and self.shape.score >= 0

    @cached_property
    def main_list(self) -> SchemaType:
        whole = whole_list(self.regions[0], self.regions, self.registry)
        return wanted_records(self.refine(whole) if self.refine else whole, self.registry)

    @cached_property
    def rivals(self) -> list[Rated[Region]]:
        """The lists that would give other records than the best one, likeliest first."""

        def differs(one: Rated[Region]) -> bool:
            region, chosen = one.candidate, self.main_list.instances
            if _is_among(region.records, chosen):
                return False
            if self.refine is None or one.probability < NOTABLE:
                return True
            return not _is_among(self.refine(region.type).instances, chosen)

        return list(filter(differs, self.ranked[1:]))

    @property
    def confidence(self) -> float:
        """That the best list is the right one, if any is."""
        return max(0.0, 1 - sum(one.probability for one in self.rivals))

    @property
    def could_use_boxes(self) -> bool:
        """Whether the choice of list is close, and a browser would show more than the markup."""
        is_close = bool(self.regions) and self.confidence < CLOSE and self.is_list
        return is_close and all(page.has_style_sheet and not page.boxes for page in self.pages)

    def offer(self, region: Region) -> str:
        first = region.records[0]
        sample = first.text if len(first.text) <= 50 else first.text[:49] + "…"
        number = self.regions.index(region) + 1
        return f'--region {number}: {len(region.records)} of {place_of(first)}, like "{sample}"'


def _is_among(records: Sequence[Instance], chosen: Sequence[Instance]) -> bool:
    """Whether the records are chosen ones, or stand one to one inside or around those."""
    ours = {one.nodes[0] for one in chosen if one.nodes}
    theirs = {one.nodes[0] for one in records if one.nodes}
    if len(ours & theirs) >= SAME_RECORDS * len(theirs):
        return True
    if min(len(ours), len(theirs)) < SAME_RECORDS * max(len(ours), len(theirs)):
        return False
    return any(
        len({above for node in inner for above in node.ancestors()} & outer)
        >= SAME_RECORDS * len(outer)
        for inner, outer in ((ours, theirs), (theirs, ours))
    )


def place_of(instance: Instance) -> str:
    node = instance.nodes[0]
    classes = {
        one: () if one.is_grid_row else one.classes[:1] for one in (node.parent, node) if one
    }
    line = [node] if classes[node] else classes
    return " > ".join(".".join((one.tag, *classes[one])) for one in line)
