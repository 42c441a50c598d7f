"""Where a page says the same twice, for phones and for desktops, keeps the fuller copy."""

from __future__ import annotations

import re
from collections import Counter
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
        large = [one for one in parent if len(one)]
        if len(large) > MOST_COMPARED:
            continue
        # Records of one list share their markup with others, however alike their words are.
        kinds = Counter(map(_kind, large))
        pairs = list(combinations((one for one in large if kinds[_kind(one)] == 1), 2))
        words = {one: _words_in(one) for one in {one for pair in pairs for one in pair}}
        for pair in pairs:
            fuller, poorer = sorted(pair, key=lambda one: -len(words[one]))
            shared = len(words[poorer] & words[fuller])
            enough = max(1, SHARED * len(words[poorer]), COMPARABLE * len(words[fuller]))
            if shared >= enough and (_is_for_one_screen(*pair) or _list_the_same(*pair)):
                words[poorer] = set()
                replace_by_text(poorer)
                shown = (one for one in fuller.get("class", "").split() if not _hides(one))
                fuller.set("class", settable(" ".join(shown)))
                yield fuller


def _is_for_one_screen(*elements: Element) -> bool:
    names = (one.get(name, "") for one in elements for name in ("class", "id"))
    return _FOR_ONE_SCREEN.search(" ".join(names)) is not None


def _kind(element: Element) -> object:
    return element.tag, Node(element).roles, re.sub(r"\d+", "#", element.get("id", ""))


def _hides(name: str) -> bool:
    return Node(etree.Element("p", {"class": settable(name)})).hidden


def _list_the_same(one: Element, other: Element) -> bool:
    """Whether each has a list of the same length. A table's header is not counted."""
    lengths = [
        {
            sum(bool(item.get("class") or len(item)) and not _is_a_header(item) for item in holder)
            for holder in copy.iter()
            if len(holder) >= LEAST_ITEMS
            and len({item.tag for item in holder}) == 1
            and holder.tag != "tr"
        }
        for copy in (one, other)
    ]
    return max(lengths[0], default=0) == max(lengths[1], default=0) >= LEAST_ITEMS


def _is_a_header(item: Element) -> bool:
    return item.tag == "tr" and item.find("td") is None


def _words_in(element: Element) -> set[str]:
    texts = _TEXTS(element)
    return set(_WORD.findall(" ".join(texts))) if len(texts) >= LEAST_TEXTS else set()
