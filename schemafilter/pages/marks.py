"""The class names and ids on a page: enough to tell one template from another."""

from __future__ import annotations

from typing import cast

from lxml import etree

from schemafilter.pages.nodes import read_class, unnumbered
from schemafilter.pages.page import Page

_CLASSES = etree.XPath("descendant-or-self::*/@class", smart_strings=False)
_IDS = etree.XPath("descendant-or-self::*/@id", smart_strings=False)


def marks_of(page: Page) -> set[str]:
    """Return the roles as ``.name`` and the ids as ``#name``."""
    body = page.body.element
    classes, ids = cast("list[str]", _CLASSES(body)), cast("list[str]", _IDS(body))
    roles = {f".{role}" for names in set(classes) for role in read_class(names)[1]}
    return roles | {f"#{unnumbered(name)}" for name in ids}
