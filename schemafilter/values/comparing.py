"""Whether two texts are spellings of one value."""

from __future__ import annotations

import re
from datetime import datetime
from urllib.parse import unquote, urljoin

from schemafilter.values.amounts import same_currency, take_apart
from schemafilter.values.dates import iso_date
from schemafilter.values.finding import find_all, whole_kind

_WEB_ADDRESS = re.compile(r"(https?://[^\s/?#]+)(\S*)", re.IGNORECASE)


def same_value(first: str, second: str, *, loosely: bool = False) -> bool:
    """Whether two texts are the same price, number, date, phone, availability or address.

    ``loosely`` is for what a person typed: case does not count, and one side may leave out the
    currency, the period or the start of an address.

    >>> same_value("€4.5", "4,50 EUR"), same_value("3 May 2025", "2025-05-03")
    (True, True)
    >>> same_value("$4", "€4"), same_value("007", "7"), same_value("$4", "4", loosely=True)
    (False, False, True)
    """
    first, second = " ".join(first.split()), " ".join(second.split())
    if first == second or (loosely and first.casefold() == second.casefold()):
        return True
    if not (first and second):
        return False
    if _same_amount(first, second, loosely) or _same_address(first, second, loosely):
        return True
    if whole_kind(first) == "date":
        # One order for both, so that 01/02/2024 is not 02/01/2024.
        return any(_same_date(first, second, is_day_first) for is_day_first in (True, False))
    if all(find_all("phone", text) == [text] for text in (first, second)):
        return re.sub(r"\D", "", first) == re.sub(r"\D", "", second)
    # "12 in stock" and "3 in stock" differ, though each is InStock.
    return any(
        find_all("availability", note) == [name] and (loosely or not re.search(r"\d", note))
        for note, name in ((first, second), (second, first))
    )


def _same_amount(first: str, second: str, loosely: bool) -> bool:
    left, right = take_apart(first), take_apart(second)
    if not (left and right and (values := left.likely_values())):
        return False
    is_same_currency = same_currency(left.currency, right.currency)
    return (
        values == right.likely_values()
        and (is_same_currency or (loosely and not (left.currency and right.currency)))
        and (left.period == right.period or (loosely and not (left.period and right.period)))
    )


def _same_date(first: str, second: str, is_day_first: bool) -> bool:
    left, right = iso_date(first, is_day_first), iso_date(second, is_day_first)
    if left and right and all("T" in moment and "/" not in moment for moment in (left, right)):
        return datetime.fromisoformat(left) == datetime.fromisoformat(right)
    return left is not None and left == right


def _same_address(first: str, second: str, loosely: bool) -> bool:
    left, right = _WEB_ADDRESS.fullmatch(first), _WEB_ADDRESS.fullmatch(second)
    if left and right:
        paths = {unquote(address[2]).removeprefix("/") for address in (left, right)}
        return left[1].lower() == right[1].lower() and len(paths) == 1
    whole, part = (first, second) if left else (second, first)
    if not (loosely and (left or right)) or part.startswith(("#", "?")):
        return False
    try:
        return unquote(urljoin(whole, part)) == unquote(whole)
    except ValueError:
        return False
