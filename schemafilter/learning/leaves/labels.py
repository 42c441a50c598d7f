"""Tells which fixed texts of a template are the labels and units of the values beside them."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from itertools import islice, pairwise

from schemafilter.align.evidence import form_of, has_words
from schemafilter.align.siblings import markup_name
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.pages.nodes import Node
from schemafilter.values.labels import LONGEST_LABEL, unit_of

LABEL_REACH = 3
"""A label and its value have a common ancestor within this many levels."""

_COUNT = re.compile(r"[\d.,\s]+[kKmM+]?")
_LEAD_IN = re.compile(
    r"\W*(?:[^\W\d]+ ){0,2}(?:by|von|par|por)|(?:\w+ed )?(?:in|on|at|for|from)", re.I
)


def pair_labels(texts: Sequence[Leaf]) -> None:
    """Mark the labels among a record's texts, and give each to the value after it."""
    labels = {label for label, value in pairwise(texts) if _labels(label, value)}
    rows = set(map(_row_markup, labels)) - {None}
    for label, value in pairwise(texts):
        # A label that only one record has is known by standing where the others do.
        is_in_line = len(label.type.instances) == 1 and _row_markup(label) in rows
        if label in labels or (is_in_line and _labels(label, value, is_marked=True)):
            label.is_label = True
            value.label = value.label or label.instances[0].text.strip(" :：-–•")
        elif _counts(label, value) and not (value in labels and _opens_a_row(value)):
            label.unit, value.is_label = max(value.values, key=len), value.is_constant


def _opens_a_row(label: Leaf) -> bool:
    """Such a label names what follows, so it is not the unit of a figure before it."""
    return _row_markup(label) is not None


def _row_markup(leaf: Leaf) -> Hashable:
    """For an element that opens a row, its markup with the row's and that of the row's holder."""
    element = leaf.element
    if element.parent is None or element.parent.children[0] is not element:
        return None
    return tuple(map(markup_name, (element, *islice(element.ancestors(), 2))))


def _labels(label: Leaf, value: Leaf, *, is_marked: bool = False) -> bool:
    """Whether a leaf is fixed text that names the one after it."""
    text = label.instances[0].text
    is_marked = is_marked or text.endswith((":", "：")) or value.prefix.startswith(":")
    is_marked = is_marked or _is_within(label.element, ("dt", "th", "label")) or leads_in(text)
    is_first_cell = _is_first_of_two_cells(label.element)
    if (
        label.is_column
        or label.label
        or label.header
        or not has_words(text)
        or len(text) > LONGEST_LABEL + 1
    ):
        return False
    if not (_has_one_wording(label) or (is_marked and len(label.type.instances) == 1)):
        return False
    if value.instances[0].text.endswith(":") or (value.is_constant and not is_marked):
        return False
    if not is_marked and not is_first_cell and _stands_for_itself(label):
        return False
    shared = [record for record in value.by_record if record in label.by_record]
    if len(shared) < 0.8 * max(len(value.by_record), 0 if is_marked else len(label.by_record)):
        return False
    first, second = label.by_record[shared[0]][0].nodes[0], value.by_record[shared[0]][0].nodes[0]
    if _comes_after(first, second) or (not is_marked and _are_list_items(first, second)):
        return False
    if not (is_marked or is_first_cell) and _are_columns(first, second):
        return False  # A column that happens not to vary does not name the next.
    reach = LABEL_REACH + (len(value.lists) > len(label.lists)) * 2
    near = set(islice(first.ancestors(), LABEL_REACH if is_marked or is_first_cell else 2))
    return not near.isdisjoint(islice(second.ancestors(), reach))


def _has_one_wording(label: Leaf) -> bool:
    """Where each record was typed by hand, some have "Phone:" and some "Phone"."""
    wordings = {one.text.strip(" :：(") for one in label.type.instances}
    return label.type.is_constant or len(wordings) == 1 < len(label.type.instances)


def _stands_for_itself(leaf: Leaf) -> bool:
    """Fixed text that is a figure, a control, or a fact in an element of its own."""
    text = leaf.instances[0].text
    return (
        form_of(text) in ("number", "code")
        or bool(unit_of([text]))
        or _is_within(leaf.element, ("a", "button"))
        or (leaf.element.text == text and leaf.element.get("itemprop") is not None)
        or _has_a_class_of_its_own(leaf.element)
    )


def _has_a_class_of_its_own(element: Node) -> bool:
    """A label shares an element with its value. This stands among all the record's fields."""
    return bool(element.roles and element.parent and len(element.parent.children) > 2)


def leads_in(text: str) -> bool:
    """Whether a short text is a sentence's way to its value, such as "by" or "Posted in"."""
    return _LEAD_IN.fullmatch(text) is not None


def _counts(number: Leaf, word: Leaf) -> bool:
    """Whether a leaf is a number, and the next one says of what."""
    stems = {value.lower().rstrip("s") for value in word.values}
    return (
        len(stems) == 1 < len(word.values)
        and word.values[0].isalpha()
        and number.by_record.keys() == word.by_record.keys()
        and all(_COUNT.fullmatch(value) for value in number.values)
        and not {number.element, number.element.parent}.isdisjoint(islice(word.node.ancestors(), 2))
    )


def _comes_after(node: Node, other: Node) -> bool:
    """For two nodes near each other, whether the first is later on the page."""
    line = {one.parent: one for one in (node, *islice(node.ancestors(), 2 * LABEL_REACH))}
    for one in (other, *islice(other.ancestors(), 2 * LABEL_REACH)):
        if one.parent is not None and one.parent in line:
            return one.parent.children.index(line[one.parent]) > one.parent.children.index(one)
    return False


def _are_list_items(node: Node, other: Node) -> bool:
    """One item of a list does not name the next."""
    items = [
        {n for n in (one, *islice(one.ancestors(), 1)) if n.tag == "li"} for one in (node, other)
    ]
    return all(items) and items[0].isdisjoint(items[1])


def _is_within(node: Node, tags: tuple[str, ...]) -> bool:
    return any(one.tag in tags for one in (node, *islice(node.ancestors(), 2)))


def _cell_of(node: Node) -> Node | None:
    return next((one for one in (node, *islice(node.ancestors(), 2)) if one.tag == "td"), None)


def _are_columns(node: Node, other: Node) -> bool:
    """Whether they are in two cells of a row like many others."""
    ours, theirs = _cell_of(node), _cell_of(other)
    if ours is None or theirs is None or ours is theirs or ours.parent is not theirs.parent:
        return False
    rows = ours.parent.parent.children if ours.parent and ours.parent.parent else []
    return sum(any(cell.text == ours.text for cell in row.children) for row in rows[:5]) > 1


def _is_first_of_two_cells(node: Node) -> bool:
    cell = _cell_of(node)
    row = cell.parent.children if cell and cell.parent else []
    return len(row) == 2 and row[0] is cell
