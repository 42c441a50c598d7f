"""The features of a record's fields, for the decisions about them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from math import log, log1p
from typing import TYPE_CHECKING

from schemafilter.classify.decisions import measure
from schemafilter.learning.fields.leaves import Leaf
from schemafilter.pages.furniture import Furniture
from schemafilter.pages.nodes import HEADINGS

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

SHORT_TEXT = 60
"""Characters. Up to here, the length of a field says nothing of how much of the page it is."""
LONG_TITLE = 140
VARIED = 0.7
"""The share of different values from which a field is no category."""


def volume_of(leaf: Leaf) -> float:
    """How many characters of different texts it has in a record."""
    return sum(map(len, {one.text for one in leaf.instances})) / len(leaf.cells)


def field_rows(leaves: Sequence[Leaf], registry: Registry) -> list[dict[str, float]]:
    """The registered features of each, and what the tree itself says, which needs no plugin."""
    furniture, features = Furniture(), registry.features_of("field")
    rows = []
    headings = [_heading_of(leaf) for leaf in leaves]
    highest = min(filter(None, headings), default="")
    # Among texts that differ from record to record, a title is neither a tag nor a summary.
    varied = [leaf for leaf in leaves if _variety(leaf) > VARIED]
    longest = max((size for leaf in varied if (size := volume_of(leaf)) < LONG_TITLE), default=0)
    for place, leaf in enumerate(leaves):
        cells = leaf.cells.values()
        row = {
            "filled": leaf.fill,
            "varies": _variety(leaf),
            "often_repeats": len(cells) > 3 and _variety(leaf) < VARIED,
            "first_that_varies": leaf in varied[:1],
            "longest_short_text": leaf in varied and volume_of(leaf) == longest,
            "in_the_highest_heading": bool(highest) and headings[place] == highest,
            "under_a_higher_heading": bool(highest) and headings[place] != highest,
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


def _variety(leaf: Leaf) -> float:
    return len(set(leaf.cells.values())) / len(leaf.cells)


def _heading_of(leaf: Leaf) -> str:
    """The tag of the heading that it stands in, if any."""
    line = (leaf.element, *islice(leaf.element.ancestors(), 3))
    return next((one.tag for one in line if one.tag in HEADINGS), "")
