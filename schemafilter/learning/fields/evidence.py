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
        }
        rows.append(row | measure(leaf, features))
    return rows
