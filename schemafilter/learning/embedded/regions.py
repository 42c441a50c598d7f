"""Finds the places in embedded data that could hold a page's records, and weighs them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from schemafilter.learning.embedded.columns import JsonColumn, columns_of
from schemafilter.learning.embedded.keys import is_aside, is_mostly_plumbing, is_plumbing
from schemafilter.pages.embedded.facts import EmbeddedData
from schemafilter.pages.embedded.paths import walk
from schemafilter.pages.furniture import FURNITURE, Furniture
from schemafilter.pages.page import Page

LONG_VALUE = 80
"""Characters. A longer text counts no more, so that one essay does not outweigh a table."""
SECONDARY = 0.25
"""What a list counts that stands beside or inside the records, or has only a label for a link."""
ENOUGH_FIELDS = 3
"""An object with this many values of its own is a record, and not just a holder of a list."""
MOST_REGIONS = 40
"""Only those with the most keys are looked into: a site's state has thousands of objects."""

_OF_THE_SITE = frozenset(
    "BreadcrumbList WebSite Organization SiteNavigationElement WPHeader WPFooter WPSideBar"
    " ImageObject SearchAction".split()
)


@dataclass(eq=False)
class JsonRegion:
    """The objects at one address, page by page."""

    address: str
    by_page: list[list[object]]
    is_nested: bool = False
    """It is part of each record of another list."""

    @cached_property
    def objects(self) -> list[object]:
        return [one for objects in self.by_page for one in objects]

    @cached_property
    def columns(self) -> list[JsonColumn]:
        return columns_of(self.objects)

    @property
    def is_list(self) -> bool:
        return any(len(objects) > 1 for objects in self.by_page)

    @cached_property
    def own_texts(self) -> list[JsonColumn]:
        """The columns with one text per object that is not always the same."""
        return [c for c in self.columns if c.kind == "text" and not (c.many or c.is_constant)]

    @property
    def title(self) -> JsonColumn | None:
        """The column that says best which object is which."""
        titles = [one for one in self.own_texts if one.is_title and one.fill > 0.5]
        return min(titles, key=lambda one: one.path.count("."), default=None)

    @cached_property
    def weight(self) -> float:
        """About how many characters of data it holds on a page."""
        if len(self.by_page) > 1 and all(one == self.by_page[0] for one in self.by_page):
            return 0.0
        if is_mostly_plumbing(self.address) and len(self.own_texts) < ENOUGH_FIELDS:
            return 0.0
        size = sum(
            min(len(text), LONG_VALUE) * (SECONDARY if column.many else 1.0)
            for column in self.columns
            if column.kind == "text" and not column.is_constant
            for text in set(column.texts)
        )
        doubts = (self.is_nested, is_aside(self.address), len(self.own_texts) < 2)
        return size * SECONDARY ** sum(doubts) / len(self.by_page)


def json_regions(data: Sequence[EmbeddedData]) -> list[JsonRegion]:
    """Return the regions that most of the pages have, the weightiest first."""
    found: dict[str, list[list[object]]] = defaultdict(lambda: [[] for _ in data])
    keys: dict[str, int] = defaultdict(int)
    for number, one in enumerate(data):
        for address, value in _objects_in(one):
            found[address][number].append(value)
            keys[address] += sum(not isinstance(inner, dict | list) for inner in value.values())
    usual = [
        address
        for address, by_page in found.items()
        if 2 * sum(map(bool, by_page)) > len(data) and not is_plumbing(f"{address}.")
    ]
    regions = {address: JsonRegion(address, found[address]) for address in usual}
    lists = [address for address in usual if regions[address].is_list]
    lone = [address for address in usual if not regions[address].is_list]
    chosen = [
        regions[address]
        for some in (lists, lone)
        for address in sorted(some, key=lambda address: -keys[address])[:MOST_REGIONS]
        if keys[address]
    ]
    for region in chosen:
        region.is_nested = any(
            outer.is_list
            and region.address.startswith(f"{outer.address}.")
            and keys[outer.address] >= ENOUGH_FIELDS * len(outer.objects)
            for outer in chosen
        )
    return sorted(chosen, key=lambda one: -one.weight)


def _objects_in(data: EmbeddedData) -> Iterator[tuple[str, dict[str, object]]]:
    for source in ("jsonld", "script"):
        for path, value in walk(data.source(source)):
            if path and isinstance(value, dict) and not is_of_the_site(path):
                yield f"{source}:{path}", value


def is_of_the_site(path: str) -> bool:
    """Whether a path starts at a type of schema.org that describes the site and not the page."""
    return path.partition(".")[0] in _OF_THE_SITE


def shown_texts(pages: Sequence[Page]) -> list[list[str]]:
    """Return what each page shows outside its furniture, less what all of them show."""
    furniture = Furniture()
    texts = [[node for node in page.body.walk() if node.is_text] for page in pages]
    shared = set.intersection(*({n.text for n in nodes} for nodes in texts)) if pages[1:] else set()
    return [
        [
            node.text
            for node in nodes
            if node.text not in shared and furniture.worth(node) > FURNITURE
        ]
        for nodes in texts
    ]
