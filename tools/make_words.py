"""Writes schemafilter/values/words.json from the Unicode CLDR, as Babel carries it.

Loading a hundred locales takes seconds, so it is done here and never in a run:

    python tools/make_words.py
"""

from __future__ import annotations

import json
import re
import unicodedata
from collections import defaultdict
from datetime import date
from pathlib import Path

from babel import Locale
from babel.core import get_global
from babel.localedata import exists
from babel.numbers import get_territory_currencies

TARGET = Path(__file__).parents[1] / "schemafilter/values/words.json"

COMMON = """en en_GB en_IN de de_AT fr fr_CA es es_MX pt pt_PT it nl sv da nb fi pl cs sk sl hr
sr sr_Latn bg ru uk el tr hu ro et lv lt ca he ar ar_SY fa hi bn th vi id ms ja ko zh zh_Hant
""".split()
"""The commonest languages of the web."""
RARER = """af am az be bs cy eu fil ga gl gu hy is ka kk km kn ky lb lo mk ml mn mr mt my ne nn pa
si sq sw ta te ur uz ar_MA ar_DZ""".split()
"""Only their full names of months and weekdays are taken."""

GRAMMAR = set("a am an at de del el en h in le of on pm st th the to um".split())
"""Words that join the parts of a date. Somewhere each is also short for a weekday."""
SELDOM_WEEKDAYS = set("cs dc dj ds min per pet pr sen sex sub".split())
"""Before a date, these more often end another value, as in "Oxford Univ Pr 01/01/2003"."""
FUTURE = ("dans", "خلال")
"""These mean "within", though the CLDR has them in a pattern of the past."""
OTHER_WORDS = set("bil bill bio mie mill tri 京".split())
"""After a number, these are more often something else than a magnitude."""
UNOFFICIAL = {"de": {3: "mrz"}, "fr": {2: "fév", 8: "aoû"}, "es": {9: "setiembre"}}
"""Names of months that software writes, and the CLDR lacks."""
PERIODS = ("year", "month", "week", "day", "hour")


def plain(word: str) -> str:
    word = re.sub("[\u200e\u200f\u061c]", "", word).replace("İ", "i").replace("’", "'")
    return " ".join(word.split())


def spellings(names: list[str]) -> set[str]:
    """Pages drop the accents of capitals, and the dot of an abbreviation."""
    words = {plain(name).lower().rstrip(".") for name in names}
    bare = {re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)) for word in words}
    words |= {unicodedata.normalize("NFC", word) for word in bare if len(word) > 3}
    return {word for word in words if word not in GRAMMAR and not word[0].isdigit()}


def calendar_names(code: str, names: dict, key: int) -> set[str]:
    widths = ("wide", "abbreviated") if code in COMMON else ("wide",)
    return spellings([names[use][width][key] for use in names for width in widths])


def months(code: str) -> list[str]:
    names = [calendar_names(code, Locale.parse(code).months, month) for month in range(1, 13)]
    if code == "he":  # "In May" is one word.
        names = [words | {f"ב{word}" for word in words} for words in names]
    for month, word in UNOFFICIAL.get(code, {}).items():
        names[month - 1].add(word)
    return [joined(words) for words in names]


def weekdays() -> set[str]:
    return {
        word
        for code in COMMON + RARER
        for day in range(7)
        for word in calendar_names(code, Locale.parse(code).days, day)
        if len(word) > 1 and word not in SELDOM_WEEKDAYS
    }


def past_phrases() -> tuple[set[str], set[str]]:
    """Return what stands before the number in "vor 3 Tagen", and after it in "3 days ago"."""
    before, after = set(), set()
    for code in COMMON:
        for unit, forms in Locale.parse(code)._data["date_fields"].items():
            if unit.split("-")[0] not in (*PERIODS, "minute", "second"):
                continue
            for pattern in forms.get("past", {}).values():
                head, number, tail = map(str.strip, plain(pattern).lower().partition("{0}"))
                if number and tail and (not head or " " in tail) and head != "-":
                    after |= {tail, tail.replace(" ", "") if tail[0] > "\u0e00" else tail}
                elif number and head[:1].isalpha() and "(" not in head and head not in FUTURE:
                    before.add(head)
    return before, after


def half_days(half: str) -> set[str]:
    periods = (Locale.parse(code).day_periods["format"]["abbreviated"] for code in COMMON)
    return {word for names in periods if not (word := plain(names[half]).lower()).isascii()}


def magnitudes() -> dict[str, int | None]:
    """Return the power of ten of each word, or None where languages differ and English is mute."""
    powers: dict[str, set[int]] = defaultdict(set)
    english: dict[str, int] = {}
    for code in COMMON:
        for by_plural in Locale.parse(code).compact_decimal_formats.values():
            for patterns in by_plural.values():
                for size, pattern in patterns.items():
                    found = re.fullmatch(r"(0+)([^0;]+)", plain(pattern.pattern).replace("'", ""))
                    if found:
                        word, power = found[2].strip().lower(), len(size) - len(found[1])
                        powers[word].add(power)
                        if code == "en":
                            english[word] = power
    for word in [word for word in powers if word.endswith(".")]:
        powers.setdefault(word[:-1], powers[word])
    return {
        word: english.get(word, min(meanings) if len(meanings) == 1 else None)
        for word, meanings in sorted(powers.items())
        # A letter or two is more often a unit. The few that are not are listed in amounts.py.
        if word not in OTHER_WORDS and (len(word.rstrip(".")) > 2 or word[0] > "\u0900")
    }


def currencies() -> dict[str, str]:
    """Return the code of each currency in use, with its symbols at home."""
    found: dict[str, set[str]] = defaultdict(set)
    for territory, languages in get_global("territory_languages").items():
        codes = get_territory_currencies(territory, date(2020, 1, 1), date(2025, 1, 1))
        for language in ["en", *languages]:
            for name in (f"{language}_{territory}", language):
                if name.split("_")[0] in COMMON + RARER and exists(name):
                    symbols = Locale.parse(name).currency_symbols
                    for code in codes:
                        found[code] |= {code, plain(symbols.get(code, code))}
    return {code: joined(found[code] - {"", "\u200b"}) for code in sorted(found)}


def periods(unit: str) -> set[str]:
    patterns = (Locale.parse(code)._data["unit_patterns"][f"duration-{unit}"] for code in COMMON)
    singulars = (forms["long"].get("one") or forms["long"]["other"] for forms in patterns)
    return spellings([pattern.replace("{0}", "") for pattern in singulars])


def joined(words: set[str]) -> str:
    return "|".join(sorted(words))


def main() -> None:
    before, after = past_phrases()
    words = {
        "source": "The Unicode CLDR (Unicode License v3), through tools/make_words.py",
        "months": {code: names for code in COMMON + RARER if all(names := months(code))},
        "weekdays": joined(weekdays()),
        "before_past": joined(before),
        "after_past": joined(after),
        "am": joined(half_days("am")),
        "pm": joined(half_days("pm")),
        "magnitudes": magnitudes(),
        "currencies": currencies(),
        "periods": {unit: joined(periods(unit)) for unit in PERIODS},
    }
    TARGET.write_text(json.dumps(words, ensure_ascii=False, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
