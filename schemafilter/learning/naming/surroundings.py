"""Reads a field's name out of what is near its values: where they link to, or an icon."""

from __future__ import annotations

import re
from collections.abc import Sequence

from schemafilter.pages.furniture import words_of
from schemafilter.pages.nodes import Node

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
