"""The built-in kinds of value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from schemafilter import DATA_TYPES, Convention, ValueKind, hookimpl

_STREET = (
    r"\d{1,5}\w? (?:[\w.'-]+ ){1,4}(?:st|street|ave|avenue|rd|road|blvd|boulevard|dr|drive|ln|lane"
    r"|hwy|highway|pkwy|parkway)\b"
    r"|[\w.-]+ ?(?:stra(?:ß|ss)e|str\.|gasse|weg|straat|laan|gatan|vej) \d{1,4}\w?\b"
    r"|\d{1,4},? (?:rue|avenue|boulevard) \D{3,30}"
    r"|(?:calle|avenida|via|viale|rua|ul\.) \D{3,30} \d{1,4}\b"
)


def _numbers(name: str, texts: Sequence[str]) -> Convention | None:
    from schemafilter_kinds.numbers import number_reading

    return number_reading(name, texts)


def _dates(_name: str, texts: Sequence[str]) -> Convention | None:
    from schemafilter_kinds.dates import date_reading

    return date_reading(texts)


@hookimpl
def register_kinds() -> list[ValueKind]:
    kinds = [
        # A price may lack its currency, so its convention reads plain numbers too.
        ValueKind("price", DATA_TYPES["price"], margins=(12, 14), convention=_numbers),
        ValueKind("email", DATA_TYPES["email"]),
        ValueKind("display_url", rf"(?:{DATA_TYPES['url']}|/\w).*"),
        ValueKind("isbn", rf"(?=97[89]){DATA_TYPES['isbn']}"),
        ValueKind("date", DATA_TYPES["day"], margins=(16, 24), convention=_dates),
        ValueKind("phone", DATA_TYPES["phone"]),
        ValueKind("time", DATA_TYPES["time"]),
        ValueKind("duration", r"(?:[\d.]+ ?(?:h|hrs?|hours?|mins?|minutes?) ?)+"),
        ValueKind("size", r"\W*[\d.,]+ ?(?:[kmg]b|k|bytes)\b", margins=(0, 50)),
        ValueKind("rating", r"\d(?:[.,]\d+)? ?(?:(?:/|out of) ?(?:5|10)\b|stars?)", margins=(8, 8)),
        ValueKind("percent", r"\W?\d[\d.,]* ?%"),
        ValueKind("year", rf"\(?{DATA_TYPES['year']}\)?"),
        ValueKind("street_address", _STREET, margins=(0, 40)),
        ValueKind("location", r"(?-i:[A-Z][\w .'-]+, [A-Z]{2}(?: \d{5})?)"),
        ValueKind("author", r"by:? \D{3,40}"),
    ]
    # The features plugin measures the kinds that help a classifier, with fitted weights.
    return [replace(one, priority=-place, weight=0) for place, one in enumerate(kinds, 1)]
