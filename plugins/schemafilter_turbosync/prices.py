"""Tells a source's current price from its old price, its saving and its postage."""

from __future__ import annotations

import re
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from schemafilter import amount_in, find_all

CURRENT, OLD, SAVING, EXTRA = "current price", "old price", "saving", "extra charge"
MOSTLY = 0.6
"""The share of a field's values that must be prices. Others may say "Free"."""
ALWAYS = 0.9
"""The share of records in which one price must be above another."""
BESIDE = 24
"""Characters that may stand beside a price."""

_WORDS = {
    SAVING: r"sav(?:e|ings?)|discount|off|sparen?|ersparnis|rabatt|[eé]conomi\w+|ahorr\w+|remise",
    EXTRA: r"shipping|postage|delivery|fee|unit|versand\w*|livraison|env[ií]o|frete|送料",
    OLD: r"was|old|before|previous|former|strike\w*|statt|vorher|alter|ancien|avant|antes|prima",
}
_HINTS = {role: re.compile(rf"\b(?:{words})\b") for role, words in _WORDS.items()}
_LISTED = re.compile(r"\b(?:list|msrp|rrp|uvp|pvp|regular|original|retail|compare|原价|定価)\b")
"""Such a price is an old one only beside a lower one."""


class PricedField(NamedTuple):
    words: str
    """Its name and its label."""
    texts: Sequence[str]
    """One for each record."""


def price_roles(fields: Sequence[PricedField]) -> list[str]:
    """Return what each of a source's fields is the price of, or "" if that is not known.

    Words decide where there are any. In any language, an old price is above the current one, and
    a saving is their difference.

    >>> price_roles([PricedField("a", ["9 €", ""]), PricedField("b", ["7 €", "5 €"])])
    ['old price', 'current price']
    """
    amounts = {at: some for at, field in enumerate(fields) if (some := _amounts(field.texts))}
    words = {at: re.sub(r"[_\d]|(?<=[a-z])(?=[A-Z])", " ", fields[at].words) for at in amounts}
    roles = {at: _said(words[at], fields[at].texts) for at in amounts}
    listed = {at for at in amounts if _LISTED.search(words[at].lower())}
    if plain := [at for at in amounts if not roles[at] and at not in listed]:
        current = max(plain, key=lambda at: (len(amounts[at]), -at))
        for at in plain:
            if len(amounts[at]) == len(amounts[current]) and _is_saving(current, at, amounts):
                current = at if _is_above(amounts[at], amounts[current]) else current
            elif len(amounts[at]) == len(amounts[current]):
                current = at if _is_above(amounts[current], amounts[at]) else current
        for at in (at for at in amounts if not roles[at] and at != current):
            if _is_above(amounts[at], amounts[current]):
                roles[at] = OLD
            elif _is_saving(at, current, amounts):
                roles[at] = SAVING
        roles[current] = CURRENT
    return [roles.get(at, "") for at in range(len(fields))]


def _said(words: str, texts: Sequence[str]) -> str:
    """The role that the field's name gives it, or the words beside most of its values."""
    filled = [text.lower() for text in texts if text]
    for role, hint in _HINTS.items():
        if hint.search(words.lower()) or fmean(bool(hint.search(text)) for text in filled) > MOSTLY:
            return role
    signs = {text[0] for text in filled}
    return EXTRA if signs == {"+"} else SAVING if signs <= set("-−") else ""


def _amounts(texts: Sequence[str]) -> dict[int, float]:
    """By record, the amount. There are none unless the field holds prices."""
    amounts = {}
    for at, text in enumerate(texts):
        for price in find_all("price", text[: 3 * BESIDE])[:1]:
            if len(text) - len(price) <= BESIDE and (amount := amount_in(price)) is not None:
                amounts[at] = abs(amount)
    return amounts if len(amounts) >= MOSTLY * sum(map(bool, texts)) else {}


def _is_above(high: dict[int, float], low: dict[int, float]) -> bool:
    both = [at for at in high if at in low and high[at] != low[at]]
    return bool(both) and fmean(high[at] > low[at] for at in both) >= ALWAYS


def _is_saving(saving: int, current: int, amounts: dict[int, dict[int, float]]) -> bool:
    """Whether the two add up to a third price, but for rounding."""
    first, second = amounts[saving], amounts[current]
    for total in (column for at, column in amounts.items() if at not in (saving, current)):
        sums = [
            abs(first[at] + second[at] - total[at]) < 1
            for at in first.keys() & second.keys() & total.keys()
        ]
        if saving != current and sums and fmean(sums) >= ALWAYS:
            return True
    return False
