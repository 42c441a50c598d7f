"""Finds a page's labelled values by their labels alone, when the layout around them is new."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from schemafilter.align.evidence import has_words, label_of
from schemafilter.pages.nodes import Node, text_of
from schemafilter.wrapper.apply.aligner import Hit
from schemafilter.wrapper.model import Field

USUAL = 0.5
"""Labels are searched for when most fields that this share of the pages had are missing."""
CLIMB = 3
"""How many elements may wrap a label."""


def hits_by_label(body: Node, fields: Sequence[Field], found: Sequence[Hit]) -> list[Hit]:
    labelled = [one for one in fields if one.label and one.kind == "text" and one.fill >= USUAL]
    filled = {hit.slot for hit in found}
    missing = {one.label: one for one in labelled if one.slot not in filled}
    if 2 * len(missing) <= len(labelled):
        return []
    places: dict[str, list[Sequence[Node]]] = defaultdict(list)
    for node in body.walk():
        label = label_of([node]) if node.is_text else None
        if label and label.text in missing:
            if not label.is_alone and missing[label.text].prefix:
                places[label.text].append([node])
            elif label.is_alone and (value := _value_after(node, label.has_colon)):
                places[label.text].append(value)
    return [
        Hit(missing[text].slot, text_of(values[0]), values[0])
        for text, values in places.items()
        if len({text_of(value) for value in values}) == 1
    ]


def _value_after(label: Node, is_marked: bool) -> list[Node]:
    node = label
    for _ in range(CLIMB + 1):
        if node.parent is None:
            break
        is_marked = is_marked or node.tag in ("dt", "th")
        siblings = node.parent.children
        rest = siblings[siblings.index(node) + 1 :]
        value = list(takewhile(lambda one: one.is_inline and not one.text.endswith(":"), rest))
        value = value or rest[:1]
        if has_words(text_of(value)) or node.tag in ("td", "th", "dt"):
            return value if is_marked and not text_of(value).endswith(":") else []
        node = node.parent
    return []
