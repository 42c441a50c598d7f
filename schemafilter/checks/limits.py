"""The limits that an owner sets on a field, in the baseline. Every record is held to them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Any

import msgspec

from schemafilter.checks.dates import place_of_day
from schemafilter.checks.signs import plain
from schemafilter.checks.verdict import Finding, counted
from schemafilter.values.amounts import amount_in
from schemafilter.values.dates import iso_date
from schemafilter.values.finding import nth_value
from schemafilter.values.quoting import shortened

MOST_EXAMPLES = 2

_REQUIRED = "a value in every record"
_DAY = re.compile(r"\d{4}-\d\d(?:-\d\d)?")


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
    """Holds each record to the limits as it goes by."""

    def __init__(
        self, limits: Mapping[str, FieldLimits], samples: Mapping[str, Sequence[str]]
    ) -> None:
        """A field's ``samples`` show whether its dates have the day first."""
        self._limits = {name: bounds for name, bounds in limits.items() if bounds != FieldLimits()}
        self._day_first = {name for name in self._limits if place_of_day(samples[name]) == 0}
        self._seen: dict[str, set[bytes]] = defaultdict(set)
        self._counts: Counter[tuple[str, str]] = Counter()
        self._examples: dict[tuple[str, str], list[str]] = defaultdict(list)

    def add(self, leaves: Sequence[tuple[str, Any]]) -> None:
        """Judge one record, given as the values that it has with their fields' names."""
        for name, limits in self._limits.items():
            values = [value for field, value in leaves if field == name]
            values = values or [value for field, value in leaves if self._is_spelling(field, name)]
            if limits.required and not values:
                self._counts[name, _REQUIRED] += 1
            for value in values:
                for broken in self._broken(name, value, limits):
                    self._counts[name, broken] += 1
                    if len(examples := self._examples[name, broken]) < MOST_EXAMPLES:
                        examples.append(shortened(str(value)))

    def _is_spelling(self, field: str, name: str) -> bool:
        return field not in self._limits and plain(field) == plain(name)

    def findings(self) -> Iterator[Finding]:
        for (name, expected), count in self._counts.items():
            if expected == _REQUIRED:
                seen = f"is empty in {counted(count, 'record')}"
            else:
                seen = f"{counted(count, 'value')} outside the limit that was set"
            yield Finding("limit", name, expected, seen, tuple(self._examples[name, expected]))

    def _broken(self, name: str, value: object, limits: FieldLimits) -> Iterator[str]:
        text = str(value).strip()
        if limits.pattern and not re.fullmatch(limits.pattern, text):
            yield f"values that match {limits.pattern}"
        if limits.unique:
            digest = blake2b(text.encode(errors="replace"), digest_size=12).digest()
            if digest in self._seen[name]:
                yield "no value twice"
            self._seen[name].add(digest)
        for word, bound, sign in (("least", limits.min, 1), ("most", limits.max, -1)):
            if bound is None:
                continue
            typed: Any = _amount(value) if not isinstance(bound, str) else None
            if isinstance(bound, str) and (day := _day(text, name in self._day_first)):
                typed = day[: len(bound)]
            # A value that cannot be read is not known to be within the limit.
            if typed is None or (typed < bound if sign > 0 else typed > bound):
                yield f"at {word} {bound if isinstance(bound, str) else format(bound, ',.15g')}"


def _day(text: str, is_day_first: bool) -> str | None:
    return text if _DAY.match(text) else iso_date(nth_value("date", text, 0), is_day_first)


def _amount(value: object) -> float | None:
    return value if isinstance(value, int | float) else amount_in(str(value))
