"""Common data types (the paper's Implementation 1). They let two formats of one field meet."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from schemafilter import DATA_TYPES, ValueKind, find_all

NAMES = ("date", "price", "phone", "code", "email", "url", "year")
KINSHIP = np.eye(len(NAMES))
"""How far a field of one type expects another. A year alone may be a short date."""
KINSHIP[0, -1] = KINSHIP[-1, 0] = 0.2

_FOUND = ("date", "price", "phone", "email")
_HAS_YEAR = re.compile(r"\d{4}|\d[-./]\d\d?[-./]\d\d")
_WORD_END = re.compile(r"[,;]?(?:[\s|]|$)")


def _typed_spans(text: str, kinds: Sequence[ValueKind] = ()) -> Iterator[tuple[int, int, str]]:
    """Yield the values that are whole words, each with its type. They may overlap.

    A plugin's kind of value counts as a code: it stays whole, and its ends are seams.
    """
    parted = text.replace("|", "¦")  # The finder reads "3 May | 10:00" as one date.
    for name in _FOUND:
        end = 0
        for value in find_all(name, parted):
            start = parted.index(value, end)
            end = start + len(value)
            is_whole = not text[start - 1 : start].strip(" |") and _WORD_END.match(text, end)
            if is_whole and (name != "date" or _HAS_YEAR.search(text, start, end)):
                yield start, end, name
    types = {**DATA_TYPES, "code": "|".join([*(k.pattern for k in kinds), DATA_TYPES["code"]])}
    choices = "|".join(f"(?P<{name}>{types[name]})" for name in NAMES if name not in _FOUND)
    for match in re.finditer(rf"(?i)(?<![^\s|])(?:{choices})(?={_WORD_END.pattern})", text):
        yield *match.span(), match.lastgroup or ""


def typed_runs(
    words: Sequence[str], kinds: Sequence[ValueKind] = ()
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return where the typed value that starts at each word ends, and its type counted from 1."""
    spaced = [word if word in ",;" else f" {word}" for word in words]
    offsets = np.cumsum([0, *map(len, spaced)])
    ends, types = np.zeros((2, len(words)), dtype=np.intp)
    done = 0
    for start, end, name in sorted(_typed_spans("".join(spaced), kinds), key=itemgetter(0)):
        if start >= done:
            first, last = offsets.searchsorted((start, end + 1)) - 1
            ends[first], types[first], done = last, NAMES.index(name) + 1, end
    return ends, types


def type_of(text: str) -> str:
    """Return the type of a whole value, or "" if it has none."""
    return next((name for start, end, name in _typed_spans(text) if end - start == len(text)), "")
