"""Where a page says the same twice, for phones and for desktops, keeps the fuller copy."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from lxml import etree

from schemafilter.lifts.trees import markup_of, replace_by_text, settable
from schemafilter.pages.nodes import Node, read_class

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

LEAST_TEXTS = 6
"""A copy with fewer texts is part of one record, where a repeated field is dropped anyway."""
SHARED = 0.85
"""The fuller copy has this share of the other's words. The rest are labels and buttons."""
COMPARABLE = 0.25
"""The poorer copy has at least this share of the fuller one's words; a teaser has fewer."""
MOST_COMPARED = 12
"""More large siblings than this are the items of a list."""

_FOR_ONE_SCREEN = re.compile(
    r"mobile|desktop|phone|(?:sm|md|lg|xl)[:-](?:hidden|none|block|flex|grid|table)"
    r"|(?:hidden|visible|hide|show)-(?:for-|on-)?(?:xs|sm|md|lg|medium|large)",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+")


def lift_copies(body: Element) -> Iterator[Element]:
    """Remove the poorer of two copies, and yield the other."""
    marked = [one for one in body.iterdescendants(etree.Element) if _is_for_one_screen(one)]
    for parent in dict.fromkeys(one.getparent() for one in marked):
        assert parent is not None
        words = {one: found for one in parent if len(one) and (found := _words_in(one))}
        if len(words) > MOST_COMPARED:
            continue
        for pair in combinations(list(words), 2):
            if not all(one in words for one in pair) or not _may_be_copies(*pair):
                continue
            fuller, poorer = sorted(pair, key=lambda one: -len(words[one]))
            shared = len(words[poorer] & words[fuller])
            if shared >= max(SHARED * len(words[poorer]), COMPARABLE * len(words[fuller])):
                del words[poorer]
                replace_by_text(poorer)
                shown = [
                    name for name in fuller.get("class", "").split() if not read_class(name)[2]
                ]
                fuller.set("class", settable(" ".join(shown)))
                yield fuller


def _is_for_one_screen(element: Element) -> bool:
    return _FOR_ONE_SCREEN.search(f"{element.get('class', '')} {element.get('id', '')}") is not None


def _may_be_copies(one: Element, other: Element) -> bool:
    """Two records of one list have the same markup, however alike their words are."""
    differ = any(one.get(name) != other.get(name) for name in ("class", "id"))
    is_numbered = markup_of(one) == markup_of(other) and all(
        re.search(r"\d", each.get("id", "")) for each in (one, other)
    )
    return differ and not is_numbered and (_is_for_one_screen(one) or _is_for_one_screen(other))


def _words_in(element: Element) -> set[str]:
    texts = [node.text for node in Node(element).walk() if node.is_text]
    return set(_WORD.findall(" ".join(texts))) if len(texts) >= LEAST_TEXTS else set()
