"""A page in reading order, so that features can ask about any node in constant time."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate

from schemafilter.classify.words import hashed
from schemafilter.pages.furniture import Furniture
from schemafilter.pages.nodes import HEADINGS, Node
from schemafilter.pages.page import Page
from schemafilter.values.finding import spans_of

SURROUNDINGS = {
    "link": ("a",), "h1": ("h1",), "heading": HEADINGS, "nav": ("nav",), "header": ("header",),
    "footer": ("footer",), "aside": ("aside",), "main": ("main",), "article": ("article",),
    "form": ("form",), "button": ("button",), "struck": ("del", "s", "strike"), "item": ("li",),
    "table": ("table",), "paragraph": ("p",), "bold": ("b", "strong"), "time": ("time",),
    "label": ("dt", "th", "label"), "quote": ("blockquote", "figure"), "hidden": (),
}  # fmt: skip
"""What a node can be inside, by the tags that HTML has for it. Each is one bit of ``within``."""
BIT = {name: 1 << at for at, name in enumerate(SURROUNDINGS)}
NAMED_LEVELS = 6
"""So many of the named elements around a node say where it is."""
SHORTEST_HEADING = 4
TALLIES = ("main_text", "main_prose", "days", "prices")
"""What is counted in the main part of a page: characters, those in sentences, and two kinds."""
SENTENCE = 60
"""Characters. A shorter text may be a fact, and a longer one is prose."""

_BITS_OF_TAG = {
    tag: sum(BIT[name] for name, others in SURROUNDINGS.items() if tag in others)
    for tags in SURROUNDINGS.values()
    for tag in tags
}
_WORTH_READING = re.compile(r"[^\W_]")
_DIGIT = re.compile(r"\d")
_NAMING = re.compile(r"id|rel|role|headers|itemprop|property|data-(?:test|qa|cy|field|hook).*")


class PageIndex:
    """Places are counted in texts: a node spans those from its ``start`` up to its ``end``."""

    def __init__(self, page: Page) -> None:
        self.nodes = list(page.body.walk())
        self.title = " ".join((page.root.findtext("head/title") or "").casefold().split())
        self.furniture = Furniture()
        self.texts: list[Node] = []
        self.start: dict[Node, int] = {}
        self.within: dict[Node | None, int] = {None: 0}
        self.headings: list[Node | None] = []
        """For each place, the last heading that ends before it."""
        self._chars, self._linked = [0], [0]
        self._outer_names: dict[Node | None, tuple[str, ...]] = {None: (), page.body: ()}
        passed = current = None
        for node in self.nodes:
            self.start[node] = len(self.texts)
            bits = self.within[node.parent] | _BITS_OF_TAG.get(node.tag, 0)
            self.within[node] = bits = bits | BIT["hidden"] * node.hidden
            if node.tag in HEADINGS:
                passed, current = current, node
            elif node.is_text and _WORTH_READING.search(node.raw):
                self.texts.append(node)
                self.headings.append(passed if bits & BIT["heading"] else current)
                self._chars.append(self._chars[-1] + len(node.text))
                self._linked.append(self._linked[-1] + len(node.text) * (bits & BIT["link"]))
        self.headings.append(current)
        self.end: dict[Node, int] = {}
        place = len(self.texts)
        for node in reversed(self.nodes):
            self.end[node] = self.end[node.children[-1]] if node.children else place
            place = self.start[node]

    def span(self, nodes: Sequence[Node]) -> tuple[int, int]:
        """Embedded data stands after the last text."""
        start = self.start.get(nodes[0], len(self.texts))
        return start, max(start, self.end.get(nodes[-1], start))

    def chars(self, start: int, end: int) -> int:
        return self._chars[end] - self._chars[start]

    def linked_chars(self, start: int, end: int) -> int:
        return self._linked[end] - self._linked[start]

    def size(self, node: Node) -> int:
        return self._chars[self.end[node]] - self._chars[self.start[node]]

    def tally(self, start: int, end: int) -> list[int]:
        """Return each of the ``TALLIES`` between two places."""
        return [counts[end] - counts[start] for counts in self._tallies]

    @cached_property
    def _tallies(self) -> list[list[int]]:
        counted = [(0, 0, 0, 0), *map(self._counts_in, self.texts)]
        return [list(accumulate(column)) for column in zip(*counted, strict=True)]

    def _counts_in(self, node: Node) -> tuple[int, int, int, int]:
        if self.furniture.worth(node.parent or node) < 1:
            return 0, 0, 0, 0
        size = len(text := node.text)
        if size > SENTENCE or not _DIGIT.search(text):
            return size, size * (size > SENTENCE and not self.within[node] & BIT["link"]), 0, 0
        return size, 0, bool(spans_of("day", text)), bool(spans_of("price", text))

    @cached_property
    def heading(self) -> Node | None:
        """The heading that says what the page is: one that its title repeats, or else an h1."""

        def claim(node: Node) -> tuple[int, int]:
            text = node.text.casefold()
            is_titled = len(text) >= SHORTEST_HEADING and text in self.title
            return 2 * is_titled + 3 * (node.tag == "h1"), len(text) * is_titled

        headings = (node for node in self.nodes if node.tag in HEADINGS[:4] and self.size(node))
        best = max(headings, key=claim, default=None)
        return best if best and claim(best)[0] else None

    @cached_property
    def looks(self) -> Counter[tuple[str, frozenset[str]]]:
        """How many elements have each tag with the same classes."""
        return Counter((node.tag, node.roles) for node in self.nodes)

    def outer_names(self, node: Node | None) -> tuple[str, ...]:
        """The names of an element and of those around it, nearest first."""
        unknown = []
        while node is not None and node not in self._outer_names:
            unknown.append(node)
            node = node.parent
        names = self._outer_names[node]
        for inner in reversed(unknown):
            if own := names_of(inner):
                names = (own, *names[: NAMED_LEVELS - 1])
            self._outer_names[inner] = names
        return names


def index_of(page: Page | None) -> PageIndex:
    assert page is not None
    known = vars(page)
    if "index" not in known or known["index"].nodes[0] is not page.body:
        known["index"] = PageIndex(page)
    index: PageIndex = known["index"]
    return index


def names_of(node: Node) -> str:
    """What an element is called: its classes, and the attributes that name it."""
    if node.is_text or not node.element.keys():
        return ""
    marks = (value[:60] for key, value in node.element.items() if _is_naming(key))
    return " ".join((*node.classes[:8], *marks))


@lru_cache(maxsize=1024)
def _is_naming(attribute: str) -> bool:
    return _NAMING.fullmatch(attribute) is not None


@lru_cache(maxsize=4096)
def hashed_names(role: str, names: tuple[str, ...]) -> frozenset[int]:
    return frozenset(feature for name in names for feature in hashed(role, name, 12))
