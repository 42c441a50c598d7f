"""Joins the leaves that are one field in records that are built differently."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from itertools import islice

from schemafilter.align.evidence import form_of
from schemafilter.regions.kinds import kind_of
from schemafilter.regions.leaves import Leaf

BETWEEN_THEM = 0.9
"""Leaves with only their part in common are one field if they cover this share of the records."""

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})


def join_twins(leaves: list[Leaf], total: int) -> list[Leaf]:
    """Twins never meet in a record, and have one label, the same markup, or the same part."""
    return _join(_join(leaves, total, _markup, 0.0), total, _part, BETWEEN_THEM)


def _markup(leaf: Leaf) -> Hashable:
    classed = next((one for one in (leaf.element, leaf.element.parent) if one and one.roles), None)
    return leaf.label or (classed and (leaf.element.tag, classed.roles))


def _part(leaf: Leaf) -> Hashable:
    if leaf.is_struck or leaf.label or leaf.header or leaf.is_constant or len(leaf.by_record) < 2:
        return None
    line = [leaf.element, *islice(leaf.element.ancestors(), 2)]
    if any(one.tag in _HEADINGS or any("title" in name for name in one.classes) for one in line):
        return "title"
    if leaf.kind != "text":
        return leaf.kind == "image"
    return kind_of(leaf.values) or 2 * sum(form_of(v) == "prose" for v in leaf.values) > len(
        leaf.values
    )


def _join(
    leaves: list[Leaf], total: int, mark_of: Callable[[Leaf], Hashable], least_fill: float
) -> list[Leaf]:
    kinds: dict[Hashable, list[Leaf]] = defaultdict(list)
    absorbed = set()
    for leaf in sorted(leaves, key=lambda leaf: -leaf.fill):
        if leaf.fill == 1 or leaf.lists or leaf.is_label or not (mark := mark_of(leaf)):
            continue
        same = kinds[leaf.kind, leaf.prefix, mark]
        apart = (one for one in same if one.by_record.keys().isdisjoint(leaf.by_record))
        twin = next((one for one in apart if one.fill + leaf.fill >= least_fill), None)
        if twin is None:
            same.append(leaf)
        else:
            twin.absorb(leaf, total)
            absorbed.add(leaf)
    return [leaf for leaf in leaves if leaf not in absorbed]
