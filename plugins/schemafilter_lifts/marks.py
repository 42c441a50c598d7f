"""Keeps what is written above the line out of the text: ruby readings and footnote marks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from lxml import etree

from schemafilter import Node, settable
from schemafilter_lifts.trees import replace_by_text, text_in

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_EXPONENT = re.compile(r"[-−+]?\d{1,3}")
_BASE = re.compile(r"(?:[×x·*] ?10|(?<![^\W\d])(?:[kcdm]?m|ft|in|yd|mi|[кс]?м))$")
"""What takes an exponent: a power of ten, or a unit of length."""
_SMALL_NUMBER = re.compile(r"(?:^|[\s(×x*=])\d\d?$")
"""Its mark may be an exponent, so it is kept unless the page has such a footnote."""
_CENTS = re.compile(r"0\d|[4-9]\d")
"""Footnotes do not start with 0, and a page with forty of them links them."""
_FRACTION = re.compile(r"\d+[/⁄]\d+")
_IN_BRACKETS = re.compile(r"(?:\[[^\[\]]{1,20}\] ?)+")
_MARK = re.compile(r"\(?(?:\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]|[*†‡§¶]+)\)?")
_ANNOTATED = re.compile(r"(?:\d ?|[%)€]|[^\W\d]{4}[.,]?)$")
"""What takes a footnote: a figure, or a word that is too long to be a variable."""
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th|[eè]re?|[eè]me)|\d\d?[eoah]")


def lift_ruby(body: Element) -> Iterator[Element]:
    """Make annotated words plain text. Yield the elements that held them."""
    holders = [parent for ruby in body.iter("ruby") if (parent := ruby.getparent()) is not None]
    for note in list(body.iter("rt", "rp")):
        _close(note)
    etree.strip_elements(body, "rt", "rp", "rtc", with_tail=False)
    etree.strip_tags(body, "ruby", "rb")
    yield from holders


def _close(note: Element) -> None:
    """The next part of a ruby ends an open ``rt`` or ``rp``, but libxml2 puts it inside."""
    following = next(note.iterchildren("rb", "rt", "rp", "rtc"), None)
    if following is not None:
        parts = [following, *following.itersiblings()]
        parts[-1].tail = settable((parts[-1].tail or "") + (note.tail or ""))
        note.tail = None
        for part in reversed(parts):
            note.addnext(part)


def lift_marks(body: Element) -> Iterator[Element]:
    """Drop footnote marks, and write exponents as such. Yield the elements that held them."""
    leading_up = {raised: _text_before(raised) for raised in body.iter("sup")}
    # A footnote opens its line with its mark.
    notes = {text_in(raised) for raised, before in leading_up.items() if not before}
    has_cents = any(_CENTS.fullmatch(raised.text or "") for raised in leading_up)
    for raised, before in reversed(leading_up.items()):
        holder = raised.getparent()
        reading = _reading(raised, before, notes, has_cents)
        if holder is not None and reading is not None:
            replace_by_text(raised, reading)
            outer, whole = holder.getparent(), text_in(holder) if holder.tag == "span" else ""
            if outer is not None and _FRACTION.fullmatch(whole):
                replace_by_text(holder, f" {whole}")
                holder = outer
            yield holder


def _reading(raised: Element, before: str, notes: set[str], has_cents: bool) -> str | None:
    """What stands in the text for a ``sup`` element, or None if it may stay."""
    mark = text_in(raised)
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
    links = (*raised.iter("a"), *islice(raised.iterancestors("a"), 1))
    is_footnote = mark in notes or any(link.get("href", "").startswith("#") for link in links)
    is_figure = _SMALL_NUMBER.search(before) or (has_cents and before[-1].isdigit())
    if is_figure and mark.isdigit() and not is_footnote:
        return mark.translate(_RAISED)
    return "" if is_footnote or _ANNOTATED.search(before) else None


def _text_before(element: Element) -> str:
    """The end of the text that leads up to an element, on its line."""
    for inline in (element, *islice(element.iterancestors(), 2)):
        parent = inline.getparent()
        if parent is None or not Node(inline).is_inline:
            break
        for before in inline.itersiblings(preceding=True):
            if not Node(before).is_inline:
                return " ".join((before.tail or "").split())[-20:]
            if text := " ".join((text_in(before) + (before.tail or "")).split()):
                return text[-20:]
        if text := " ".join((parent.text or "").split()):
            return text[-20:]
    return ""
