"""Recognises a site's furniture: navigation, footers, side boxes and hidden parts."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import cast

from lxml import etree

from schemafilter.pages.nodes import Node

FURNITURE = 0.15
"""What content inside navigation or a footer is worth, against 1 in the page's main part."""
MARGIN = 0.5
"""The same for side boxes, adverts, comments and the like, which sometimes are the content."""
HIDDEN = 0.4
MOST_OF_THE_PAGE = 0.6

_TAGS = {"nav": FURNITURE, "footer": FURNITURE, "header": MARGIN, "aside": MARGIN}
_ROLES = {"navigation": FURNITURE, "contentinfo": FURNITURE, "menu": FURNITURE, "dialog": MARGIN}
_WORDS = dict.fromkeys(
    """
    nav navbar navigation menu megamenu submenu dropdown footer breadcrumb breadcrumbs
    pagination pager paging facet facets filter filters refinement refinements cookie cookies
    """.split(),
    FURNITURE,
) | dict.fromkeys(
    """
    sidebar aside related recommended recommendations similar trending popular promo ad ads
    advert sponsored share sharing social comment comments newsletter modal popup carousel
    slider
    """.split(),
    MARGIN,
)
_NEGATIONS = frozenset({"has", "with", "no", "without", "is", "content", "main"})
"""With these, a name such as "has-sidebar" describes the layout and not the element."""
_ELEMENTS = etree.XPath("count(descendant::*)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


@lru_cache(maxsize=8192)
def words_of(name: str) -> tuple[str, ...]:
    """Split a class name or id: "productCard__sale-price" has four words."""
    return tuple(word.lower() for word in _WORD.findall(name))


def own_worth(node: Node) -> float:
    """What the element's own markup says about its content."""
    worth = min(_TAGS.get(node.tag, 1.0), _ROLES.get(node.get("role") or "", 1.0))
    for name in (*node.classes[:6], node.get("id") or ""):
        words = words_of(name)
        if _NEGATIONS.isdisjoint(words):
            worth = min([worth, *(_WORDS.get(word, 1.0) for word in words)])
    return worth


def is_furniture(node: Node) -> bool:
    """Whether an element's tag, role or classes call it navigation, a footer or a side box."""
    return own_worth(node) < 1


class Furniture:
    """Rates places by what surrounds them, and remembers the ratings."""

    def __init__(self) -> None:
        self._worth: dict[Node, tuple[float, bool]] = {}

    def worth(self, node: Node) -> float:
        worth, is_hidden = self._rate(node)
        return worth * (HIDDEN if is_hidden else 1.0)

    def is_hidden(self, node: Node) -> bool:
        return self._rate(node)[1]

    def _rate(self, node: Node) -> tuple[float, bool]:
        if node.parent is None:
            return 1.0, False
        if node not in self._worth:
            above, is_hidden = self._rate(node.parent)
            own = 1.0 if node.is_text else own_worth(node)
            if node.tag == "main" or node.get("role") == "main":
                above = own = 1.0
            elif own < 1 and node.tag != "nav" and _holds_the_page(node):
                own = 1.0
            self._worth[node] = min(above, own), is_hidden or node.hidden
        return self._worth[node]


def _holds_the_page(node: Node) -> bool:
    """Whatever its classes, an element around the heading or around most of the page is content."""
    element = node.element
    if element.find(".//h1") is not None or node.get("id") in ("main", "content"):
        return True
    inside = cast("float", _ELEMENTS(element))
    return inside > 100 and inside > MOST_OF_THE_PAGE * cast(
        "float", _ELEMENTS(element.getroottree().getroot())
    )


def is_chrome(node: Node) -> bool:
    return Furniture().worth(node) <= FURNITURE
