"""Common data types (the paper's Implementation 1). They let two formats of one field meet."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from schemafilter import DATA_TYPES, ValueKind

NAMES = ("date", "price", "phone", "code", "email", "url", "year")
KINSHIP = np.eye(len(NAMES))
"""How far a field of one type expects another. A year alone may be a short date."""
KINSHIP[0, -1] = KINSHIP[-1, 0] = 0.2


def _any_type(kinds: Sequence[ValueKind] = ()) -> re.Pattern[str]:
    """A plugin's kind of value counts as a code: it stays whole, and its ends are seams."""
    types = {**DATA_TYPES, "code": "|".join([*(one.pattern for one in kinds), DATA_TYPES["code"]])}
    choices = "|".join(f"(?P<{name}>{types[name]})" for name in NAMES)
    return re.compile(rf"(?<![^\s|])(?:{choices})(?=[,;]?(?:[\s|]|$))", re.IGNORECASE)


_ANY = _any_type()


def typed_runs(
    words: Sequence[str], kinds: Sequence[ValueKind] = ()
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return where the typed value that starts at each word ends, and its type counted from 1."""
    spaced = [word if word in ",;" else f" {word}" for word in words]
    offsets = np.cumsum([0, *map(len, spaced)])
    ends, types = np.zeros((2, len(words)), dtype=np.intp)
    for match in _any_type(kinds).finditer("".join(spaced)):
        first, last = offsets.searchsorted((match.start(), match.end() + 1)) - 1
        ends[first], types[first] = last, NAMES.index(match.lastgroup) + 1
    return ends, types


def type_of(text: str) -> str:
    """Return the type of a whole value, or "" if it has none."""
    match = _ANY.fullmatch(text)
    return (match and match.lastgroup) or ""
