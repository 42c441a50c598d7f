"""Finds whole values inside a text."""

from __future__ import annotations

import re

from schemafilter.values.datatypes import DATA_TYPES

_PATTERNS = {
    kind: re.compile(DATA_TYPES[kind], re.IGNORECASE)
    for kind in ("price", "date", "time", "number", "phone", "email")
    if kind in DATA_TYPES
}
KINDS = tuple(_PATTERNS)


def find_all(kind: str, text: str) -> list[str]:
    """Return each value of a kind in a text, in order."""
    return [found[0] for found in _PATTERNS[kind].finditer(text)]


def values_in(text: str) -> dict[str, list[str]]:
    """Return the values of every kind that the text has, by kind."""
    return {kind: found for kind in KINDS if (found := find_all(kind, text))}


def nth_value(kind: str, text: str, number: int) -> str:
    """Return one of the text's values of a kind, or nothing."""
    return "".join(find_all(kind, text)[number : number + 1])
