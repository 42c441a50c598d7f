"""Masks the words that values are made of, so that one short pattern serves every language.

A masked text is in lower case, and each known word is overwritten with the capital of its class.
It keeps its length, so a match in it is a match in the text.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

WORDS: dict[str, Any] = json.loads(Path(__file__).with_name("words.json").read_bytes())
"""Months, weekdays, magnitudes and currencies in many languages. A "|" parts the words."""

Lexicon = dict[str, list[tuple[str, str]]]
"""For each first token: the phrases that start with it, longest first, and their classes."""

INVISIBLE = "\u200b\u200e\u200f\u061c"
"""Marks of direction stand even between a sign and its digits."""

# Thai, Chinese, Japanese and Korean put no space after a value, so each character is a token.
_SPACED_LETTER = "[a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u060b\u0620-\u0dff\u10a0-\u1fff]"
_WORD_OR_SIGN = re.compile(rf"{_SPACED_LETTER}+|[^\s\d.,:/()'-]")
_INSIDE_A_WORD = re.compile(rf"(?<={_SPACED_LETTER}){_SPACED_LETTER}|(?<=\d)\d")
_PLAIN_MARKS = str.maketrans(
    "\xa0\u202f\u2009\t\n−‐‑‒–—－～〜’٫٬،．，：／（）＄İ", "     -------~~'.,,.,:/()$I"
) | {zero + n: 48 + n for zero in (0x660, 0x6F0, 0x966, 0x9E6, 0xE50, 0xFF10) for n in range(10)}


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Most runs need few of the long patterns, so each is compiled on first use."""
    return re.compile(pattern)


def plain_marks(text: str) -> str:
    """Spell digits, spaces, dashes and separators as ASCII does, character for character."""
    return text if text.isascii() and text.isprintable() else text.translate(_PLAIN_MARKS)


def visible(text: str) -> str:
    """Drop the marks that nobody sees."""
    return text if text.isascii() else re.sub(f"[{INVISIBLE}]", "", text)


def lexicon_of(classes: Mapping[str, Iterable[str]]) -> Lexicon:
    """A phrase with a capital is taken only as it is spelled. The first class to have one wins."""
    lexicon: Lexicon = {}
    for letter, phrases in classes.items():
        for phrase in phrases:
            if first := _WORD_OR_SIGN.match(phrase.lower()):
                lexicon.setdefault(first[0], []).append((phrase, letter))
    for entries in lexicon.values():
        entries.sort(key=lambda entry: -len(entry[0]))
    return lexicon


def masked(text: str, lexicon: Lexicon) -> str:
    """Overwrite each phrase of the lexicon with its class.

    >>> masked("Am 3. März", lexicon_of({"M": ["märz", "mär"]}))
    'am 3. MMMM'
    """
    text = plain_marks(text)
    lower, parts, done = text.lower(), [], 0
    for token in _WORD_OR_SIGN.finditer(lower):
        if token[0] not in lexicon or (start := token.start()) < done:
            continue
        for phrase, letter in lexicon[token[0]]:
            end = start + len(phrase)
            is_there = lower.startswith(phrase, start) or text.startswith(phrase, start)
            if is_there and not _INSIDE_A_WORD.match(lower, end):
                parts += [lower[done:start], letter * len(phrase)]
                done = end
                break
    return "".join(parts) + lower[done:]
