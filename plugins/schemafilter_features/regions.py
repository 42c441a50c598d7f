"""What a list looks like, and where it stands on its page. None of it reads a language."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice, pairwise
from math import log, log1p, sqrt
from typing import TYPE_CHECKING

from schemafilter import DATA_TYPES, form_of
from schemafilter_features.layout import HEADINGS, layout_of, stems

if TYPE_CHECKING:
    from schemafilter import Box, Instance, Node, Region

MOST_NODES = 120
"""A record is read no further."""
NEAR = 60
"""In nodes: how far from a list its pager may stand."""

_FACT = re.compile(f"{DATA_TYPES['price']}|{DATA_TYPES['day']}", re.IGNORECASE)
_NUMBERED = re.compile(r"\d{3}|\.(?:pdf|docx?|xlsx?)\b", re.IGNORECASE)


def fmean(numbers: Iterable[float]) -> float:
    """Several times as quick as the standard library's, which matters with so many small lists."""
    found = list(numbers)
    return sum(found) / len(found)


class _Sample:
    """A few of a region's records, read once for all the features."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self.nodes = [list(_nodes_of(one)) for one in region.examples]
        self.texts = [" ".join(n.text for n in nodes if n.is_text) for nodes in self.nodes]
        self.links = [[n for n in nodes if n.tag == "a" and n.get("href")] for nodes in self.nodes]
        page = region.records[0].page
        assert page is not None
        self.page, self.layout = page, layout_of(page)
        self.here = [one.nodes[0] for one in region.records if one.page is page]
        self.first = self.here[0]
        self.around = [self.first, *self.first.ancestors()][:-1]
        self.start = self.layout.order.get(self.first, 0)
        self.end = self.layout.order.get(self.here[-1], 0) + len(self.nodes[-1])

    def within(self, *tags: str) -> bool:
        return any(node.tag in tags or node.get("role") in tags for node in self.around)

    def having(self, *tags: str) -> float:
        return fmean(any(node.tag in tags for node in nodes) for nodes in self.nodes)

    @cached_property
    def main_links(self) -> list[Node]:
        return [max(links, key=lambda link: len(link.text)) for links in self.links if links]

    @cached_property
    def heading_at(self) -> int | None:
        heading = self.layout.heading
        return self.layout.order[heading] if heading else None

    @cached_property
    def boxes(self) -> list[Box]:
        """Those of the records that a visitor sees."""
        shown = (node for node in self.here if (s := self.page.style(node)) and s.is_visible)
        return [box for node in shown if (box := self.page.box(node))]


def _nodes_of(record: Instance) -> Iterator[Node]:
    return islice(chain.from_iterable(top.walk() for top in record.nodes), MOST_NODES)


_sample = lru_cache(maxsize=1)(_Sample)  # The features of one region are measured in a row.


def _link_text(s: _Sample) -> float:
    linked = sum(len(link.text) for links in s.links for link in links)
    return min(1.0, linked / (sum(map(len, s.texts)) or 1))


def _short_links(s: _Sample) -> float:
    """A menu's entries are a word or two. Bytes count, since some scripts say more per letter."""
    lengths = [len(link.text.encode()) for link in s.main_links]
    return _link_text(s) * max(0.0, 1 - fmean(lengths) / 50) if lengths else 0.0


def _linked_elsewhere(s: _Sample) -> float:
    """A menu's links recur in its copy for phones, and in the footer."""
    own = Counter(link.get("href") for link in s.links[0])
    return fmean(s.layout.addresses[one] > n for one, n in own.items()) if own else 0.0


def _one_folder(s: _Sample) -> float:
    addresses = {link.get("href") or "" for link in s.main_links}
    folders = Counter(re.sub(r"\d+|[^/]*/?$", "", one) for one in addresses if one.count("/") > 3)
    return max(folders.values(), default=0) / len(s.nodes)


def _path_similarity(s: _Sample) -> float:
    """The paper's path measure: the tag paths that neighbouring records share."""
    paths = [{(n.parent and n.parent.tag, n.tag) for n in nodes} for nodes in s.nodes]
    return fmean(len(a & b) / len(a | b) for a, b in pairwise(paths))


def _semantic_similarity(s: _Sample) -> float:
    """The paper's semantic measure: neighbouring records hold the same forms of value."""
    forms = [Counter(form_of(n.text) for n in nodes[:30] if n.is_text) for nodes in s.nodes[:8]]
    return fmean((a & b).total() / ((a | b).total() or 1) for a, b in pairwise(forms))


def _statistical_similarity(s: _Sample) -> float:
    """The paper's statistical measure: records are of about one size."""
    mean = fmean(sizes := [log(len(nodes)) for nodes in s.nodes])
    return 1 / (1 + sqrt(fmean((size - mean) ** 2 for size in sizes)))


def _after_heading(s: _Sample) -> float:
    """1 right after the page's heading, fading with the links between them, and -1 before it."""
    if s.heading_at is None:
        return 0.0
    if s.heading_at > s.end:
        return -1.0
    between = s.layout.links_before[s.start] - s.layout.links_before[s.heading_at]
    return 1 / (1 + max(between, 0) / 10)


def _with_heading(s: _Sample) -> bool:
    """An element that is less than the page holds both the list and the heading."""
    heading = s.layout.heading
    shared = next((n for n in heading.ancestors() if n in s.around), None) if heading else None
    return shared is not None


def _share_of_page(s: _Sample) -> float:
    return min(1.0, (s.end - s.start) / len(s.layout.order))


def _drawn(measure: Callable[[_Sample, Box], float]) -> Callable[[_Sample], float | None]:
    """Without a style sheet, a browser draws every list alike."""

    def measure_boxes(s: _Sample) -> float | None:
        whole = s.page.boxes.get(s.page.root)
        if not (whole and whole.width * whole.height and s.page.has_style_sheet):
            return None
        return measure(s, whole) if s.boxes else 0.0

    return measure_boxes


def _area(s: _Sample, whole: Box) -> float:
    area = sum(box.width * box.height for box in s.boxes)
    return sqrt(min(1.0, area / (whole.width * whole.height)))


def _across_the_middle(s: _Sample, whole: Box) -> float:
    left, right = min(b.x for b in s.boxes), max(b.x + b.width for b in s.boxes)
    return float(left < 0.45 * whole.width and right > 0.55 * whole.width)


def _clear_of_the_ends(s: _Sample, whole: Box) -> float:
    middle = fmean(box.y + box.height / 2 for box in s.boxes)
    return max(0.0, min(1.0, min(middle, whole.height - middle) / 400))


_MEASURES: dict[str, Callable[[_Sample], float | None]] = {
    "path_similarity": _path_similarity,
    "semantic_similarity": _semantic_similarity,
    "statistical_similarity": _statistical_similarity,
    "link_text": _link_text,
    "short_links": _short_links,
    "distinct_links": lambda s: len({link.get("href") for link in s.main_links}) / len(s.nodes),
    "links_per_record": lambda s: log1p(fmean(map(len, s.links))),
    "linked_elsewhere": _linked_elsewhere,
    "links_in_one_folder": _one_folder,
    "numbered_links": lambda s: (
        sum(bool(_NUMBERED.search(link.get("href") or "")) for link in s.main_links) / len(s.nodes)
    ),
    "with_digits": lambda s: fmean(any(map(str.isdigit, text)) for text in s.texts),
    "with_dates_or_prices": lambda s: fmean(bool(_FACT.search(t[:300])) for t in s.texts[:6]),
    "with_headings": lambda s: s.having(*HEADINGS),
    "with_images": lambda s: s.having("img"),
    "with_lists": lambda s: s.having("ul", "ol", "table"),
    "table_rows": lambda s: s.first.tag == "tr",
    "loose_text": lambda s: s.first.tag == "p" or s.first.is_inline,
    "several_siblings": lambda s: fmean(len(one.nodes) > 1 for one in s.region.examples),
    "in_a_list_item": lambda s: any(node.tag == "li" for node in s.around[1:]),
    "in_navigation": lambda s: s.within("nav", "header", "footer", "aside", "navigation"),
    "in_main_element": lambda s: s.within("main"),
    "after_the_heading": _after_heading,
    "holds_the_heading": lambda s: s.heading_at is not None and s.start <= s.heading_at <= s.end,
    "with_the_heading": _with_heading,
    "on_the_topic": lambda s: fmean(not s.layout.topic.isdisjoint(stems(t)) for t in s.texts),
    "before_a_pager": lambda s: any(s.end - NEAR <= at <= s.end + NEAR for at in s.layout.pagers),
    "share_of_the_page": _share_of_page,
    "opens_the_page": lambda s: 1 / (1 + s.layout.links_before[s.start] / 10),
    "ends_the_page": lambda s: 1 / (1 + max(0, len(s.layout.order) - s.end) / 40),
    "visible": _drawn(lambda s, _: len(s.boxes) / len(s.here)),
    "area_drawn": _drawn(_area),
    "across_the_middle": _drawn(_across_the_middle),
    "clear_of_the_ends": _drawn(_clear_of_the_ends),
}


def _of_region(measure: Callable[[_Sample], float | None]) -> Callable[[Region], float | None]:
    return lambda region: measure(_sample(region))


MEASURES = {name: _of_region(measure) for name, measure in _MEASURES.items()}
