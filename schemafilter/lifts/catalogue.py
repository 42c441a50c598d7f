"""The lifts by name, and how a page is put through some of them.

A wrapper names each lift with its arguments, as in ``"sections h2 li.change"``.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from schemafilter.pages.page import Page

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

LIFTS = {
    "shadows": "shadows.lift_shadows",
    "ruby": "marks.lift_ruby",
    "cents": "prices.lift_cents",
    "marks": "marks.lift_marks",
    "old-prices": "prices.lift_old_prices",
    "copies": "copies.lift_copies",
    "tables": "tables.lift_tables",
    "threads": "threads.lift_threads",
    "article": "articles.lift_article",
    "sections": "sections.lift_sections",
}
"""In the order in which they run. Each changes a page's body, and yields where it did.

They are imported on first use, since most wrappers need none.
"""

GENERAL = ("shadows", "ruby", "cents", "marks", "old-prices", "copies", "tables")
"""Those that take no arguments."""

SIGNS = {"cents": ("sup",), "marks": ("sup",), "old-prices": ("del", "s", "strike")}
"""The lifts that keep a figure right when a later page brings these tags into it."""

_MARKUP = r" [a-z][\w:-]*(?:\.\S+)?"
_ANY_SIGN = re.compile(rf"<(?i:{'|'.join(sum(SIGNS.values(), ()))})[\s/>]")
_WELL_FORMED = re.compile(
    "|".join((*GENERAL, rf"threads{_MARKUP} \d", f"article{_MARKUP}", f"sections{_MARKUP * 2}"))
)


def is_lift(lift: str) -> bool:
    """Whether this release knows the lift, and these are its arguments."""
    return _WELL_FORMED.fullmatch(lift) is not None


def lifted(
    page: Page, lifts: Sequence[str], if_met: Sequence[str] = (), *, in_place: bool = False
) -> Page:
    """Return the page as a wrapper with these lifts reads it.

    The given one stays as it is, unless ``in_place`` says that nobody else has it.
    """
    if page.is_lifted:
        return page
    met = [one for one in if_met if next(page.root.iter(*SIGNS[one]), None) is not None]
    if not lifts and not met:
        return page
    copy, order = replace(page, is_lifted=True) if in_place else working_copy(page), list(LIFTS)
    for lift in sorted((*lifts, *met), key=lambda one: order.index(one.split()[0])):
        run_lift(copy, lift)
    return copy


def shows_signs(source: str) -> bool:
    """Whether some markup has a tag that calls for a lift.

    >>> shows_signs("<b>$9<SUP>50</SUP></b>"), shows_signs("<span>$9</span>")
    (True, False)
    """
    return _ANY_SIGN.search(source) is not None


def working_copy(page: Page) -> Page:
    """Return a copy for lifts to change. Its nodes must not be read until they have run."""
    root = deepcopy(page.root.getroottree()).getroot()
    twins = list(zip(page.root.iter(), root.iter(), strict=True)) if page.boxes else []
    boxes = {twin: page.boxes[one] for one, twin in twins if one in page.boxes}
    computed = {twin: page.computed[one] for one, twin in twins if one in page.computed}
    return replace(page, root=root, boxes=boxes, computed=computed, is_lifted=True)


def run_lift(copy: Page, lift: str) -> list[Element]:
    """Change a working copy, and return the elements where that was done."""
    return run_within(body_of(copy), lift)


def run_within(element: Element, lift: str) -> list[Element]:
    name, *arguments = lift.split()
    module, function = LIFTS[name].split(".")
    return list(
        getattr(import_module(f"schemafilter.lifts.{module}"), function)(element, *arguments)
    )


def body_of(page: Page) -> Element:
    body = page.root.find("body")
    return page.root if body is None else body
