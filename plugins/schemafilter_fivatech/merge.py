"""Merges all samples at once, from the root down: peers, repeats, alignment, optionals."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from schemafilter import ADDRESS_ATTRIBUTES, Instance, Kind, Node, SchemaType, link_in
from schemafilter_fivatech.amounts import are_amounts
from schemafilter_fivatech.columns import AlignedRow, align_columns
from schemafilter_fivatech.grids import (
    are_labelled_values,
    cells_by_column,
    drop_scraps,
    has_unlike_lines,
    is_one_value,
    rows_in,
)
from schemafilter_fivatech.items import TEXT, Item, cut_into_items
from schemafilter_fivatech.optionals import group_optionals
from schemafilter_fivatech.peers import assign_symbols
from schemafilter_fivatech.prose import is_free_prose
from schemafilter_fivatech.repeats import collapse_repeats
from schemafilter_fivatech.shapes import Shapes
from schemafilter_fivatech.wrapping import chains_to_text, without_wrappers

BOILERPLATE_TEXTS = 8
"""A subtree with this many texts, the same on every page, is template and is not looked into."""
LINKED = 0.6
"""If this share of some texts has a link inside, the link is a field; in fewer, it is an aside."""


def induce(samples: Sequence[Instance]) -> list[SchemaType]:
    """Return the child types that the samples share."""
    on_pages = [sample for sample in samples if sample.nodes and not sample.attribute]
    return _Merger().inside(on_pages) if on_pages else []


class _Merger:
    def __init__(self) -> None:
        self.shapes = Shapes()

    def inside(self, parents: Sequence[Instance]) -> list[SchemaType]:
        """The types within some instances. A lone element is opened; siblings are aligned."""
        if all(len(parent.nodes) == 1 and not parent.nodes[0].is_text for parent in parents):
            return self._open(parents, [parent.nodes[0] for parent in parents])
        return self._align(parents, [parent.nodes for parent in parents])

    def _open(self, parents: Sequence[Instance], elements: list[Node]) -> list[SchemaType]:
        if self._is_one_value(elements):
            return self._whole(parents, elements)
        if all(element.is_grid_row for element in elements):
            return [one for cells in cells_by_column(parents) for one in self._column(cells)]
        tables = [rows_in(element) for element in elements]
        if all(tables) and not are_labelled_values(tables):
            pairs = zip(parents, tables, strict=True)
            rows = [parent.child(row) for parent, table in pairs for row in table]
            return [SchemaType(Kind.SET, rows, self.inside(rows))]
        chains = chains_to_text(elements, self.shapes) or [[element] for element in elements]
        siblings = without_wrappers([_content(chain[-1]) for chain in chains])
        inner = self._align(parents, siblings)
        if is_free_prose(inner, elements):
            wholes = [one.child(node) for one, node in zip(parents, elements, strict=True)]
            return self._whole(parents, elements) + _links_within(wholes)
        return inner + _addresses(parents, chains)

    def _column(self, cells: list[Instance]) -> list[SchemaType]:
        """A column is one field, unless its cells have a structure of their own."""
        elements = [cell.nodes[0] for cell in cells]
        if elements[0].header and not any(len(one.element) or one.text for one in elements):
            return [SchemaType(Kind.BASIC, cells)]  # A later page may fill it.
        is_plain = is_one_value(elements)
        if is_plain and not has_unlike_lines(elements):
            rows = [cell.parent or cell for cell in cells]
            return _basic(cells) + _addresses(rows, [list(one.walk()) for one in elements])
        filled = [cell for cell in cells if cell.nodes[0].children]
        parts = self.inside(filled) if filled else []
        if drop_scraps(parts, len(filled)) or is_plain:
            parts[:0] = _basic([cell.child(*cell.nodes) for cell in filled])
        return [SchemaType(Kind.TUPLE, filled, parts)] if parts else []

    @staticmethod
    def _whole(parents: Sequence[Instance], elements: list[Node]) -> list[SchemaType]:
        whole = [parent.child(node) for parent, node in zip(parents, elements, strict=True)]
        return _basic(whole) + _addresses(parents, [[element] for element in elements])

    def _is_one_value(self, elements: list[Node]) -> bool:
        if all(child.is_text for element in elements for child in element.children):
            return True
        shapes = [self.shapes.of(element) for element in elements]
        if 2 <= max(shape.texts for shape in shapes) <= 4 and not any(s.images for s in shapes):
            # A currency sign or the cents in an element of their own are still one price.
            return are_amounts([one for one in elements if one.text])
        return (
            len(elements) > 1
            and shapes[0].texts >= BOILERPLATE_TEXTS
            and len({shape.digest for shape in shapes}) == 1
            and len({element.element.getroottree().getroot() for element in elements})
            == len(shapes)
        )

    def _align(
        self, parents: Sequence[Instance], siblings: Sequence[Sequence[Node]]
    ) -> list[SchemaType]:
        sequences = cut_into_items(parents, siblings, self.shapes)
        if all([item.tag for item in items] in ([], [TEXT]) for items in sequences):
            runs = [items[0].instance for items in sequences if items]
            return _basic([_widened(run) for run in runs]) + _links_within(runs)
        assign_symbols(sequences)
        columns = align_columns(collapse_repeats(sequences))
        types = [one for column in columns for one in self._types_of(column, parents, siblings)]
        return group_optionals(types, parents)

    def _types_of(
        self, column: AlignedRow, parents: Sequence[Instance], siblings: Sequence[Sequence[Node]]
    ) -> list[SchemaType]:
        slots = [slot for _, slot in sorted(column.slots.items())]
        if any(slot.is_list for slot in slots):
            elements = [
                parents[slot.item.sample].child(*nodes)
                for slot in slots
                for nodes in _spans(slot.rounds, siblings[slot.item.sample])
            ]
            children = self._inside_elements(elements, slots[0].item.tag, column)
            return [SchemaType(Kind.SET, elements, children)] if children else []
        items = [
            slot.item for slot in slots if not slot.item.shape.is_empty or slot.item.tag == "a"
        ]
        instances = [item.instance for item in items]
        if not items or items[0].tag == TEXT:
            return _basic(instances) + _links_within(instances)
        children = self._lone_row(items) or self.inside(instances)
        if len(children) != 1 or children[0].kind in (Kind.OPTIONAL, Kind.DISJUNCTION):
            return [SchemaType(Kind.TUPLE, instances, children)] if children else []
        # An element with one thing in it adds nothing to the schema.
        for instance in children[0].instances:
            instance.parent = instance.parent and instance.parent.parent
        return children

    def _lone_row(self, items: Sequence[Item]) -> list[SchemaType]:
        """A labelled row that only one sample has is a label and a value like its neighbours."""
        row, parts = items[0].instance, items[0].node.children
        if len(items) > 1 or len(parts) < 2 or parts[0].text.rstrip(" :：") != items[0].key:
            return []
        return _basic([row.child(parts[0])]) + self._align([row], [parts[1:]])

    def _inside_elements(
        self, elements: list[Instance], tag: str, column: AlignedRow
    ) -> list[SchemaType]:
        is_lines = all(len(items) == 1 for slot in column.slots.values() for items in slot.rounds)
        if tag == TEXT and is_lines:
            lines = [line.child(*line.nodes) for line in elements]
            return _basic(lines) + _links_within(lines)
        return self.inside(elements)


def _spans(rounds: list[list[Item]], siblings: Sequence[Node]) -> list[Sequence[Node]]:
    """Each round's nodes, with the separators between its items."""
    if all(len(items) == 1 for items in rounds):
        return [items[0].instance.nodes for items in rounds]
    at = {node: position for position, node in enumerate(siblings)}
    spans = (siblings[at[items[0].node] : at[items[-1].instance.nodes[-1]] + 1] for items in rounds)
    # Where wrappers were looked through, a round may reach past its own: it goes on as a new one.
    return [list(nodes) for span in spans for _, nodes in groupby(span, lambda node: node.parent)]


def _addresses(parents: Sequence[Instance], chains: list[list[Node]]) -> list[SchemaType]:
    """The links and images among each sample's elements."""
    types = []
    for tag, attribute in ADDRESS_ATTRIBUTES.items():
        firsts = (next((node for node in chain if node.tag == tag), None) for chain in chains)
        pairs = zip(parents, firsts, strict=True)
        types += _basic([one.child(node, attribute=attribute) for one, node in pairs if node])
    return types


def _links_within(texts: Sequence[Instance]) -> list[SchemaType]:
    """The first link in each text, where the texts are mostly sentences around a link."""
    firsts = (
        (text, link_in(text.nodes))
        for text in texts
        if text.nodes[0].tag != "a" or len(text.nodes) > 1
    )
    links = [(text.parent or text).child(link, attribute="href") for text, link in firsts if link]
    return _basic(links) if len(links) >= max(3, LINKED * len(texts)) else []


def _content(element: Node) -> list[Node]:
    """The children, as if the optional ``tbody`` were not there."""
    if element.tag != "table":
        return element.children
    bodies = [child.children if child.tag == "tbody" else [child] for child in element.children]
    return [row for rows in bodies for row in rows] if len(bodies) <= 3 else element.children


def _widened(run: Instance) -> Instance:
    """A run that fills its element stands for the element, whatever markup the next page has."""
    element = run.nodes[0].parent
    if run.parent and element and element.children == list(run.nodes):
        is_within = any(one is run.parent.nodes[0] for one in (element, *element.ancestors()))
        return run.parent.child(element) if is_within else run
    return run


def _basic(instances: list[Instance]) -> list[SchemaType]:
    filled = [instance for instance in instances if instance.text]
    return [SchemaType(Kind.BASIC, filled)] if filled else []
