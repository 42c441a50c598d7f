"""The features of a record's fields, for the decisions about them."""

from __future__ import annotations

from collections.abc import Sequence
from math import log, log1p
from typing import TYPE_CHECKING

from schemafilter.classify.decisions import measure
from schemafilter.learning.fields.leaves import Leaf
from schemafilter.pages.furniture import Furniture

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

SHORT_TEXT = 60
"""Characters. Up to here, the length of a field says nothing of how much of the page it is."""


def volume_of(leaf: Leaf) -> float:
    """How many characters of different texts it has in a record."""
    return sum(map(len, {one.text for one in leaf.instances})) / len(leaf.cells)


def field_rows(leaves: Sequence[Leaf], registry: Registry) -> list[dict[str, float]]:
    """The registered features of each, and what the tree itself says, which needs no plugin."""
    furniture, features = Furniture(), registry.features_of("field")
    rows = []
    for place, leaf in enumerate(leaves):
        cells = leaf.cells.values()
        row = {
            "filled": leaf.fill,
            "varies": len(set(cells)) / len(cells),
            "never_varies": leaf.is_constant,
            "comes_first": place == 0,
            "comes_late": log1p(place),
            "in_main_part": log(furniture.worth(leaf.element)),
            "labelled": bool(leaf.label),
            "list_depth": min(len(leaf.lists), 2),
            "values_per_record": log(min(len(leaf.instances) / len(cells), 10)),
            "amount_of_text": log(max(1.0, volume_of(leaf) / SHORT_TEXT)),
            "list_of_lines": bool(leaf.lists) * log(max(1.0, volume_of(leaf) / SHORT_TEXT)),
        }
        rows.append(row | measure(leaf, features))
    return rows
