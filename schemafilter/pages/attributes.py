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
    candidates = [one for one in _CANDIDATE.findall(source_set) if not one[0].startswith("data:")]
    return max(candidates, key=lambda one: float(one[1] or 1), default=(None,))[0]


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
}


def inner_value(element: Element, name: str) -> str | None:
    if name == ICON:
        return Node(element).text or _first_label(element)
    if name == DRAWING:
        return next(filter(None, map(_first_label, element.iterchildren("svg"))), None)
    if name == LARGEST_SOURCE:
        sources = (one for tag in element.iterancestors("picture") for one in tag.iter("source"))
        sets = (one.get(key) for one in sources for key in SOURCE_SETS)
        return largest_of(", ".join(filter(None, sets)))
    for child in element.iterchildren("meta", "link"):
        if f"{META}{child.get('itemprop')}" == name:
            value = tidy(child.get("content") or child.get("href") or "")
            return value.rpartition("schema.org/")[2] or None
    return None


def _first_label(element: Element) -> str | None:
    """What a screen reader would say for the first icon in an element."""
    for one in element.iter("*"):
        label = one.get("alt") or one.get("aria-label") or one.get("title")
        if text := tidy(label or (one.text or "") * (one.tag == "title")):
            return text
    return None
