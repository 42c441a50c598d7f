"""The values on a page that a user can click, each with the rows that have one in its place.

This only feeds the preview in the report. The examples that it saves hold plain values, and
learning finds their places for itself.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from zlib import crc32

from schemafilter.classify.semantic_trees import HIGHLIGHTS
from schemafilter.pages.addresses import address_in
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.wrapper.apply.assembly import absolute

MOST_PICKS = 4000
"""Of one page. They take some 100 bytes each."""


@dataclass(frozen=True)
class Pick:
    node: Node
    text: str
    """For an image, its address."""
    link: str
    record: int | None
    """The record that it lies in, if any."""
    cell: int
    """The same for the values that have one place in their records."""
    kin: int
    """The same for all values with the same markup around them."""
    item: tuple[int, int, int] | None
    """The longest other list that it lies in, its row there, and its place in that row."""


class _Paths:
    """Numbers the paths of a page's nodes. One path has the same number on every page."""

    def __init__(self, page: Page) -> None:
        self.kin = {page.body: 0}
        self._rows: dict[Node, int] = {}
        self._steps: dict[Node, str] = {}
        self._twins: dict[Node, int] = {}
        """How many siblings have its tag and classes."""
        on_page: Counter[int] = Counter()
        for parent in page.order:
            siblings: Counter[int] = Counter()
            for node in parent.children:
                step = ".".join([node.tag, *sorted(node.roles)])
                kin = self.kin[node] = crc32(step.encode(), self.kin[parent])
                self._steps[node], self._rows[node] = f"{step}[{siblings[kin]}]", on_page[kin]
                siblings[kin] += 1
                on_page[kin] += 1
            self._twins.update((node, siblings[self.kin[node]]) for node in parent.children)

    def number(self, steps: Sequence[Node], start: int = 0) -> int:
        return crc32("/".join(self._steps[node] for node in steps).encode(), start)

    def item_among(self, lineage: Sequence[Node]) -> tuple[int, int, int] | None:
        # Texts and table cells stand side by side too, but they are the parts of one item.
        elements = (node for node in reversed(lineage) if not node.is_text and node.column is None)
        item = max(elements, key=self._twins.__getitem__, default=None)
        if item is None or self._twins[item] == 1:
            return None
        return self.kin[item], self._rows[item], self.number(lineage[: lineage.index(item)])


def picks_on(page: Page, records: Sequence[Sequence[Node]]) -> list[Pick]:
    paths = _Paths(page)
    tops = {
        top: (record, start)
        for record, nodes in enumerate(records)
        for start, top in enumerate(nodes)
    }
    picks = []
    for node in islice(_values_in(page.body), MOST_PICKS):
        lineage = [node, *node.ancestors()]
        top = next((holder for holder in lineage if holder in tops), page.body)
        record, start = tops.get(top, (None, 0))
        links = (_address(page, holder, "href") for holder in lineage if holder.tag == "a")
        text = _address(page, node, "src") if node.tag == "img" else node.text
        if text:
            inside = lineage[: lineage.index(top)]
            places = paths.number(inside, start), paths.kin[node], paths.item_among(inside)
            picks.append(Pick(node, text, next(links, ""), record, *places))
    return picks


def _values_in(top: Node) -> Iterator[Node]:
    """Texts and images. A text with highlighted words is one value, but a bold label is not."""
    stack = [top]
    while stack:
        node = stack.pop()
        is_one_text = node is not top and all(
            part.is_text or (part.tag in HIGHLIGHTS - {"br"} and not part.text.endswith(":"))
            for part in node.children
        )
        if is_one_text:
            yield from [node] if node.text or node.tag == "img" else []
        else:
            stack += reversed(node.children)


def _address(page: Page, node: Node, attribute: str) -> str:
    return absolute(address_in(node.element, attribute) or "", page.url)
