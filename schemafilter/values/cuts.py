"""Where a text can be cut in two, and the cues by which a split step chooses the place."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

SEPARATORS = ",;|-–—/•·"
"""Marks that part two values when they stand alone; a comma or semicolon also ends a word."""

_WORD = re.compile(r"[|•]|[^\s|•]*[^\s|•,;]|[,;]")
_EDGE = re.compile(r"(?:[,;|•·]\s*|[-–—/]\s+)*")
_RUNS = ((re.compile(r"[^\W\d_A-Z]+"), "a"), (re.compile("[A-Z]{2,}"), "AA"))
_MARKS = frozenset(SEPARATORS)


class Word(NamedTuple):
    text: str
    start: int
    end: int
    is_separator: bool


class Gap(NamedTuple):
    """A cut that leaves ``text[:end]`` on the left and ``text[start:]`` on the right."""

    end: int
    start: int
    cues: list[str]


def words_in(text: str) -> list[Word]:
    """Return the words and separators of a text."""
    return [Word(m[0], m.start(), m.end(), m[0] in _MARKS) for m in _WORD.finditer(text)]


def gaps_in(text: str) -> list[Gap]:
    """Return every way to cut a text, including the two that leave one side empty.

    Each gap has cues: plain facts about its place, to which a split step gives weights.

    >>> gap = gaps_in("Walden, 1854")[1]
    >>> gap.end, gap.start, gap.cues[0], gap.cues[7]
    (6, 8, 'at ,', 'before shape 9999')
    """
    words = [word for word in words_in(text) if not word.is_separator]
    if not words:
        return [Gap(len(text), len(text), [])]
    looks = [_look(word.text) for word in words]
    count = len(words)
    gaps = []
    for place in range(1, count):
        end, start = words[place - 1].end, words[place].start
        between = text[end:start].strip()
        cues = [
            f"at {between or 'a space'}",
            f"{place} words before",
            f"{count - place} words after",
        ]
        cues += looks[place - 1].before
        cues += looks[place].after
        if place > 1:
            cues += looks[place - 2].two_before
        if place + 1 < count:
            cues += looks[place + 1].two_after
        gaps.append(Gap(end, start, cues))
    for last in {gap.cues[0]: gap for gap in gaps}.values():
        last.cues.append(f"{last.cues[0]} for the last time")
    whole = [f"{count} words", *looks[0].after, *looks[-1].before]
    left = ["all left", *(f"all left, {cue}" for cue in whole)]
    right = ["all right", *(f"all right, {cue}" for cue in whole)]
    return [Gap(len(text), len(text), left), *gaps, Gap(0, 0, right)]


def cut(text: str, cues: Mapping[str, float]) -> tuple[str, str]:
    """Cut a text at the first of the gaps whose cues weigh most.

    >>> cut("Emma 1815 paperback", {"before shape 9999": 1})
    ('Emma', '1815 paperback')
    """
    best = max(gaps_in(text), key=lambda gap: sum(filter(None, map(cues.get, gap.cues))))
    return text[: best.end], text[best.start :]


def stripped(text: str, label: str) -> str:
    """Take the label and stray separators off a text."""
    text = _trimmed(text) or text
    rest = text[len(label) :]
    if label and text.startswith(label) and not (label[-1].isalnum() and rest[:1].isalnum()):
        return _trimmed(rest)
    return text


def _trimmed(text: str) -> str:
    text = text.strip()
    for _ in range(2):  # The end is reversed, since a search for it would take quadratic time.
        text = _EDGE.sub("", text, count=1)[::-1]
    return text


class _Look(NamedTuple):
    """The cues that a word gives to the gaps around it."""

    before: tuple[str, ...]
    after: tuple[str, ...]
    two_before: tuple[str, ...]
    two_after: tuple[str, ...]


@lru_cache(maxsize=1 << 14)
def _look(word: str) -> _Look:
    shape = word
    for run, mark in _RUNS:
        shape = run.sub(mark, shape)
    shape = re.sub(r"\d", "9", re.sub("[A-Z]", "A", shape))
    outline = re.sub("9+", "9", re.sub("[Aa]+", "a", shape))
    names = (f"word {word.lower()}", f"shape {shape}", f"outline {outline}")
    places = ("after", "before", "one word after", "one word before")
    return _Look(*(tuple(f"{place} {name}" for name in names) for place in places))
