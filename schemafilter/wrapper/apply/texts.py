"""An element's text, as ``Node.text`` has it. Without nodes it is quick, and short to export."""

from __future__ import annotations

from lxml.etree import _Element as Element

from schemafilter.pages.nodes import BLOCK_TAGS, UNREAD_TAGS, hides, read_class, tidy


def text_in(element: Element) -> str:
    """Return what a reader sees in an element. Hidden parts stay out, unless there is no other."""
    if not len(element):
        return tidy(element.text or "")
    if shown := tidy(_words(element, with_hidden=False)):
        return shown
    inner = [child for child in element if child.tag not in UNREAD_TAGS]
    return text_in(inner[0]) if len(inner) == 1 else tidy(_words(element, with_hidden=True))


def _words(element: Element, *, with_hidden: bool) -> str:
    words = element.text or ""
    for child in element:
        if (tag := str(child.tag)) not in UNREAD_TAGS:
            gap = " " if tag in BLOCK_TAGS or "-" in tag else ""
            if not with_hidden and child.keys() and _is_hidden(child):
                words += gap
            else:
                inside = _words(child, with_hidden=with_hidden) if len(child) else child.text or ""
                words += gap + inside + gap
        words += child.tail or ""
    return words


def _is_hidden(element: Element) -> bool:
    is_styled_away = (style := element.get("style")) is not None and hides(style)
    return (
        is_styled_away or read_class(element.get("class"))[2] or element.get("hidden") is not None
    )
