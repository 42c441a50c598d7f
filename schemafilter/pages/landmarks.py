"""The class names, ids and texts on a page: enough to tell one template from another."""

from __future__ import annotations

from typing import cast

from lxml import etree

from schemafilter.pages.nodes import read_class, unnumbered
from schemafilter.pages.page import Page
from schemafilter.values.notices import LONGEST_NOTICE

_CLASSES = etree.XPath("descendant-or-self::*/@class", smart_strings=False, regexp=False)
_IDS = etree.XPath("descendant-or-self::*/@id", smart_strings=False, regexp=False)


def marks_of(page: Page) -> set[str]:
    """Return the roles as ``.name`` and the ids as ``#name``."""
    ids = cast("list[str]", _IDS(page.body.element))
    return {f".{role}" for role in roles_of(page)} | {f"#{unnumbered(name)}" for name in ids}


def phrases_of(page: Page) -> set[str]:
    """Return the texts that the page shows, short of its running prose."""
    phrases, waiting = set(), [page.body]
    while waiting:
        node = waiting.pop()
        waiting += (one for one in node.children if not one.hidden)
        if node.is_text and len(node.text) <= LONGEST_NOTICE:
            phrases.add(node.text)
    return phrases


def roles_of(page: Page) -> set[str]:
    classes = set(cast("list[str]", _CLASSES(page.body.element)))
    return set[str]().union(*[read_class(names)[1] for names in classes])
