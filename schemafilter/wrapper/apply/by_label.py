"""Finds a page's labelled values by their labels alone, when the layout around them is new."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from lxml import etree

from schemafilter.align.evidence import has_words, label_of, spellings_of
from schemafilter.align.siblings import markup_name
from schemafilter.pages.nodes import Node, settable, text_of
from schemafilter.values.labels import split_label
from schemafilter.wrapper.apply.aligner import Hit
from schemafilter.wrapper.model import Field

USUAL = 0.5
"""Labels are searched for when most fields that this share of the pages had are missing."""
CLIMB = 3
"""How many elements may wrap a label."""
FEWEST_ROWS = 3
MOST_SEARCHES = 8
"""For more labels, one walk of the whole page is quicker than a search for each."""

_AROUND = etree.XPath("descendant::text()[contains(., $word)]/ancestor::*", regexp=False)


def hits_by_label(body: Node, fields: Sequence[Field], found: Sequence[Hit]) -> list[Hit]:
    usual = (one for one in fields if one.fill >= USUAL and not one.select)
    labelled = [one for one in usual if one.label and one.kind == "text"]
    filled = {hit.slot for hit in found}
    missing = {one.label: one for one in labelled if one.slot not in filled}
    if 2 * len(missing) <= len(labelled):
        return []
    words = {label.split()[0] for label in missing if label.strip()}
    searches = sorted(words) if len(words) <= MOST_SEARCHES else [""]
    found_by_label = {
        label: value
        for word in searches
        for label, value in labelled_in([body], word).items()
        if label.startswith(word)
    }
    return [
        Hit(missing[label].slot, value.text, value.nodes)
        for label, value in found_by_label.items()
        if label in missing and value.is_marked and value.is_sole
    ]


@dataclass
class LabelledValue:
    text: str
    nodes: Sequence[Node]
    is_marked: bool
    """A colon, a tag such as ``dt`` or rows alike show that the words before it are a label."""
    is_sole: bool = True
    """No other value stands under the same label."""

    def items(self) -> list[str]:
        """The value as a list: the texts of its links, lines or items."""
        texts = (one.text for node in self.nodes for one in node.walk() if one.is_text)
        return [text for text in texts if has_words(text) and text in self.text] or [self.text]


def labelled_in(tops: Sequence[Node], word: str = "") -> dict[str, LabelledValue]:
    """Return what follows each would-be label with this word. The first that is marked counts.

    >>> from schemafilter import parse_page
    >>> page = parse_page("<p><b>Pay:</b> £21k<br>Place: Leeds</p>")
    >>> {label: value.text for label, value in labelled_in([page.body]).items()}
    {'Pay': '£21k', 'Place': 'Leeds'}
    """
    found: dict[str, LabelledValue] = {}
    for node in (node for top in tops for node in _texts_with(top, word)):
        label = label_of([node])
        if label is None:
            continue
        if label.is_alone:
            value = _value_after(node, label.has_colon)
        else:
            nodes = [node, *_rest_of_line(node)]
            value = LabelledValue(split_label(text_of(nodes))[1], nodes, is_marked=True)
        if value is None or not value.text:
            continue
        first = found.setdefault(label.text, value)
        if value.is_marked and not first.is_marked:
            found[label.text] = value
        elif value.is_marked and value.text != first.text:
            first.is_sole = False
    return found


def value_by_label(tops: Sequence[Node], label: str) -> LabelledValue | None:
    """Return what follows a label, in the singular or the plural."""
    word = max(spellings_of(label)[0].split() or [""], key=len)
    labelled = labelled_in(tops, word)
    return next(filter(None, map(labelled.get, (label, *spellings_of(label)))), None)


def _texts_with(top: Node, word: str) -> Iterator[Node]:
    """Only the elements that hold the word are looked into, since nodes are dear."""
    holders = set(_AROUND(top.element, word=settable(word))) if word else None
    waiting = [top]
    while waiting:
        if (node := waiting.pop()).is_text:
            yield from [node] * (word in node.raw)
        elif holders is None or node.element in holders:
            waiting += reversed(node.children)


def _opens_a_row(node: Node) -> bool:
    """Whether it is the first of two elements, in one of several such rows one after another."""
    row = node.parent
    if row is None or row.parent is None or node.is_text or row.children[:-1] != [node]:
        return False
    shape = [markup_name(one) for one in row.children]
    alike = (one for one in row.parent.children if list(map(markup_name, one.children)) == shape)
    return node.tag != "a" and len(list(islice(alike, FEWEST_ROWS))) == FEWEST_ROWS


def _rest_of_line(node: Node) -> list[Node]:
    siblings = node.parent.children if node.parent else [node]
    rest = islice(siblings, siblings.index(node) + 1, None)
    return list(takewhile(lambda one: one.is_inline and not one.text.endswith(":"), rest))


def _value_after(label: Node, is_marked: bool) -> LabelledValue | None:
    node = label
    for _ in range(CLIMB + 1):
        if node.parent is None:
            break
        is_marked = is_marked or node.tag in ("dt", "th") or _opens_a_row(node)
        siblings = node.parent.children
        later = islice(siblings, siblings.index(node) + 1, None)
        value = _rest_of_line(node)
        if not has_words(text_of(value)):
            value = list(islice((one for one in later if one.tag != "br" and one not in value), 1))
        text = text_of(value).lstrip(":： ").rstrip("|•· ")
        if has_words(text) or node.tag in ("td", "th", "dt"):
            return None if text.endswith(":") else LabelledValue(text, value, is_marked)
        node = node.parent
    return None
