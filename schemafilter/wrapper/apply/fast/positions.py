"""Places below an element, and their texts, read straight from lxml without building nodes."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from lxml import etree

from schemafilter.align.evidence import _WORD
from schemafilter.pages.nodes import BLOCK_TAGS, UNREAD_TAGS, Node, read_class, text_of, tidy
from schemafilter.pages.page import Page

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

KNOWN_CLASSES = 8192

_CLASSES_WITHIN = etree.XPath("descendant-or-self::*/@class", smart_strings=False, regexp=False)
_word_in = _WORD.search


class _Roles(dict[str | None, frozenset[str]]):
    """The roles in a ``class`` attribute. A subscript costs a third of a cached call."""

    def __missing__(self, attribute: str | None) -> frozenset[str]:
        if len(self) >= KNOWN_CLASSES:
            self.clear()
        roles = self[attribute] = read_class(attribute)[1]
        return roles


ROLES = _Roles()


def has_role(element: Element, roles: Collection[str]) -> bool:
    """Whether the element, or one below it, has any of the roles."""
    return any(not ROLES[name].isdisjoint(roles) for name in set(_CLASSES_WITHIN(element)))


def markup_of(element: Element) -> tuple[Hashable, list[Element]]:
    """Return the children's tags and roles with the kinds of text between them, and the children.

    The rows in a table's ``tbody`` come after its own children. The element itself is last.
    """
    children = element[:]
    text = element.text
    key: list[object] = [None if not text or text.isspace() else not _word_in(text)]
    for child in children:
        text = child.tail
        key += (
            child.tag,
            ROLES[child.get(b"class")],
            None if not text or text.isspace() else not _word_in(text),
        )
    if element.tag == "table":
        for body in element.iterchildren("tbody"):
            inner, rows = markup_of(body)
            key.append((inner,))
            children += rows[:-1]
        key.append("table")
    children.append(element)
    return tuple(key), children


def shape_of(element: Element) -> tuple[Hashable, list[Element]]:
    """Return the same as ``markup_of``, but for all levels at once. The page's root is last."""
    elements = list(element.iter())
    key: list[object] = [
        (
            one.tag,
            ROLES[one.get(b"class")],
            len(one),
            None if not (text := one.text) or text.isspace() else not _word_in(text),
            None if not (text := one.tail) or text.isspace() else not _word_in(text),
        )
        for one in elements
    ]
    elements.append(element.getroottree().getroot())
    return tuple(key), elements


class Spot(NamedTuple):
    """Where some nodes are, in any element with the same markup."""

    at: int
    """An element, by its place in the list from ``markup_of`` or ``shape_of``."""
    path: tuple[int, ...] = ()
    """The children to step into from there."""
    span: tuple[int, int] | None = None
    """For a run in that element, the children before and after it; -1 is the element's start."""
    run: tuple[tuple[Spot, int], ...] = ()
    """For a run, each node's parent and its place among that one's nodes."""
    plain: Literal["text", "tail", ""] = ""
    """Where on the element the text is, if it has no markup."""

    def element(self, children: list[Element]) -> Element:
        element = children[self.at]
        for at in self.path:
            element = element[at]
        return element

    def nodes(self, page: Page, children: list[Element]) -> list[Node]:
        if not self.run:
            return [page.node_of(self.element(children))]
        return [page.node_of(parent.element(children)).children[at] for parent, at in self.run]

    def pieces(self, children: list[Element]) -> tuple[str | None, Sequence[Element]] | None:
        """Return the opening text and the elements after it, unless the run is scattered."""
        if not self.run:
            element = self.element(children)
            return element.text, element[:]
        if self.plain:
            return getattr(children[self.at], self.plain), ()
        if self.span is None:
            return None
        before, end = self.span
        inner = children if self.at < 0 else self.element(children)[:]
        opening = self.element(children).text if before < 0 else inner[before].tail
        return opening, inner[before + 1 : end]

    def text(self, page: Page, children: list[Element]) -> str:
        if self.plain:
            return tidied(getattr(children[self.at], self.plain))
        pieces = self.pieces(children)
        text = None if pieces is None else _text(*pieces)
        return text_of(self.nodes(page, children)) if text is None else text


class Spotter:
    """Finds the spots of the nodes below one element."""

    def __init__(self, children: list[Element], *, knows_shape: bool = False) -> None:
        self._knows_shape = knows_shape
        self._at = {element: at for at, element in enumerate(children)} | {children[-1]: -1}
        self._places: dict[Node, int] = {}

    def spot(self, nodes: Sequence[Node]) -> Spot:
        first = nodes[0]
        if len(nodes) == 1 and not first.is_text:
            spot = self._of_element(first.element)
            is_plain = self._knows_shape and not len(first.element)
            return spot._replace(plain="text") if is_plain else spot
        run = tuple(
            (self._of_element(node.parent.element), self._place(node, node.parent))
            for node in nodes
            if node.parent
        )
        if len(nodes) == 1 and first.element in self._at:
            return Spot(self._at[first.element], run=run, plain="tail" if first.is_tail else "text")
        parent, start = run[0]
        if first.parent is None or run != tuple((parent, start + n) for n in range(len(run))):
            return parent._replace(run=run)
        return parent._replace(run=run, span=self._span(first.parent, start, start + len(run)))

    def _span(self, parent: Node, start: int, end: int) -> tuple[int, int] | None:
        before = parent.children[start - 1] if start else None
        after = parent.children[end] if end < len(parent.children) else None
        if (before and before.is_text) or (after and after.is_text):
            return None
        return (
            self._index(parent.element, before.element) if before else -1,
            self._index(parent.element, after.element) if after else len(parent.element),
        )

    def _index(self, parent: Element, child: Element) -> int:
        return self._at[child] if self._at.get(parent) == -1 else parent.index(child)

    def _of_element(self, element: Element) -> Spot:
        path: list[int] = []
        while element not in self._at and (parent := element.getparent()) is not None:
            path.append(parent.index(element))
            element = parent
        return Spot(self._at[element], tuple(reversed(path)))

    def _place(self, node: Node, parent: Node) -> int:
        if node not in self._places:
            self._places.update((one, at) for at, one in enumerate(parent.children))
        return self._places[node]


def tidied(text: str | None) -> str:
    """The same as ``tidy``, and quicker. Of blank and invisible marks, only " " is printable."""
    text = text.strip() if text else ""
    if "  " in text or not text.isprintable():
        text = " ".join(text.split())
        return text if text.isascii() or text.isprintable() else tidy(text)
    return text


def text_in(element: Element) -> str:
    """The same as ``Node(element).text``."""
    text = _text(element.text, element[:])
    return Node(element).text if text is None else text


def _text(opening: str | None, elements: Sequence[Element]) -> str | None:
    """Return None where it takes nodes to tell, because all that there is may be hidden."""
    if not elements:
        return tidied(opening)
    pieces = [opening or ""]
    has_hidden = _collect(elements, pieces)
    text = tidied("".join(pieces))
    return None if has_hidden is None or (has_hidden and not text) else text


def _collect(elements: Iterable[Element], pieces: list[str]) -> bool | None:
    """Add the visible text, and return whether some was hidden, or None if nodes must tell."""
    has_hidden = False
    for element in elements:
        tag = element.tag
        if isinstance(tag, str) and tag not in UNREAD_TAGS:
            gap = " " if tag in BLOCK_TAGS or "-" in tag else ""
            if (names := element.keys()) and _is_hidden(element, names):
                has_hidden = True
            else:
                pieces += gap, element.text or ""
                if inner := element[:]:
                    below = _collect(inner, pieces)
                    # Nodes drop a blank that only something unread follows.
                    ends_unread = not gap and inner[-1].tag in UNREAD_TAGS and not inner[-1].tail
                    if below is None or ends_unread:
                        return None
                    has_hidden |= below
            pieces.append(gap)
        pieces.append(element.tail or "")
    return has_hidden


def _is_hidden(element: Element, attributes: Sequence[object]) -> bool:
    if "style" in attributes or "hidden" in attributes:
        return Node(element).hidden
    return "class" in attributes and read_class(element.get(b"class"))[2]
