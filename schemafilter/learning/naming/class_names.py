"""Reads a field's name out of class names such as ``product-card__sale-price``."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence

from schemafilter.pages.furniture import words_of
from schemafilter.pages.nodes import Node

# Words for what a value is, on any kind of site, with the usual abbreviations.
_MEANINGS = {
    word: word
    for word in """
    title name headline subtitle price date time author description summary snippet excerpt
    abstract category tag rating score review comment vote view count brand address location
    city phone email company type size color status badge source year duration amount unit
    quantity note discount shipping availability stock sku code rank level instruction step
    caption publisher section answer distance language format manufacturer genre
    region country
    """.split()
} | {
    "desc": "description", "descr": "description", "byline": "author", "cat": "category",
    "tel": "phone", "timestamp": "date", "datetime": "date", "pubdate": "date", "qty": "quantity",
    "addr": "address", "teaser": "summary", "colour": "color", "categories": "categories",
    "ttl": "title", "stars": "rating",
}  # fmt: skip
_QUALIFIERS = frozenset(
    """
    sale old new original regular list was now current full short start end first last user prep
    total min max street postal updated published author review comment vote view answer
    """.split()
)
_FACTS = frozenset(
    """
    author availability brand category city company country location manufacturer region stock
    """.split()
)
# Words for how something looks or where it stands.
_PRESENTATION = frozenset(
    """
    a abs align alt animate b base big binding black block blue body bold border bottom box btn
    button card cell center child clear clearfix closed col color column container content css
    current dark data default desktop display div ellipsis entry faded field fifth first fl flex
    float font fourth fr gray green grey grid group half has hidden holder icon info inline inner
    is isolate item items js label large last layout lazyload left lg li lifted light line link list
    main margin md media medium middle mini mobile more muted ng no normal nowrap opaque open others
    outer overlay pad padding panel parent popup primary pull red resized result results right row
    rte sc scope search secondary size sm small spacing span std strong style sub tbl td text
    third tile tooltip top transparent trigger truncate txt ui uppercase val value white wrap
    wrapper xl xs
    """.split()
)
_GENERATED = re.compile(r"\d[a-zA-Z]|^_|^(?:css|sc|jsx)-|[A-Z]{2}[a-z][A-Z]|[a-z][A-Z][a-z]?[A-Z]")
_LOOKS = re.compile(r"^(?:txt|small|window|popup|tb?(?:row|text)$)|(?:font|text|bg|ctrl|bubble)$")
"""Words for looks that are written as one, such as "smallfont"."""
_GLUED = re.compile(r"\w{3,}(title|description|price|author|category|rating|comment|summary)s?")
_VOWEL = re.compile(r"[aeiouy]")


def names_in_markup(
    elements: Sequence[Node], styling: Container[str] = ()
) -> tuple[list[str], list[str]]:
    """Return the names built on a known word, and the other ones, nearest element first.

    A ``styling`` class gives none of the others.
    """
    plain: list[str] = []
    odd: list[str] = []
    for element in elements:
        hooks = [element.get(name) or "" for name in ("data-testid", "data-test", "id")]
        hooks += ["author"] * (element.get("rel") == "author")
        for name in (*reversed(element.classes[:6]), *hooks):
            words = words_of(name.split("--")[0])
            if not words or words[0] in ("a", "text", "font", "bg", "col", "icon"):
                continue
            if name in styling and any(one.startswith(f"{name}-") for one in element.classes):
                continue  # "views-field" beside "views-field-citation" is only the family's name.
            tail = _meaningful(words_of(name.split("--")[0].rpartition("__")[2]))
            if known := _known_name(words, tail):
                plain.append(known)
            elif tail and name not in styling and not _GENERATED.search(name):
                odd.append("_".join(tail[-2:]))
    return plain, odd


def is_called_a_fact(element: Node) -> bool:
    """Under such a class, text is data even if a few pages never vary it."""
    wrapping = [element.parent] if element.parent and len(element.parent.children) == 1 else []
    return not _FACTS.isdisjoint(names_in_markup([element, *wrapping])[0])


def _meaningful(words: Sequence[str]) -> list[str]:
    return [
        w
        for w in words
        if w not in _PRESENTATION and len(w) > 2 and _VOWEL.search(w) and not _LOOKS.search(w)
    ]


def _known_name(words: Sequence[str], tail: Sequence[str]) -> str:
    last = tail[-1] if tail else words[-1]
    meaning = _MEANINGS.get(last) or (last if last.removesuffix("s") in _MEANINGS else "")
    if not meaning and (glued := _GLUED.fullmatch(last)):
        return glued[1]
    if not meaning:
        before = _MEANINGS.get(tail[-2], "") if len(tail) > 1 else ""
        return f"{last}_{before}" if before and last in _QUALIFIERS else ""
    before = words[words.index(last) - 1] if last in words[1:] else ""
    is_qualified = before in _QUALIFIERS - {meaning} and (before != "list" or meaning == "price")
    return f"{before}_{meaning}" if is_qualified else meaning
