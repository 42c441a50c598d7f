"""Finds the JSON-LD property that holds the same values as a field."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from schemafilter.learning.fields.leaves import Leaf
from schemafilter.pages.embedded.facts import EmbeddedData
from schemafilter.pages.embedded.paths import text_of_value, walk
from schemafilter.pages.nodes import tidy
from schemafilter.pages.page import Page

_WRAPPERS = frozenset({"", "item", "itemListElement", "mainEntity"})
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
            for name, value in _properties(page):
                found.setdefault(_comparable(value), name)
        return self._properties[page]


def _comparable(text: str) -> str:
    return tidy(text).strip("$£€¥ ").casefold()


def _properties(page: Page) -> Iterator[tuple[str, str]]:
    for path, value in walk(EmbeddedData(page).source("jsonld")):
        thing, *keys = path.split(".")
        parent, key = ["", "", *keys][-2:]
        if thing == "BreadcrumbList" or "breadcrumb" in keys or not (text := text_of_value(value)):
            continue
        if key in _OF_THE_PARENT and parent not in _WRAPPERS:
            yield parent, text
        elif key and not key.startswith("@") and key != "position":
            yield key, text
