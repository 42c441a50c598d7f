"""Tokens and their types: what the field models and the matchers see of a word."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from schemafilter import DATA_TYPES

_TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")
_MONTH = re.compile(DATA_TYPES["month"])
_YEAR = re.compile(DATA_TYPES["year"])


class Token(NamedTuple):
    """A run of letters, a run of digits, or one other character; each view is coarser."""

    word: str
    shape: str
    """Such as "Aa", "AA", "999", "year", "month" or "$"."""
    kind: str
    """Letters are "a", digits "9", and any mark is a dot."""


@lru_cache(maxsize=1 << 16)
def tokens_of(word: str) -> tuple[Token, ...]:
    return tuple(map(_token, _TOKEN.findall(word)))


def _token(text: str) -> Token:
    lower = text.lower()
    if text.isdigit():
        return Token(text, "year" if _YEAR.fullmatch(text) else "9" * min(len(text), 14), "9")
    if not text.isalpha():
        return Token(text, text, ".")
    if _MONTH.fullmatch(lower):
        return Token(lower, "month", "a")
    if text.isupper():
        return Token(lower, "A" * len(text) if len(text) <= 2 else "Aa", "a")
    return Token(lower, "Aa" if text[0].isupper() else "a", "a")
