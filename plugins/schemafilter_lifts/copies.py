"""Where a page says the same twice, for phones and for desktops, keeps the fuller copy."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from lxml import etree

from schemafilter import Node, settable
from schemafilter_lifts.trees import replace_by_text

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

LEAST_TEXTS = 6
"""A copy with fewer texts is part of one record, where a repeated field is dropped anyway."""
SHARED = 0.85
"""The fuller copy has this share of the other's words. The rest are labels and buttons."""
COMPARABLE = 0.25
"""The poorer copy has at least this share of the fuller one's words; a teaser has fewer."""
LEAST_ITEMS = 4
"""Without a class that says so, copies must each list this many items."""
MOST_COMPARED = 12
"""More large siblings than this are the items of a list."""

_FOR_ONE_SCREEN = re.compile(
    r"mobile|desktop|phone|(?:sm|md|lg|xl)[:-](?:hidden|none|block|flex|grid|table)"
    r"|(?:hidden|visible|hide|show)-(?:for-|on-)?(?:xs|sm|md|lg|medium|large)",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+")
_WITH_LARGE_CHILDREN = etree.XPath("descendant-or-self::*[*[*][2]]")
_TEXTS = etree.XPath(
    ".//text()[normalize-space()][not(parent::script|parent::style)]", smart_strings=False
)


def lift_copies(body: Element) -> Iterator[Element]:
    """Remove the poorer of two copies, and yield the other."""
    for parent in _WITH_LARGE_CHILDREN(body):
        large = [child for child in parent if len(child)]
        if len(large) > MOST_COMPARED:
            continue
        # Records of one list share their markup with others, however alike their words are.
        kinds = list(map(_kind, large))
        unlike = [child for child, kind in zip(large, kinds, strict=True) if kinds.count(kind) == 1]
        texts = {child: _TEXTS(child) for child in unlike} if len(unlike) > 1 else {}
        rich = [child for child in texts if len(texts[child]) >= LEAST_TEXTS]
        words = {child: set(_WORD.findall(" ".join(texts[child]))) for child in rich if rich[1:]}
        for pair in combinations(words, 2):
            fuller, poorer = sorted(pair, key=lambda copy: -len(words[copy]))
            shared = len(words[poorer] & words[fuller])
            enough = max(1, SHARED * len(words[poorer]), COMPARABLE * len(words[fuller]))
            if shared >= enough and _is_a_copy(poorer, fuller):
                words[poorer] = set()
                replace_by_text(poorer)
                shown = (name for name in fuller.get("class", "").split() if not _hides(name))
                fuller.set("class", settable(" ".join(shown)))
                yield fuller


def _is_a_copy(poorer: Element, fuller: Element) -> bool:
    """Two tables may have the same words and figures, but in other rows."""
    names = (copy.get(name, "") for copy in (poorer, fuller) for name in ("class", "id"))
    is_for_one_screen = _FOR_ONE_SCREEN.search(" ".join(names)) is not None
    items, others = _longest_list(poorer), _longest_list(fuller)
    if len(items) != len(others) or len(items) < LEAST_ITEMS:
        return is_for_one_screen
    words = [_words_in(item) for item in items]
    labels = words[0].intersection(*words)
    lost = [own - labels - _words_in(other) for own, other in zip(words, others, strict=True)]
    if sum(map(len, lost)) > (1 - SHARED) * sum(map(len, words)):
        return False
    return is_for_one_screen or not any(word[0].isdigit() for some in lost for word in some)


def _kind(element: Element) -> object:
    return element.tag, Node(element).roles, re.sub(r"\d+", "#", element.get("id", ""))


def _hides(name: str) -> bool:
    return Node(etree.Element("p", {"class": settable(name)})).hidden


def _longest_list(copy: Element) -> list[Element]:
    """A table's header is not counted."""
    lists = (
        [item for item in holder if (item.get("class") or len(item)) and not _is_a_header(item)]
        for holder in copy.iter()
        if len(holder) >= LEAST_ITEMS and holder.tag != "tr" and len({e.tag for e in holder}) == 1
    )
    return max(lists, key=len, default=[])


def _is_a_header(item: Element) -> bool:
    return item.tag == "tr" and item.find("td") is None


def _words_in(element: Element) -> set[str]:
    return set(_WORD.findall(" ".join(_TEXTS(element))))
