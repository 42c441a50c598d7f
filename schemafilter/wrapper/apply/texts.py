"""An element's text, as ``Node.text`` has it. Without nodes it is quick, and short to export."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from lxml.etree import _Element as Element

from schemafilter.pages.nodes import BLOCK_TAGS, UNREAD_TAGS, hides, read_class, tidy


def text_in(element: Element) -> str:
    """Return what a reader sees in an element. Hidden parts stay out, unless there is no other."""
    return run_text(element.text, element[:]) if len(element) else tidy(element.text or "")


def run_text(opening: str | None, elements: Sequence[Element]) -> str:
    """The same for a text and the siblings after it, with their tails."""
    if shown := tidy(_words(opening, elements, with_hidden=False)):
        return shown
    inner = [element for element in elements if element.tag not in UNREAD_TAGS]
    return text_in(inner[0]) if len(inner) == 1 else tidy(_words("", elements, with_hidden=True))


def _words(opening: str | None, elements: Iterable[Element], *, with_hidden: bool) -> str:
    words = opening or ""
    for element in elements:
        if (tag := str(element.tag)) not in UNREAD_TAGS:
            gap, inside = " " if tag in BLOCK_TAGS or "-" in tag else "", element.text or ""
            if not with_hidden and element.keys() and _is_hidden(element):
                inside = ""
            elif len(element):
                inside = _words(inside, element, with_hidden=with_hidden)
            words += gap + inside + gap
        words += element.tail or ""
    return words


def _is_hidden(element: Element) -> bool:
    is_styled_away = (style := element.get("style")) is not None and hides(style)
    return (
        is_styled_away or read_class(element.get("class"))[2] or element.get("hidden") is not None
    )
