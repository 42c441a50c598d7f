"""How the template sees an element's children, both when it is compiled and when it is applied."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from schemafilter.align.evidence import Label, label_of
from schemafilter.pages.nodes import Node

INSIDE_DEPTH = 3
"""How many levels below an element are looked at to tell it from its look-alikes."""


def content_of(element: Node) -> list[Node]:
    """The children, as if ``tbody`` were not there: browsers add it, and authors leave it out."""
    if element.tag != "table":
        return element.children
    return [
        row
        for child in element.children
        for row in (child.children if child.tag == "tbody" else [child])
    ]


def holder_of(node: Node) -> Node | None:
    """The element among whose ``content_of`` the node is."""
    parent = node.parent
    if parent and parent.tag == "tbody" and parent.parent and parent.parent.tag == "table":
        return parent.parent
    return parent


def markup_name(node: Node) -> str:
    return ".".join((node.tag, *sorted(node.roles)))


def inside_of(element: Node) -> set[str]:
    """The tags and roles in the first levels below an element."""
    found: set[str] = set()
    level = [element]
    for _ in range(INSIDE_DEPTH):
        level = [child for node in level for child in content_of(node)[:12]][:40]
        for node in level:
            found.add(node.tag)
            found.update(f".{role}" for role in node.roles)
    return found


def labels_along(
    runs: Sequence[Sequence[Node]], is_known: Callable[[str], bool]
) -> list[tuple[Label | None, str]]:
    """Return each sibling's own label, and the lone label that it stands under."""
    found = []
    current = ""
    for nodes in runs:
        label = label_of(nodes)
        is_marked = label is not None and (label.has_colon or nodes[0].tag in ("dt", "th"))
        if label and label.is_alone and (is_marked or is_known(label.text)):
            found.append((label, ""))
            current = label.text
        else:
            found.append((label, current))
    return found


def columns_of(cells: Sequence[Node]) -> list[int]:
    """Return the column at which each cell starts."""
    columns, at = [], 0
    for cell in cells:
        columns.append(at)
        at += column_span(cell)
    return columns


def column_of(cell: Node) -> int:
    cells = [one for one in (cell.parent or cell).children if one.tag in ("td", "th")]
    return columns_of(cells)[cells.index(cell)] if cell in cells else 0


def column_span(cell: Node) -> int:
    span = cell.get("colspan") or ""
    return max(1, int(span)) if span.isdecimal() and len(span) < 4 else 1


def table_headers(row: Node) -> dict[int, str]:
    """Return the header of each column of the row's table, if it has a row of headers."""
    table = next((node for node in row.ancestors() if node.tag == "table"), None)
    headers: dict[int, str] = {}
    for top in content_of(table)[:4] if table else ():
        for candidate in top.children if top.tag == "thead" else [top]:
            if candidate is row:
                return headers
            cells = [cell for cell in candidate.children if cell.tag in ("td", "th")]
            if len(cells) > 1 and (top.tag == "thead" or all(c.tag == "th" for c in cells)):
                if len(cells) >= len(headers):
                    headers = dict(zip(columns_of(cells), (c.text for c in cells), strict=True))
    return headers
