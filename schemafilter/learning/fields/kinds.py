"""Kinds of value that are plain to see, for naming a field and for telling data from a button."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

USUAL = 0.7
"""A field is of a kind when this share of its values is."""

_MONEY = r"(?:[A-Z]{0,3} ?[$£€¥₹₽₩]|\b(?:USD|EUR|GBP|CAD|AUD|CHF|JPY|INR|kr|zł|Rs\.?))"
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = (
    rf"\b(?:\d{{4}}-\d\d-\d\d|\d\d?([./-])\d\d?\1\d\d(?:\d\d)?|{_MONTH} \d\d?\b|{_MONTH} \d{{4}}"
    rf"|\d\d?(?:st|nd|rd|th|\.)?[ -]{_MONTH}\b|\d{{4}}年\d\d?月|\w+ \w+ ago\b"
    r"|(?:to|yester)day\b(?=\W*\d|$))"
)
_KINDS = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "price": rf".{{0,12}}(?:{_MONEY} ?\d[\d.,]*|\d[\d.,]* ?{_MONEY}).{{0,14}}",
        "email": r"[\w.+-]+@[\w-]+\.[\w.-]+",
        "display_url": r"(?:https?://|www\.|/\w).*|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,4}(?:/.*)?",
        "isbn": r"97[89][\d-]{10,14}",
        "date": rf".{{0,16}}{_DATE}.{{0,24}}",
        "phone": r"\+?\(?\d{1,4}\)?[ ./-]\(?\d{2,4}\)?[ ./-]\d{3,4}(?:[ .-]\d{2,4})?",
        "time": r"\d\d?:\d\d(?::\d\d)? ?(?:[ap]m)?",
        "duration": r"(?:[\d.]+ ?(?:h|hrs?|hours?|mins?|minutes?) ?)+",
        "size": r"\W*[\d.,]+ ?(?:[kmg]b|k|bytes)\b.{0,50}",
        "rating": r".{0,8}\d(?:[.,]\d+)? ?(?:(?:/|out of) ?(?:5|10)\b|stars?).{0,8}",
        "percent": r"\W?\d[\d.,]* ?%",
        "year": r"\(?(?:19|20)\d\d\)?",
        "location": r"(?-i:[A-Z][\w .'-]+, [A-Z]{2}(?: \d{5})?)",
        "author": r"by:? \D{3,40}",
    }.items()
}
_COUNT = re.compile(r"\(?[\d.,]+[km+]? ([^\W\d]{3,}?)(?:s|\(s\))?\)?", re.IGNORECASE)


def kind_of(values: Sequence[str], share: float = USUAL) -> str | None:
    short = [value for value in values[:20] if len(value) <= 200]
    for name, pattern in _KINDS.items():
        if sum(bool(pattern.fullmatch(value)) for value in short) >= share * len(values[:20]) > 0:
            return name
    return None


def unit_of(values: Sequence[str]) -> str:
    """What most of the values count, in the singular: "review" for "12 reviews"."""
    units = Counter(found[1].lower() for value in values if (found := _COUNT.fullmatch(value)))
    return next((unit for unit, count in units.most_common(1) if 2 * count > len(values)), "")
