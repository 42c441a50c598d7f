"""What a subtree looks like: the filtration paper's Table 2, then its size and its links."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from itertools import chain, islice
from math import log, log1p
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from schemafilter import Instance, Page

MOST_NODES = 300
"""Shares settle within this many nodes, so a whole section of a page is read no further."""

TEMPLATE_REPEATS = 3
"""A text that a page shows this often, such as "Add to basket", comes from its template."""

DECORATION = frozenset(
    {"b", "big", "em", "font", "i", "mark", "small", "strong", "u", "h1", "h2", "h3", "h4", "th"}
)

_REPEATS: WeakKeyDictionary[Page, Counter[str]] = WeakKeyDictionary()


class Census(NamedTuple):
    nodes: int
    texts: int
    template_texts: int
    leaves: int
    decorations: int
    links: int
    images: int


def _repeats(page: Page) -> Counter[str]:
    if page not in _REPEATS:
        _REPEATS[page] = Counter(node.raw.strip() for node in page.order if node.raw)
    return _REPEATS[page]


@lru_cache(maxsize=1)  # The features of one instance are measured one after another.
def _census(instance: Instance) -> Census:
    nodes = list(islice(chain.from_iterable(top.walk() for top in instance.nodes), MOST_NODES))
    tags = Counter([node.tag for node in nodes])
    texts = [node.raw.strip() for node in nodes if node.raw]
    repeats = _repeats(instance.page) if instance.page else Counter()
    return Census(
        nodes=len(nodes) or 1,
        texts=len(texts),
        template_texts=sum([repeats[text] >= TEMPLATE_REPEATS for text in texts]),
        leaves=sum([not node.children for node in nodes]),
        decorations=sum([tags[tag] for tag in DECORATION.intersection(tags)]),
        links=tags["a"],
        images=tags["img"],
    )


def _counted(measure: Callable[[Census], float]) -> Callable[[Instance], float | None]:
    return lambda instance: measure(_census(instance)) if instance.nodes else None


def _drawn(measure: Callable[[float, float], float]) -> Callable[[Instance], float | None]:
    """Measure an instance's width and height, as shares of its page's, on a logarithmic scale."""

    def measure_box(instance: Instance) -> float | None:
        page = instance.page
        whole = page.boxes.get(page.root) if page else None
        if page is None or whole is None or not whole.width * whole.height:
            return None
        boxes = [box for node in instance.nodes if (box := page.box(node)) and min(box[2:]) > 0]
        if not boxes:
            return None
        width = max(box.x + box.width for box in boxes) - min(box.x for box in boxes)
        height = max(box.y + box.height for box in boxes) - min(box.y for box in boxes)
        return log(measure(width / whole.width, height / whole.height))

    return measure_box


VISUAL = {
    "width_share": _drawn(lambda width, _: width),
    "height_share": _drawn(lambda _, height: height),
    "area_share": _drawn(lambda width, height: width * height),
}

MEASURES: dict[str, Callable[[Instance], float | None]] = {
    **VISUAL,
    "template_share": _counted(lambda seen: seen.template_texts / (seen.texts or 1)),
    "text_node_share": _counted(lambda seen: seen.texts / seen.nodes),
    "leaf_share": _counted(lambda seen: seen.leaves / seen.nodes),
    "decoration_share": _counted(lambda seen: seen.decorations / seen.nodes),
    "node_count": _counted(lambda seen: log(seen.nodes)),
    "link_count": _counted(lambda seen: log1p(seen.links)),
    "image_count": _counted(lambda seen: log1p(seen.images)),
}
