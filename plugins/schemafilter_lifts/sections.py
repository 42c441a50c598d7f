"""Gives the items of a list the heading that each stands under."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from lxml import etree

from schemafilter import settable
from schemafilter_lifts.trees import HEADINGS, common_ancestor, markup_of, text_in, with_markup

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

SECTION = "schemafilter-section"

LONGEST_HEADING = 100
"""Characters."""
COVERED = 0.8
"""Headings are a column if this share of the items stands under one."""
LEAST_GROUP = 1.3
"""Items for each heading. With fewer, each is the title of one item."""

_CALLED_A_HEADING = re.compile(r"head|title|group|letter|date|day|categor|divider", re.IGNORECASE)


def lift(body: Element, heading: str, item: str) -> Iterator[Element]:
    """Note on each element with the ``item`` markup the ``heading`` above it, and yield it."""
    for element, above in _headings_of(with_markup(body, item), heading).items():
        element.set(SECTION, settable(text_in(above)))
        yield element


def _headings_of(items: Sequence[Element], markup: str) -> dict[Element, Element]:
    """A heading rules what follows it, within the lowest element that also holds an item."""
    if not items:
        return {}
    root, known = items[0].getroottree().getroot(), set(items)
    holders = {above for item in items for above in item.iterancestors()}
    headings = set(with_markup(root, markup))
    ruling: dict[Element, Element] = {}
    found = {}
    for element in root.iter(etree.Element):
        if element in headings and element not in holders:
            home = next(
                outer for outer in element.iterancestors() if outer in holders or outer in known
            )
            if home in holders and text_in(element):
                ruling[home] = element
        elif element in known:
            above = next(
                (ruling[outer] for outer in element.iterancestors() if outer in ruling), None
            )
            if above is not None:
                found[element] = above
    return found


def find(items: Sequence[Element]) -> tuple[str, str] | None:
    """Return the arguments of `lift`, if each page's items stand under headings."""
    if len({item.tag for item in items}) != 1 or items[0].get("schemafilter-depth"):
        return None  # A thread has its own order.
    pages = [list(page) for _, page in groupby(items, lambda item: item.getroottree().getroot())]
    item = markup_of(items[0]) if len(set(map(markup_of, items))) == 1 else str(items[0].tag)
    candidates = Counter(markup for page in pages for markup in _candidates(page))
    for markup, _ in candidates.most_common(4):
        found = [_headings_of(page, markup) for page in pages]
        texts = [{text_in(heading) for heading in set(page.values())} for page in found]
        covered = sum(map(len, found))
        # A heading in the midst of a list parts its rest from the start, as "Similar results" does.
        is_a_break = markup.partition(".")[0] in HEADINGS and all(
            page[0] not in under and page[-1] in under and 1 < len(under) < len(page)
            for page, under in zip(pages, found, strict=True)
            if under
        )
        if (is_a_break and covered) or (
            all(page[0] in under for page, under in zip(pages, found, strict=True) if under)
            and covered >= COVERED * len(items)
            and covered >= LEAST_GROUP * sum(len(set(page.values())) for page in found)
            and max(map(len, texts)) > 1
        ):
            return markup, item
    return None


def _is_an_advert(element: Element, item: Element) -> bool:
    """Among the items, an element with a title and more is one of another kind, not a heading."""
    title = next(element.iterdescendants(*HEADINGS), None)
    return (
        element.tag == item.tag != "div"
        and title is not None
        and text_in(title) != text_in(element)
    )


def _candidates(items: Sequence[Element]) -> Iterator[str]:
    """The markup of all that could be a heading among the items."""
    known, stack = set(items), [common_ancestor(items)]
    holders = {above for item in items for above in item.iterancestors()}
    sections = holders.difference(stack)
    while stack:
        element = stack.pop()
        if element in known or (element not in holders and _is_an_advert(element, items[0])):
            continue
        if element.tag in ("caption", "thead", "tfoot"):
            continue  # A table's rows have its caption already.
        is_heading = element.tag in (*HEADINGS, "dt", "summary", "legend")
        is_called_so = _CALLED_A_HEADING.search(markup_of(element).partition(".")[2])
        has_heading = next(element.iterdescendants(*HEADINGS), None) is not None
        is_first = element.getprevious() is None and element.getparent() in sections
        is_heading = is_heading or (not has_heading and bool(is_called_so or is_first))
        if element not in holders and is_heading:
            if 0 < len(text_in(element)) <= LONGEST_HEADING:
                yield markup_of(element)
        else:
            stack += element.iterchildren(etree.Element)
