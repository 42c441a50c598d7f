"""Finds the link to the next page, from the page numbers that filtration isolates in a pager."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin

from schemafilter.classify.clusters import cluster
from schemafilter.classify.distance import Comparer
from schemafilter.pages.addresses import address_in
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.schema.types import Instance

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

MOST_WRAPPINGS = 3
"""A page's link lies at most this far below the pager, as in ``li > span > a``."""

_PAGE_NUMBER = re.compile(r"\W{0,2}(?:[^\W\d]{1,8}\W{1,2})?(\d{1,6})\W{0,2}(?:\(\w+\))?")
_CURRENT = re.compile(r"(?:^|[-_])(?:active|current|selected)(?:$|[-_])", re.IGNORECASE)
_NEXT = re.compile(r"\W*(?:next|older)(?: (?:page|posts|entries|results|\d+))?\W*", re.IGNORECASE)
_NEXT_CLASS = re.compile(r"(?:pag[a-z]*[-_]*(?:[a-z]+[-_]+)?)?next(?:[-_]?page)?", re.IGNORECASE)
_PAGE_IN_ADDRESS = re.compile(r"[?&/]page[=/-](\d{1,6})(?![^/&])", re.IGNORECASE)


def find_next_page(page: Page, registry: Registry) -> str | None:
    """Return the ``href`` of the next page, as the page writes it, or None on the last page."""
    for element in page.root.iter("link", "a"):
        is_next = "next" in (element.get("rel") or "").lower().split()
        if is_next and (href := address_in(element, "href")):
            return href
    comparer = Comparer(registry.features.values())
    for container in _containers(page):
        items = [Instance(page, [node]) for node in container.children if node.text]
        # The marked current page may be a kind of its own, so every kind with numbers counts.
        kinds = [
            kind for kind in cluster(comparer, items) if any(_number(one.text) for one in kind)
        ]
        numbered = {one.nodes[0]: n for kind in kinds for one in kind if (n := _number(one.text))}
        numbers = {node: numbered[node] for node in container.children if node in numbered}
        if _counts_pages(list(numbers.values())) and (current := _current(numbers)):
            return _after(current, numbers, page)
    return _labelled_next(page) or _next_by_address(page)


def _number(text: str) -> int | None:
    found = _PAGE_NUMBER.fullmatch(text)
    return int(found[1]) if found else None


def _link(node: Node) -> str | None:
    links = (address_in(one.element, "href") for one in node.walk() if one.tag == "a")
    return next(filter(None, links), None)


def _containers(page: Page) -> Iterator[Node]:
    """The elements that hold numbered links as items, those with the most first."""
    counts: Counter[Node] = Counter()
    for node in page.order:
        if node.tag == "a" and _number(node.text) and _link(node):
            above = islice(node.ancestors(), MOST_WRAPPINGS)
            counts.update(islice((one for one in above if one.text != node.text), 1))
    return (node for node, _ in counts.most_common())


def _counts_pages(numbers: list[int]) -> bool:
    """Page numbers rise, mostly by one; "10, 20, 50 per page" does not."""
    steps = [b - a for a, b in pairwise(numbers)]
    return bool(steps) and min(steps) > 0 and 2 * steps.count(1) >= len(steps)


def _current(numbers: dict[Node, int]) -> int | None:
    """The number that is marked or is no link, or else the one that is left out."""
    for node, number in numbers.items():
        for one in node.walk():
            if one.get("aria-current") not in (None, "false") or any(
                map(_CURRENT.search, one.classes)
            ):
                return number
    unlinked = [number for node, number in numbers.items() if not _link(node)]
    if len(unlinked) == 1:
        return unlinked[0]
    shown = list(numbers.values())
    left_out = [a + 1 for a, b in pairwise([0, *shown]) if b - a == 2]
    return left_out[0] if left_out and not unlinked else None


def _after(current: int, numbers: dict[Node, int], page: Page) -> str | None:
    """The link of the following number or, if that is not shown, of a control."""
    for node, number in numbers.items():
        if number == current + 1:
            return _link(node)
    last = list(numbers)[-1]
    siblings = last.parent.children if last.parent else [last]
    behind = siblings[siblings.index(last) + 1 :]
    # On the last page, "next" and "last" often still lead to a page that is shown, or to this one.
    shown = {_link(node) for node in numbers}
    ahead = [link for link in map(_link, behind) if link and link not in shown]
    for link in ahead:
        if _mentions(link, current + 1):
            return link
    labelled = _labelled_next(page)
    return (
        labelled
        if labelled and labelled not in shown and not _mentions(labelled, current)
        else None
    )


def _mentions(href: str, number: int) -> bool:
    return str(number) in re.findall(r"\d+", href)


def _labelled_next(page: Page) -> str | None:
    """A pager without numbers has only its words and class names to go by."""
    for node in page.order:
        if node.tag == "a" and (href := address_in(node.element, "href")):
            owners = [node, *(one for one in islice(node.ancestors(), 1) if one.text == node.text)]
            classes = [name for one in owners for name in one.classes]
            words = (node.text, node.get("aria-label") or "", node.get("title") or "")
            is_next = any(map(_NEXT.fullmatch, words)) or any(map(_NEXT_CLASS.fullmatch, classes))
            if is_next and not any("disabled" in name for name in classes):
                return href
    return None


def _next_by_address(page: Page) -> str | None:
    """A link in any language leads on, if its address is this one's with the next page number."""
    if not page.url:
        return None
    rest, number = _split_address(page.url)
    for element in page.root.iter("a"):
        with suppress(ValueError):  # A malformed address leads nowhere.
            href = address_in(element, "href")
            if href and _split_address(urljoin(page.url, href)) == (rest, number + 1):
                return href
    return None


def _split_address(url: str) -> tuple[list[str], int]:
    """Its other parts, in any order, and its page number. A first page often names none."""
    url = urldefrag(url).url
    found = _PAGE_IN_ADDRESS.search(url)
    parts = re.findall(r"[^/?&]+", _PAGE_IN_ADDRESS.sub("", url, count=1))
    return sorted(parts), int(found[1]) if found else 1
