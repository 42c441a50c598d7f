"""Gathers the paragraphs and subheadings of an article into one text, without the side boxes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from schemafilter import Node, is_furniture, settable
from schemafilter_lifts.trees import HEADINGS, markup_of, replace_by_text, set_text, with_markup

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

PARAGRAPH = 80
"""Characters. A shorter ``p`` may be a byline or a date, unless it ends as a sentence does."""
GATHERED = 0.8
"""The body is the lowest element that has this share of the page's paragraphs, by length."""

_SENTENCE_END = re.compile(r"\S{2}[.!?。！？।؟][\"”’»)]?$")
_BLOCKS = frozenset({"p", "ul", "ol", "blockquote", "pre", *HEADINGS[1:]})
_ASIDES = frozenset({"figure", "form", "table", "button", "h1"})


def lift_body(body: Element, markup: str) -> Iterator[Element]:
    """Note its text on the fullest element with the ``markup``, and yield that."""
    if holder := _holder(body, markup):
        text = " ".join(node.text for node in _blocks(holder, with_loose=True) if node.text)
        holder.element.set("schemafilter-body", settable(text))
        yield holder.element


def lift_article(body: Element, markup: str) -> Iterator[Element]:
    """Replace the same text's paragraphs by one element, and yield that."""
    if (holder := _holder(body, markup)) and (blocks := _blocks(holder)):
        whole = body.makeelement("div", {"class": "lifted-article-body"})
        set_text(whole, " ".join(node.text for node in blocks))
        line = (blocks[0], *blocks[0].ancestors())
        next(node for node in line if node.parent is holder).element.addprevious(whole)
        for node in blocks:
            replace_by_text(node.element)
        yield whole


def find(bodies: Sequence[Element]) -> tuple[str] | None:
    """Return the markup of the element that holds the prose on most of the pages."""
    holders = (_lowest(_sizes(_main_paragraphs(Node(body)))) for body in bodies)
    markups = Counter(markup_of(holder.element) for holder in holders if holder)
    return (markups.most_common(1)[0][0],) if markups else None


def _holder(body: Element, markup: str) -> Node | None:
    holders = {above for paragraph in body.iter("p") for above in paragraph.iterancestors()}
    sizes = _sizes(filter(_is_paragraph, _children_within(Node(body), holders)))
    marked = set(with_markup(body, markup))
    return _lowest({node: size for node, size in sizes.items() if node.element in marked})


def _children_within(node: Node, holders: set[Element]) -> Iterator[Node]:
    """The nodes of a whole page are dear, so only these elements are looked into."""
    for child in node.children:
        yield child
        if not child.is_text and child.element in holders:
            yield from _children_within(child, holders)


def _main_paragraphs(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.is_text or child.hidden:
            continue
        if _is_paragraph(child):
            yield child
        # Whatever its classes, an element around the headline is content.
        elif not is_furniture(child) or child.element.find(".//h1") is not None:
            yield from _main_paragraphs(child)


def _blocks(holder: Node, *, with_loose: bool = False) -> list[Node]:
    """The text from the first paragraph, or the subheading just before it, without side boxes."""
    blocks = list(_blocks_in(holder, with_loose))
    start = next(
        (at for at, node in enumerate(blocks) if _is_paragraph(node) or _is_loose(node)),
        len(blocks),
    )
    if 0 < start < len(blocks) and holder.element.find(".//h1") is None:
        start -= blocks[start - 1].tag in HEADINGS
    return blocks[start:]


def _blocks_in(node: Node, with_loose: bool) -> Iterator[Node]:
    for child in node.children:
        if child.hidden or child.tag in _ASIDES or is_furniture(child):
            continue
        if with_loose and (_is_loose(child) or (child.is_inline and _has_own_prose(node))):
            yield child
        elif child.tag not in _BLOCKS:
            yield from _blocks_in(child, with_loose)
        elif child.text and not (child.tag in ("ul", "ol") and _is_all_links(child)):
            yield child


def _is_loose(node: Node) -> bool:
    """Whether it is a paragraph in all but its tag."""
    is_flat = all(child.is_inline or child.tag == "br" for child in node.children)
    is_own = node.is_text or _has_own_prose(node)
    return node.tag not in _BLOCKS and is_flat and is_own and len(node.text) >= PARAGRAPH


def _has_own_prose(node: Node) -> bool:
    return 2 * sum(len(child.text) for child in node.children if child.is_text) >= PARAGRAPH


def _is_all_links(node: Node) -> bool:
    texts = (text for text in node.walk() if text.is_text)
    return all(any(above.tag == "a" for above in text.ancestors()) for text in texts)


def _is_paragraph(node: Node) -> bool:
    if node.tag != "p" or _is_all_links(node):
        return False
    return len(node.text) >= PARAGRAPH or (
        not node.roles and _SENTENCE_END.search(node.text) is not None
    )


def _sizes(paragraphs: Iterable[Node]) -> Counter[Node]:
    """How much of the paragraphs' text each element holds."""
    sizes: Counter[Node] = Counter()
    for node in paragraphs:
        sizes.update(dict.fromkeys(node.ancestors(), len(node.text)))
    return sizes


def _lowest(sizes: Mapping[Node, int]) -> Node | None:
    enough = GATHERED * max(sizes.values(), default=0)
    holders = (node for node, size in sizes.items() if size >= enough)
    return max(holders, key=lambda node: len(list(node.ancestors())), default=None)
