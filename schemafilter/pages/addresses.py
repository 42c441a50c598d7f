"""The address that a link or an image stands for, and the value of any other attribute."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from schemafilter.pages.attributes import (
    COMPUTED,
    IMAGES,
    INNER,
    SCRIPT_LINK,
    SOURCE_SETS,
    inner_value,
)
from schemafilter.pages.nodes import tidy

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

ADDRESS_ATTRIBUTES = {"a": "href", "img": "src"}
"""The attribute that holds each tag's address."""

LAZY_ATTRIBUTES = (
    "data-src", "data-lazy-src", "data-original", "data-original-src", "data-lazy", "data-img-src",
    "data-image", "data-echo",
)  # fmt: skip
"""Where lazy loaders keep an image's real address while ``src`` holds a placeholder."""

_IMAGE_ATTRIBUTES = (*LAZY_ATTRIBUTES, "src", *SOURCE_SETS)
_NOWHERE = re.compile(r"#|javascript:|data:|about:", re.IGNORECASE)


def kind_of_attribute(attribute: str | None) -> Literal["text", "link", "image"]:
    if attribute in ("href", SCRIPT_LINK):
        return "link"
    return "image" if attribute in IMAGES else "text"


def address_in(element: Element | Mapping[str, str], attribute: str) -> str | None:
    """Return an attribute's value, or None for an address that leads nowhere."""
    if attribute == "src":
        return image_address(element)
    if attribute == "href":
        return link_address(element)
    if attribute in COMPUTED:
        found = COMPUTED[attribute].read(element)
    elif attribute.startswith(INNER) and not isinstance(element, Mapping):
        found = inner_value(element, attribute)
    else:
        found = tidy(element.get(attribute) or "") or None
    return found or (image_address(element) if attribute.endswith("largest") else None)


def link_address(link: Element | Mapping[str, str]) -> str | None:
    value = (link.get("href") or "").strip()
    return None if not value or _NOWHERE.match(value) else value


def image_address(image: Element | Mapping[str, str]) -> str | None:
    present = image.keys()
    for name in _IMAGE_ATTRIBUTES:
        value = (image.get(name) or "").strip() if name in present else ""
        if value and not _NOWHERE.match(value) and (name == "src" or "/" in value or "." in value):
            return value.split()[0].rstrip(",") if name in SOURCE_SETS else value
    return None
