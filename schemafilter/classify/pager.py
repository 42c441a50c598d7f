"""Finds the pager type of the filtration paper: the page numbers among a pager's other items."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from schemafilter.classify.clusters import cluster
from schemafilter.classify.distance import Comparer
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.schema.types import Instance

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

_MOST_CONTROLS = 4
"""First, previous, next and last. A pager with no more than these beside its numbers is plain."""

_PAGE_NUMBER = re.compile(r"\W{0,2}(?:[^\W\d]{1,8}\W{0,2})?(\d{1,6})\W{0,2}(?:\(\w+\)|[^\W\d])?")


def find_pagers(page: Page, registry: Registry) -> Iterator[dict[Node, int]]:
    """Yield the numbered items of each pager, in order, with their numbers."""
    comparer = Comparer(registry.features.values())
    for container in _containers(page):
        numbers = {node: n for node in container.children if (n := _number(node.text))}
        values = list(numbers.values())
        if len(values) > 2 and values[0] > values[1]:  # A total, as in "213 pages: 1 2 3".
            del numbers[next(iter(numbers))]
        if not _counts_pages(list(numbers.values())):
            continue
        # "Room 1" and "Room 2" among many other rooms are a list's items, and no type of their own.
        items = [Instance(page, [node]) for node in container.children if node.text]
        others = len(items) - len(numbers)
        if others > len(numbers) + _MOST_CONTROLS:
            kinds = ([item.nodes[0] for item in kind] for kind in cluster(comparer, items))
            if not any(2 * len(numbers.keys() & set(kind)) > len(kind) for kind in kinds):
                continue
        yield numbers


def _number(text: str) -> int | None:
    found = _PAGE_NUMBER.fullmatch(text)
    return int(found[1]) if found else None


def _containers(page: Page) -> list[Node]:
    """The elements that hold numbered links or buttons as items."""
    containers: dict[Node | None, None] = {}
    for element in page.body.element.iter("a", "button"):
        if _number(" ".join("".join(map(str, element.itertext())).split())):
            node = page.node_of(element)
            containers[next((up for up in node.ancestors() if up.text != node.text), None)] = None
    return [container for container in containers if container]


def _counts_pages(numbers: list[int]) -> bool:
    """Page numbers rise, mostly by one; "10, 20, 50 per page" does not."""
    steps = [b - a for a, b in pairwise(numbers)]
    return bool(steps) and min(steps) > 0 and 2 * steps.count(1) >= len(steps)
