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


def link_in(nodes: Sequence[Node]) -> Node | None:
    """Return the first link among some siblings or inside them."""
    links = (node for top in nodes for node in top.walk() if node.tag == "a")
    return next((link for link in links if link.get("href") is not None), None)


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
    found: list[tuple[Label | None, str]] = []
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


def table_headers(row: Node) -> dict[int, str]:
    """Return the header of each column of the row's table, if it has a row of headers."""
    table = next((node for node in row.ancestors() if node.tag == "table"), None)
    headers: dict[int, str] = {}
    for top in content_of(table)[:4] if table else ():
        for candidate in top.children if top.tag == "thead" else [top]:
            cells = [cell for cell in candidate.children if cell.tag in ("td", "th")]
            if len(cells) > max(1, len(headers) - 1) and (
                top.tag == "thead" or _are_headers(cells)
            ):
                headers = {cell.column or 0: cell.text for cell in cells}
    return headers


def _are_headers(cells: list[Node]) -> bool:
    """Old pages set a header in bold, or give its row a class, rather than use ``th``."""
    row = cells[0].parent
    if row and any("head" in name.lower() for name in row.classes):
        return True
    is_bold = [[node.tag for node in cell.children] in (["b"], ["strong"], []) for cell in cells]
    return all(cell.tag == "th" for cell in cells) or (all(is_bold) and any(c.text for c in cells))
