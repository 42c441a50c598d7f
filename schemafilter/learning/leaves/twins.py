"""Joins the leaves that are one field in records that are built differently."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from itertools import islice

from schemafilter.align.evidence import form_of, spellings_of
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.pages.nodes import HEADINGS
from schemafilter.schema.types import Instance, SchemaType

BETWEEN_THEM = 0.9
"""Leaves with only their part in common are one field if they cover this share of the records."""

_SUBHEADINGS = frozenset({*HEADINGS, "b", "strong", "dt", "th"})


def join_twins(leaves: list[Leaf], total: int) -> list[Leaf]:
    """Twins never meet in a record, and have one label, the same markup, or the same part."""
    leaves = _join(_join(leaves, total, _markup, 0.0), total, _part, BETWEEN_THEM)
    return _join_lines(leaves, total)


def _join_lines(leaves: list[Leaf], total: int) -> list[Leaf]:
    """Where each element of an inner list has one text, they are one field however it is marked."""
    lists: dict[SchemaType, list[Leaf]] = defaultdict(list)
    for leaf in leaves:
        if leaf.lists and leaf.kind == "text" and not (leaf.is_constant or leaf.is_label):
            lists[leaf.lists[-1]].append(leaf)
    absorbed = set()
    for one, texts in lists.items():
        main, *others = sorted(texts, key=lambda leaf: -len(leaf.instances))
        if others and all(map(_is_plain_line, texts)) and _never_meet(texts, set(one.instances)):
            for other in others:
                main.absorb(other, total)
            absorbed.update(others)
    return [leaf for leaf in leaves if leaf not in absorbed]


def _is_plain_line(leaf: Leaf) -> bool:
    return not (leaf.label or leaf.header or leaf.element.tag in _SUBHEADINGS)


def _never_meet(leaves: list[Leaf], elements: set[Instance]) -> bool:
    holders = [
        next((above for above in instance.lineage() if above in elements), None)
        for leaf in leaves
        for instance in leaf.instances
    ]
    return len(set(holders)) == len(holders)


def _markup(leaf: Leaf) -> Hashable:
    classed = next((one for one in (leaf.element, leaf.element.parent) if one and one.roles), None)
    return spellings_of(leaf.label)[0] or (classed and (leaf.element.tag, classed.roles))


def _part(leaf: Leaf) -> Hashable:
    if leaf.is_struck or leaf.label or leaf.header or leaf.is_constant or len(leaf.by_record) < 2:
        return None
    line = [leaf.element, *islice(leaf.element.ancestors(), 2)]
    if any(one.tag in HEADINGS or any("title" in name for name in one.classes) for one in line):
        return "title"
    if leaf.kind != "text":
        return leaf.kind == "image"
    return leaf.value_kind() or 2 * sum(form_of(v) == "prose" for v in leaf.values) > len(
        leaf.values
    )


def _join(
    leaves: list[Leaf], total: int, mark_of: Callable[[Leaf], Hashable], least_fill: float
) -> list[Leaf]:
    kinds: dict[Hashable, list[Leaf]] = defaultdict(list)
    absorbed = set()
    # A list of authors takes in the lone author of other records, not the other way round.
    for leaf in sorted(leaves, key=lambda leaf: (not leaf.lists, -leaf.fill)):
        is_nested = len(leaf.lists) > bool(leaf.label) and not leaf.is_single
        if leaf.fill == 1 or is_nested or leaf.is_label or not (mark := mark_of(leaf)):
            continue
        prefix = bool(leaf.prefix) if leaf.label else leaf.prefix
        is_shown = not leaf.instances[0].attribute
        same = kinds[leaf.kind, is_shown, prefix, mark]
        apart = (one for one in same if one.by_record.keys().isdisjoint(leaf.by_record))
        twin = next((one for one in apart if one.fill + leaf.fill >= least_fill), None)
        if twin is None:
            same.append(leaf)
        else:
            twin.absorb(leaf, total)
            absorbed.add(leaf)
    return [leaf for leaf in leaves if leaf not in absorbed]
