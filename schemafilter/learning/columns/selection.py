"""Which of the tree's own leaves are data: not the template, and no copy of another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from schemafilter.align.evidence import has_words
from schemafilter.learning.leaves.labels import leads_in
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.page_index import BIT, index_of
from schemafilter.schema.types import Instance
from schemafilter.values.finding import values_in
from schemafilter.values.labels import unit_of

ALWAYS = 0.92
"""Fixed text in fewer records than this is a badge, which says something about those records."""
SHORT_FACT = 60
BY_CHANCE = 12
"""Characters. Columns with less text between them, such as small counts, may agree by chance."""


def data_leaves(leaves: Sequence[Leaf], *, is_list: bool) -> list[Leaf]:
    """Return the leaves that are data, each value once."""
    data = [leaf for leaf in leaves if _is_data(leaf, is_list) and not _is_unseen(leaf)]
    holders: dict[tuple[Instance, tuple[str, ...]], list[Leaf]] = defaultdict(list)
    kept = set()
    for leaf in sorted(data, key=_preference, reverse=True):
        if not any(_repeats(leaf, other) for other in holders[next(iter(leaf.cells.items()))]):
            kept.add(leaf)
            for cell in leaf.cells.items():
                holders[cell].append(leaf)
    return [leaf for leaf in data if leaf in kept]


def is_within(leaf: Leaf, *surroundings: str) -> bool:
    within = index_of(leaf.instances[0].page).within.get(leaf.element, 0)
    return any(within & BIT[name] for name in surroundings)


def _is_data(leaf: Leaf, is_list: bool) -> bool:
    """As in the papers, what is the same in every instance belongs to the template."""
    if is_list and leaf.is_column:
        return set(leaf.values) != {leaf.header}  # An empty cell may still hold its header.
    if leaf.is_label or not any(map(has_words, leaf.values)):
        return False
    if not leaf.is_constant:
        return True
    text = leaf.values[0]
    if leaf.kind != "text" or leaf.lists or text.endswith((":", "：")) or leads_in(text):
        return False
    if leaf.header and leaf.header.casefold().startswith(text.casefold()):
        return False  # A table for phones repeats its headers in every row.
    if is_within(leaf, "button", "label"):
        return False
    if leaf.header or leaf.element.get("itemprop") or (leaf.label and len(text) < SHORT_FACT):
        return True
    is_badge = leaf.fill < ALWAYS and not is_within(leaf, "link")
    is_a_fact = bool(unit_of(leaf.values)) or leaf.value_kind() in ("price", "date", "rating")
    is_a_fact = is_a_fact or ("availability" in values_in(text) and not is_within(leaf, "link"))
    return is_list and (is_badge or is_a_fact)


def _is_named(leaf: Leaf) -> bool:
    near = (leaf.element, leaf.element.parent or leaf.element)
    return bool(leaf.label or leaf.header) or any(node.get("itemprop") for node in near)


def _is_unseen(leaf: Leaf) -> bool:
    is_for_screen_readers = leaf.is_constant and bool(leaf.header)
    is_hidden = leaf.element.hidden and leaf.element.is_inline
    return is_hidden and (is_for_screen_readers or not _is_named(leaf))


def _preference(leaf: Leaf) -> tuple[float, ...]:
    worth = 0 if leaf.address else index_of(leaf.instances[0].page).furniture.worth(leaf.element)
    return len(leaf.cells), is_within(leaf, "h1"), _is_named(leaf), worth


def _repeats(leaf: Leaf, other: Leaf) -> bool:
    """Two labelled fields may agree by chance."""
    if leaf.is_column and leaf.element.hidden:
        return leaf.cells == other.cells
    if leaf.is_column or (leaf.kind == "link" and other.kind == "text"):
        return False  # A link that the page also spells out is still the link.
    if (leaf.label or leaf.header) and (leaf.label, leaf.header) != (other.label, other.header):
        return False
    if sum(len(text) for cell in set(leaf.cells.values()) for text in cell) < BY_CHANCE:
        return False
    return all(other.cells.get(record) == cell for record, cell in leaf.cells.items())
