"""What a record shows, whatever is asked: its heading, and the place and look of each node."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from itertools import islice
from math import log1p, sqrt
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from lxml import etree

from schemafilter.learning.asked.candidates import Candidate, RecordText
from schemafilter.learning.asked.names import AskedName
from schemafilter.learning.asked.statements import statements
from schemafilter.pages.furniture import Furniture
from schemafilter.pages.nodes import HEADINGS, Node
from schemafilter.values.labels import LONGEST_LABEL
from schemafilter.values.vocabulary import plain_words
from schemafilter.wrapper.apply.selecting import Scope

Features = dict[str, float]

NEAR_HEADING = 60
"""A value that nothing names stands within this many texts after the page's heading."""
NEAR_NAME = 12
"""One that a class names is among the first so many texts of that element."""

CARD_DEPTH = 8
STRUCK = "strike"
"""Text with a line through it counts as if this word named it."""

_LINKS = etree.XPath(
    "descendant-or-self::a/@href[not(starts-with(., '#') or starts-with(., 'javascript'))]"
)
_NOT_ALNUM = re.compile(r"[\W_]+")
ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_STRUCK = re.compile(r"line-through|strike|crossed")


def comparable(value: str, form: str) -> str:
    """One spelling for equal values.

    >>> comparable("1.299,00 €", "money"), comparable("1299", "money")
    ('1299', '1299')
    """
    if form in ("money", "number") and (found := re.search(r"\d(?:[\d.,'’ ]*\d)?", value)):
        whole, cents = re.fullmatch(r"(.*?)(?:[.,](\d\d?|\d{4,}))?", found[0]).groups("")  # type: ignore[union-attr]
        return f"{_NOT_ALNUM.sub('', whole)}.{cents}".rstrip("0").rstrip(".")
    if form == "date" and ISO_DAY.match(value):
        return value[:10]
    return _NOT_ALNUM.sub("", value.casefold())


class _Place(NamedTuple):
    features: Features
    own: tuple[str, ...]
    """The names of its element, and of those that only wrap it."""
    near: tuple[str, ...]
    far: tuple[str, ...]
    stated: str
    """Its microdata property."""
    spot: object
    """Equal for look-alikes, here and on other pages."""


class RecordEvidence:
    """What one record offers, whatever is asked."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.text = RecordText(scope)
        self.stated = statements(self.text)
        self._furniture = Furniture()
        self._cards: dict[Node, bool] = {}
        self._places: dict[Node, _Place] = {}
        titles = [one.value for one in self.stated if one.source == "title" or _is_title(one)]
        self.title = comparable(" ".join(titles), "text")
        self.title_size = max((len(comparable(one, "text")) for one in titles), default=0) or 1
        named = (one for one in self.stated if one.key in ("site name", "publisher"))
        host = (urlsplit(scope.page.url or "").hostname or "").removeprefix("www.")
        names = (*(one.value for one in named), host, host.partition(".")[0])
        self.site_names = {name for one in names if len(name := comparable(one, "text")) > 3}
        self.title_words = set(plain_words(" ".join(titles)).split())
        self.address = comparable(unquote(scope.page.url or ""), "text") * scope.is_page
        slots = (value for values in scope.slots.values() for value in values)
        self.fields = {comparable(one[:200], "text") for one in slots}
        self.said = {comparable(one.text, "text") for one in self.text.texts}

    @cached_property
    def anchor(self) -> Node | None:
        """The page's own heading: the one that is most like its title."""

        def merit(node: Node) -> float:
            words = set(plain_words(node.text).split())
            if node.tag != "h1" and words.isdisjoint(self.title_words):
                return 0.0
            shared = len(words & self.title_words) / (len(words | self.title_words) or 1)
            return (2 * shared + 0.5 * (node.tag == "h1")) * sqrt(self._furniture.worth(node))

        nodes = (one.node for one in self.text.shown if one.node and len(one.value) < 200)
        rivals = [one for one in self.text.nodes if one.tag == "h1" and self.text.size[one]]
        rivals += islice((one for one in nodes if not one.is_text), 1000)
        return max(rivals, key=merit, default=None) if self.scope.is_page else None

    @cached_property
    def headings(self) -> set[str]:
        """What the ``h1`` says, or without one the anchor."""
        nodes = [one for one in self.text.nodes if one.tag == "h1" and self.text.size[one]]
        nodes = nodes or ([self.anchor] if self.anchor else [])
        return {comparable(one.text[:200], "text") for one in nodes}

    @cached_property
    def _around_anchor(self) -> dict[Node, int]:
        line = [self.anchor, *self.anchor.ancestors()] if self.anchor else []
        return {node: self.text.count[node] for node in line}

    @cached_property
    def _look_alikes(self) -> Counter[object]:
        return Counter(_spot(node) for node in self.text.nodes if not node.is_text)

    @cached_property
    def _leaders(self) -> dict[object, Node]:
        start = self.text.start[self.anchor] if self.anchor else 0
        later = (one for one in reversed(self.text.nodes) if self.text.start[one] >= start)
        return {_spot(one): one for one in later if not one.is_text}

    def leads_its_look_alikes(self, node: Node) -> bool:
        """Whether it is the first of them after the heading, as the main product's price is."""
        holder = node.parent or node if node.is_text else node
        return self._leaders.get(_spot(holder)) is holder

    def is_in_a_card(self, node: Node | None) -> bool:
        """Whether a node stands in one of several look-alikes that each lead to another page."""
        if (
            node is None
            or self._look_alikes[_spot(node.parent or node if node.is_text else node)] < 2
        ):
            return False
        for above in (node, *islice(node.ancestors(), CARD_DEPTH)):
            if above in self._around_anchor or above.parent is None:
                return False
            if above.is_text:
                continue
            if above not in self._cards:
                kin = [one for one in above.parent.children if _spot(one) == _spot(above)]
                targets = {next(iter(_LINKS(one.element)), None) for one in kin} - {None}
                self._cards.update(dict.fromkeys(kin, len(targets) >= max(2, 0.8 * len(kin))))
                if not self._around_anchor.keys().isdisjoint(kin) or (
                    len(kin) == 2 and not above.roles
                ):
                    self._cards.update(dict.fromkeys(kin, False))
            if self._cards[above]:
                return True
        return False

    def place(self, node: Node) -> _Place:
        if node not in self._places:
            self._places[node] = self._place(node)
        return self._places[node]

    def _place(self, node: Node) -> _Place:
        text = self.text
        line = [one for one in (node, *node.ancestors()) if one in text.start]
        own = [one for one in line[:6] if text.count[one] <= max(1, text.count[node])] or [node]
        above = line[len(own) :]
        tags = {one.tag for one in own} | {one.tag for one in above[:1]}
        all_tags = {one.tag for one in line}
        holder = line[1] if node.is_text and len(line) > 1 else node
        styles = " ".join(f"{one.get('style')} {one.get('class')}" for one in line[:3])
        inner = text.texts[text.start[node] : text.start[node] + min(text.count[node], 6)]
        link = next((one for one in line if one.tag == "a"), None)
        features: Features = {
            "h1": "h1" in all_tags,
            "lesser heading": not all_tags.isdisjoint(HEADINGS[1:]),
            "bold": not tags.isdisjoint(("b", "strong", "th", "dt", "label")),
            "in a link": link is not None,
            "in a button": "button" in all_tags,
            "disabled": any(one.get("disabled") is not None for one in line[:4])
            or "disabled" in styles,
            "struck": bool(_STRUCK.search(styles)),
            "in a figure": "figure" in all_tags,
            "time element": "time" in tags,
            "paragraph": "p" in tags,
            "list item": "li" in all_tags,
            "loose text": node.is_text,
            "several texts": log1p(max(0, text.count[node] - 1)) / 2,
            "several blocks": sum(
                not one.is_inline and text.count[one] > 0 for one in node.children
            )
            > 1,
            "several lines": any(one.tag == "br" for one in node.children[1:-1]),
            "several sorts of text": len({_spot(one.parent) for one in inner if one.parent}) > 1,
            "share of links": text.linked[node] / (text.size[node] or 1),
            "hidden": self._furniture.is_hidden(node),
            "look-alikes": log1p(max(0, self._look_alikes[_spot(holder)] - 1)) / 2,
        }
        if self.scope.is_page:
            features["furniture"] = 1 - self._furniture.worth(node)
            features["down the page"] = text.start[node] / (len(text.texts) or 1)
        else:
            features["down the record"] = log1p(text.start[node]) / 2
        if self.anchor:
            gap = text.start[node] - text.start[self.anchor]
            shared = next(
                (self._around_anchor[one] for one in line if one in self._around_anchor), 0
            )
            features["after the heading"] = log1p(max(0, gap)) / 3
            features["before the heading"] = log1p(max(0, -gap)) / 3
            features["apart from the heading"] = log1p(shared) / 3
            features["is the heading"] = self.anchor in own
        stated = next(filter(None, (one.get("itemprop") for one in own + above[:1])), "")
        if stated in ("name", "value"):
            stated = next(filter(None, (one.get("itemprop") for one in above[1:3])), stated)
        groups = (own, above[:2], above[2:6])
        names = (tuple(name for one in group for name in text.names[one]) for group in groups)
        inner_names, near, far = names
        inner_names += (STRUCK,) * is_struck(node)
        return _Place(features, inner_names, near, far, plain_words(stated), _spot(holder))

    def worth_weighing(self, asked: AskedName) -> list[Candidate]:
        """The texts near the page's heading, and those near something that is like the name."""
        text = self.text
        if self.anchor is None or asked.term.examples or asked.form in ("money", "date", "choice"):
            return text.shown
        centre = text.start[self.anchor]
        near = set(range(centre - NEAR_HEADING // 4, centre + NEAR_HEADING))
        alike = {name for name in text.all_names if asked.likeness(name)}
        pattern = re.compile(asked.pattern or "(?!)", re.IGNORECASE)
        for node in text.nodes:
            if node.is_text:
                opening = node.text[:LONGEST_LABEL]
                words = plain_words(opening.partition(":")[0])
                is_near = (words in alike or asked.likeness(words)) or pattern.search(opening)
            else:
                is_near = node.tag == "h1" or not alike.isdisjoint(text.names[node])
            if is_near:
                at = text.start[node]
                near.update(range(at - 1, at + min(text.count[node], NEAR_NAME) + 3))
        return [
            one for one in text.shown if text.start[one.first or one.node or self.anchor] in near
        ]


def is_struck(node: Node) -> bool:
    line = (node, *islice(node.ancestors(), 3))
    return any(
        one.tag in ("s", "del", "strike") or "line-through" in (one.get("style") or "")
        for one in line
    )


def _is_title(one: Candidate) -> bool:
    return one.source == "meta" and one.key == "title"


def _spot(node: Node) -> object:
    above = node.parent
    top = above and above.parent
    return node.tag, node.roles, node.column, above and (above.tag, above.roles), top and top.roles
