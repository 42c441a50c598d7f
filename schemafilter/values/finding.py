"""Finds whole values inside a text: with their sign, magnitude, currency, range, time and zone.

A wrapper stores a kind and a number, so what is found here must stay as it is.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from schemafilter.values.amounts import NUMBER, PRICE, amount_mask
from schemafilter.values.availability import stock_notes
from schemafilter.values.dates import DATE, DAY, TIME, date_mask
from schemafilter.values.words import INVISIBLE, compiled, plain_marks, visible

Span = tuple[int, int]

_OUT_OF = r"(?: ?/ ?| (?:out of|of|von|sur|de|su|van|av|af|z|na|из|з) )(?:5|10|100)(?:[.,]0)?"
_STARS = r"(?i: ?(?:stars?|sterne?n?|étoiles?|estrellas?|estrelas?|stelle|sterren)\b| ?[★⭐星])"
_RATING = (
    rf"(?<![\w.,/])\d\d?(?:[.,]\d\d?)?(?:{_OUT_OF}(?![.,/]?\d){_STARS}?|{_STARS})"
    r"|[★⭐][★☆⭐½]{2,9}"
)
_PHONE = (
    r"(?<![\w+/])(?<!\d[.,-])(?:\(?\+ ?\d(?:[ ./()-]{0,3}\d){6,14}"
    r"|(?:1[-. ]?)?(?:\(\d{3}\) ?-?|\d{3}[-./ ])\d{3}[-. ]\d{4}|\(\d{2,5}\) ?\d(?:[ .-]?\d){5,8}"
    # A trunk prefix starts a national number, and also a date.
    r"|(?!\d\d[./-]\d\d[./-]\d{4}|\d\d\.\d\d ?-)(?:0|8 ?(?=[(8]))"
    r"(?:(?:[ .()-]{1,2}| ?/ ?)?\d){8,12}"
    r"|[2-9]\d\d(?:[ -]\d{3}[ -]\d{3}|(?: \d\d){3}))(?![.,:]?\d)(?: ?(?:x|ext\.?) ?\d+)?"
)
_EMAIL = r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+"
_CODE = (
    r"(?<![A-Za-z\d])(?<![A-Za-z\d][-_./])(?<!\d:)(?=[\w./-]{4})(?=[A-Za-z_./-]*\d)"
    r"(?=[\w./-]*?(?:[A-Z]|\d{5})|[a-z]+[-_]?\d|\d+-\d+-\d+-\d|\d{3,}[-.]\d{3,}[-.]?\d)"
    r"[A-Za-z\d]++(?:[-_./][A-Za-z\d]++)*+(?!:\d)"
)

# For each kind: how the text is masked, what it must then have, and the pattern of a value.
_FINDERS: dict[str, tuple[Callable[[str], str], str, str]] = {
    "price": (amount_mask, "[CR]", PRICE),
    "date": (date_mask, r"[MNXTBS年月년월]|\d ?[-/.] ?\d|W at", DATE),
    "day": (date_mask, r"[MNXTBS年月년월]|\d ?[-/.] ?\d", DAY),
    "time": (date_mask, r"\d(?::\d| ?[APhuoчน時时点點시])|kl|noon|midn", TIME),
    "number": (amount_mask, r"\d", NUMBER),
    "rating": (plain_marks, r"(?i)[/★⭐星]|\d ?[sé]|\d est| (?:5|10)", _RATING),
    "phone": (plain_marks, r"\d(?:\D{0,3}\d){6}", _PHONE),
    "email": (plain_marks, "@", _EMAIL),
    "code": (plain_marks, r"[\w./-]{4}", _CODE),
}
KINDS = (*_FINDERS, "availability")
_MAY_HAVE_VALUES = re.compile(
    r"[\d@★⭐]|(?i:\bago\b|\bnoon\b|\bmidnight\b)|^(?:vor|il y a|hace|há) "
)
_LONGEST_DAY_WORD = 11


def spans_of(kind: str, text: str) -> list[Span]:
    """Return where each value of a kind starts and ends."""
    if kind == "availability":
        return [(start, end) for start, end, _ in stock_notes(text)]
    mask_of, sign, pattern = _FINDERS[kind]
    mask = mask_of(visible(text))
    if not compiled(sign).search(mask):
        return []
    spans = [found.span() for found in compiled(pattern).finditer(mask)]
    if len(mask) == len(text):
        return spans
    places = [place for place, character in enumerate(text) if character not in INVISIBLE]
    return [(places[start], places[end - 1] + 1) for start, end in spans]


def find_all(kind: str, text: str) -> list[str]:
    """Return each value of a kind, as it is written. Availability has schema.org's names.

    >>> find_all("price", "From $1.2M, or 900 € - 1.200 € a month")
    ['$1.2M', '900 € - 1.200 € a month']
    """
    if kind == "availability":
        return [name for _, _, name in stock_notes(text)]
    return [text[start:end] for start, end in spans_of(kind, text)]


def nth_value(kind: str, text: str, number: int) -> str:
    """Return one of the text's values of a kind, or nothing."""
    return "".join(find_all(kind, text)[number : number + 1])


@lru_cache(maxsize=1 << 14)
def spans_in(text: str) -> dict[str, list[Span]]:
    """Return the places of the values of every kind that the text has. Do not change the result."""
    kinds: tuple[str, ...] = KINDS
    if not _MAY_HAVE_VALUES.search(text):
        is_short = len(text) <= _LONGEST_DAY_WORD
        kinds = ("date", "day", "availability") if is_short else ("availability",)
    return {kind: spans for kind in kinds if (spans := spans_of(kind, text))}


def whole_kind(text: str) -> str | None:
    """Return the first kind of which the text is one value and nothing more.

    >>> whole_kind("3 May 2024"), whole_kind("$5"), whole_kind("from $5")
    ('date', 'price', None)
    """
    text = text.strip(f" {INVISIBLE}")
    wholes = ([(0, len(text))], [(0, len(text.removesuffix(".")))])
    return next((kind for kind, spans in spans_in(text).items() if spans in wholes), None)


def values_in(text: str) -> dict[str, list[str]]:
    """Return the values of every kind that the text has, by kind."""
    return {
        kind: find_all(kind, text) if kind == "availability" else [text[a:b] for a, b in spans]
        for kind, spans in spans_in(text).items()
    }
