"""Plain patterns of common data types, for rules, which put them inside patterns of their own."""

from __future__ import annotations

import re
from collections.abc import Mapping
from types import MappingProxyType

from schemafilter.values.amounts import COMMON_CURRENCIES

_MONTH = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|m[aä]r(?:ch|z)?|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?"
    r"|aug(?:ust)?|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)"
)
_YEAR = r"(?:1[89]\d\d|20\d\d)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DAY_MONTH = r"\d\d?(?:-\d\d?-|/\d\d?/|\.\d\d?\.)"  # One mark throughout: 7.5/10 is a rating.
_TIME = r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?"
_NUMBER = r"\d+(?:[.,]\d+)*"
_CURRENCY_WORDS = "|".join(map(re.escape, sorted(COMMON_CURRENCIES, key=len, reverse=True)))
_CURRENCY = (
    r"(?:(?-i:(?:US|CA|CDN|AU|NZ|HK) |[A-Z]{1,3})?[$£¥฿₠-₿￥]"
    rf"|(?<![^\W\d])(?-i:{_CURRENCY_WORDS})(?![^\W\d]))"
)
_AMOUNT = rf"(?:\d{{1,3}}(?:[ '’]\d{{3}})+(?:[.,]\d\d)?(?![\d.,]*\d)|{_NUMBER})"
_MONEY = rf"(?:{_CURRENCY} ?{_NUMBER}|{_AMOUNT} ?{_CURRENCY}(?! ?\d))"
_DATE = (
    rf"(?:{_YEAR}[-/.]\d\d?[-/.]\d\d?|{_YEAR}年\d\d?月(?:\d\d?日)?|{_DAY_MONTH}(?:{_YEAR}|\d\d)"
    rf"|{_DAY}\.?[ -]{_MONTH}\.?,?[ -]{_YEAR}|{_DAY}(?:\. \w{{3,12}}| de \w{{4,10}} de) {_YEAR}"
    rf"|{_MONTH}\.? (?:{_DAY},? )?{_YEAR})(?:[ T]{_TIME}Z?)?"
)

DATA_TYPES: Mapping[str, str] = MappingProxyType(
    {
        "word": r"\s*+(?<!\w)[^\W\d_][\w'’.-]*+",
        "text": r".+",
        "letter": r"[^\W\d_]",
        "digit": r"\d",
        "int": r"(?>\d{1,3}(?:,\d{3})+|\d+)",
        "float": rf"(?>{_NUMBER})",
        "month": _MONTH,
        "year": _YEAR,
        "time": _TIME,
        "date": _DATE,
        "day": rf"\b(?:{_DATE}|{_MONTH}\.? {_DAY}\b|{_DAY}\.?[ -]{_MONTH}\b|\w+ \w+ ago\b"
        r"|(?:to|yester)day\b(?=\W*\d|$))",
        "currency": _CURRENCY,
        "isbn": r"(?:97[89][ -]?)?(?:\d[ -]?){9}[\dX]",
        "price": rf"{_MONEY}(?: ?(?:[-–]|to) ?{_MONEY})?",
        "phone": r"(?:\+?1[-. ]?)?(?:\(\d{3}\) ?-?|\d{3}[-./ ])\d{3}[-. ]\d{4}"
        r"(?: ?(?:x|ext\.?) ?\d+)?|\+\d{1,3}(?:[ .-]\(?\d{1,4}\)?){2,5}",
        "code": r"\d(?:-?\d){8,}[\dX]",
        "email": r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
        "url": r"(?:https?://|www\.)[^\s|]*[^\s,;|]|(?-i:[a-z][a-z\d.-]+\.[a-z]{2,3})(?:/\S*)?",
    }
)
"""Regular expressions by name. They ignore case, and capture nothing.

A ``date`` has its year. A ``day`` may lack it, or be relative, as "3 days ago" is.
"""
