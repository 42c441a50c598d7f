"""Makes the paragraphs and subheadings of an article one text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from schemafilter.lifts.trees import markup_of, replace_by_text, set_text, text_in, with_markup
from schemafilter.pages.furniture import Furniture, own_worth
from schemafilter.pages.nodes import HEADINGS, Node

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

    from schemafilter.pages.page import Page

BODY_CLASS = "lifted-article-body"

PARAGRAPH = 80
"""Characters. A shorter ``p`` may be a byline or a date, unless it ends as a sentence does."""
LEAST_PARAGRAPHS = 3
GATHERED = 0.8
"""The body is the lowest element that has this share of the page's paragraphs, by length."""
MOST_OF_THE_TEXT = 0.6
"""In an article, paragraphs are this share of the main part's text. A recipe has more besides."""

RUNNING = 0.6
"""This share of an article's paragraphs is plain sentences."""

_SENTENCE_END = re.compile(r"\S{2}[.!?。！？।؟][\"”’»)]?$")
_BLOCKS = frozenset({"p", "ul", "ol", "blockquote", "pre", *HEADINGS[1:]})
_ASIDES = frozenset({"figure", "form", "table", "button", "h1"})


def lift_article(body: Element, markup: str) -> Iterator[Element]:
    """Gather the text in the fullest element with the ``markup``, and yield its new element."""
    sizes = _sizes([node for node in Node(body).walk() if _is_paragraph(node)])
    marked = set(with_markup(body, markup))
    lowest = _lowest({node: size for node, size in sizes.items() if node.element in marked})
    if lowest is None or not (blocks := _blocks(holder := lowest.element)):
        return
    whole = holder.makeelement("div", {"class": BODY_CLASS})
    set_text(whole, " ".join(node.text for node in blocks))
    first = blocks[0].element
    next(one for one in (first, *first.iterancestors()) if one.getparent() is holder).addprevious(
        whole
    )
    for node in blocks:
        replace_by_text(node.element)
    yield whole


def _blocks(holder: Element) -> list[Node]:
    """The text from the first paragraph, or the subheading just before it, without side boxes."""
    blocks = list(_blocks_in(Node(holder)))
    start = next((at for at, node in enumerate(blocks) if _is_paragraph(node)), len(blocks))
    if 0 < start < len(blocks) and holder.find(".//h1") is None:
        start -= blocks[start - 1].tag in HEADINGS
    return blocks[start:]


def _blocks_in(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.is_text or child.hidden or child.tag in _ASIDES or own_worth(child) < 1:
            continue
        if child.tag not in _BLOCKS:
            yield from _blocks_in(child)
        elif child.text and not (child.tag in ("ul", "ol") and _is_all_links(child)):
            yield child


def _is_all_links(node: Node) -> bool:
    return all(
        any(one.tag == "a" for one in text.ancestors()) for text in node.walk() if text.is_text
    )


def _is_paragraph(node: Node) -> bool:
    if node.tag != "p" or _is_all_links(node):
        return False
    return len(node.text) >= PARAGRAPH or (
        not node.roles and _SENTENCE_END.search(node.text) is not None
    )


def _sizes(paragraphs: Sequence[Node]) -> Counter[Node]:
    """How much of the paragraphs' text each element holds."""
    sizes: Counter[Node] = Counter()
    for node in paragraphs:
        sizes.update(dict.fromkeys(node.ancestors(), len(node.text)))
    return sizes


def _lowest(sizes: Mapping[Node, int]) -> Node | None:
    enough = GATHERED * max(sizes.values(), default=0)
    holders = (node for node, size in sizes.items() if size >= enough)
    return max(holders, key=lambda node: len(list(node.ancestors())), default=None)


def find_article(pages: Sequence[Page], *, may_be_lists: bool) -> tuple[str] | None:
    """Return the argument of `lift_article`, if most of the pages are articles."""
    holders = [holder for page in pages if (holder := _body_of(page))]
    if 2 * len(holders) <= len(pages) or len({one.text for one in holders}) < len(holders):
        return None
    if may_be_lists and not _stand_alone(pages, holders):
        return None
    return (Counter(markup_of(one.element) for one in holders).most_common(1)[0][0],)


def _stand_alone(pages: Sequence[Page], holders: Sequence[Node]) -> bool:
    """Articles have a headline each. One by itself must be marked as an article, too."""
    headlines = [tuple(map(text_in, page.root.iter("h1"))) for page in pages]
    if len(pages) > 1:
        return len({re.sub(r"\d", "", " ".join(one)) for one in headlines}) > 1 or all(
            map(_is_marked, holders)
        )
    return bool(headlines[0]) and _is_marked(holders[0])


def _is_marked(holder: Node) -> bool:
    return any(one.tag == "article" for one in (holder, *holder.ancestors()))


def _body_of(page: Page) -> Node | None:
    furniture = Furniture()
    main = [node for node in page.order if furniture.worth(node) == 1]
    paragraphs = [node for node in main if _is_paragraph(node)]
    sizes = _sizes(paragraphs)
    holder = _lowest(sizes)
    if holder is None or len(paragraphs) < LEAST_PARAGRAPHS:
        return None
    texts = (one for one in main if one.is_text)
    said = sum(
        len(one.text) for one in texts if not _is_all_links(one) or holder in one.ancestors()
    )
    if sizes[page.body] < MOST_OF_THE_TEXT * said:
        return None
    if sum(map(_is_running_text, paragraphs)) < RUNNING * len(paragraphs):
        return None
    # Teasers are paragraphs too, but each has a box with a heading or a link of its own.
    boxed = sum(sizes[box] for box in holder.children if any(map(_is_title, box.walk())))
    if 2 * boxed > sizes[holder] or sum(map(_is_title, holder.children)) > 2:
        return None
    # Lists that the template has marked up, as in a recipe's card, are fields and no prose.
    if sum(map(_is_marked_list, holder.walk())) > 1:
        return None
    boxes = Counter((box.tag, box.roles) for box in holder.children if _is_a_record(box, sizes))
    return None if max(boxes.values(), default=0) > 2 else holder


def _is_marked_list(node: Node) -> bool:
    items = [one for one in node.children if one.tag == "li" and one.roles]
    texts = (text for one in items for text in one.walk() if text.is_text)
    return len(items) > 2 and not all(map(_is_all_links, texts))


def _is_a_record(box: Node, sizes: Counter[Node]) -> bool:
    """A review or a post has its paragraph in a box, beside facts such as who wrote it."""
    if not sizes[box] or box.tag in ("section", "blockquote"):
        return False
    prose = {
        node
        for one in _blocks_in(box)
        if not one.roles or _is_paragraph(one)
        for node in one.walk()
    }
    has_facts = any(node.is_text and node not in prose for node in box.walk())
    return has_facts or box.tag in ("li", "tr", "article")


def _is_running_text(paragraph: Node) -> bool:
    """An entry of an index opens with its link, or is set in lines, or is no sentence."""
    first = next(node for node in paragraph.walk() if node.is_text)
    return (
        not _is_all_links(first)
        and _SENTENCE_END.search(paragraph.text) is not None
        and not any(node.tag == "br" for node in paragraph.children)
    )


def _is_title(node: Node) -> bool:
    """Whether it is a heading, or a line by itself, that leads to another page."""
    is_line = node.tag in HEADINGS or (node.tag == "a" and node.parent and node.parent.tag != "p")
    links = (one.get("href") or "#" for one in node.walk() if one.tag == "a" and one.text)
    return bool(is_line) and any(not link.startswith("#") for link in links)
