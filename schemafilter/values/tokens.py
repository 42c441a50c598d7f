"""Tokens: what the classifiers and the models of sync see of a text."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from schemafilter.values.datatypes import DATA_TYPES

_TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")
_WORDS_IN_A_ROW = re.compile(r"([Aa])(?: [Aa])+")
_HEAD = 200
"""A value's words and shape are read from this many characters."""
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
def tokens_of(text: str) -> tuple[Token, ...]:
    """Cut a text into tokens.

    >>> [token.shape for token in tokens_of("3 May 2024, $12")]
    ['9', 'month', 'year', ',', '$', '99']
    """
    return tuple(map(_token, _TOKEN.findall(text)))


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


@lru_cache(maxsize=4096)
def words_of(text: str) -> frozenset[str]:
    """The words and signs, without numbers: ``24 City / 32 Hwy`` has city, / and hwy."""
    tokens = _TOKEN.findall(text[:_HEAD].casefold())
    return frozenset(one for one in tokens if not one.isdecimal() and one != "_")


@lru_cache(maxsize=4096)
def shape_of(text: str) -> frozenset[str]:
    """The one pattern of digits, words and signs: ``May 3, 2017`` is ``A 9, 9``."""
    shape = _TOKEN.sub(lambda token: _symbol(token[0][0]), text[:_HEAD])
    return frozenset([_WORDS_IN_A_ROW.sub(r"\1+", shape)[:16]])


def _symbol(first: str) -> str:
    if not first.isalnum():
        return first
    return "9" if first.isdigit() else "A" if first.isupper() else "a"
