"""What a text looks like: the filtration paper's Table 1, then lengths and kinds of value."""

from __future__ import annotations

from collections.abc import Callable
from math import log, log1p

from schemafilter import DATA_TYPES, ValueKind

HEAD = 300
"""Densities settle within this many characters, so a long text is read no further."""

_KINDS = (
    ValueKind("url", r"(?:https?://|www\.|\.{0,2}/)\S+"),
    ValueKind("number", r"[-+−(#]?\d[\d,. ]*[%)]?"),
    ValueKind("price", DATA_TYPES["price"], margins=(12, 22)),
    ValueKind("date", DATA_TYPES["day"], margins=(16, 24)),
    ValueKind("phone", DATA_TYPES["phone"]),
    ValueKind("isbn", DATA_TYPES["isbn"]),
    ValueKind("email", DATA_TYPES["email"]),
    ValueKind("label", r".{1,40}[:：]"),
)
_LONGEST_KIND = 60
"""No price, date or number is longer. Of an address, this much is enough to know it."""


def _density(test: Callable[[str], bool]) -> Callable[[str], float]:
    def measure(text: str) -> float:
        head = text[:HEAD]
        return sum(map(test, head)) / (len(head) or 1)

    return measure


def _is(kind: ValueKind) -> Callable[[str], float]:
    return lambda text: float(kind.matches(text[:_LONGEST_KIND]))


def punctuation_density(text: str) -> float:
    head = text[:HEAD]
    return (len(head) - sum(map(str.isalnum, head)) - head.count(" ")) / (len(head) or 1)


def capital_start_density(text: str) -> float:
    words = text[:HEAD].split()
    return sum(word[0].isupper() for word in words) / (len(words) or 1)


def word_length(text: str) -> float:
    head = text[:HEAD]
    return log(max(len(head), 1) / (head.count(" ") + 1) + 1)


MEASURES: dict[str, Callable[[str], float]] = {
    "letter_density": _density(str.isalpha),
    "digit_density": _density(str.isdigit),
    "punctuation_density": punctuation_density,
    "capital_start_density": capital_start_density,
    "is_upper_case": lambda text: float(text.isupper()),
    "has_letters": lambda text: float(any(map(str.isalpha, text[:HEAD]))),
    "has_digits": lambda text: float(any(map(str.isdigit, text[:HEAD]))),
    # Lengths are logarithms: 5 against 50 characters matters, 500 against 545 does not.
    "length": lambda text: log1p(len(text)),
    "word_count": lambda text: log(text.count(" ") + 1),
    "word_length": word_length,
    **{f"is_{kind.name}": _is(kind) for kind in _KINDS},
}
