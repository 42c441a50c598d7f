"""The limits that an owner sets on a field, in the baseline. Every record is held to them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from schemafilter.checks.verdict import Finding, counted

MOST_EXAMPLES = 2

_DAY = re.compile(r"\d{4}-\d\d(?:-\d\d)?")
_AMOUNT = re.compile(r"([-−]?)\D{0,4}?(\d(?:[\d.,'’ ]*\d)?)")


class FieldLimits(msgspec.Struct, frozen=True, omit_defaults=True):
    min: float | str | None = None
    max: float | str | None = None
    """Numbers bound an amount, and ISO dates a date."""
    pattern: str | None = None
    required: bool = False
    unique: bool = False

    def __post_init__(self) -> None:
        try:
            re.compile(self.pattern or "")
        except re.error as error:
            raise ValueError(f"its pattern is no regular expression ({error})") from error
        for bound in (self.min, self.max):
            if isinstance(bound, str) and not _DAY.fullmatch(bound):
                raise ValueError(
                    f"the limit {bound!r} is neither a number nor a date like 2024-05-03"
                )


class LimitWatcher:
    def __init__(self, limits: Mapping[str, FieldLimits]) -> None:
        self._limits = {name: one for name, one in limits.items() if one != FieldLimits()}
        self._seen: dict[str, set[str]] = defaultdict(set)
        self._counts: Counter[tuple[str, str]] = Counter()
        self._examples: dict[tuple[str, str], list[str]] = defaultdict(list)

    def add(self, leaves: Sequence[tuple[str, Any]]) -> None:
        """Judge one record, given as the values that it has with their fields' names."""
        for name, limits in self._limits.items():
            values = [value for field, value in leaves if field == name]
            if limits.required and not values:
                self._counts[name, "a value in every record"] += 1
            for value in values:
                for broken in self._broken(name, value, limits):
                    self._counts[name, broken] += 1
                    self._examples[name, broken] = [*self._examples[name, broken], str(value)][
                        :MOST_EXAMPLES
                    ]

    def findings(self) -> Iterator[Finding]:
        for (name, expected), count in self._counts.items():
            seen = f"{counted(count, 'value')} outside the limit that was set"
            yield Finding("limit", name, expected, seen, tuple(self._examples[name, expected]))

    def _broken(self, name: str, value: object, limits: FieldLimits) -> Iterator[str]:
        text = str(value).strip()
        if limits.pattern and not re.fullmatch(limits.pattern, text):
            yield f"values that match {limits.pattern}"
        if limits.unique and text in self._seen[name]:
            yield "no value twice"
        elif limits.unique:
            self._seen[name].add(text)
        for word, bound, sign in (("least", limits.min, 1), ("most", limits.max, -1)):
            if bound is not None and sign * _compared(value, bound, sign) < 0:
                yield f"at {word} {bound if isinstance(bound, str) else format(bound, 'g')}"


def _compared(value: object, bound: float | str, sign: int) -> int:
    """1 above the bound, and -1 below it. A value that cannot be read is on the wrong side."""
    typed: Any = _day(str(value), len(bound)) if isinstance(bound, str) else _amount(value)
    return -sign if typed is None else int(typed > bound) - int(typed < bound)


def _day(text: str, length: int) -> str | None:
    if not _DAY.match(text):
        import dateparser

        moment = dateparser.parse(text, settings={"REQUIRE_PARTS": ["month", "year"]})
        return moment and str(moment.isoformat()[:length])
    return text[:length]


def _amount(value: object) -> float | None:
    from price_parser import Price

    if isinstance(value, int | float):
        return value
    found, amount = _AMOUNT.search(str(value)), Price.fromstring(str(value)).amount_float
    return -amount if amount and found and found[1] else amount
