"""What features of lists and fields need to know about a whole page."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from schemafilter import Node, Page

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
SHORTEST_HEADING = 4

_LAYOUTS: WeakKeyDictionary[Page, Layout] = WeakKeyDictionary()
_WORD = re.compile(r"\w{4,}")


class Layout:
    """A page in reading order."""

    def __init__(self, page: Page) -> None:
        self.order = page.order
        self.title = " ".join((page.root.findtext("head/title") or "").casefold().split())

    @cached_property
    def links(self) -> list[Node]:
        return [node for node in self.order if node.tag == "a"]

    @cached_property
    def addresses(self) -> Counter[str | None]:
        """How often the page links to each address."""
        return Counter(link.get("href") for link in self.links)

    @cached_property
    def links_before(self) -> list[int]:
        """For each position, how many links come before it."""
        return [0, *accumulate(node.tag == "a" for node in self.order)]

    @cached_property
    def heading(self) -> Node | None:
        """The heading that says what the page is: one that its title repeats, or else an h1."""

        def claim(node: Node) -> tuple[bool, bool, int]:
            text = node.text.casefold()
            is_named = len(text) >= SHORTEST_HEADING and text in self.title
            return is_named, node.tag == "h1", -self.order[node]

        headings = (node for node in self.order if node.tag in HEADINGS[:3] and node.text)
        best = max(headings, key=claim, default=None)
        return best if best and any(claim(best)[:2]) else None

    @cached_property
    def topic(self) -> set[str]:
        """The stems of the words in the heading, or else in the title."""
        return stems(self.heading.text if self.heading else self.title)

    @cached_property
    def pagers(self) -> list[int]:
        """The positions of links to a second or third page."""
        return [self.order[link] for link in self.links if link.text in ("2", "3", "٢", "۲")]


def layout_of(page: Page) -> Layout:
    if page not in _LAYOUTS:
        _LAYOUTS[page] = Layout(page)
    return _LAYOUTS[page]


def stems(text: str) -> set[str]:
    return {word[:5] for word in _WORD.findall(text.casefold())}
