"""Faults that show only in typed values: a wrong scale, sign, currency, date order or address.

Each compares a run's texts with the sample that the baseline keeps, and yields what it saw with
the texts that show it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from schemafilter.pages.base_url import is_web_address
from schemafilter.tables.typed import convention_for
from schemafilter.text.kinds import USUAL, Convention, ValueKind, kind_of

PRICE_JUMP, NUMBER_JUMP = 15, 50
"""How many times higher or lower the median may be. Counts swing with a page's rank."""
NEARLY_ALL = 0.9
SOME = 0.15
"""With two values at least, this share of unreadable dates or negative amounts is no accident."""
FAR_YEARS = 5
FEWEST_DATES = 8
"""So many different dates hardly all fall on the first twelve days of their months."""

_NUMBER = re.compile(r"[-−]?\d[\d.,]*")
_DIGITS_DATE = re.compile(r"\d+([-/.])\d\d?\1\d+")
_PASSED_ON = re.compile(r"\?\w+=(?:https?|/|%2F)", re.IGNORECASE)
_LOGIN = re.compile(r"log.?in|sign.?in|auth|captcha|consent|anmeld|connexion", re.IGNORECASE)


class Oddity(NamedTuple):
    kind: str
    seen: str
    texts: Sequence[str]


def type_of(texts: Sequence[str], kinds: Mapping[str, ValueKind]) -> str | None:
    """Return "address", "number", "price" or "date", if the texts are one of these."""
    for name, test in (("address", is_web_address), ("number", _NUMBER.fullmatch)):
        if sum(bool(test(text)) for text in texts) >= USUAL * len(texts) > 0:
            return "date" if name == "number" and _DIGITS_DATE.fullmatch(texts[0]) else name
    return kind_of(texts, [kinds[name] for name in ("price", "date") if name in kinds])


def oddities(
    name: str, old: Sequence[str], new: Sequence[str], kinds: Mapping[str, ValueKind]
) -> Iterator[Oddity]:
    found = type_of(old, kinds) if new else None
    kind = kinds.get("price" if found == "number" else found or "")
    if found in ("date", "price") and len(old) >= FEWEST_DATES and kind is not None:
        lost = [text for text in new if not kind.find(text)]
        if len(lost) >= max(2, NEARLY_ALL * len(new)):
            yield Oddity("range", f"{len(lost):,} of {len(new):,} values are no {found}", lost)
    if found == "address":
        yield from _of_addresses(old, new)
    elif kind is not None and found == "date":
        before, now = ([kind.find(text) or text for text in some] for some in (old, new))
        yield from _of_dates(before, now, kind)
    elif kind is not None:
        yield from _of_amounts(_amounts(name, old, kind), _amounts(name, new, kind))


def _convention(name: str, texts: Sequence[str], kind: ValueKind) -> Convention | None:
    try:
        return convention_for(name, texts, [kind])
    except ValueError:
        return None


class _Amount(NamedTuple):
    text: str
    amount: float
    currency: str | None


def _amounts(name: str, texts: Sequence[str], kind: ValueKind) -> list[_Amount]:
    for parts in (texts, [kind.find(text) or text for text in texts]):
        if convention := _convention(name, parts, kind):
            values: Iterator[Any] = map(convention.parse, parts)
            return [
                _Amount(text, **value) if isinstance(value, dict) else _Amount(text, value, None)
                for text, value in zip(texts, values, strict=True)
                if value is not None
            ]
    return []


def _of_amounts(old: list[_Amount], new: list[_Amount]) -> Iterator[Oddity]:
    negative = [one.text for one in new if one.amount < 0]
    if old and min(one.amount for one in old) >= 0 and _is_some(negative, new):
        yield Oddity("range", f"{len(negative):,} of {len(new):,} values are negative", negative)
    known = {one.currency for one in old if one.currency}
    foreign = [one.text for one in new if one.currency and one.currency not in known]
    if known and 2 * len(foreign) > len(new):
        yield Oddity("currency", "the currency has changed", foreign)
    before, now = (sorted(abs(one.amount) for one in some if one.amount) for some in (old, new))
    if len(before) > 1 and len(now) > 1:
        ratio = median(now) / median(before)
        if max(ratio, 1 / ratio) >= (PRICE_JUMP if known else NUMBER_JUMP):
            how = f"{ratio:,.0f} times higher" if ratio > 1 else f"{1 / ratio:,.0f} times lower"
            yield Oddity("range", f"the values are about {how}", [one.text for one in new])


def _of_dates(old: Sequence[str], new: Sequence[str], kind: ValueKind) -> Iterator[Oddity]:
    years = [
        [int(year) for year in re.findall(r"\b\d{4}\b", " ".join(some))] for some in (old, new)
    ]
    for year, count in Counter(years[1]).most_common(1) if years[0] else ():
        is_far = not min(years[0]) - FAR_YEARS <= year <= max(years[0]) + FAR_YEARS
        if is_far and count >= max(2, NEARLY_ALL * len(new)):
            yield Oddity("range", f"{count:,} of {len(new):,} dates are in {year}", new)
    # Only digits can be swapped unseen, and they need no slow parser of words.
    old, new = ([text for text in some if _DIGITS_DATE.fullmatch(text)] for some in (old, new))
    if not (old and new and (convention := _convention("date", old, kind))):
        return
    before, now = ({text: convention.parse(text) for text in some} for some in (old, new))
    unread = [text for text, value in now.items() if value is None]
    dates = [value.split("-") for value in now.values() if value]
    had_late_days = any(value and int(value[-2:]) > 12 for value in before.values())
    only_early_days = len(dates) >= FEWEST_DATES and max(int(day) for *_, day in dates) <= 12
    is_spread = len({month for _, month, _ in dates}) > FEWEST_DATES / 2
    if _is_some(unread, now) or (had_late_days and only_early_days and is_spread):
        yield Oddity("range", "day and month seem to be swapped", unread or new)


def _of_addresses(old: Sequence[str], new: Sequence[str]) -> Iterator[Oddity]:
    relative = [text for text in new if "://" not in text and not text.startswith("data:")]
    if 2 * len(relative) > len(new):
        yield Oddity(
            "address", f"{len(relative):,} of {len(new):,} addresses are relative", relative
        )
    before, now = (Counter(map(_path, some)) for some in (old, new))
    ((path, count),) = now.most_common(1)
    # A wall in any language passes the wanted address on, to return to it.
    had_own_paths = 2 * len(before) > len(old) > 2 and _PASSED_ON.search(new[0])
    is_wall = path not in before and (had_own_paths or _LOGIN.search(path))
    if is_wall and count >= max(2, NEARLY_ALL * len(new)):
        yield Oddity("address", f"{count:,} of {len(new):,} addresses lead to {path}", new)


def _path(address: str) -> str:
    try:
        return urlsplit(address).path
    except ValueError:
        return address


def _is_some(hits: Sequence[object], among: Sequence[object] | Mapping[str, object]) -> bool:
    return len(hits) >= max(2, SOME * len(among))
