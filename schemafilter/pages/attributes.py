"""Values that are worked out from attributes, such as the largest image of a ``srcset``.

A wrapper names one like an attribute, with a colon: ``srcset:largest``. Those that start with
``inner:`` also look at the elements next to the one that they are read from.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from schemafilter.pages.nodes import Node, tidy

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

LARGEST = "srcset:largest"
BACKGROUND = "style:background"
CLASS_RATING = "class:rating"
WIDTH = "style:width"
SCRIPT_LINK = "script:link"
INNER = "inner:"
LARGEST_SOURCE = "inner:largest"
ICON = "inner:icon"
DRAWING = "inner:svg"
META = "inner:meta:"
"""Followed by an ``itemprop``: the content of that ``meta`` or ``link`` child."""

SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
IMAGES = frozenset({"src", LARGEST, LARGEST_SOURCE, BACKGROUND})

_CANDIDATE = re.compile(r"[\s,]*+(\S*[^\s,])(?:,|\s++(\d{1,5}(?:\.\d+)?)[wx]|(?=\s|$))")
_BACKGROUND = re.compile(
    r"""(?:background|--)[\w-]{0,30}\s*:(?:[^;]{0,120}?)url\(\s*["']?(?!data:)([^"')]+)""", re.I
)
_WIDTH = re.compile(r"(?<![\w-])width\s*:\s*([\d.]+%)")
_LAZY_BACKGROUNDS = ("data-bg", "data-background", "data-background-image", "data-bg-image")
LINK_ATTRIBUTES = ("data-href", "data-url", "data-link")
_OPENS = re.compile(
    r"""(?:\blocation(?:\.href)?\s*=|(?:\blocation\.(?:assign|replace)|\bopen)\s*\()"""
    r"""\s*(["'`])((?:\\.|(?!\1|\$\{).)+)\1(?!\s*\+)"""
)
"""A script that goes to an address. One that puts the address together is not followed."""
_NOT_A_PAGE = re.compile(r"#|(?!https?:)[a-z][a-z\d+.-]*:|[^/?.]*$", re.IGNORECASE)
_RATED = re.compile(r"(?:\b|_)(?:stars?|rating|rated?|score|bubble)(?:\b|_|\d)|Stars?|Rating")
_NUMBER_WORDS = {
    word: str(number) for number, word in enumerate("zero one two three four five".split())
}
_GRADE = re.compile(rf"(?<![a-z\d])({'|'.join(_NUMBER_WORDS)})(?![a-z])", re.IGNORECASE)
_FIGURE = re.compile(r"(?<![\d])(\d)(?:[-_.]?([05]))?$")


def largest_of(source_set: str) -> str | None:
    """Return the address of the widest image in a ``srcset``.

    >>> largest_of("/w_80,q_5/a.jpg 80w, /w_900,q_5/a.jpg 900w,/w_400/a.jpg 400w")
    '/w_900,q_5/a.jpg'
    """
    candidates = [pair for pair in _CANDIDATE.findall(source_set) if pair[0][:5] != "data:"]
    return max(candidates, key=lambda pair: float(pair[1] or 1), default=(None,))[0]


def background_of(element: Element | Mapping[str, str]) -> str | None:
    lazy = next(filter(None, map(element.get, _LAZY_BACKGROUNDS)), "").strip()
    found = _BACKGROUND.search(f"background:{lazy};{element.get('style') or ''}")
    return lazy if lazy and "(" not in lazy else found[1].strip() if found else None


def rating_in_class(element: Element | Mapping[str, str]) -> str | None:
    """Return the number that a class gives to a row of stars.

    >>> [rating_in_class({"class": c}) for c in ("stars Four", "icon-star-4-5", "stars col-6")]
    ['4', '4.5', None]
    """
    names = (element.get("class") or "").split()
    if not any(map(_RATED.search, names)):
        return None
    for name in names:
        is_own = _RATED.search(name)
        if (word := _GRADE.search(name)) and (is_own or word[0] == name):
            return _NUMBER_WORDS[word[0].lower()] + ".5" * ("half" in name.lower())
        if (figure := _FIGURE.search(name)) and (is_own or figure.start() <= 1):
            return f"{figure[1]}.5" if figure[2] == "5" else figure[1]
    return None


def script_link(element: Element | Mapping[str, str]) -> str | None:
    """Return the address that a click on the element opens by script.

    >>> script_link({"onclick": "window.location='/job/7'"}), script_link({"data-url": "/job/8"})
    ('/job/7', '/job/8')
    """
    opened = _OPENS.search(f"{element.get('onclick') or ''};{element.get('href') or ''}")
    stated = (element.get(name) or "" for name in LINK_ATTRIBUTES)
    addresses = map(str.strip, (opened[2].replace("\\/", "/") if opened else "", *stated))
    return next((address for address in addresses if not _NOT_A_PAGE.match(address)), None)


def _share_of_width(element: Element | Mapping[str, str]) -> str | None:
    found = _WIDTH.search(element.get("style") or "")
    return found[1] if found else None


def _largest(image: Element | Mapping[str, str]) -> str | None:
    return next(filter(None, (largest_of(image.get(name) or "") for name in SOURCE_SETS)), None)


class Computed(NamedTuple):
    read: Callable[[Element | Mapping[str, str]], str | None]
    sources: tuple[str, ...]
    """The attributes that it reads."""


COMPUTED = {
    LARGEST: Computed(_largest, SOURCE_SETS),
    BACKGROUND: Computed(background_of, ("style", *_LAZY_BACKGROUNDS)),
    WIDTH: Computed(_share_of_width, ("style",)),
    CLASS_RATING: Computed(rating_in_class, ("class",)),
    SCRIPT_LINK: Computed(script_link, ("onclick", "href", *LINK_ATTRIBUTES)),
}


def inner_value(element: Element, name: str) -> str | None:
    if name == ICON:
        return Node(element).text or _first_label(element)
    if name == DRAWING:
        return next(filter(None, map(_first_label, element.iterchildren("svg"))), None)
    if name == LARGEST_SOURCE:
        sources = (tag for top in element.iterancestors("picture") for tag in top.iter("source"))
        # A source for narrow screens is smaller than the image itself, whose width may be unsaid.
        wide = [source for source in sources if "max-width" not in source.get("media", "")]
        sets = (tag.get(key) for tag in (*wide, element) for key in SOURCE_SETS)
        return largest_of(", ".join(filter(None, sets)))
    for child in element.iterchildren("meta", "link"):
        if f"{META}{child.get('itemprop')}" == name:
            value = tidy(child.get("content") or child.get("href") or "")
            return value.rpartition("schema.org/")[2] or None
    return None


def _first_label(element: Element) -> str | None:
    """What a screen reader would say for the first icon in an element."""
    for icon in element.iter("*"):
        label = icon.get("alt") or icon.get("aria-label") or icon.get("title")
        if text := tidy(label or (icon.text or "") * (icon.tag == "title")):
            return text
    return None
