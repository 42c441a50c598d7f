"""Common data types, which sync recognises in any domain and a rules file can name."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR = r"(?:1[89]\d\d|20\d\d)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DAY_MONTH = r"\d\d?(?:-\d\d?-|/\d\d?/|\.\d\d?\.)"  # One mark throughout: 7.5/10 is a rating.
_TIME = r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?"
_NUMBER = r"\d+(?:[.,]\d+)*"
_CURRENCY = r"(?:(?:US|CA|AU)?[$€£¥₹]|USD|EUR|GBP)"
_MONEY = rf"(?:{_CURRENCY} ?{_NUMBER}|{_NUMBER} ?{_CURRENCY}(?! ?\d))"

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
        "date": rf"(?:{_YEAR}[-/.]\d\d?[-/.]\d\d?|{_DAY_MONTH}(?:{_YEAR}|\d\d)"
        rf"|{_DAY}[ -]{_MONTH}\.?,?[ -]{_YEAR}|{_MONTH}\.? (?:{_DAY},? )?{_YEAR})"
        rf"(?:[ T]{_TIME}Z?)?",
        "price": rf"{_MONEY}(?: ?(?:[-–]|to) ?{_MONEY})?",
        "phone": r"(?:\+?1[-. ]?)?(?:\(\d{3}\) ?-?|\d{3}[-./ ])\d{3}[-. ]\d{4}"
        r"(?: ?(?:x|ext\.?) ?\d+)?|\+\d{1,3}(?:[ .-]\(?\d{1,4}\)?){2,5}",
        "code": r"\d(?:-?\d){8,}[\dX]",
        "email": r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
        "url": r"(?:https?://|www\.)[^\s|]*[^\s,;|]|(?-i:[a-z][a-z\d.-]+\.[a-z]{2,3})(?:/\S*)?",
    }
)
"""Regular expressions by name. They ignore case, and capture nothing."""
