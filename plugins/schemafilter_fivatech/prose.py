"""Notices where an author, not the template, chose the markup."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from schemafilter import Kind, Node, SchemaType

LEAST_SAMPLES = 4
"""Fewer samples cannot show that their markup follows no plan."""
USUAL = 0.5
"""A type that this share of the samples has is part of a plan."""
RAGGED_SCRAPS = 6
STEADY = 0.9

_STRUCK = frozenset({"del", "s", "strike"})
_AUTHORS_BLOCKS = frozenset({"p", "ul", "ol", "li", "br", "blockquote", "div", "img", "hr"})


def is_free_prose(types: Sequence[SchemaType], elements: Sequence[Node]) -> bool:
    """Whether the text in some elements falls into scraps that few of them share.

    Such elements are one text each, like a step that here and there has a second paragraph.
    """
    if len(elements) < LEAST_SAMPLES:
        return False
    scraps = [
        one
        for top in types
        for one in top.walk()
        if one.kind is Kind.BASIC and not one.instances[0].attribute
    ]
    if _is_ragged_line(scraps, elements):
        return True
    usual = sum(len(one.instances) >= USUAL * len(elements) for one in scraps)
    if usual > 1 or len(scraps) - usual < 2 or any(one.is_constant for one in scraps[:20]):
        return False
    return all(
        (node.is_inline and node.tag not in _STRUCK) or node.tag in _AUTHORS_BLOCKS
        for element in elements
        for child in element.children
        for node in child.walk()
        if not node.roles or not node.text
    ) and not any(_is_set_apart(one, set(elements)) for one in scraps)


def _is_ragged_line(scraps: Sequence[SchemaType], elements: Sequence[Node]) -> bool:
    """A byline may be worded in so many ways that no piece of it is a field."""
    return (
        len(scraps) >= RAGGED_SCRAPS
        and all(len(one.instances) < STEADY * len(elements) for one in scraps)
        and all(child.is_inline for element in elements for child in element.children)
        and all(any(child.is_text for child in one.children) for one in elements if one.children)
    )


def _is_set_apart(one: SchemaType, elements: set[Node]) -> bool:
    """A class on a scrap is the template's doing."""
    node = one.instances[0].nodes[0]
    holders = takewhile(lambda above: above not in elements, (node, *node.ancestors()))
    return any(holder.roles for holder in holders) and len(one.instances) > 1
