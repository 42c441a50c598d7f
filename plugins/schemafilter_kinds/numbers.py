"""Reads columns of numbers and prices, and leaves identifiers alone."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from schemafilter import DATA_TYPES, Convention
from schemafilter_kinds.conventions import Ambiguous, agreed, choose

MAX_DIGITS = 15
"""A float, and so JSON's readers and a spreadsheet, would change a longer number."""

POSTCODE_DIGITS = 5
"""Bare digits that are all this long or longer, and all equally long, may be codes."""

PHONE_DIGITS = 9
"""Equally long runs of this many digits are phone numbers, ISBNs or the like, however grouped."""

_IDENTIFIER_WORDS = frozenset(
    {"id", "ids", "code", "zip", "zipcode", "postal", "postcode", "phone", "telephone", "tel"}
    | {"fax", "mobile", "isbn", "issn", "ean", "upc", "gtin", "asin", "sku", "mpn", "vin", "doi"}
    | {"serial", "version", "model", "ref", "reference", "account", "title", "name", "ip"}
)
_QUANTITY_WORDS = frozenset(
    {"price", "cost", "amount", "total", "count", "quantity", "salary", "mileage", "miles", "km"}
    | {"population", "views", "votes", "reviews", "points", "score", "size", "weight", "year"}
)
_WITHOUT_CENTS = frozenset({"円", "¥", "JPY", "₩", "원", "KRW", "Rp", "IDR", "₫", "đ", "VND"})
_WITH_THOUSANDTHS = frozenset("KWD BHD OMR JOD TND LYD KD BD DT د.ك ر.ع دينار".split())
_WORD_OF_ASIA = re.compile("[\u0590-\u06ff\u0e00-\u0e7f\u4e00-\u9fff]")
"""In Hebrew, Arabic, Thai and Chinese the currency follows, yet commas mark the thousands."""

_PRICE_WORDS = frozenset({"price", "prices", "cost", "amount", "salary", "fee", "rent", "fare"})

_PLAIN_MARKS = str.maketrans("٫٬．，－", ".,.,-", "\u200e\u200f\u061c")
"""Arabic and full-width separators, and the invisible marks of right-to-left text."""
_COMMON = re.compile(DATA_TYPES["currency"])
_LOCAL_CURRENCIES = frozenset(
    {"บาท", "دينار", "د.ك", "ر.ق", "ر.ع", "ریال", "ש״ח", "сом", "TL", "RUR"}
)
"""These are never anything else, and the common pattern lacks them."""
_WRITTEN_AS_MONEY = re.compile(r"[.,]\d\d")
"""Cents, or a mark for thousands."""

_PARTS = re.compile(
    r"([-−+]?)([^\d+−-]*?)\s*([-−]?)([.,]?\d(?:[\d.,'’\s]*\d)?)(?:[.,][-–])?\s*(\D*)"
)
_NUMBER = {
    # Groups of three, or of two before the last as in India.
    mark: re.compile(
        rf"(?!0[\d{other}])(?:\d*|\d{{1,3}}(?:[{other}'’\s]\d{{3}})+"
        rf"|\d\d?(?:{other}\d\d)+{other}\d{{3}})(?:[{mark}]\d+)?"
    )
    for mark, other in ((".", ","), (",", r"\."))
}


class _Written(NamedTuple):
    negative: bool
    digits: str
    """With their separators."""
    currency: str | None
    currency_first: bool


def number_reading(name: str, texts: Sequence[str]) -> Convention | None:
    """Return how to read a column of numbers or prices, or None if it is neither."""
    written = [one for one in map(_take_apart, texts) if one]
    priced = [one for one in written if one.currency]
    if 2 * len(priced) < len(written):
        priced = []  # A stray price does not make prices of the numbers around it.
    if _is_called_a_price(name):
        if not written and all(any(map(str.isdigit, text)) for text in texts):
            raise Ambiguous(f"{texts[0]!r} is not just an amount and a known currency")
    elif 2 * sum(map(_may_be_a_name, priced)) >= len(priced) > 0:
        raise Ambiguous(f"{texts[0]!r} could be a price, a name or a measure")
    if not written or (not priced and _are_identifiers(name, written, texts)):
        return None
    noun = "a price" if priced else "a number"
    point, comma = (
        Convention(f"{noun} with a decimal {word}", partial(_parse, mark, bool(priced), False))
        for word, mark in (("point", "."), ("comma", ","))
    )
    # "$1,299" and "1.299 €" are whole amounts. "$1.299" could be pesos or the price of fuel.
    thousands = {_usual_thousands_mark(one) for one in priced if not one.digits.isdigit()}
    usual = point if thousands == {","} else comma if thousands == {"."} else None
    chosen = choose((point, comma), texts, usual)
    if chosen is None:
        return None
    if all(point.parse(text) == comma.parse(text) for text in texts):
        # No value showed the column's format, so a later "1,299" must not be guessed at.
        return agreed(noun, point, comma)
    mark = "." if chosen is point else ","
    has_fractions = any(mark in one.digits for one in written)
    return Convention(chosen.name, partial(_parse, mark, bool(priced), has_fractions))


def _words_of(name: str) -> list[str]:
    return re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower())


def _is_called_a_price(name: str) -> bool:
    return not _PRICE_WORDS.isdisjoint(_words_of(name))


def _may_be_a_name(price: _Written) -> bool:
    """The letters of "AMD 5600", "PHP 8.1", "R5" and "120 KM" are currencies too."""
    code = price.currency or ""
    is_rare_code = re.fullmatch("[A-Z]+", code) and not _is_surely_a_currency(code)
    return bool(is_rare_code) and not _WRITTEN_AS_MONEY.search(price.digits)


def _is_surely_a_currency(text: str) -> bool:
    return bool(_COMMON.fullmatch(text)) or text.removesuffix(".") in _LOCAL_CURRENCIES


def _usual_thousands_mark(price: _Written) -> str | None:
    currency = (price.currency or "").removesuffix(".")
    if currency in _WITH_THOUSANDTHS:
        return None
    mark = "," if price.currency_first or _WORD_OF_ASIA.match(currency) else "."
    if price.currency in _WITHOUT_CENTS:
        mark = "," if "," in price.digits else "."
    return mark if mark in price.digits else None


def _are_identifiers(name: str, written: Sequence[_Written], texts: Sequence[str]) -> bool:
    # The last telling word counts: model_price is a price, and price_id is not.
    telling = [word for word in _words_of(name) if word in _IDENTIFIER_WORDS | _QUANTITY_WORDS]
    if any(re.match(r"0\d", one.digits) for one in written):
        return True
    if telling:
        return telling[-1] in _IDENTIFIER_WORDS
    if any(re.fullmatch(r"\+[\d\s]{7,}", text) for text in texts):
        return True
    runs = ["".join(one.digits.split()) for one in written]
    if not all(map(str.isdigit, runs)):
        return False
    shortest, longest = min(map(len, runs)), max(map(len, runs))
    if shortest >= PHONE_DIGITS:
        return True
    if shortest == longest >= POSTCODE_DIGITS and all(map(str.isdigit, texts)):
        raise Ambiguous(f"every value has {longest} digits, as codes do, such as {texts[0]!r}")
    return False


def _parse(mark: str, as_price: bool, as_float: bool, text: str) -> Any:
    from price_parser import Price

    written = _take_apart(text)
    if written is None or (written.currency and not as_price):
        return None
    digits = written.digits
    if not _NUMBER[mark].fullmatch(digits) or sum(map(str.isdigit, digits)) > MAX_DIGITS:
        return None
    plain = re.sub(rf"[^\d{mark}]", "", digits)
    exact = Price.fromstring(f"0{plain}", decimal_separator=mark).amount
    if exact is None:
        return None
    exact = -exact if written.negative else exact
    amount = float(exact) if as_float or mark in digits else int(exact)
    return {"amount": amount, "currency": written.currency} if as_price else amount


def _take_apart(text: str) -> _Written | None:
    """Accept a number and a currency, and nothing else: "from $5" says more than 5 dollars."""
    text = text.translate(_PLAIN_MARKS)
    parts = _PARTS.fullmatch(text) if len(text) < 4 * MAX_DIGITS else None
    if parts is None:
        return None
    sign, before, inner_sign, digits, after = parts.groups()
    if digits[0] in ".," and before[-1:].isalpha():  # "Rs.500" is not half a rupee.
        before, digits = before + digits[0], digits[1:]
    currency = _currency(before.strip(), after) if before or after else None
    if (before or after) and currency is None:
        return None
    return _Written(bool(inner_sign or sign.strip("+")), digits, currency, bool(before))


@lru_cache(maxsize=1024)
def _currency(before: str, after: str) -> str | None:
    """Return the currency as written; of "$5 CAD", the code."""
    from price_parser import Price

    def is_currency(text: str) -> bool:
        if _is_surely_a_currency(text):
            return True
        found = Price.fromstring(f"1 {text}").currency
        if found is None:
            return False
        # The parser knows the "$" of "CDN $" but not the whole.
        country = "" if found[-1].isalpha() else "(?:[A-Z]{1,3} ?)?"
        return bool(re.fullmatch(rf"{country}{re.escape(found)}\.?", text))

    marks = [text for text in (before, after) if text]
    return max(marks, key=len) if marks and all(map(is_currency, marks)) else None
