"""Tells a page with no results from one whose list the wrapper can no longer find."""

from __future__ import annotations

import re

from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.wrapper.apply.locating import step_into
from schemafilter.wrapper.model import Ancestor, Locator

SAME_TEMPLATE = 0.5
"""A page of the template has at least this share of its landmarks, even with the list gone."""
MESSAGE_TEXTS = 2
"""How many texts may stand in an empty list on a page that does not say that it is empty."""
ADVICE_TEXTS = 25
"""How many on a page that says so: it often goes on with tips for a better search."""

_SAYS_EMPTY = re.compile(
    r"(?<![\d.,])\b(?:no|0|zero)\s+(?:\w+\s+){0,2}(?:results?|match|found|items?|products?|hits)"
    r"|\bnothing\b|(?:not|n't) (?:find|match|return)|\bkeine?\b|\baucune?\b|\bnessun|\bgeen\b"
    r"|\b(?:sin|sem) resultados|no se (?:han )?encontr|не найден|没有找到|見つかりません",
    re.IGNORECASE,
)


def texts_in(node: Node) -> list[str]:
    return [one.text for one in node.walk() if one.is_text]


def last_known(path: list[Ancestor], page: Page) -> tuple[list[Node], Ancestor]:
    """Follow a path as far as it goes."""
    level, reached = [page.body], path[0]
    for step in path[1:]:
        deeper = [node for parent in level for node in step_into(parent, step)]
        if not deeper:
            break
        level, reached = deeper, step
    return level, reached


def says_it_is_empty(locator: Locator, page: Page) -> bool:
    nodes, _ = last_known(locator.paths[0], page)
    around = {node.parent or node for node in nodes}
    return any(
        len(text) < 200 and _SAYS_EMPTY.search(text) for node in around for text in texts_in(node)
    )


def has_no_results(locator: Locator, page: Page, marks: set[str]) -> bool:
    """The page follows the template, and next to nothing stands where the records would be."""
    landmarks = locator.landmarks
    if len(marks.intersection(landmarks)) < SAME_TEMPLATE * len(landmarks):
        return False
    says_so = says_it_is_empty(locator, page)
    nodes, step = last_known(locator.paths[0], page)
    if step is locator.paths[0][0] and len(locator.paths[0]) > 1 and not (says_so or landmarks):
        return False
    texts = sum(len(texts_in(node)) for node in nodes)
    if says_so:
        return texts - step.spare <= ADVICE_TEXTS
    if step is locator.paths[0][-1]:
        return texts - step.spare <= MESSAGE_TEXTS
    # The list itself is gone. One line may be a message in another language; none is a shell.
    return texts > 0 and texts - step.spare <= 1
