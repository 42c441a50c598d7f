"""Checks on lxml's elements what the tolerant matcher looked at in its nodes.

Each function returns an answer that settles one ``Clue``: where the answers are equal, the matcher
would have seen the same. Answers are as coarse as they can be, so that new pages give old ones.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, cast

from lxml import etree

from schemafilter.align.evidence import form_of, has_words, label_of
from schemafilter.align.siblings import inside_of
from schemafilter.pages.nodes import UNREAD_TAGS, Node
from schemafilter.wrapper.apply.fast.positions import Spot, markup_of, tidied
from schemafilter.wrapper.apply.pairing import DIVIDERS, Clue, Pairer
from schemafilter.wrapper.apply.patterns import Pattern

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_HEADERS = ("dt", "th")
_HAS_TALL_CELLS = etree.XPath("boolean(*/*/@rowspan)", regexp=False)
_form_of = form_of.__wrapped__
"""Without its cache: the texts of new pages are new."""


class Inspector:
    """Works on one page."""

    def __init__(self, pairer: Pairer) -> None:
        self.pairer = pairer
        self.page = pairer.page
        self._has_tall_cells: dict[Element | None, bool] = {}
        self._headers: dict[tuple[Element | None, Pattern], Hashable] = {}

    def children(self, spot: Spot, children: list[Element], _: Pattern) -> Hashable:
        return markup_of(spot.element(children))[0]

    def empty(self, spot: Spot, children: list[Element], _: Pattern) -> Hashable:
        element = spot.element(children)
        if (text := element.text) and not text.isspace():
            return False
        for child in element:
            if isinstance(child.tag, str) and child.tag not in UNREAD_TAGS:
                return False
            if (text := child.tail) and not text.isspace():
                return False
        return True

    def id(self, spot: Spot, children: list[Element], pattern: Pattern) -> Hashable:
        return pattern.id_key(spot.element(children).get(b"id"))

    def label(self, spot: Spot, children: list[Element], pattern: Pattern) -> Hashable:
        if spot.plain:
            text = getattr(children[spot.at], spot.plain) or ""
            is_marked = ":" in text or "：" in text or children[spot.at].tag in _HEADERS
            if not is_marked:
                return text if (text := tidied(text)) in pattern.labels else None
        pieces = spot.pieces(children)
        if pieces is None:
            nodes = spot.nodes(self.page, children)
            is_header = nodes[0].tag in _HEADERS
        else:
            is_header = False
            for element in pieces[1] if spot.run else (spot.element(children),):
                is_header = is_header or element.tag in _HEADERS
            texts: list[str] = []
            _opening_texts(*pieces, texts)
            opening = "".join(texts)
            if not is_header and ":" not in opening and "：" not in opening:
                first = tidied(texts[0]) if texts else ""
                return (first, len(texts)) if first in pattern.labels else None
            nodes = [Node(children[-1], raw=text) for text in texts]
        label = label_of(nodes)
        if label is None or not (is_header or label.has_colon or label.text in pattern.labels):
            return None
        return label if label.text in pattern.names else label[1:]

    def form(self, spot: Spot, children: list[Element], _: Pattern) -> Hashable:
        return _form_of(spot.text(self.page, children))

    def inside(self, spot: Spot, children: list[Element], _: Pattern) -> Hashable:
        return frozenset(inside_of(Node(spot.element(children))))

    def words(self, spot: Spot, children: list[Element], _: Pattern) -> Hashable:
        return has_words(spot.text(self.page, children))

    def ends(self, spot: Spot, children: list[Element], _: Pattern) -> Hashable:
        text = spot.text(self.page, children)
        return text.startswith(DIVIDERS), text.endswith(DIVIDERS), text.endswith(":")

    def columns(self, spot: Spot, children: list[Element], _: Pattern) -> Hashable:
        row = spot.element(children)
        group = row.getparent()
        if group not in self._has_tall_cells:
            self._has_tall_cells[group] = group is None or bool(_HAS_TALL_CELLS(group))
        if self._has_tall_cells[group]:
            return "tall", *(cell.column for cell in self.page.node_of(row).children)
        return tuple([cell.get(b"colspan") for cell in row[:]])

    def headers(self, spot: Spot, children: list[Element], pattern: Pattern) -> Hashable:
        row = spot.element(children)
        key = row.getparent(), pattern
        if key not in self._headers:
            headers = self.pairer.shifted_headers(pattern, self.page.node_of(row))
            self._headers[key] = tuple(headers.items())
        return self._headers[key]

    def restyled(self, _spot: Spot, _children: list[Element], _: Pattern) -> Hashable:
        return self.pairer.is_restyled

    def classes_on_page(self, _spot: Spot, _children: list[Element], pattern: Pattern) -> Hashable:
        return self.pairer.has_classes_of(pattern)


Check = Callable[[Inspector, Spot, "list[Element]", Pattern], Hashable]

IN_THE_SHAPE = frozenset({Clue.CHILDREN, Clue.EMPTY, Clue.INSIDE})
"""The clues that ``shape_of`` settles."""

CHECKS = {clue: cast("Check", getattr(Inspector, clue.name.lower())) for clue in Clue}


def _opening_texts(opening: str | None, elements: Sequence[Element], texts: list[str]) -> bool:
    """Add the texts from the first with words to the second, and say if that was reached."""
    if opening and _add(opening, texts):
        return True
    for element in elements:
        is_read = isinstance(element.tag, str) and element.tag not in UNREAD_TAGS
        if is_read and _opening_texts(element.text, element[:], texts):
            return True
        if (tail := element.tail) and _add(tail, texts):
            return True
    return False


def _add(text: str, texts: list[str]) -> bool:
    if has_words(text):
        texts.append(text)
        return len(texts) > 1
    if texts and (":" in text or "：" in text):
        texts.append(text)
    return False
