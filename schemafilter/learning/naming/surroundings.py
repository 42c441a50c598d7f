"""Reads a field's name out of what is near its values: a link, an icon or a tooltip."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice

from schemafilter.pages.furniture import words_of
from schemafilter.pages.nodes import Node

TOOLTIP_WORDS = 3
"""A longer tooltip is a sentence, not a name."""

_PLACES = {
    place: name
    for name, places in {
        "author": "author authors user users member members memberlist profile people contributor",
        "category": "category categories cat genre genres department channel",
        "tag": "tag tags tagged",
        "brand": "brand brands manufacturer",
        "company": "company companies employer",
        "seller": "seller sellers vendor",
        "location": "location locations city",
    }.items()
    for place in places.split()
}
"""What a link's text is, by a word in the path that it leads to."""
_ICONS = {
    "eye": "views", "comment": "comments", "comments": "comments", "heart": "likes",
    "user": "author", "calendar": "date", "clock": "time", "marker": "location", "star": "rating",
    "phone": "phone", "envelope": "email", "tag": "tag", "tags": "tag", "folder": "category",
    "download": "downloads",
}  # fmt: skip


def name_in_links(addresses: Sequence[str]) -> str:
    """A name that every one of the links suggests, as "/user/ann" does for an author."""
    paths = (re.sub(r"^(?:\w+:)?//[^/]*|[?#].*", "", address).lower() for address in addresses)
    names = [{_PLACES.get(word) for word in re.split(r"[/.]", path)} for path in paths]
    return min(filter(None, set.intersection(*names)), default="")


def name_in_tooltips(values: Sequence[Node]) -> str:
    """The few words that a ``title`` or ``aria-label`` says of each of some differing values."""
    tooltips = {_tooltip_of(value) for value in values}
    if len(tooltips) > 1 or len({value.text for value in values}) < 2:
        return ""
    tooltip = tooltips.pop()
    return tooltip if len(tooltip.split()) <= TOOLTIP_WORDS else ""


def _tooltip_of(value: Node) -> str:
    """It is on an element that holds only the value, or on an icon in one. "3 beds" names "3"."""
    for node in (value, *islice(value.ancestors(), 2)):
        if node.text != value.text or node.tag in ("a", "button"):  # A link's says where it leads.
            break
        for one in () if node.is_text else (node.element, *node.element[:1]):
            tooltip = one.get("aria-label") or one.get("title")
            if tooltip and (one is node.element or not Node(one).text):
                return tooltip.replace(value.text, "").strip(" :")
    return ""


def name_in_icon(value: Node, elements: Sequence[Node]) -> str:
    """What the icon just before a value stands for, if both are in one of the elements."""
    for node in (value, *elements):
        siblings = node.parent.children if node.parent in elements and node.parent else []
        before = siblings[: siblings.index(node)][-1:] if siblings else []
        for icon in (one for one in (*before, *node.children[:1]) if not one.text):
            for word in (word for name in icon.classes for word in words_of(name)):
                if word in _ICONS:
                    return _ICONS[word]
    return ""
