"""Tells apart the pages of different templates, within one site too.

A site's list pages and detail pages share their header, menus and footer. So pages are compared by
the text in which they differ: on pages of one template, it stands in the same places.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from schemafilter.align.siblings import table_headers
from schemafilter.pages.furniture import FURNITURE, Furniture
from schemafilter.pages.landmarks import marks_of
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page

Member = TypeVar("Member")

SAME_SITE = 0.4
"""Pages of one site share at least this much of the smaller one's markup."""
SAME_TEMPLATE = 0.15
"""The least share of a page's own text that stands where the other page has text too. It is low,
because detail pages that are wrongly parted cannot be learned from."""
MOST_COMPARED = 5
"""A page is compared with this many pages of each group, which keeps time linear."""
NEAR_ROLE = 2
"""A class name says what a text is if it stands no more than this many elements above it."""
LONG_TEXT = 80
"""Characters. A longer text counts no more, so that one paragraph does not decide."""


class _Spot(NamedTuple):
    """Where a text stands."""

    tags: str = ""
    roles: frozenset[frozenset[str]] = frozenset()
    """Those of each element above it that has any."""
    below_role: int = NEAR_ROLE


class Layout:
    """A page's texts and their places, without the page."""

    def __init__(self, page: Page) -> None:
        furniture = Furniture()
        spots: dict[Node | None, _Spot] = {page.body: _Spot()}
        self._texts: list[tuple[str, _Spot]] = []
        self._roles: set[str] = set()
        self._markup = marks_of(page)
        self._headers: set[str] = set()
        self._texts_in_tables = 0
        for node in page.body.walk():
            above = spots.get(node.parent)
            if above is None:
                continue
            if not node.is_text:
                self._roles |= node.roles
                if node.tag == "tr" and not self._texts_in_tables:
                    self._headers.update(table_headers(node).values())
                self._texts_in_tables += node.tag == "td"
                self._markup.update(
                    f"{node.tag}>{one.tag}" for one in node.children if not one.is_text
                )
                roles = above.roles | {node.roles} if node.roles else above.roles
                below_role = 0 if node.roles else above.below_role + 1
                spots[node] = _Spot(f"{above.tags}/{node.tag}", roles, below_role)
            elif furniture.worth(node) > FURNITURE:
                self._texts.append((node.text, above))
        self._said = {text for text, _ in self._texts}
        self._paths = {spot.tags for _, spot in self._texts}

    def __len__(self) -> int:
        return len(self._texts)

    def likeness(self, other: Layout) -> float:
        """From 0 to 1. A page with fewer of the template's parts is still like a fuller one."""
        smaller = min(len(self._markup), len(other._markup))
        if len(self._markup & other._markup) < SAME_SITE * smaller:
            return 0.0
        are_tables = all(
            2 * page._texts_in_tables > len(page) and page._headers for page in (self, other)
        )
        if are_tables and 3 * len(self._headers & other._headers) < min(
            len(self._headers), len(other._headers)
        ):
            return 0.0  # Tables all have the same markup. Their headers tell them apart.
        return max(self._share_at_home_in(other), other._share_at_home_in(self))

    def _share_at_home_in(self, other: Layout) -> float:
        at_home = total = 0.0
        for text, spot in self._texts:
            if text not in other._said:
                weight = min(len(text), LONG_TEXT) ** 0.5
                total += weight
                at_home += weight * other._has(spot)
        return at_home / total if total else 1.0

    def _has(self, spot: _Spot) -> bool:
        """By tags or by classes, so that neither renamed classes nor one more wrapper misleads."""
        return spot.tags in self._paths or (
            spot.below_role < NEAR_ROLE and not any(map(self._roles.isdisjoint, spot.roles))
        )


def group_by_template(pages: Iterable[tuple[Member, Page]]) -> list[list[Member]]:
    """Group what comes with each page, keeping no page in memory.

    The largest group comes first, and of equal ones that whose pages say most.
    """
    groups: list[list[Member]] = []
    examples: list[list[Layout]] = []
    for member, page in pages:
        layout = Layout(page)
        scores = [max(map(layout.likeness, some)) for some in examples]
        if max(scores, default=0) < SAME_TEMPLATE:
            groups.append([])
            examples.append([])
            scores.append(1.0)
        best = scores.index(max(scores))
        groups[best].append(member)
        examples[best] = [*examples[best], layout][:MOST_COMPARED]
    order = sorted(range(len(groups)), key=lambda at: (-len(groups[at]), -len(examples[at][0])))
    return [groups[at] for at in order]
