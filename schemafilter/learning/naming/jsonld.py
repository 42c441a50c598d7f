"""Finds the JSON-LD property that holds the same values as a field."""

from __future__ import annotations

import html
import json
from collections import Counter
from collections.abc import Iterator

from schemafilter.learning.fields.leaves import Leaf
from schemafilter.pages.nodes import tidy
from schemafilter.pages.page import Page

_WRAPPERS = frozenset({"", "@graph", "item", "itemListElement", "mainEntity"})
_OF_THE_PARENT = frozenset({"name", "text", "value", "@value"})
"""``{"author": {"name": ...}}`` is the author."""


class LinkedData:
    def __init__(self) -> None:
        self._properties: dict[Page, dict[str, str]] = {}

    def name_of(self, leaf: Leaf) -> str:
        examples = leaf.instances[:10]
        names = Counter(
            self._on(one.page).get(_comparable(one.text.removeprefix(leaf.prefix)), "")
            for one in examples
            if one.page
        )
        name, count = names.most_common(1)[0] if names else ("", 0)
        is_telling = sum(len(one.text) for one in examples) > 2 * len(examples)
        return name if is_telling and count > len(examples) / 2 else ""

    def _on(self, page: Page) -> dict[str, str]:
        if page not in self._properties:
            found = self._properties[page] = {}
            for script in page.root.iterfind(".//script[@type='application/ld+json']"):
                try:
                    pairs = list(_properties(json.loads(script.text or "", strict=False), "", ""))
                except (ValueError, RecursionError):
                    continue  # Sites often get it wrong, and it only ever supplies names.
                for name, value in pairs:
                    found.setdefault(_comparable(html.unescape(value)), name)
        return self._properties[page]


def _comparable(text: str) -> str:
    return tidy(text).strip("$£€¥ ").casefold()


def _properties(data: object, key: str, parent: str) -> Iterator[tuple[str, str]]:
    if isinstance(data, dict):
        if data.get("@type") != "BreadcrumbList":
            for inner, value in data.items():
                yield from _properties(value, inner, key)
    elif isinstance(data, list):
        for value in data:
            yield from _properties(value, key, parent)
    elif key in _OF_THE_PARENT and parent not in _WRAPPERS:
        yield parent, str(data)
    elif key and not key.startswith("@") and key != "position":
        yield key, str(data)
