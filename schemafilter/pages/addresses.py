"""The address that a link or an image stands for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

ADDRESS_ATTRIBUTES = {"a": "href", "img": "src"}
"""The attribute that holds each tag's address."""

LAZY_ATTRIBUTES = (
    "data-src", "data-lazy-src", "data-original", "data-original-src", "data-lazy", "data-img-src",
    "data-image", "data-echo",
)  # fmt: skip
"""Where lazy loaders keep an image's real address while ``src`` holds a placeholder."""

_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_IMAGE_ATTRIBUTES = (*LAZY_ATTRIBUTES, "src", *_SOURCE_SETS)
_NOWHERE = re.compile(r"#|javascript:|data:|about:", re.IGNORECASE)


def sources_of(attribute: str) -> tuple[str, ...]:
    """Return all the attributes that ``address_in`` may read when it is asked for this one."""
    return _IMAGE_ATTRIBUTES if attribute == "src" else (attribute,)


def address_in(element: Element | Mapping[str, str], attribute: str) -> str | None:
    """Return an attribute's value, or None for an address that leads nowhere."""
    if attribute == "src":
        return _image_address(element)
    value = (element.get(attribute) or "").strip()
    return None if not value or (attribute == "href" and _NOWHERE.match(value)) else value


def _image_address(image: Element | Mapping[str, str]) -> str | None:
    present = image.keys()
    for name in _IMAGE_ATTRIBUTES:
        value = (image.get(name) or "").strip() if name in present else ""
        if value and not _NOWHERE.match(value) and (name == "src" or "/" in value or "." in value):
            return value.split()[0].rstrip(",") if name in _SOURCE_SETS else value
    return None
