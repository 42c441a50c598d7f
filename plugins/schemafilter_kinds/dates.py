"""Reads columns of dates. Nothing is taken from the clock, so a run can be repeated."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date, datetime
from functools import lru_cache, partial
from typing import Any
from zoneinfo import ZoneInfo

from schemafilter import Convention
from schemafilter_kinds.conventions import WORTH_A_WARNING, Ambiguous, agreed, choose

MAX_LENGTH = 60
"""Room for a weekday, a time and a zone. Longer text is not handed to the slow parser."""

LANGUAGE_TRIES = 3
"""Values on which every language is tried. It takes a second when none fits."""

_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4})([-/.]) ?(\d\d?)\2 ?(\d\d?)(?!\d)\.?(.*)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)\.?(.*)")
_SHORT_YEAR = re.compile(r"\d\d?/\d\d?/\d\d|\d\d([-.])\d\d\1\d\d")
_ALL_IN_DIGITS = re.compile(r"\d[-/.] ?\d\d?[-/.] ?\d")
_CLOCK = re.compile(r"\d:\d\d|\d ?[ap]\.?m\b", re.IGNORECASE)
_SHARED_ZONE_NAMES = re.compile(r"\b(?:AST|BST|CST|IST)\b")
"""Each of these names several time zones."""

_ZONES = {
    "E": "America/New_York",
    "C": "America/Chicago",
    "M": "America/Denver",
    "P": "America/Los_Angeles",
}
_ZONE_WITH_SEASONS = re.compile(r"(?<=[\dm.])\s?\(?([ECMP])\.?T\b\.?\)?(?=[\s,]|$)", re.IGNORECASE)
"""After a clock time. These change their offset in summer, which dateparser does not know."""

BUDDHIST_ERA = 543
"""Thai sites count years from the Buddha, so that 2024 is 2567."""
_BUDDHIST_YEAR = re.compile(r"(?:พ\.ศ\. ?)?(?<!\d)(2[4-6]\d\d)(?!\d)")
_HIJRI_DATE = re.compile(r"1[34]\d\d([-/.])\d\d?\1\d\d?\b.*|\d\d?([-/.])\d\d?\2(?:1[34]\d\d)\b.*")
"""The Persian and the Islamic calendar are both in their 1400s, and are written alike."""

_RIVAL_LANGUAGES = ("hr", "pl", "cs", "sk", "sl", "uk", "be")
"""They give the same names to different months: "listopada" is October or November."""

_SETTINGS = {
    "PARSERS": ["absolute-time"],
    "REQUIRE_PARTS": ["month", "year"],
    "PREFER_DAY_OF_MONTH": "first",
    "RELATIVE_BASE": datetime(2000, 1, 1),
    "RETURN_TIME_AS_PERIOD": True,
}


def date_reading(texts: Sequence[str]) -> Convention | None:
    """Return how to read a column of dates, or None if it is not one."""
    if short := _most(texts, _SHORT_YEAR.fullmatch):
        raise Ambiguous(f"{short[0]!r} has a two-digit year, whose place and century are a guess")
    dated = _most(texts, lambda text: len(text) <= MAX_LENGTH and _YEAR.search(text))
    if all(map(str.isdigit, dated)):
        return None
    if hijri := _most(texts, _HIJRI_DATE.fullmatch):
        raise Ambiguous(f"{hijri[0]!r} could be of the Persian or the Islamic calendar")
    # In a column of ordinary years, a lone 2500 is a site's way to say "never".
    if not _most(texts, _BUDDHIST_YEAR.search):
        return _gregorian_reading(texts, dated)
    found = _gregorian_reading([*map(_in_common_era, texts)], [*map(_in_common_era, dated)])
    return found and Convention(found.name, lambda text: found.parse(_in_common_era(text)))


def _gregorian_reading(texts: Sequence[str], dated: Sequence[str]) -> Convention | None:
    language = _language(
        [
            text
            for text in dict.fromkeys(dated)
            if not (text.isdigit() or _ALL_IN_DIGITS.search(text))
        ]
    )
    day_first = Convention("a date with the day first", partial(_parse, language, True))
    month_first = Convention("a date with the month first", partial(_parse, language, False))
    separators = {found[2] for found in map(_YEAR_LAST.fullmatch, dated) if found}
    # Those who write 01.02.2024 put the day first.
    chosen = choose((day_first, month_first), texts, day_first if separators == {"."} else None)
    if chosen and all(day_first.parse(text) == month_first.parse(text) for text in dated):
        # No value showed the column's order, so a later 01/02/2024 must not be guessed at.
        return agreed("a date", day_first, month_first)
    return chosen


def _in_common_era(text: str) -> str:
    return _BUDDHIST_YEAR.sub(lambda year: str(int(year[1]) - BUDDHIST_ERA), text)


def _most(texts: Sequence[str], test: Callable[[str], object]) -> list[str]:
    passing = [text for text in texts if test(text)]
    return passing if len(passing) > WORTH_A_WARNING * len(texts) else []


def _language(texts: list[str]) -> str:
    """Return the language that reads the most of these dates in words."""
    unread = [text for text in texts if not _in_words("en", text)]
    if len(unread) <= WORTH_A_WARNING * len(texts):
        return "en"
    step = max(1, len(unread) // LANGUAGE_TRIES)
    found = (_parser(None).get_date_data(text) for text in unread[::step][:LANGUAGE_TRIES])
    languages = ["en", *(data.locale for data in found if data.date_obj and data.locale)]
    if not set(languages).isdisjoint(_RIVAL_LANGUAGES):
        languages += _RIVAL_LANGUAGES
    read = {one: [_in_words(one, text) for text in texts] for one in languages}
    best = max(read, key=lambda one: sum(map(bool, read[one])))
    for rival, dates in read.items():
        if sum(map(bool, dates)) == sum(map(bool, read[best])):
            for text, ours, theirs in zip(texts, read[best], dates, strict=True):
                if ours and theirs and ours != theirs:
                    raise Ambiguous(f"{text!r} is {ours} in {best!r}, and {theirs} in {rival!r}")
    return best


def _parse(language: str, day_first: bool, text: str) -> str | None:
    # dateparser quietly swaps day and month when the given order fails, so digits are read here.
    if found := _YEAR_FIRST.fullmatch(text):
        year, _, month, day, rest = found.groups()
    elif found := _YEAR_LAST.fullmatch(text):
        day, _, month, year, rest = found.groups()
        day, month = (day, month) if day_first else (month, day)
    elif _YEAR.fullmatch(text):
        return text
    else:
        return None if _ALL_IN_DIGITS.search(text) else _in_words(language, text)
    try:
        calendar_day = date(int(year), int(month), int(day)).isoformat()
    except ValueError:
        return None
    if not rest:
        return calendar_day
    if not _CLOCK.search(rest):
        return None
    try:
        return datetime.fromisoformat(calendar_day + rest).isoformat()
    except ValueError:
        moment = _in_words("en", f"{calendar_day} {rest}")
        return moment if moment and moment.startswith(f"{calendar_day}T") else None


@lru_cache(maxsize=4096)
def _in_words(language: str, text: str) -> str | None:
    year = _YEAR.search(text)
    if year is None or len(text) > MAX_LENGTH or _SHARED_ZONE_NAMES.search(text):
        return None
    zone = _CLOCK.search(text) and _ZONE_WITH_SEASONS.search(text)
    try:
        data = _parser(language).get_date_data(text.replace(zone[0], "") if zone else text)
    except (ValueError, OverflowError):
        return None
    moment: datetime | None = data.date_obj
    if moment is None or moment.year != int(year[0]):
        return None
    if zone:
        moment = moment.replace(tzinfo=ZoneInfo(_ZONES[zone[1].upper()]))
    if data.period == "time":
        return moment.isoformat() if _CLOCK.search(text) and _names_day(text, moment) else None
    # Every number must have gone into the result, or "3-5 May 2024" would lose its end.
    numbers = Counter(map(int, re.findall(r"\d+", text)))
    if numbers - Counter((moment.year, moment.month, moment.day)) or not re.search(
        r"[^\W\d]", text
    ):
        return None
    return moment.date().isoformat()[: 10 if data.period == "day" else 7]


def _names_day(text: str, moment: datetime) -> bool:
    return moment.day in map(int, re.findall(r"(?<![:\d])\d\d?(?![:\d])", text))


@lru_cache(maxsize=16)
def _parser(language: str | None) -> Any:
    from dateparser.date import DateDataParser

    locales = [language] if language else None
    return DateDataParser(locales=locales, settings=_SETTINGS, try_previous_locales=False)
