"""A price or a measure stays one value when its sign, cents or unit has an element of its own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from schemafilter import DATA_TYPES, Node, find_all

_SIGN = DATA_TYPES["currency"]
_MEASURE = (
    r"(?:[kcmµ]?m|[кс]?м|ft|in|yd|mi)\.?[²³23]?|sq\.? ?(?:ft|mi?)\.?|qm|ha|acres?|[km]?g|lbs?|oz|t"
    r"|[mcd]?[lL]|km/h|mph|[kMG]?(?:Wh?|Hz)|mAh|V|[KMGT]i?B|hp|PS|CV|cc|k?[cC]al|kJ|°[CF]?|%|‰"
    r"|h|hrs?|mins?|m?s|sec|к?г|км|л|㎡|畳|坪"
)
_UNIT = rf"(?:{_MEASURE}|{_SIGN})(?: ?/ ?[^\W\d]{{1,6}}[²³.]?)?"
_NUMBER = r"[-−+]?\d[\d.,]*(?: \d{3}[\d.,]*)*"
_MEASURED = re.compile(rf"{_NUMBER} ?{_UNIT}")
_PIECES = re.compile(r"sn?f?(?<!s)|nf?[su]|mf")
"""Over a letter per sibling: s is a sign, n a number, f a fraction, m money and u a unit."""
_LETTERS = {
    "s": re.compile(_SIGN),
    "n": re.compile(r"\d[\d.,]*"),
    "f": re.compile(r"[.,]\d\d?"),
    "m": re.compile(rf"{_SIGN} ?\d[\d,]*"),
    "u": re.compile(_UNIT),
}


def are_amounts(elements: Sequence[Node]) -> bool:
    """Whether all are prices or measures, but for a few that say "On request" in their place."""
    others = [element for element in elements if not _is_amount(element)]
    return 2 * len(others) < len(elements) and all(
        sum(node.is_text for node in other.walk()) == 1 for other in others
    )


def _is_amount(element: Node) -> bool:
    """Whether it is one price or measure. "$", "18" and "99" side by side are not $1899."""
    texts = [node.text for node in element.walk() if node.is_text]
    glued = any(a[-1:].isdigit() and b[:1].isdigit() for a, b in pairwise(texts))
    text = element.text
    return not glued and bool(_MEASURED.fullmatch(text) or find_all("price", text[:40]) == [text])


def markup_of_amounts(siblings: Sequence[Sequence[Node]]) -> set[tuple[str, frozenset[str]]]:
    """Return the inline markup that mostly holds a piece of a price."""
    pieces: Counter[tuple[str, frozenset[str]]] = Counter()
    for nodes in siblings:
        if 1 < len(nodes) < 12:
            for found in _PIECES.finditer("".join(map(_letter, nodes))):
                pieces.update((node.tag, node.roles) for node in nodes[found.start() : found.end()])
    seen = Counter((n.tag, n.roles) for nodes in siblings for n in nodes) if pieces else pieces
    return {markup for markup, count in pieces.items() if count >= 0.8 * seen[markup]}


def _letter(node: Node) -> str:
    if not node.is_inline or len(node.children) > 1:
        return "-"
    return next((letter for letter, form in _LETTERS.items() if form.fullmatch(node.text)), "-")
