"""Kinds of value, such as prices and dates. Plugins define them, and everything else asks here."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from schemafilter.errors import unknown_name
from schemafilter.values.finding import KINDS, nth_value, spans_in

USUAL = 0.7
"""A field is of a kind when this share of its values is."""
MOST_TESTED = 20
LONGEST_VALUE = 200


class Convention(NamedTuple):
    """How one column writes its values, such as "a date with the day first"."""

    name: str
    """What a value is, as in "'N/A' is not a price"."""
    parse: Callable[[str], Any]
    """Returns the typed value, or None for a text that does not fit."""


@dataclass(frozen=True)
class ValueKind:
    """A kind of value. Its name becomes the name of a field that the page does not name.

    >>> vin = ValueKind("vin", r"[A-HJ-NPR-Z0-9]{17}", convert=str.upper)
    >>> vin.matches("1hgcm82633a004352"), vin.matches("Honda Accord")
    (True, False)
    """

    name: str
    pattern: str
    """A regular expression for one value. It ignores case, and must capture nothing."""
    convert: Callable[[str], Any] | None = None
    """For ``--typed``: turns a text that matches into JSON data."""
    convention: Callable[[str, Sequence[str]], Convention | None] | None = None
    """In place of ``convert``, where only a whole column shows how to read it. It gets the column's
    name and texts, and returns None if they are not of this kind. A ``ValueError`` says why they
    cannot be read without a guess."""
    margins: tuple[int, int] = (0, 0)
    """How many characters may stand before and after the value, as "from" does in "from $5"."""
    priority: int = 0
    """Of several kinds that fit, the highest wins. The built-in ones are all below 0."""
    weight: float = 1.0
    """Above 0, the classifiers get the feature ``is_NAME`` with this weight."""
    finder: str = ""
    """A built-in kind, such as "price" or "date", that finds and converts the values in any
    language. The pattern then serves only rules."""

    def __post_init__(self) -> None:
        if self.finder and self.finder not in KINDS:
            raise unknown_name("finder", self.finder, KINDS)

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        before, after = self.margins
        return re.compile(rf".{{0,{before}}}?({self.pattern}).{{0,{after}}}", re.IGNORECASE)

    def matches(self, text: str) -> bool:
        """Whether the text is one such value."""
        if len(text) > LONGEST_VALUE:
            return False
        if not self.finder:
            return self._regex.fullmatch(text) is not None
        before, after = self.margins
        spans = spans_in(text).get(self.finder, ())
        return any(start <= before and len(text) - end <= after for start, end in spans)

    def find(self, text: str) -> str | None:
        """Return the first such value inside a text."""
        if self.finder:
            return nth_value(self.finder, text[:LONGEST_VALUE], 0) or None
        found = re.search(self.pattern, text[:LONGEST_VALUE], re.IGNORECASE)
        return found and found[0]


def kind_of(values: Sequence[str], kinds: Iterable[ValueKind], share: float = USUAL) -> str | None:
    """Return the name of the first kind that this share of the values has."""
    some = values[:MOST_TESTED]
    fitting = (kind for kind in kinds if sum(map(kind.matches, some)) >= share * len(some) > 0)
    return next((kind.name for kind in fitting), None)
