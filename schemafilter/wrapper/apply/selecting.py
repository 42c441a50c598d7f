"""Reads the fields that have selectors of their own, and so need no place in the template."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from functools import cached_property, lru_cache
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

from schemafilter.pages.addresses import address_in
from schemafilter.pages.embedded.facts import EmbeddedData
from schemafilter.pages.embedded.paths import text_of_value, values_at
from schemafilter.pages.nodes import Node, settable, text_of, tidy
from schemafilter.pages.page import Page
from schemafilter.values.finding import find_all, nth_value
from schemafilter.values.vocabulary import any_of, plain_words
from schemafilter.wrapper.apply.aligner import START, BareHit, Hit
from schemafilter.wrapper.apply.by_label import value_by_label
from schemafilter.wrapper.apply.texts import text_in
from schemafilter.wrapper.model import Field, Selector

LONGEST_CHOICE = 120
"""Characters. A longer text that has one of a choice's phrases is about something else."""

_IS_DISABLED = etree.XPath(
    "boolean((ancestor-or-self::* | descendant::button)[@disabled or @aria-disabled='true'])"
)
_LEAVES = re.compile(r"::|\.\.|\||[(\[,=]\s*/")
_CENTS = re.compile(r"(?<=\d)\s*([.,]?)\s+([.,]?)(?=\d\d(?!\d))")


class Scope:
    """One record, as selectors see it: a whole page, or some siblings on it."""

    def __init__(
        self, page: Page, nodes: Sequence[Node] = (), hits: Iterable[BareHit] = ()
    ) -> None:
        self.page = page
        self.nodes = list(nodes) or [page.body]
        self.is_page = self.nodes[0].tag == "body"
        self.slots: dict[str, list[str]] = {}
        for slot, value, _, attribute in hits:
            if value and attribute != START:
                self.slots.setdefault(slot, []).append(value)

    @cached_property
    def root(self) -> Element:
        """For a list's record, an element around a copy of it, so no selector can leave it."""
        if self.is_page:
            return self.nodes[0].element.getroottree().getroot()
        return boxed(self.nodes)

    @cached_property
    def embedded(self) -> EmbeddedData:
        return EmbeddedData(self.page)

    def hits_of(self, field: Field) -> list[Hit]:
        """Return what the first of the field's selectors that finds anything gives."""
        tries = (self.read(selector, field.choices, field.many) for selector in field.select)
        values = next(filter(None, tries), [])
        attribute = "" if field.kind == "text" else field.kind
        return [
            Hit(field.slot, one, (), attribute) for one in (values if field.many else values[:1])
        ]

    def read(
        self, selector: Selector, choices: Mapping[str, Sequence[str]], many: bool = False
    ) -> list[str]:
        """Return all the values that a selector gives. ``many`` is whether a list is wanted."""
        found = self._find(selector, many)
        if choices or selector.find == "availability":
            found = [one for one in found if not is_withdrawn(one, choices)]
        values = [text for one in found for text in _texts(one, selector)]
        if selector.cut:
            values = [cut_out(selector.cut, one) for one in values]
        if selector.find:
            values = [nth_value(selector.find, one, selector.match) for one in values]
        if choices:
            values = [choice_in(one, choices) for one in values]
        values = list(filter(None, values))
        if selector.nth is not None:
            values = values[selector.nth : selector.nth + 1]
        if selector.join and values:
            values = [selector.join.join(values if selector.fact else dict.fromkeys(values))]
        if selector.unit and values and (units := self.read(selector.unit, {})):
            values = [f"{one} {units[0]}" for one in values]
        return values

    def _find(self, selector: Selector, many: bool) -> Sequence[Any]:
        if selector.xpath:
            first, *others = self.nodes
            own = None if others or first.is_text or self.is_page else _in_place(selector.xpath)
            found = own(first.element) if own else compiled(selector.xpath)(self.root)
            return found if isinstance(found, list) else [found]
        if selector.label:
            value = value_by_label(self.nodes, selector.label)
            return [] if value is None else value.items() if selector.lines else [value.text]
        if selector.fact:
            return fact_texts(
                self.embedded, selector.fact, many=many, is_joined=bool(selector.join)
            )
        return [self.page.address or ""] if selector.address else self.slots.get(selector.slot, [])


def selected_hits(
    page: Page, nodes: Sequence[Node], hits: Iterable[BareHit], fields: Sequence[Field]
) -> list[Hit]:
    """Return the hits of these fields in one record, given those of the template."""
    scope = Scope(page, nodes, hits)
    return [hit for field in fields for hit in scope.hits_of(field)]


def boxed(nodes: Sequence[Node]) -> Element:
    """Return an element around a copy of some siblings."""
    box = etree.Element("record")
    for node in nodes:
        if not node.is_text:
            box.append(deepcopy(node.element))
            box[-1].tail = " "
        elif len(box):
            box[-1].tail = settable(node.raw)
        else:
            box.text = settable(node.raw)
    return box


def fact_texts(
    data: EmbeddedData, address: str, *, many: bool = False, is_joined: bool = False
) -> list[str]:
    """Return the texts at an address. An object that is to be joined gives its values."""
    values = values_at(*data.locate(address), many=many or is_joined)
    if is_joined and values and isinstance(parts := values[0], dict):
        values = [part for key, part in parts.items() if not key.startswith("@")]
    return list(filter(None, map(text_of_value, values)))


@lru_cache(maxsize=1024)
def compiled(xpath: str) -> etree.XPath:
    return etree.XPath(xpath, smart_strings=False, regexp=False)


@lru_cache(maxsize=1024)
def _in_place(xpath: str) -> etree.XPath | None:
    """The same from the record's own element, if it cannot leave that. It spares a copy."""
    is_downward = re.match(r"\.//[\w*]", xpath) and not _LEAVES.search(xpath)
    return compiled(f"self::{xpath[3:]} | {xpath}") if is_downward else None


def cut_out(pattern: str, text: str) -> str:
    r"""Return the pattern's first group, or without one all that it matches.

    >>> cut_out(r"Art\. no\. (.+)", "Art. no. 4711"), cut_out(r"\d+ m²", "3 rooms, 89 m², lift")
    ('4711', '89 m²')
    """
    found = re.search(pattern, text, re.IGNORECASE)
    return (found[min(1, found.re.groups)] or "").strip() if found else ""


def choice_in(text: str, choices: Mapping[str, Sequence[str]]) -> str:
    """Return the first choice that has a phrase in the text.

    >>> choice_in("Sorry, not in stock!", {"Out": ["not in stock"], "In": ["in stock"]})
    'Out'
    """
    if len(text) > LONGEST_CHOICE:
        return ""
    # Phrases alone take "not currently in stock" for "in stock".
    if "OutOfStock" in choices and find_all("availability", text) == ["OutOfStock"]:
        return "OutOfStock"
    words = plain_words(text)
    return next((name for name, said in choices.items() if any_of(tuple(said)).found_in(words)), "")


def is_withdrawn(found: object, choices: Mapping[str, Sequence[str]]) -> bool:
    """A disabled button does not offer what it says: the last choice, or else being in stock."""
    if not isinstance(found, Element) or not _IS_DISABLED(found):
        return False
    if not choices:
        return "InStock" in find_all("availability", text_in(found))
    return choice_in(text_in(found), choices) == list(choices)[-1]


def lines_in(nodes: Sequence[Node]) -> list[list[Node]]:
    """Return the runs of inline nodes that a browser would put on lines of their own."""
    lines: list[list[Node]] = [[]]
    for node in nodes:
        if node.is_inline and all(one.is_inline or one.tag == "img" for one in node.children):
            lines[-1].append(node)
        elif not node.hidden and node.tag != "img":
            lines += [*lines_in(node.children), []]
    return [line for line in lines if line]


def with_cents(node: Node) -> str:
    """Read a price whose cents stand in an element of their own, as in ``12<sup>99</sup> €``."""
    text = " ".join(one.text for one in node.walk() if one.is_text)
    return _CENTS.sub(lambda gap: gap[1] or gap[2] or ("," if "." in text else "."), text, count=1)


def _texts(found: object, selector: Selector) -> list[str]:
    if not isinstance(found, Element):
        return [tidy(f"{found:.15g}" if isinstance(found, float) else str(found))]
    if not isinstance(found.tag, str):
        return []
    if selector.attribute:
        return [address_in(found, selector.attribute) or ""]
    if selector.lines:
        return [text_of(line) for line in lines_in(Node(found).children)]
    return [with_cents(Node(found)) if selector.cents else text_in(found)]
