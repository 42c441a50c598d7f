"""Step 1: siblings that play the same part get the same symbol."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count

from schemafilter_fivatech.grids import rows_in
from schemafilter_fivatech.items import Item
from schemafilter_fivatech.labels import key_by_label

PEER = 0.6
"""The likeness from which two items are peers: equal classes and half of the shape, for one."""
MEMBERS_COMPARED = 6
"""An item joins a group if it is like any of this many different members."""
GRID_CELL_PARTS = 4
"""A table cell with this much structure, like all the cells beside it, is a record in a grid."""
LONG_LIST = 5

_PARAGRAPHS = frozenset({"p", "li", "dd", "h2", "h3", "h4"})
_NUMBERED = re.compile(r"\d")


def likeness(a: Item, b: Item) -> float:
    """Score two items of one tag from 0 to 1. The more structure, the less their classes count."""
    if a.roles and b.roles:
        classes = len(a.roles & b.roles) / len(a.roles | b.roles)
    else:
        classes = 0.3 if a.roles or b.roles else 0.62
    size = len(a.shape.parts) + len(b.shape.parts)
    if not size or a.shape.is_empty or b.shape.is_empty:
        return classes
    shape = 2 * len(a.shape.parts & b.shape.parts) / size
    weight = min(0.8, size / (size + 8))
    if a.roles == b.roles:
        if a.tag in _PARAGRAPHS and _has_own_text(a) and _has_own_text(b):
            return max(shape, PEER)  # Links and emphasis do not make another kind of paragraph.
        if _is_line_of_a_list(a) and _is_line_of_a_list(b):
            return max(shape, PEER)
        weight = min(weight, 0.5 if a.tag == "li" else 0.62 if a.roles else weight)
    return weight * shape + (1 - weight) * classes


def _has_own_text(item: Item) -> bool:
    return (item.tag, "#text") in item.shape.parts


def _is_line_of_a_list(item: Item) -> bool:
    """In a long list of short items, one that is a link or has a button is no other kind."""
    parent = item.node.parent
    is_long = parent is not None and len(parent.children) >= LONG_LIST
    return item.tag == "li" and is_long and item.shape.texts <= 2 and not item.shape.images


def assign_symbols(sequences: Sequence[list[Item]]) -> None:
    groups = _group([item for items in sequences for item in items], _fixed_ids(sequences))
    for symbol, members in enumerate(groups):
        for item in members:
            item.symbol = symbol
    key_by_label(sequences, groups)
    _key_by_column(sequences)
    _key_by_headers(sequences)
    fresh = count(len(groups))
    keyed: dict[tuple[str, str], int] = defaultdict(lambda: next(fresh))
    for items in sequences:
        for item in items:
            if item.key is not None:
                item.symbol = keyed[item.tag, item.key]


def _key_by_headers(sequences: Sequence[list[Item]]) -> None:
    """Data tables with different headers are no peers, where they stand side by side."""
    kinds = {
        item: " ".join(rows[0].classes)
        for items in sequences
        for item in items
        if item.tag == "table" and (rows := rows_in(item.node))
    }
    on_pages = {(item.instance.page, kind) for item, kind in kinds.items()}
    if len(on_pages) > len({page for page, _ in on_pages}):
        for item, kind in kinds.items():
            item.key = kind


def _fixed_ids(sequences: Sequence[list[Item]]) -> set[str]:
    """The ids that name a part of the template: they recur, where a record's id does not."""
    ids = Counter(name for items in sequences for item in items if (name := item.node.get("id")))
    return {name for name, seen in ids.items() if seen > 1 and not _NUMBERED.search(name)}


def _group(items: list[Item], fixed_ids: set[str]) -> list[list[Item]]:
    variants: dict[tuple[str, str], dict[object, list[Item]]] = defaultdict(dict)
    for item in items:
        name = item.node.get("id") or ""
        family = variants[item.tag, name if name in fixed_ids else ""]
        family.setdefault((item.roles, item.shape.parts, item.shape.is_empty), []).append(item)
    groups: list[list[Item]] = []
    for family in variants.values():
        found: list[list[list[Item]]] = []
        # The commonest variants found the groups, so that an odd first item cannot mislead them.
        for same in sorted(family.values(), key=lambda same: (same[0].shape.is_empty, -len(same))):
            scores = [
                max(likeness(same[0], member[0]) for member in group[:MEMBERS_COMPARED])
                for group in found[:50]
            ]
            if scores and max(scores) >= PEER:
                found[scores.index(max(scores))].append(same)
            else:
                found.append([same])
        groups += [[item for same in group for item in same] for group in found]
    return groups


def _key_by_column(sequences: Sequence[list[Item]]) -> None:
    """Table cells go by their column, unless they are labelled or form a grid of records."""
    rows = [items for items in sequences if items]
    cells = [item for items in rows for item in items]
    if not cells or any(item.tag not in ("td", "th") for item in cells):
        return
    if any(len(items) > 2 and any(item.key for item in items) for items in rows) and (
        2 * sum(item.key is not None for item in cells) > len(cells)
    ):
        return
    filled = [item for item in cells if not item.shape.is_empty]
    peers = Counter(item.symbol for item in filled if len(item.shape.parts) >= GRID_CELL_PARTS)
    widest = max(sum(not item.shape.is_empty for item in items) for items in rows)
    if widest > 1 and max(peers.values(), default=0) >= 0.9 * len(filled):
        return
    widths = {items[-1].node.column for items in rows}
    if len(widths) > 1 and all(item.roles for item in cells):
        return  # Rows of different lengths have no columns; their cells' classes say more.
    for item in cells:
        item.key = f"column {item.node.column}"
