"""Small ways to read and change an lxml tree, which the lifts share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from schemafilter import Node, settable

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def text_in(element: Element) -> str:
    """What the element says to a reader."""
    return Node(element).text


def markup_of(element: Element) -> str:
    """Its tag with its first role, such as ``li.comment``."""
    node = Node(element)
    return ".".join([node.tag, *[name for name in node.classes if name in node.roles][:1]])


def with_markup(root: Element, markup: str) -> list[Element]:
    """Return the elements that have a tag and, if one is given, a class: ``li.comment``."""
    tag, _, name = markup.partition(".")
    found = root.iter(tag)
    return [element for element in found if not name or name in element.get("class", "").split()]


def common_ancestor(elements: Iterable[Element]) -> Element:
    """The lowest element that is, or holds, each of them."""
    first, *others = elements
    line = [first, *first.iterancestors()]
    heights = {element: at for at, element in enumerate(line)}
    meetings = (
        next(heights[above] for above in (element, *element.iterancestors()) if above in heights)
        for element in others
    )
    return line[max(meetings, default=0)]


def replace_by_text(element: Element, text: str = "") -> None:
    """Take an element out of its tree. The text that follows it stays."""
    parent, before = element.getparent(), element.getprevious()
    assert parent is not None
    text = settable(text + (element.tail or ""))
    if before is None:
        parent.text = settable(parent.text or "") + text
    else:
        before.tail = settable(before.tail or "") + text
    element.tail = None
    parent.remove(element)


def set_text(element: Element, text: str) -> None:
    """Make a text all that the element holds."""
    del element[:]
    element.text = settable(text)
