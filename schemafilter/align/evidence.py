"""What tells siblings apart, in the same way when learning and applying: labels and forms."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from schemafilter.pages.nodes import Node
from schemafilter.values.labels import LABEL, LONGEST_LABEL

_NUMBERED = re.compile(r"[\s$£€¥]#?\d")
_WORD = re.compile(r"\w")


class Label(NamedTuple):
    """The words that a run of nodes opens with, if they could name a value."""

    text: str
    has_colon: bool
    is_alone: bool
    """Nothing follows in these nodes, so the value would be in the next sibling."""


def label_of(nodes: Sequence[Node]) -> Label | None:
    """Return the would-be label of some siblings. Only its recurrence can show that it is one.

    Both ``ISBN: 978-0`` and ``<th>ISBN</th><td>978-0</td>`` open with the label "ISBN".
    """
    first, second = _opening_texts(nodes)
    if found := LABEL.match(first):
        text, has_colon, rest = found[1], True, first[found.end() :].strip() or second
    else:
        text, has_colon, rest = first, second.startswith((":", "："), 0), second.lstrip(":： ")
    if not text[:1].isalpha() or len(text) > LONGEST_LABEL:
        return None
    if _NUMBERED.search(text) and not (has_colon and text[-2:].isdigit()):
        return None  # "Step 1" counts the items of a list; "ISBN 13:" is a name.
    return Label(text, has_colon, not rest)


def spellings_of(label: str) -> tuple[str, ...]:
    """A site writes "Author" or "Authors" as the value requires. The singular comes first."""
    stem = label.removesuffix("(s)").removesuffix("s")
    return stem, f"{stem}s", f"{stem}(s)"


def _opening_texts(nodes: Sequence[Node]) -> tuple[str, str]:
    first = ""
    stack = list(reversed(nodes))
    while stack:
        node = stack.pop()
        if not node.is_text:
            stack.extend(reversed(node.children))
        elif first and _WORD.search(node.text):
            return first, node.text
        elif first and node.text in (":", "："):
            first += ":"
        elif not first and _WORD.search(node.text):
            first = node.text
    return first, ""


def has_words(text: str) -> bool:
    """Tell a value from a separator such as "|"."""
    return _WORD.search(text) is not None


@lru_cache(maxsize=4096)
def form_of(text: str) -> str:
    """Sort a text coarsely by its share of digits, and then by its length."""
    if len(text) > 90:
        return "prose"
    digits = sum(map(str.isdigit, text))
    if digits and not any(map(str.isalpha, text)):
        return "number"
    if digits * 3 >= len(text) > 0:
        return "code"
    if digits * 10 >= len(text) > 0:
        return "dated"
    return "" if not text else "word" if len(text) <= 24 else "phrase"
