"""Faults in dates that leave them looking like dates: another order of digits, or a wrong year."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

MONTHS = 12
FAR_YEARS = 5
"""A run's dates may move on by this many years from the baseline's."""
EPOCHS = frozenset({1, 1899, 1900, 1969, 1970})
"""What a date's year becomes when a program reads nothing as zero."""
FEWEST_DATES = 8
"""So many different dates hardly all fall on the first twelve days of their months."""
SOME = 0.15
NEARLY_ALL = 0.9

_YEAR = re.compile(r"(?<![\d.,]\d)(?<!\d)(?:1[89]|2[01]|00)\d\d(?!\d)")
_IN_DIGITS = re.compile(
    r"(?<![\d./-])(?:\d{4}([-/.])(\d\d?)\1(\d\d?)|(\d\d?)([-/.])(\d\d?)\5(?:\d\d){1,2})(?!\d|\.\d)"
)


def day_and_month(text: str) -> tuple[int, int] | None:
    """Return the two numbers beside the year, in the order in which they are written.

    >>> day_and_month("on 27/08/2024, 10:30"), day_and_month("2024-08-27"), day_and_month("1.2.3")
    ((27, 8), (8, 27), None)
    """
    found = _IN_DIGITS.search(text)
    return found and (int(found[2] or found[4]), int(found[3] or found[6]))


def place_of_day(texts: Iterable[str]) -> int | None:
    """Return 0 if the day stands before the month, 1 if after it, or None if nothing shows it."""
    pairs = set(filter(None, map(day_and_month, texts)))
    late = [any(pair[place] > MONTHS for pair in pairs) for place in (0, 1)]
    if any(late):
        return None if all(late) else late.index(True)
    # Several days of one month are likelier than the same day of several months.
    spread = [len({pair[place] for pair in pairs}) for place in (0, 1)]
    return spread.index(max(spread)) if min(spread) == 1 and max(spread) > 3 else None


def swapped(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """Return the new dates that show day and month to have changed places.

    >>> early_february = [f"2024-02-0{day}" for day in range(3, 9)]
    >>> swapped(early_february, ["2024-09-02", "2024-10-02"])
    ['2024-09-02', '2024-10-02']
    >>> swapped(early_february, ["2024-02-09", "2024-03-02"])
    []
    """
    place = place_of_day(old)
    pairs = {text: pair for text in new if (pair := day_and_month(text))}
    if place is None or not pairs:
        return []
    impossible = [text for text, pair in pairs.items() if pair[1 - place] > MONTHS]
    if impossible:
        return impossible if len(impossible) >= SOME * len(pairs) else []
    days, months = ({pair[at] for pair in pairs.values()} for at in (place, 1 - place))
    old_months = {pair[1 - place] for pair in filter(None, map(day_and_month, old))}
    if len(old_months) == 1 and days == old_months and len(months) > 1:
        return list(pairs)  # The one number that never varied now stands in the day's place.
    if max(days) > MONTHS or len(months) < FEWEST_DATES / 2:
        return []
    # A parser that swaps only what it can leaves no late days, or drops them. A monthly series
    # has none either, but then the baseline's dates were on one day of the month too.
    had_many_days = len({pair[place] for pair in filter(None, map(day_and_month, old))}) > 2
    is_telling = len(days) <= 2 or len(set(pairs.values())) >= FEWEST_DATES
    return list(pairs) if had_many_days and is_telling else []


def years_in(texts: Iterable[str]) -> list[int]:
    return [int(found[0]) for found in map(_YEAR.search, texts) if found]


def wrong_year(old: Sequence[str], new: Sequence[str]) -> tuple[int, int] | None:
    """Return a year that many new dates have and should not, with their number."""
    before, now = years_in(old), years_in(new)
    for year, count in Counter(now).most_common(3) if before else ():
        is_far = not min(before) - FAR_YEARS <= year <= max(before) + FAR_YEARS
        is_epoch = year in EPOCHS and before.count(year) <= SOME * len(before)
        share = SOME if is_far and is_epoch else NEARLY_ALL
        if (is_far or is_epoch) and count >= max(2, share * len(now)):
            return year, count
    return None
