"""Keeps what is written above the line out of the text: ruby readings and footnote marks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from lxml import etree

from schemafilter import Node
from schemafilter_lifts.trees import replace_by_text, text_in

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_EXPONENT = re.compile(r"[-−+]?\d{1,3}")
_BASE = re.compile(r"(?:[×x·*] ?10|(?<![^\W\d])(?:[kcdm]?m|ft|in|yd|mi|[кс]?м))$")
"""What takes an exponent: a power of ten, or a unit of length."""
_IN_BRACKETS = re.compile(r"(?:\[[^\[\]]{1,20}\] ?)+")
_MARK = re.compile(r"\(?(?:\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]|[*†‡§¶]+)\)?")
_ANNOTATED = re.compile(r"(?:\d ?|[%)€]|[^\W\d]{4}[.,]?)$")
"""What takes a footnote: a figure, or a word that is too long to be a variable."""
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th|[eè]re?|[eè]me)|\d\d?[eoah]")


def lift_ruby(body: Element) -> Iterator[Element]:
    """Make annotated words plain text. Yield the elements that held them."""
    holders = [one for ruby in body.iter("ruby") if (one := ruby.getparent()) is not None]
    etree.strip_elements(body, "rt", "rp", "rtc", with_tail=False)
    etree.strip_tags(body, "ruby", "rb")
    yield from holders


def lift_marks(body: Element) -> Iterator[Element]:
    """Drop footnote marks, and write exponents as such. Yield the elements that held them."""
    for raised in reversed(list(body.iter("sup"))):
        holder = raised.getparent()
        if holder is not None and (reading := _reading(raised)) is not None:
            replace_by_text(raised, reading)
            yield holder


def _reading(raised: Element) -> str | None:
    """What stands in the text for a ``sup`` element, or None if it may stay."""
    mark, before = text_in(raised), _text_before(raised)
    if not before:
        return None
    if _EXPONENT.fullmatch(mark) and (
        _BASE.search(before) or (before.endswith("10") and not mark.isdigit())
    ):
        return mark.translate(_RAISED)
    if (raised.tail or "").startswith(("/", "⁄")) and mark.isdigit():
        if (lowered := raised.getnext()) is not None and lowered.tag == "sub":
            replace_by_text(lowered, text_in(lowered))
        return f" {mark}"  # The numerator of a fraction.
    if _ORDINAL.fullmatch(before.split()[-1] + mark):
        return mark
    if _IN_BRACKETS.fullmatch(mark):
        return ""
    if not _MARK.fullmatch(mark):
        return None
    is_linked = any(one.get("href", "").startswith("#") for one in raised.iter("a"))
    return "" if is_linked or _ANNOTATED.search(before) else None


def _text_before(element: Element) -> str:
    """The end of the text that leads up to an element, on its line."""
    for one in (element, *islice(element.iterancestors(), 2)):
        parent = one.getparent()
        if parent is None or not Node(one).is_inline:
            break
        for before in one.itersiblings(preceding=True):
            if not Node(before).is_inline:
                return " ".join((before.tail or "").split())[-20:]
            if text := " ".join((text_in(before) + (before.tail or "")).split()):
                return text[-20:]
        if text := " ".join((parent.text or "").split()):
            return text[-20:]
    return ""
