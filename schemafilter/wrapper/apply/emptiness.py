"""What a page without records says for itself: that it has none, or why it does not show them.

"No results" is a claim. Its evidence is a page of the site's own template, with a notice where the
list would be, or with an empty list that no script could fill.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from schemafilter.align.siblings import markup_name
from schemafilter.pages.furniture import FURNITURE, Furniture, words_of
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.values.notices import obstacle_in, says_no_results
from schemafilter.wrapper.apply.locating import step_into
from schemafilter.wrapper.apply.reading import quote
from schemafilter.wrapper.model import Ancestor, Locator

MESSAGE_TEXTS = 3
"""How many texts may stand in the list's place when none is a known way to say "no results"."""
ADVICE_TEXTS = 25
"""How many beside one that is: it often goes on with tips for a better search."""
FEWEST_ITEMS = 3
"""So many look-alikes are a list, and what one of them says is a value and not a notice."""

_BUSY_WORDS = frozenset({"loading", "loader", "spinner", "skeleton", "shimmer"})
_EMPTY_NAME = re.compile(r"\b(?:empty|(?:no|zero) ?(?:results?|hits|items|products|match\w*))\b")
_SCRIPT = re.compile(rb"<script(?![^<>]*json)", re.IGNORECASE)


def last_known(path: list[Ancestor], page: Page) -> tuple[list[Node], Ancestor]:
    """Follow a path as far as it goes."""
    level, reached = [page.body], path[0]
    for step in path[1:]:
        deeper = [node for parent in level for node in step_into(parent, step)]
        if not deeper:
            break
        level, reached = deeper, step
    return level, reached


class Vacancy:
    """The place where a page's records would be, and what stands there instead."""

    def __init__(self, locator: Locator, page: Page) -> None:
        self._locator, self._page = locator, page
        path = locator.paths[0] if locator.paths else [Ancestor(tag="body")]
        self._nodes, self._step = last_known(path, page)
        self.has_list = self._step is path[-1]
        """Whether the element that held the records is still there."""
        self._above = path[-2] if self.has_list and len(path) > 1 else self._step
        self._furniture = Furniture()

    def obstacle(self) -> str | None:
        """Say why the content is missing, if the page is blocked, broken or still loading."""
        title = " ".join((self._page.root.findtext("head/title") or "").split())
        for text in (*(node.text for node in self._notices), title):
            why = obstacle_in(text)
            # "No results. Try again later" is about the results, and "Page not found" is not.
            if why and not (says_no_results(text) and text == title and self.statement):
                return f"{why} ({quote(text)})"
        if self.statement:
            return None
        shown = [node for node in self._around if not node.is_text and self._is_shown(node)]
        if len(self._texts) - self._above.spare > ADVICE_TEXTS:
            return None
        if any(node.element.find("input[@type='password']") is not None for node in shown):
            return "it asks for a login"
        return "it had not finished loading" if any(map(_is_busy, shown)) else None

    @cached_property
    def statement(self) -> str | None:
        """The text that says that there are no results, in its words or by its class."""
        for node in self._notices:
            if says_no_results(node.text) or self._is_marked_empty(node):
                return node.text
        return None

    @property
    def is_bare(self) -> bool:
        """Whether no more stands in the list's place than a statement and its advice."""
        return _count_texts(self._nodes) - self._step.spare <= ADVICE_TEXTS

    def message(self) -> str | None:
        """Return a few words of any kind, if they are all that has taken the records' place."""
        extra = _count_texts(self._nodes) - self._step.spare
        inside = {node for top in self._nodes for node in top.walk()}
        # The page's heading is there with or without results.
        lines = [one for one in self._notices if not _is_in(one, ("h1", "a", "button", "label"))]
        within = [one.text for one in lines if one in inside]
        if not self.has_list:
            # With its list gone, this could be any page of the site, unless little else is new.
            is_known = self._step is not self._locator.paths[0][0] or self._locator.landmarks
            return within[-1] if within and is_known and extra <= 1 else None
        if extra > MESSAGE_TEXTS:
            return None
        if within and (extra > 0 or self._locator.phrases):
            return within[-1]
        beside = _count_texts(self._tops) - self._above.spare
        return lines[-1].text if lines and 0 < beside <= MESSAGE_TEXTS else None

    @property
    def is_blank(self) -> bool:
        """Whether the list is there, with no more in it than it always had."""
        return self.has_list and _count_texts(self._nodes) <= self._step.spare

    @property
    def may_be_filled_later(self) -> bool:
        """Whether the page has a script, which may not have run when it was saved."""
        return _SCRIPT.search(self._page.markup) is not None

    @cached_property
    def _tops(self) -> list[Node]:
        return list(dict.fromkeys(node.parent or node for node in self._nodes))

    @cached_property
    def _around(self) -> list[Node]:
        return [node for top in self._tops for node in top.walk()]

    @cached_property
    def _texts(self) -> list[Node]:
        return [node for node in self._around if node.is_text and self._is_shown(node)]

    @cached_property
    def _notices(self) -> list[Node]:
        """The shown texts that are not on every page, nor in the items of some list."""
        fixed = set(self._locator.phrases)
        items = {item for node in self._around for item in _items_of(node)}
        texts = (one for one in self._texts if one.text not in fixed)
        lines = (_line_of(one) for one in texts if items.isdisjoint(one.ancestors()))
        return list(dict.fromkeys(lines))

    def _is_shown(self, node: Node) -> bool:
        return self._furniture.worth(node) > FURNITURE and not (
            self._furniture.is_hidden(node) or _is_in(node, ("header", "aside"))
        )

    def _is_marked_empty(self, node: Node) -> bool:
        near = [node, *node.ancestors()][:3]
        names = (
            " ".join(words_of(name)) for one in near for name in (*one.classes, one.get("id") or "")
        )
        return any(map(_EMPTY_NAME.search, names))


def _line_of(text: Node) -> Node:
    """The whole sentence that a text is part of, as in "<b>0</b> results"."""
    line = text
    while line.parent and line.is_inline and all(one.is_inline for one in line.parent.children):
        line = line.parent
    return line


def _items_of(node: Node) -> list[Node]:
    """The children that repeat one markup, each with several texts."""
    full = [one for one in node.children if not one.is_text and _has_two_texts(one)]
    counts = Counter(_shape_of(one) for one in full)
    return [one for one in full if counts[_shape_of(one)] >= FEWEST_ITEMS]


def _shape_of(node: Node) -> tuple[str, ...]:
    return markup_name(node), *(markup_name(one) for one in node.children[:2])


def _has_two_texts(node: Node) -> bool:
    texts = (one for one in node.walk() if one.is_text)
    return next(texts, None) is not None and next(texts, None) is not None


def _count_texts(nodes: list[Node]) -> int:
    return sum(one.is_text for node in nodes for one in node.walk())


def _is_in(node: Node, tags: tuple[str, ...]) -> bool:
    return any(one.tag in tags for one in (node, *node.ancestors()))


def _is_busy(node: Node) -> bool:
    return (
        node.get("aria-busy") == "true"
        or node.get("role") == "progressbar"
        or any(not _BUSY_WORDS.isdisjoint(words_of(name)) for name in node.classes)
    )
