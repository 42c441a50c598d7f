"""Dates and times: how they are written, and which moment they mean."""

from __future__ import annotations

from functools import cache, lru_cache

from schemafilter.values.words import WORDS, Lexicon, lexicon_of, masked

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
            "A": ["am", "a.m.", "a.m", "a. m.", "凌晨", "早上", *WORDS["am"].split("|")],
            "P": ["pm", "p.m.", "p.m", "p. m.", "晚上", *WORDS["pm"].split("|")],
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
    rf"|(?:\.[0-5]\d){{0,2}} ?(?:[AP]{{2,}}+|{_O_CLOCK}(?:(?<=h) ?[0-5]\d(?!\d))?)|h[0-5]\d(?!\d)"
    r"|[時时点點시](?![間间간])(?: ?\d\d?[分분](?: ?\d\d?[秒초])?|半)?)"
    rf"|klo?\.? {_HOUR}(?:[.:][0-5]\d){{0,2}}(?!\d)|noon\b|midnight\b)"
)
# After minutes, "-05:00" is the end of a range. After seconds it is an offset.
_ZONE = (
    r"(?: ?\(?Z++(?:[+-]\d\d?(?::?\d\d)?)?(?:\)(?<!\w\w\w\w\w\w\w\w\w\w\)))?|z\b"
    r"|(?: ?\+| -(?=\d{4})|(?:(?<=:\d\d:\d\d)|(?<=t\d\d:\d\d)|(?<=\.\d{3})|(?<=\.\d{6}))-)"
    r"[01]\d(?::?[0-5]\d)?(?![:\d]))"
)
_UNTIL = r"(?: ?[-~] ?| (?:to|until|through|thru|bis|au|à|al|a|tot|till|t/m|по) )"
_AND = " (?:&|and|und|et|y) "
_HOURS = rf"(?:{_HOUR}(?:\.[0-5]\d)?{_UNTIL})?{_CLOCK}{_ZONE}?"
TIME = rf"(?:{_ALONE}|(?<=\dt)){_HOURS}(?:{_UNTIL}{_CLOCK}{_ZONE}?)?"

_DAY_NUMBER = r"(?:[12]\d|3[01]|0?[1-9])"
_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
_NTH = rf"{_DAY_NUMBER}(?!\d)(?:st|nd|rd|th|er|º|°|-?го)?"
_FULL_YEAR = r"(?:1[3-9]|2[0-6])\d\d(?!\d)"
_YEAR = rf"(?:(?:พ\.ศ\. ?|năm )?{_FULL_YEAR}(?: ?(?:года|року|[гр]\b\.?|r\.))?|'\d\d(?!\d))"
_OF_YEAR = rf"\.?(?:,? (?:de |del |of )?|[-/,]?){_YEAR}"
_MONTH = rf"(?:[MX]++|N++(?=\.?,? ?(?:de |-)?{_FULL_YEAR}))"
_DAY_OF_MONTH = rf"{_NTH}(?:[./]? ?|-| de | of ){_MONTH}"
_IN_WORDS = (
    rf"{_DAY_OF_MONTH}(?:{_OF_YEAR}|-\d\d{_ENDED})?"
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
_DAY = (
    rf"(?:[WX]++ ?[.,:]{{0,2}} ?(?:the |den |der |le |\w\. )?)?(?:{_IN_WORDS}|{_IN_DIGITS})"
    r"(?:\.? ?\((?:W+|[月火水木金土日월화수목금토일一二三四五六])\)|(?<=[日일]) ?W++)?"
)
_AT = r"(?:t|\.?,? ?(?:[-|@·•/] ?|(?:at|from|um|ab|à|a las|às|alle|om|ore|o|W|WW|в|о) )?)"
_MOMENT = rf"(?:{_DAY}|T++|W{{5,}}+(?= at ))(?:{_AT}(?<!\d){_HOURS})?"
# In "12-14 April" and "April 12-14, 2025" the ends share their month and year.
_FIRST_DAY = rf"(?:{_NTH}\.?(?:{_UNTIL}|{_AND})(?={_NTH}\.? ?(?:de |{_MONTH_NUMBER}\.\d|[MNX])))?"
_LAST_DAY = rf"{_NTH}(?![:.]\d)(?:[日일]|{_OF_YEAR}|(?= ?(?:$|[,;|)])))"
DAY = rf"{_ALONE}(?:{_RELATIVE}|{_FIRST_DAY}{_DAY}(?:(?:{_UNTIL}|{_AND})(?:{_DAY}|{_LAST_DAY}))?)"
DATE = (
    rf"{_ALONE}(?:(?:{_CLOCK}{_ZONE}?,? (?:on |- )?(?!T))?{_FIRST_DAY}"
    rf"(?!T+(?!T|{_AT}\d)|W+ at \D){_MOMENT}"
    rf"(?:(?:{_UNTIL}|{_AND})(?:{_MOMENT}|{_CLOCK}{_ZONE}?|{_LAST_DAY}))?|{_RELATIVE})"
)
