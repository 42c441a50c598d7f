"""Common data types (the paper's Implementation 1). They let two formats of one field meet."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from schemafilter import DATA_TYPES

NAMES = ("date", "price", "phone", "code", "email", "url", "year")
KINSHIP = np.eye(len(NAMES))
"""How far a field of one type expects another. A year alone may be a short date."""
KINSHIP[0, -1] = KINSHIP[-1, 0] = 0.2

_ANY = re.compile(
    r"(?<![^\s|])(?:{})(?=[,;]?(?:[\s|]|$))".format(
        "|".join(f"(?P<{name}>{DATA_TYPES[name]})" for name in NAMES)
    ),
    re.IGNORECASE,
)


def typed_runs(words: Sequence[str]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return where the typed value that starts at each word ends, and its type counted from 1."""
    spaced = [word if word in ",;" else f" {word}" for word in words]
    offsets = np.cumsum([0, *map(len, spaced)])
    ends, types = np.zeros((2, len(words)), dtype=np.intp)
    for match in _ANY.finditer("".join(spaced)):
        first, last = offsets.searchsorted((match.start(), match.end() + 1)) - 1
        ends[first], types[first] = last, NAMES.index(match.lastgroup) + 1
    return ends, types


def type_of(text: str) -> str:
    """Return the type of a whole value, or "" if it has none."""
    match = _ANY.fullmatch(text)
    return (match and match.lastgroup) or ""
