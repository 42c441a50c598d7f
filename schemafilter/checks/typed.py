"""Faults that show only in typed values: a wrong scale, sign, currency, date order or address.

Each compares a run's texts with the sample that the baseline keeps, and yields what it saw with
the texts that show it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from statistics import median
from typing import NamedTuple
from urllib.parse import urlsplit

from schemafilter.checks import dates
from schemafilter.checks.dates import NEARLY_ALL, SOME
from schemafilter.values.conventions import amount_convention
from schemafilter.values.datatypes import DATA_TYPES
from schemafilter.values.finding import nth_value, whole_kind
from schemafilter.values.kinds import USUAL, ValueKind, kind_of

PRICE_JUMP, NUMBER_JUMP = 15, 50
"""How many times higher or lower the median may be. Counts swing with a page's rank."""
CLEAR_PRICE_JUMP = 5
"""This is enough for prices of which most have also left the range that was known."""
FEWEST_KNOWN = 8
"""With fewer values, a field's being all prices or all dates may be chance."""

_CURRENCY = re.compile(DATA_TYPES["currency"], re.IGNORECASE)
_MONEY_NAME = re.compile(r"price|amount|cost|salary|preis|prix|precio", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_HAS_SCHEME = re.compile(r"[a-z][a-z\d+.-]*:", re.IGNORECASE)
_PASSED_ON = re.compile(r"\?\w+=(?:https?|/|%2F)", re.IGNORECASE)
_LOGIN = re.compile(
    r"log.?[io]n|sign.?[io]n|auth(?!or)|sso|captcha|consent|anmeld|connexion", re.IGNORECASE
)


class Oddity(NamedTuple):
    kind: str
    seen: str
    texts: Sequence[str]


def type_of(texts: Sequence[str], kinds: Mapping[str, ValueKind]) -> str | None:
    """Return "address", "date", "number", "currency" or "price", if the texts are one of these."""
    tests: dict[str, Callable[[str], object]] = {
        "address": _ADDRESS.fullmatch,
        "date": lambda text: whole_kind(text) == "date",
        "number": lambda text: whole_kind(text) == "number",
        "currency": _CURRENCY.fullmatch,
    }
    for name, test in tests.items():
        if sum(bool(test(text)) for text in texts) >= USUAL * len(texts) > 0:
            return name
    return kind_of(texts, [kinds[name] for name in ("price", "date") if name in kinds])


def oddities(
    name: str, old: Sequence[str], new: Sequence[str], kinds: Mapping[str, ValueKind]
) -> Iterator[Oddity]:
    found = type_of(old, kinds) if new else None
    if found == "address":
        yield from _of_addresses(old, new)
    elif found == "date":
        yield from _of_dates(old, new)
    elif found == "currency":
        yield from _of_currencies(old, [(text, text) for text in new])
    elif found:
        yield from _of_amounts(name, _amounts(name, old), _amounts(name, new))


def lost_type(
    old: Sequence[str], new: Sequence[str], kinds: Mapping[str, ValueKind]
) -> Oddity | None:
    """Prices or dates that are none any more, although they may still look alike."""
    found = type_of(old, kinds) if len(old) >= FEWEST_KNOWN else None
    if found in ("date", "price") and (kind := kinds.get(found)):
        lost = [text for text in new if not kind.find(text)]
        if len(lost) >= max(2, NEARLY_ALL * len(new)):
            return Oddity("changed", f"{len(lost):,} of {len(new):,} values are no {found}", lost)
    return None


class _Amount(NamedTuple):
    text: str
    amount: float
    currency: str | None


def _amounts(name: str, texts: Sequence[str]) -> list[_Amount]:
    prices = [nth_value("price", text, 0) or text for text in texts]
    try:
        convention = amount_convention(name, prices, is_structured=False)
    except ValueError:
        return []
    if convention is None:
        return []
    return [
        _Amount(text, value["amount"], value["currency"])
        if isinstance(value, dict)
        else _Amount(text, value, None)
        for text, value in zip(texts, map(convention.parse, prices), strict=True)
        if value is not None
    ]


def _of_amounts(name: str, old: list[_Amount], new: list[_Amount]) -> Iterator[Oddity]:
    negative = [price.text for price in new if price.amount < 0]
    if old and min(price.amount for price in old) >= 0 and _is_some(negative, new):
        yield Oddity("range", f"{len(negative):,} of {len(new):,} values are negative", negative)
    known = {price.currency for price in old if price.currency}
    yield from _of_currencies(
        known, [(price.text, price.currency) for price in new if price.currency]
    )
    before, now = (
        sorted(abs(price.amount) for price in some if price.amount) for some in (old, new)
    )
    if len(before) > 1 and len(now) > 1:
        ratio = median(now) / median(before)
        least = NUMBER_JUMP
        if known or _MONEY_NAME.search(name):
            outside = sum(not before[0] <= amount <= before[-1] for amount in now)
            is_clear = min(len(before), outside) >= FEWEST_KNOWN and outside >= USUAL * len(now)
            least = CLEAR_PRICE_JUMP if is_clear else PRICE_JUMP
        if max(ratio, 1 / ratio) >= least:
            how = f"{ratio:,.0f} times higher" if ratio > 1 else f"{1 / ratio:,.0f} times lower"
            yield Oddity("range", f"the values are about {how}", [price.text for price in new])


def _of_currencies(known: Collection[str], new: Sequence[tuple[str, str]]) -> Iterator[Oddity]:
    """A site that always had one currency should keep to it. One that had several may add more."""
    foreign = [text for text, currency in new if currency not in known]
    is_many = 2 * len(foreign) > len(new)
    if known and (
        is_many or (len(set(known)) == 1 and len(foreign) >= max(3, 2 * SOME * len(new)))
    ):
        yield Oddity(
            "currency", f"{len(foreign):,} of {len(new):,} values are in another currency", foreign
        )


def _of_dates(old: Sequence[str], new: Sequence[str]) -> Iterator[Oddity]:
    if wrong := dates.wrong_year(old, new):
        year, count = wrong
        texts = [text for text in new if dates.years_in([text]) == [year]]
        yield Oddity("range", f"{count:,} of {len(new):,} dates are in the year {year}", texts)
    if texts := dates.swapped(old, new):
        yield Oddity("range", "day and month seem to be swapped", texts)


def _of_addresses(old: Sequence[str], new: Sequence[str]) -> Iterator[Oddity]:
    relative = [text for text in new if not _HAS_SCHEME.match(text)]
    if 2 * len(relative) > len(new):
        yield Oddity(
            "address", f"{len(relative):,} of {len(new):,} addresses are relative", relative
        )
    before, now = (Counter(map(_path, some)) for some in (old, new))
    ((path, count),) = now.most_common(1)
    # A wall in any language passes the wanted address on, to return to it.
    walled = [text for text in new if _path(text) == path]
    had_own_paths = 2 * len(before) > len(old) > 2 and _PASSED_ON.search(walled[0])
    is_wall = path not in before and (had_own_paths or _LOGIN.search(path))
    if is_wall and count >= max(2, len(new) / 2):
        yield Oddity("address", f"{count:,} of {len(new):,} addresses lead to {path}", walled)


def _path(address: str) -> str:
    try:
        return urlsplit(address).path
    except ValueError:
        return address


def _is_some(hits: Sequence[object], among: Sequence[object]) -> bool:
    return len(hits) >= max(2, SOME * len(among))
