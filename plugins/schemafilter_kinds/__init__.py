"""The built-in kinds of value."""

from __future__ import annotations

from dataclasses import replace

from schemafilter import DATA_TYPES, ValueKind, hookimpl

_RATING = r"\d(?:[.,]\d+)? ?(?:(?:/|out of) ?(?:5|10)\b|stars?)"
_STREET = (
    r"\d{1,5}\w? (?:[\w.'-]+ ){1,4}(?:st|street|ave|avenue|rd|road|blvd|boulevard|dr|drive|ln|lane"
    r"|hwy|highway|pkwy|parkway)\b"
    r"|[\w.-]+ ?(?:stra(?:ß|ss)e|str\.|gasse|weg|straat|laan|gatan|vej) \d{1,4}\w?\b"
    r"|\d{1,4},? (?:rue|avenue|boulevard) \D{3,30}"
    r"|(?:calle|avenida|via|viale|rua|ul\.) \D{3,30} \d{1,4}\b"
)


@hookimpl
def register_kinds() -> list[ValueKind]:
    kinds = [
        # A price may lack its currency, so this kind converts plain numbers too.
        ValueKind("price", DATA_TYPES["price"], margins=(12, 14), finder="price"),
        ValueKind("email", DATA_TYPES["email"]),
        ValueKind("display_url", rf"(?:{DATA_TYPES['url']}|/\w).*"),
        ValueKind("isbn", rf"(?=97[89]){DATA_TYPES['isbn']}"),
        ValueKind("date", DATA_TYPES["day"], margins=(16, 24), finder="date"),
        ValueKind("phone", DATA_TYPES["phone"], finder="phone"),
        ValueKind("time", DATA_TYPES["time"], finder="time"),
        ValueKind("duration", r"(?:[\d.]+ ?(?:h|hrs?|hours?|mins?|minutes?) ?)+"),
        ValueKind("size", r"\W*[\d.,]+ ?(?:[kmg]b|k|bytes)\b", margins=(0, 50)),
        ValueKind("rating", _RATING, margins=(8, 8), finder="rating"),
        ValueKind("percent", r"\W?\d[\d.,]* ?%"),
        ValueKind("year", rf"\(?{DATA_TYPES['year']}\)?"),
        ValueKind("street_address", _STREET, margins=(0, 40)),
        ValueKind("location", r"(?-i:[A-Z][\w .'-]+, [A-Z]{2}(?: \d{5})?)"),
        ValueKind("author", r"by:? \D{3,40}"),
        ValueKind("availability", "(?:in|out of) stock", margins=(8, 16), finder="availability"),
    ]
    # The features plugin measures the kinds that help a classifier, with fitted weights.
    return [replace(kind, priority=-place, weight=0) for place, kind in enumerate(kinds, 1)]
