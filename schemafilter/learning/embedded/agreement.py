"""Tells whether a record already says what an embedded value says, in whatever notation."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal

_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?")
_WRITTEN_NUMBER = re.compile(r"\d+(?:[., '\u00a0\u202f]\d{3}(?!\d))*(?:[.,]\d+)?")
_DAY = re.compile(r"(\d{4})-\d\d-(\d\d)(?:[T ].*)?")
_DURATION = re.compile(r"P(?:0+[YMD])*T(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:[\d.]+S)?")
_ADDRESS = re.compile(r"(?:https?:)?/\S+$")
_WORDS = re.compile(r"[^\W_]+")
_HUMPS = re.compile(r"(?<=[a-z])(?=[A-Z])")

MOST_OF = 0.6
"""A value that adds little to a field, as "Walden | Bookshop" does, says nothing new."""
OPENING = 60
"""Characters. A longer text is often cut short or laid out anew, so only its opening counts."""


class Statements:
    """All that one page's record says.

    >>> said = Statements([{"price": "1.299,00 €", "stock": "In stock", "on": "2 May 2024"}])
    >>> [said.says(one) for one in ("1299", "InStock", "2024-05-02T09:00", "299", "SK-77")]
    [True, True, True, False, False]
    """

    def __init__(self, records: Iterable[object]) -> None:
        self.texts: list[str] = []
        self.numbers: list[set[Decimal]] = []
        self.addresses: set[str] = set()
        self.add(list(records))

    def add(self, value: object) -> None:
        if isinstance(value, str) and _ADDRESS.match(value):
            self.addresses.add(value.partition("?")[0])  # An id inside an address is no field.
        elif isinstance(value, str):
            self.texts.append(_plain(value))
            # A number somewhere in a paragraph is no field.
            self.numbers.append(_numbers_in(value) if len(value) <= OPENING else set())
        elif isinstance(value, dict):
            self.add([inner for key, inner in value.items() if not key.startswith("_")])
        elif isinstance(value, list):
            for inner in value:
                self.add(inner)

    def says(self, value: str) -> bool:
        if _ADDRESS.match(value):
            return any(one.endswith(value.partition("?")[0]) for one in self.addresses)
        if _NUMBER.fullmatch(value):
            return self._has(abs(Decimal(value))) or _plain(value) in self.texts
        if (day := _DAY.fullmatch(value)) and self._has(*map(Decimal, day.groups())):
            return True
        if duration := _DURATION.fullmatch(value):
            minutes = 60 * int(duration[1] or 0) + int(duration[2] or 0)
            parts = map(Decimal, filter(None, divmod(minutes, 60)))
            return self._has(Decimal(minutes)) or self._has(*parts)
        plain = _plain(value)
        if len(plain) > OPENING:
            return plain[:OPENING] in "".join(self.texts).replace("  ", " ")
        return any(
            (plain in text and len(text) <= 2 * OPENING)
            or (text in plain and len(text) > MOST_OF * len(plain))
            for text in self.texts
        )

    def is_quoted_in(self, value: str) -> bool:
        """Whether a text holds the record's first value, which is mostly its title."""
        return bool(self.texts) and self.texts[0] in _plain(value)

    def has_about(self, number: float, within: float) -> bool:
        return any(abs(float(one) - number) <= within for found in self.numbers for one in found)

    def _has(self, *numbers: Decimal) -> bool:
        return any(found.issuperset(numbers) for found in self.numbers)


def _plain(text: str) -> str:
    return f" {' '.join(_WORDS.findall(_HUMPS.sub(' ', text).casefold()))} "


def _numbers_in(text: str) -> set[Decimal]:
    """Every way to read the numbers in a text: "1.299" may be either of two."""
    found = set()
    for written in _WRITTEN_NUMBER.findall(text):
        groups = re.split(r"\D", written)
        found.add(Decimal(f"{''.join(groups[:-1])}.{groups[-1]}" if groups[1:] else written))
        if len(groups[-1]) == 3:
            found.add(Decimal("".join(groups)))
    if re.search(r"\d[./-]\d\d?[./-]\d", text):  # A date in figures.
        found.update(map(Decimal, re.findall(r"\d+", text)))
    return found
