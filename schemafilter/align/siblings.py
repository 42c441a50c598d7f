"""How the template sees an element's children, both when it is compiled and when it is applied."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from schemafilter.align.evidence import Label, has_words, label_of
from schemafilter.pages.nodes import TEXT, Node, text_of

INSIDE_DEPTH = 3
"""How many levels below an element are looked at to tell it from its look-alikes."""

_EMPHASIS = frozenset({"b", "strong", "em", "i", "mark", "u", "sup", "sub", "wbr", "code"})
_DIVIDERS = ("|", "•", "·")


@dataclass(slots=True)
class Sibling:
    """An element or a run of text on the page."""

    tag: str
    nodes: Sequence[Node]
    label: Label | None = None
    after: str = ""
    column: int | None = None
    _inside: set[str] | None = None

    @property
    def roles(self) -> frozenset[str]:
        return self.nodes[0].roles

    @property
    def markup(self) -> str:
        return TEXT if self.tag == TEXT else markup_name(self.nodes[0])

    @property
    def inside(self) -> set[str]:
        if self._inside is None:
            self._inside = inside_of(self.nodes[0])
        return self._inside

    @property
    def text(self) -> str:
        return text_of(self.nodes)

    @property
    def has_content(self) -> bool:
        return self.tag in (TEXT, "img") or bool(self.nodes[0].children)


def siblings_in(nodes: Sequence[Node], flows: Callable[[int], bool] | None = None) -> list[Sibling]:
    """Cut nodes into elements and runs of text. ``flows`` tells by its place what joins a run."""
    siblings: list[Sibling] = []
    run: list[Node] = []
    for at, node in enumerate(nodes):
        if node.tag == TEXT or (flows and flows(at)):
            run.append(node)
            continue
        if run:
            siblings.append(Sibling(TEXT, run))
            run = []
        if node.tag not in ("br", "hr"):
            siblings.append(Sibling(node.tag, (node,)))
    if run:
        siblings.append(Sibling(TEXT, run))
    if len(siblings) == 1:
        return siblings
    return [sibling for sibling in siblings if sibling.tag != TEXT or has_words(sibling.text)]


def reads_on(nodes: Sequence[Node], at: int) -> bool:
    """Whether an inline element is part of a sentence, rather than a label or an item."""
    if nodes[at].text.endswith(":"):
        return False
    if nodes[at].tag in _EMPHASIS:
        return True
    before, after = (
        nodes[near].text if 0 <= near < len(nodes) and nodes[near].is_text else "|"
        for near in (at - 1, at + 1)
    )
    return not (before.endswith(_DIVIDERS) and after.startswith(_DIVIDERS))


def content_of(element: Node) -> list[Node]:
    """The children, as if ``tbody`` were not there: browsers add it, and authors leave it out."""
    if element.tag != "table":
        return element.children
    return without_bodies(element.children)


def without_bodies(nodes: Sequence[Node]) -> list[Node]:
    """Put its rows in the place of each ``tbody``."""
    return [row for node in nodes for row in (node.children if node.tag == "tbody" else [node])]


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
