"""The cells of a data table go by their column. Nothing in a row repeats or needs aligning."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from schemafilter import Instance, Kind, Node, SchemaType, form_of

STRUCTURED = 0.5
"""A column falls into several fields if more than this share of its cells has parts."""
RECURRING = 0.3
"""Two columns are labels and values if this share of the first one's texts is in other tables."""

LISTED = 0.1
"""A column is a list of values if this share of its cells lists several."""
STEADY = 0.9
MOST_SCRAPS = 3
"""With more rare parts than this, a cell is better kept whole."""

_STYLES = frozenset({"b", "strong", "em", "i", "mark", "u", "sup", "sub", "font", "wbr", "small"})


def rows_in(table: Node) -> list[Node]:
    """The rows of data, if it is a data table."""
    parts = table.children if table.tag == "table" else []
    return [
        row for part in parts if part.tag == "tbody" for row in part.children if row.is_grid_row
    ]


def are_labelled_values(tables: Sequence[Sequence[Node]]) -> bool:
    """Whether tables of two columns, given by their rows, name the same things again."""
    if any(len(rows[0].children) != 2 for rows in tables):
        return False
    every = [row for rows in tables for row in rows]
    labels = Counter(text for rows in tables for text in {row.children[0].text for row in rows})
    recurring = sum(count for count in labels.values() if count > 1)
    # A column that is all figures measures one thing, so each row is a record.
    figures = sum(form_of(row.children[1].text) == "number" for row in every)
    return (
        labels.total() >= STEADY * len(every)
        and recurring >= RECURRING * len(every)
        and figures < STEADY * len(every)
    )


def cells_by_column(rows: Sequence[Instance]) -> list[list[Instance]]:
    """Go by the headers, unless the tables share hardly any, as when each names its own years."""
    headers = [set(kind) for kind in {tuple(c.header for c in r.nodes[0].children) for r in rows}]
    by_header = 2 * len(set.intersection(*headers)) >= min(map(len, headers))
    columns: dict[object, list[Instance]] = defaultdict(list)
    for row in rows:
        for at, cell in enumerate(row.nodes[0].children):
            columns[(by_header and cell.header) or at].append(row.child(cell))
    return list(columns.values())


def is_one_value(cells: Sequence[Node]) -> bool:
    """Whether a column's cells are each one value, over however many lines."""
    filled = [cell for cell in cells if cell.text]
    if not filled or any(node.tag == "del" for cell in filled for node in cell.walk()):
        return False
    if sum(map(_is_a_list, filled)) >= max(2, LISTED * len(filled)):
        return False
    return sum(map(_has_parts, filled)) <= STRUCTURED * len(filled)


def has_unlike_lines(cells: Sequence[Node]) -> bool:
    """Whether nearly every cell is a figure on one line and words on another.

    Such lines are fields too, beside the whole cell.
    """
    filled = [cell for cell in cells if cell.text]
    ways = Counter(
        tuple(any(map(str.isdigit, node.text)) for node in cell.walk() if node.is_text)
        for cell in filled
        if any(node.tag == "br" for node in cell.walk())
    )
    lined = sum(count for way, count in ways.items() if len(way) > 1)
    return lined >= STEADY * len(filled) and any(
        len(set(way)) > 1 and 2 * count > lined for way, count in ways.most_common(1)
    )


def drop_scraps(parts: list[SchemaType], cells: int) -> bool:
    """If a column falls into many texts that few cells have, take these out and return True."""
    column = SchemaType(Kind.TUPLE, children=parts)
    scraps = {
        one
        for one in column.walk()
        if one.kind is Kind.BASIC
        and not one.instances[0].attribute
        and 2 * len(one.instances) < cells
    }
    if len(scraps) <= MOST_SCRAPS:
        return False
    for one in reversed(list(column.walk())):
        one.children[:] = [
            child
            for child in one.children
            if child not in scraps and (child.children or child.kind is Kind.BASIC)
        ]
    return True


def _is_a_list(cell: Node) -> bool:
    """It is several like elements on one line, such as tags or authors."""
    worded = [node for node in cell.children if any(map(str.isalpha, node.text))]
    return (
        len(worded) > 1
        and len({(node.tag, node.roles) for node in worded}) == 1
        and all(node.is_inline for node in cell.children)
        and not worded[0].is_text
    )


def _has_parts(cell: Node) -> bool:
    """Its texts are marked up in different ways, or it lists several links."""
    texts = [node for node in cell.walk() if node.is_text and any(map(str.isalnum, node.text))]
    if sum(node.tag in ("a", "li") and bool(node.text) for node in cell.walk()) > 1:
        return True
    ways = {_way_to(text, cell) for text in texts}
    return len(ways) > 1 or (len(texts) > 1 and any(text.text.endswith(":") for text in texts))


def _way_to(text: Node, cell: Node) -> tuple[object, ...]:
    has_lines = any(node.tag == "br" for node in cell.children)
    way: list[object] = []
    for above in text.ancestors():
        if above is cell:
            break
        if above.roles or above.tag not in _STYLES or has_lines:
            way.append(above if above.tag == "div" else (above.tag, above.roles))
    return tuple(way)
