"""Dates and times: how they are written, and which moment they mean."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import NamedTuple

from schemafilter.values.words import (
    WORDS,
    Lexicon,
    compiled,
    lexicon_of,
    masked,
    plain_marks,
    visible,
)

LONGEST_DATE = 120
"""Room for a range with two weekdays, times and zones."""
_ERAS = {"令和": 2018, "平成": 1988, "民國": 1911}

_OFFSETS = {
    -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "MDT", -5: "EST CDT", -4: "EDT",
    -3: "BRT ADT", 0: "UTC GMT WET", 1: "CET MEZ WEST WAT", 2: "CEST MESZ EET SAST",
    3: "EEST MSK EAT", 5: "PKT", 7: "WIB ICT", 8: "SGT HKT AWST WITA PHT", 9: "JST KST WIT",
    9.5: "ACST", 10: "AEST", 10.5: "ACDT", 11: "AEDT", 12: "NZST", 13: "NZDT",
}  # fmt: skip
_ZONES = {name: hours for hours, names in _OFFSETS.items() for name in names.split()}
_ZONES_WITH_SEASONS = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
_SHARED_ZONE_NAMES = ["AST", "BST", "CST", "IST"]
"""Each of these names several zones, so it is found but never converted."""

_ALSO_OTHER_WORDS = """ag ago ara bal des dis dub elo gen kas kol led lip lis lug lut mac mag medi
mee out pro set sie spal srp stu tem tra vas""".split()
"""Short for a month in some language. "5 out" and "12 Pro" are dates only before a year."""
_NEAR_DAYS = """today yesterday tomorrow tonight heute gestern aujourd'hui hier demain hoy ayer hoje
ontem oggi ieri vandaag gisteren idag igår dzisiaj wczoraj dnes včera bugün dün сегодня вчера
сьогодні вчора 今天 昨天 前天 今日 昨日 오늘 어제 اليوم أمس""".split()
_MORNING = "凌晨 清晨 早上 PG".split()
_AFTERNOON = "中午 傍晚 晚上 PTG".split()
_SHORT_UNITS = "sec secs min mins hr hrs wks mos yrs".split()


@cache
def _months() -> dict[str, dict[str, int]]:
    """For each name of a month: its number in each language that has it."""
    months: dict[str, dict[str, int]] = {}
    for language, names in WORDS["months"].items():
        for number, spellings in enumerate(names, 1):
            for name in spellings.split("|"):
                months.setdefault(name, {})[language] = number
    return months


@cache
def _date_words() -> Lexicon:
    """M is a month, N perhaps one, W a weekday, and X either. A and P are the halves of a day.

    Z is a zone and T a day such as today. B stands before the number in "vor 3 Tagen", and S
    after it in "3 days ago".
    """
    weekdays = [*WORDS["weekdays"].split("|"), "we", "tues", "weds", "thur", "thurs"]
    seasonal = [*_ZONES_WITH_SEASONS, *(f"{name[0]}.T." for name in _ZONES_WITH_SEASONS)]
    return lexicon_of(
        {
            "Z": [*_ZONES, *seasonal, *_SHARED_ZONE_NAMES],
            "N": _ALSO_OTHER_WORDS,
            "X": _months().keys() & weekdays,
            "M": _months(),
            "W": weekdays,
            "A": ["am", "a.m.", "a.m", "a. m.", *_MORNING, *WORDS["am"].split("|")],
            "P": ["pm", "p.m.", "p.m", "p. m.", *_AFTERNOON, *WORDS["pm"].split("|")],
            "T": _NEAR_DAYS,
            "B": WORDS["before_past"].split("|"),
            "S": [*WORDS["after_past"].split("|"), *(f"{unit} ago" for unit in _SHORT_UNITS)],
        }
    )


@lru_cache(maxsize=64)
def date_mask(text: str) -> str:
    return masked(text, _date_words())


_ALONE = r"(?<![\da-z])(?<!\d[.,:])"
_ENDED = r"(?![.,:]?\d)"
_HOUR = r"(?:[01]?\d|2[0-4])"
_O_CLOCK = r"(?:uhr|uur|hrs?|hs|h|hod|o'clock|ч|น)(?![^\W\d])"
_CLOCK = (
    rf"(?:(?:[AP]++ ?)?{_HOUR}(?::[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?!:?\d)"
    rf"(?: ?(?:[AP]++|{_O_CLOCK}))?"
    rf"|(?:\.[0-5]\d){{0,2}} ?(?:[AP]{{2,}}+|{_O_CLOCK}(?:(?<=h) ?[0-5]\d(?!\d))?)"
    r"|h[0-5]\d(?!\d)|\.[0-5]\d(?= Z)|[時时点點시](?![間间간])"
    r"(?: ?\d\d?[分분](?: ?\d\d?[秒초])?|半)?)"
    rf"|klo?\.? {_HOUR}(?:[.:][0-5]\d){{0,2}}(?!\d)|noon\b|midnight\b)"
)
# After minutes, "-05:00" is the end of a range. After seconds it is an offset.
_ZONE = (
    r"(?: ?\(Z++(?:[+-][\d:]+)?\)| ?Z++(?:[+-]\d\d?(?::?\d\d)?)?|z\b"
    r"|(?: ?\+| -(?=\d{4})|(?:(?<=:\d\d:\d\d)|(?<=t\d\d:\d\d)|(?<=\.\d{3})|(?<=\.\d{6}))-)"
    r"[01]\d(?::?[0-5]\d)?(?![:\d]))"
)
_TO = "(?: ?[-~至] ?| (?:to|until|through|thru|bis|au|à|al|a|tot|till|t/m|по|تا) )"
_UNTIL = rf"\.?{_TO}"
_AND = " (?:&|and|und|et|y) "
_HOURS = rf"(?:(?<![/-])(?<![MNX] ){_HOUR}(?:\.[0-5]\d)?{_UNTIL})?{_CLOCK}{_ZONE}?"
TIME = rf"(?:{_ALONE}|(?<=\dt)){_HOURS}(?:{_UNTIL}{_CLOCK}{_ZONE}?)?"

_DAY_NUMBER = r"(?:[12]\d|3[01]|0?[1-9])"
_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
_NTH = rf"{_DAY_NUMBER}(?!\d)(?:st|nd|rd|th|er|º|°|-?го)?"
_FULL_YEAR = r"(?:1[3-9]|2[0-6])\d\d(?!\d)"
_YEAR = rf"(?:(?:[พค]\.ศ\. ?|năm )?{_FULL_YEAR}(?: ?(?:года|року|рр|[гр]\b\.?|r\.))?|'\d\d(?!\d))"
_OF_YEAR = rf"\.?(?:,? (?:de |del |of )?|[-/,]?){_YEAR}"
_MONTH = rf"(?:[MX]++|N++(?=\.?,? ?(?:de |-)?{_FULL_YEAR}|{_UNTIL}{_NTH}\.? (?:de )?[MNX]))"
_DAY_OF_MONTH = rf"{_NTH}(?:[./]? ?|-| de | of ){_MONTH}"
_IN_WORDS = (
    rf"{_DAY_NUMBER}(?:-[MNX]++-\d\d{_ENDED}| [MX]++ \d\d(?=$|, | \|| \d\d?:))"
    rf"|{_DAY_OF_MONTH}(?:{_OF_YEAR})?|(?<=- )N++\. {_NTH}"
    rf"|{_MONTH}\.?[ -]?{_NTH}(?![:.]\d)(?:{_OF_YEAR})?|N++\.? {_NTH}{_OF_YEAR}|{_MONTH}{_OF_YEAR}"
    rf"|{_FULL_YEAR}(?:\.| m\.|\. gada)?[ -](?:[MNX]++\.?[ -]{_NTH}(?: d\.)?|{_DAY_OF_MONTH})"
    r"|(?:(?:令和|平成|民國)?\d{1,4} ?[年년] ?\d\d? ?[月월](?: ?\d\d? ?[日일号號])?"
    r"|\d\d? ?[月월] ?\d\d? ?[日일号號])"
)
# One mark throughout, since 7.5/10 is a rating. Without a year, more must say that it is a date.
_IN_DIGITS = "|".join(
    rf"{_FULL_YEAR}{mark}{_MONTH_NUMBER}{mark}{_DAY_NUMBER}(?!\d)"
    rf"|{_DAY_NUMBER}{mark}{_DAY_NUMBER}{mark}(?:{_YEAR}|\d\d(?!\d|[:./-]\d))"
    for mark in ("-", " ?/ ?", r"\. ?")
) + (
    rf"|{_DAY_NUMBER} ?\. ?{_MONTH_NUMBER} ?\.(?!\d)|[0-3]\d/[0-3]\d(?= \d\d?:\d\d|$)"
    rf"|(?:(?<=W )|(?<=W[.,] )|(?=0\d\.\d\d$))\d\d?[./]\d\d?{_ENDED}"
)
_RELATIVE = (
    r"(?:f[oö]r )?(?:\d+ \w+, )?(?:\d+ ?|an? |one )S++"
    r"|B++ (?:\d\d?|une?|una|uma?|eine[mr]) ?[^\W\d]+"
    r"|T++(?=\W*$|\W+(?:\w+ )?\d\d?[:.]\d\d|\d)(?<!\w T)"
)
_WEEKDAY = r"(?:[WX]++ ?[.,:]{0,2} ?(?:the |den |der |le |ที่ |\w\. )?)"
_DAY = (
    rf"{_WEEKDAY}?(?:{_IN_WORDS}|{_IN_DIGITS})"
    r"(?:\.? ?\((?:W+|[月火水木金土日월화수목금토일一二三四五六])\)|(?<=[日일]) ?W++"
    r"|\.?,? W{4,}+(?![.,]* ?(?:\d\d?(?![:\d])|[MNX])))?"
)
_AT = r"(?:t|\.?,? ?(?:[-|@·•/] ?|(?:at|from|um|ab|à|a las|às|alle|om|ore|o|W|WW|в|о) )?)"
_DOTTED_TIME = rf"{_HOUR}\.[0-5]\d(?= ?(?:$|\|))"
_MOMENT = (
    rf"(?:{_DAY}|T++|W{{5,}}+(?= at ))(?:{_AT}(?<!\d)(?:{_HOURS}|{_DOTTED_TIME}))?"
    rf"(?:(?:(?<=:\d\d:\d\d)|(?<=Z)) {_FULL_YEAR})?"  # As in "Mar 4 10:00:00 UTC 2024".
)
# In "12-14 April" and "April 12-14, 2025" the ends share their month and year.
_FIRST_DAY = (
    rf"(?:{_WEEKDAY}?{_NTH}(?:{_UNTIL}|\.?{_AND})"
    rf"(?={_WEEKDAY}?{_NTH}\.? ?(?:de |{_MONTH_NUMBER}\. ?\d|[MNX]))"
    rf"|[MX]++{_UNTIL}(?=[MX]++\.? \d{{4}}))?"
)
_LAST_DAY = rf"{_NTH}(?![:.]\d)(?:[日일]|{_OF_YEAR}|(?=\.? ?(?:$|[,;|)])))"
DAY = rf"{_ALONE}(?:{_RELATIVE}|{_FIRST_DAY}{_DAY}(?:(?:{_UNTIL}|{_AND})(?:{_DAY}|{_LAST_DAY}))?)"
DATE = (
    rf"{_ALONE}(?:(?:{_CLOCK}{_ZONE}?,? (?:on |- )?(?!T))?{_FIRST_DAY}"
    rf"(?!T+(?!T|{_AT}\d)|W+ at \D){_MOMENT}"
    rf"(?:(?:{_UNTIL}|{_AND})(?:{_MOMENT}|{_CLOCK}{_ZONE}?|{_LAST_DAY}))?|{_RELATIVE})"
)

_ONE_END = (
    rf"(?:(?P<lead>{_CLOCK})(?P<lead_zone>{_ZONE})?,? (?:on |- )?)?"
    rf"(?:(?P<day>{_DAY}|[MX]++|{_WEEKDAY}?{_NTH}(?:\.? (?:de )?N++|[日일]|{_OF_YEAR})?)"
    rf"(?:{_AT}(?<!\d)|$))?"
    rf"(?:(?P<clock>{_CLOCK}|(?<=\D)(?<!-)(?<!- ){_HOUR}(?:\.[0-5]\d)?)(?P<zone>{_ZONE})?"
    r"(?P<year> \d{4})?)?\.?"
)
_ISO = r"\d{4}-\d\d-\d\dT.+"


class _End(NamedTuple):
    """A moment or one end of a range, with what is written of it."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    clock: str = ""
    """Masked."""
    zone: str = ""


@lru_cache(maxsize=4096)
def iso_date(text: str, is_day_first: bool = True, language: str | None = None) -> str | None:
    """Return a whole date in ISO 8601, or None. Nothing is taken from today's date.

    ``language`` settles a name that means different months in different languages.

    >>> iso_date("Fr., 3. Mai 2024, 19.30 Uhr"), iso_date("12-14 April 2025"), iso_date("3 May")
    ('2024-05-03T19:30:00', '2025-04-12/2025-04-14', None)
    """
    text = plain_marks(visible(text)).strip()
    if len(text) > LONGEST_DATE:
        return None
    if compiled(_ISO).fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text).isoformat()
    mask, whole = date_mask(text), compiled(_ONE_END).fullmatch
    cuts = (cut.span() for cut in compiled(_TO).finditer(mask))
    for spans in ([(0, len(mask))], *([(0, left), (right, len(mask))] for left, right in cuts)):
        matches = [found for span in spans if (found := whole(mask, *span)) and found[0]]
        # A number with nothing to say that it is an hour can only start a range of hours.
        if len(matches) == len(spans) and not (matches[-1]["clock"] or "").isdigit():
            with suppress(ValueError, OverflowError):
                return _iso([_end_of(text, found, is_day_first, language) for found in matches])
    return None


def month_names(text: str) -> list[dict[str, int]]:
    """For each name of a month in a text, return its number in each language that has it."""
    text = plain_marks(visible(text))
    names = re.finditer("[MNX]+", date_mask(text))
    return [_months().get(text[slice(*name.span())].lower(), {}) for name in names]


def _end_of(text: str, found: re.Match[str], is_day_first: bool, language: str | None) -> _End:
    if found["lead"] and found["clock"]:
        raise ValueError("two times")
    clock, zone = ("lead", "lead_zone") if found["lead"] else ("clock", "zone")
    end = _End(clock=found[clock] or "", zone=text[slice(*found.span(zone))])
    mask, written = found["day"] or "", text[slice(*found.span("day"))]
    figures = re.findall(r"\d+", mask + (found["year"] or ""))
    years = [int(figure) for figure in figures if len(figure) == 4]
    numbers = [int(figure) for figure in figures if len(figure) != 4]
    if era := next((era for era in _ERAS if mask.startswith(era)), None):
        years = [_ERAS[era] + numbers.pop(0)]
    # The last name is the month's, since "mar." may be a Tuesday.
    if (names := month_names(written)) and (len(numbers) < 2 or re.search("[MN]|X.*X", mask)):
        meanings = {names[-1][language]} if language in names[-1] else {*names[-1].values()}
        if len(meanings) != 1 or re.search(r"'\d", mask):
            raise ValueError("a name of several months, or a year of two digits")
        numbers.insert(0, meanings.pop())
    elif len(numbers) == 2 and (year_first := re.match(r"\d{4}([-./])", text)):
        if year_first[1] not in mask:
            raise ValueError("the end of a range, or a time")
    elif len(numbers) == 2 and len(figures[0]) < 4 and not re.search("[月월]", mask):
        is_dotted = "." in mask and not years
        numbers = numbers[::-1] if is_day_first or is_dotted else numbers
    elif len(numbers) == 1 and not re.search("[月월]", mask):
        numbers.insert(0, 0)
    if len(numbers) > 2:
        raise ValueError("a year of two digits")
    month, day = (*numbers, 0, 0)[:2]
    return end._replace(year=max(years, default=None), month=month or None, day=day or None)


def _iso(ends: list[_End]) -> str:
    """Fill in what the ends of a range share. A ``ValueError`` says that it is no date."""
    first, last = ends[0], ends[-1]
    if not (year := first.year or last.year) or not (month := first.month or last.month):
        raise ValueError("no year or no month")
    days = [date(end.year or year, end.month or month, end.day or first.day or 1) for end in ends]
    if days[0] > days[-1] and not first.year:  # Over New Year.
        days[0] = days[0].replace(year=year - 1)
    elif days[0].month > days[-1].month and not last.year:
        days[-1] = days[-1].replace(year=year + 1)
    if days[0] > days[-1] or (not first.day and (first.clock or last.clock or last.day)):
        raise ValueError("no day, or an end before the start")
    if not (first.clock or last.clock):
        return "/".join(day.isoformat()[: 10 if first.day else 7] for day in days)
    if not (first.clock and last.clock) or (first.clock.isdigit() and last.day):
        raise ValueError("a time at one end only")
    since, until = _time_of(first.clock), _time_of(last.clock)
    # "5-8 pm" starts in the afternoon, and "11-2 pm" does not.
    is_half_shared = not last.day and "P" in last.clock and not re.search("[AP]", first.clock)
    since += timedelta(hours=12 * (is_half_shared and since + timedelta(hours=12) <= until))
    until += timedelta(days=until < since and not last.day)
    moments = (
        datetime(day.year, day.month, day.day, tzinfo=_zone_of(end.zone or last.zone)) + time
        for day, end, time in zip(days, ends, (since, until), strict=False)
    )
    return "/".join(moment.isoformat() for moment in moments)


def _time_of(clock: str) -> timedelta:
    hour, minute, second, fraction = (*re.findall(r"\d+", clock), "0", "0", "0", "0")[:4]
    hours = int(hour) + 12 * (clock == "noon") + 0.5 * ("半" in clock)
    if "A" in clock or ("P" in clock and hours < 13):
        hours = hours % 12 + 12 * ("P" in clock)
    return timedelta(hours=hours, minutes=int(minute), seconds=float(f"{second}.{fraction}"))


def _zone_of(zone: str) -> tzinfo | None:
    name, sign, offset = (*re.split("([+-])", re.sub(r"[ ().:]", "", zone).upper()), "", "")[:3]
    if not (name or sign):
        return None
    if name in _ZONES_WITH_SEASONS and not sign:
        from zoneinfo import ZoneInfo

        return ZoneInfo(f"America/{_ZONES_WITH_SEASONS[name]}")
    if name not in ("", "Z", *_ZONES) or (sign and _ZONES.get(name)):
        raise ValueError("a name of several zones")
    hours, minutes = divmod(int(offset or 0), 100) if len(offset) > 2 else (int(offset or 0), 0)
    shift = timedelta(hours=hours + _ZONES.get(name, 0), minutes=minutes)
    return timezone(-shift if sign == "-" else shift)
