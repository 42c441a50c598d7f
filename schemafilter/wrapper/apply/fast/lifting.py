"""Runs the lifts that reach no further than a record on the source of a list alone."""

from __future__ import annotations

import re
from itertools import islice

from lxml import etree

from schemafilter.pages.parse import parse_alone
from schemafilter.plugin.lifting import lifts_for, run_lift
from schemafilter.wrapper.model import WrapperFile

MOST_ELEMENTS = 30
LOCAL = frozenset({"cents", "marks", "old-prices"})
"""These stop at an element with more than ``MOST_ELEMENTS`` inside it."""


def lifted_list(source: str, around: str, data: WrapperFile) -> str | None:
    """Return the source of a list after the wrapper's lifts, or None if they need the page."""
    if not data.lifts and not (
        data.lifts_if_met and re.search(r"<(?i:sup|del|s|strike)[\s/>]", source)
    ):
        return source
    holder, is_well_nested = parse_alone(source, around.split()[:-1])
    if holder is None or not is_well_nested or not list(islice(holder.iter(), MOST_ELEMENTS, None)):
        return None
    needed = lifts_for(holder, data.lifts, data.lifts_if_met)
    changes = [place for lift in needed for place in run_lift(holder, lift)]
    return source_of(holder) if changes else source


def source_of(element: etree._Element) -> str | None:
    """Write an element out. None means that it has a control character, which would be lost."""
    source = etree.tostring(element, encoding="unicode", with_tail=False)
    return None if "&#xFFFD;" in source else source
