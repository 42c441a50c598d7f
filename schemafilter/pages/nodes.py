"""A page as a reader meets it: elements and text side by side, without scripts and styles."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

TEXT = "#text"
"""The tag of a text node."""
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

LIFTED = "schemafilter-"
"""The attributes that lifts add start with this."""
HEADER = f"{LIFTED}header"
BODY = f"{LIFTED}body"
"""On the element around an article: its prose, without captions and side boxes."""
DOUBT = f"{LIFTED}doubt"
"""On an element that a lift may have misread: what follows "Not sure" if it is in a record."""
DATA, OBJECT, VALUE = (f"{LIFTED}{tag}" for tag in ("data", "object", "value"))
"""The tags of `Page.data`, and of the objects and plain values in it."""
FACT = f"{LIFTED}fact"
"""On an object or a value of embedded data: its address, such as ``jsonld:Product.name``."""
TYPE = f"{LIFTED}type"
"""On an object: the type that it states, such as ``Product``."""
COUNT = f"{LIFTED}count"
"""On the sample of a long array: how many elements the array has."""
OTHER = f"{LIFTED}other"
"""On all of an item or a variant that is not the one that the page is about."""
ROW_CLASS = "grid-row-"
"""The rows of data tables with the same headers have the same class, which starts with this."""

UNREAD_TAGS = frozenset(
    {"script", "style", "template", "noscript", "svg", "head", "title", "meta", "link", "base"}
    | {"iframe", "object", "embed", "canvas", "source", "track", "map", "input", "textarea"}
    | {"select", "datalist", "colgroup", "col", "rp", "rt"}
)
"""Elements whose content is not part of what the page says."""

BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "audio", "blockquote", "body", "br", "button", "caption"}
    | {"center", "dd", "details", "dialog", "dir", "div", "dl", "dt", "fieldset", "figcaption"}
    | {"figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hgroup", "hr"}
    | {"html", "img", "legend", "li", "main", "menu", "nav", "ol", "option", "p", "picture", "pre"}
    | {"search", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul"}
    | {"video"}
)
"""Tags that separate words. A browser draws unknown tags inline; custom elements are blocks."""

_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDING_CLASS = re.compile(
    r"(?:is-|u-|a-|aok-)?(?:hidden|hide|invisible|off-?screen)|d-none|sr-only"
    r"|(?:u-)?visually[-_]?hidden|screen-?reader(?:-text|-only)?|element-invisible",
    re.IGNORECASE,
)
_STATE_CLASS = re.compile(
    r"(?:.*[-_])?(?:first|last|odd|even|alt|alternate|active|selected|current|clearfix|cf)"
    r"(?:[-_]?(?:child|item|row))?|ng-.*",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\d+")
_ZERO_WIDTH = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WIDEST = 1000
"""Columns. Spans beyond them are not tracked, since no table of data is that wide."""
_CELLS = ("td", "th")
_NO_ROLES: frozenset[str] = frozenset()


class Node:
    """An element or a piece of text. Children are built on first use.

    A text node's ``element`` is the one that lxml keeps the text on: the text is its ``text``, or
    its ``tail`` when ``is_tail`` is set. Blank text is no node; it sets ``spaced`` on the next one.
    ``roles`` are the ``classes`` that say what an element is: states such as "odd" are left out,
    and numbers are replaced by "#".
    """

    __slots__ = (
        "_children", "_column", "_text", "classes", "element", "hidden", "is_tail", "parent", "raw",
        "roles", "spaced", "tag",
    )  # fmt: skip

    def __init__(
        self,
        element: Element,
        parent: Node | None = None,
        *,
        raw: str | None = None,
        is_tail: bool = False,
        spaced: bool = False,
    ) -> None:
        self.element = element
        self.parent = parent
        self.is_tail = is_tail
        self.spaced = spaced
        self.raw = raw or ""
        self._text: str | None = None
        self._children: list[Node] | None = None
        self._column: int | None = None
        self.tag: str = TEXT
        self.classes: tuple[str, ...] = ()
        self.roles: frozenset[str] = _NO_ROLES
        self.hidden = False
        if raw is not None:
            self._children = []
            return
        self.tag = str(element.tag)
        if element.keys():
            self.classes, self.roles, self.hidden = read_class(element.get("class"))
            style = element.get("style")
            if (style and hides(style)) or element.get("hidden") is not None:
                self.hidden = True

    def __repr__(self) -> str:
        if self.tag == TEXT:
            return f"<Node {self.text[:30]!r}>"
        return f"<Node {'.'.join((self.tag, *self.classes))}>"

    @property
    def is_text(self) -> bool:
        """Whether it is a piece of text and no element."""
        return self.tag == TEXT

    @property
    def is_inline(self) -> bool:
        """Whether it flows within a line, as text, ``b`` and ``a`` do."""
        return self.tag not in BLOCK_TAGS and "-" not in self.tag

    @property
    def children(self) -> list[Node]:
        """Its elements and texts, in page order."""
        if self._children is None:
            self._children = self._read_children()
        return self._children

    @property
    def text(self) -> str:
        """The tidied text. Hidden parts stay out, unless there is nothing else."""
        if self._text is None:
            self._text = tidy(self.raw) if self.tag == TEXT else text_of(self.children)
        return self._text

    @property
    def column(self) -> int | None:
        """For a table cell, the column at which it starts, with spans from above counted in."""
        if self._column is None and self.tag in _CELLS and self.parent is not None:
            group = self.parent.parent
            is_first = group is None or group.children[0] is self.parent
            _number_cells([self.parent] if is_first or group is None else group.children)
        return self._column

    @property
    def header(self) -> str | None:
        """For a cell of a data table, its column's header, which may be empty. Otherwise None."""
        return self.get(HEADER) if self.tag in _CELLS else None

    @property
    def is_grid_row(self) -> bool:
        """Whether it is a row of a data table, and so has one cell in each column."""
        return self.tag == "tr" and bool(self.children) and self.children[0].header is not None

    def get(self, attribute: str) -> str | None:
        """Return an attribute's value, or None."""
        return None if self.tag == TEXT else self.element.get(attribute)

    def walk(self) -> Iterator[Node]:
        """Yield this node and all below it, in page order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))

    def ancestors(self) -> Iterator[Node]:
        """Yield the parent, then its parent, and so on."""
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def _read_children(self) -> list[Node]:
        nodes: list[Node] = []
        element = self.element
        text = element.text
        spaced = bool(text)
        if text and not text.isspace():
            nodes.append(Node(element, self, raw=text))
            spaced = False
        for child in element:
            tag = child.tag
            if isinstance(tag, str) and tag not in UNREAD_TAGS:
                nodes.append(Node(child, self, spaced=spaced))
                spaced = False
            tail = child.tail
            if tail and tail.isspace():
                spaced = True
            elif tail:
                nodes.append(Node(child, self, raw=tail, is_tail=True, spaced=spaced))
                spaced = False
        return nodes


def _number_cells(rows: list[Node]) -> None:
    taken_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        column = 0
        for cell in (child for child in row.children if child.tag in _CELLS):
            while taken_until.get(column, 0) > number:
                column += 1
            cell._column = column
            width, height = (_span(cell.get(name)) for name in ("colspan", "rowspan"))
            if height > 1 and column < _WIDEST:
                taken_until.update(dict.fromkeys(range(column, column + width), number + height))
            column += width


def _span(value: str | None) -> int:
    return max(1, int(value)) if value and value.isdecimal() and len(value) < 4 else 1


@lru_cache(maxsize=8192)
def read_class(attribute: str | None) -> tuple[tuple[str, ...], frozenset[str], bool]:
    """Return the class names, the roles among them, and whether one of them hides the element.

    >>> read_class("post-17 odd sr-only")[2], sorted(read_class("post-17 odd")[1])
    (True, ['post-#'])
    """
    classes = tuple(attribute.split()) if attribute else ()
    roles = frozenset(unnumbered(name) for name in classes if not _STATE_CLASS.fullmatch(name))
    return classes, roles, any(map(_HIDING_CLASS.fullmatch, classes))


def hides(style: str) -> bool:
    """Whether a ``style`` attribute hides its element."""
    return _HIDING_STYLE.search(style) is not None


def unnumbered(name: str) -> str:
    """Make "post-17" and "post-18" the same name."""
    return _DIGITS.sub("#", name)


def tidy(text: str) -> str:
    """Collapse whitespace and drop zero-width marks."""
    text = " ".join(text.split())
    if text.isascii() or text.isprintable():
        return text
    return " ".join(_ZERO_WIDTH.sub("", text).split())


def settable(text: str) -> str:
    """Return a text without control characters, which lxml parses but refuses to be given."""
    return text if text.isprintable() else _CONTROLS.sub(" ", text)


def text_of(nodes: Iterable[Node]) -> str:
    """Return what a run of siblings says. Hidden parts stay out, unless there is nothing else."""
    nodes = list(nodes)
    if len(nodes) == 1:
        return nodes[0].text
    pieces: list[str] = []
    skipped = _collect(nodes, pieces, with_hidden=False)
    text = tidy("".join(pieces))
    if skipped and not text:
        _collect(nodes, pieces, with_hidden=True)
        return tidy("".join(pieces))
    return text


def _collect(nodes: list[Node], pieces: list[str], *, with_hidden: bool) -> bool:
    skipped = False
    for node in nodes:
        is_block = node.tag in BLOCK_TAGS or "-" in node.tag
        if node.spaced or is_block:
            pieces.append(" ")
        if node.tag == TEXT:
            pieces.append(node.raw)
        elif node.hidden and not with_hidden:
            skipped = True
        else:
            skipped |= _collect(node.children, pieces, with_hidden=with_hidden)
            if is_block or _ends_with_blank(node.element):
                pieces.append(" ")
    return skipped


def _ends_with_blank(element: Element) -> bool:
    last = element[-1].tail if len(element) else element.text
    return last is not None and last.isspace()
