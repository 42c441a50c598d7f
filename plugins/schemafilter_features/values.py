"""What a text looks like: the filtration paper's Table 1, then lengths and kinds of value."""

from __future__ import annotations

import re
from collections.abc import Callable
from math import log, log1p

HEAD = 300
"""Densities settle within this many characters, so a long text is read no further."""

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_CURRENCY = r"(?:[$€£¥₹₩₽₺₪฿]|\b(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|Rs|kr|zł)\b\.?)"
_KINDS = {
    "is_url": r"(?:https?://|www\.|\.{0,2}/)\S+",
    "is_number": r"[-+−(#]?\d[\d,. ]*[%)]?",
    "is_price": rf".{{0,12}}(?:{_CURRENCY} ?\d|\d ?{_CURRENCY}).{{0,24}}",
    "is_date": (
        rf".{{0,16}}\b(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}"
        rf"|{_MONTH} \d{{1,4}}|\d\d?(?:st|nd|rd|th|\.)?[ -]{_MONTH}|\d+ \w+ ago).{{0,24}}"
    ),
    "is_phone": r"(?:\+\d{1,3}[ .-]?)?\(?\d{2,4}\)?[ ./-]{1,2}\d{3,4}[ .-]\d{3,4}",
    "is_isbn": r"(?:97[89][ -]?)?(?:\d[ -]?){9}[\dX]",
    "is_email": r"[^@\s]+@[^@\s]+\.\w+",
    "is_label": r".{1,40}[:：]",
}
_LONGEST_KIND = 60
"""No price, date or number is longer. Of an address, this much is enough to know it."""


def _density(test: Callable[[str], bool]) -> Callable[[str], float]:
    def measure(text: str) -> float:
        head = text[:HEAD]
        return sum(map(test, head)) / (len(head) or 1)

    return measure


def _kind(pattern: str) -> Callable[[str], float]:
    compiled = re.compile(pattern, re.IGNORECASE)
    return lambda text: float(compiled.fullmatch(text, 0, _LONGEST_KIND) is not None)


def punctuation_density(text: str) -> float:
    head = text[:HEAD]
    return (len(head) - sum(map(str.isalnum, head)) - head.count(" ")) / (len(head) or 1)


def capital_start_density(text: str) -> float:
    words = text[:HEAD].split()
    return sum(word[0].isupper() for word in words) / (len(words) or 1)


def word_length(text: str) -> float:
    head = text[:HEAD]
    return log(max(len(head), 1) / (head.count(" ") + 1) + 1)


MEASURES: dict[str, Callable[[str], float]] = {
    "letter_density": _density(str.isalpha),
    "digit_density": _density(str.isdigit),
    "punctuation_density": punctuation_density,
    "capital_start_density": capital_start_density,
    "is_upper_case": lambda text: float(text.isupper()),
    "has_letters": lambda text: float(any(map(str.isalpha, text[:HEAD]))),
    "has_digits": lambda text: float(any(map(str.isdigit, text[:HEAD]))),
    # Lengths are logarithms: 5 against 50 characters matters, 500 against 545 does not.
    "length": lambda text: log1p(len(text)),
    "word_count": lambda text: log(text.count(" ") + 1),
    "word_length": word_length,
    **{name: _kind(pattern) for name, pattern in _KINDS.items()},
}
