"""Decides how a whole column writes its values, such as day first or with a decimal comma."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from schemafilter.values.amounts import Amount, take_apart
from schemafilter.values.dates import iso_date, month_names
from schemafilter.values.finding import find_all, whole_kind
from schemafilter.values.kinds import Convention
from schemafilter.values.words import plain_marks

ENOUGH = 0.8
"""The share of a column that must fit: room for the odd "N/A" or "Call us", and no more."""
WORTH_A_DOUBT = 0.5
"""If more than this share fits, the user probably expected the column to be typed."""
POSTCODE_DIGITS = 5
"""Bare digits that are all this long or longer, and all equally long, may be codes."""
PHONE_DIGITS = 9
"""Equally long runs of this many digits are phone numbers, ISBNs or the like, however grouped."""
BUDDHIST_ERA = 543
"""Thai sites count years from the Buddha, so that 2024 is 2567."""

_TEXT_NAMES = frozenset(
    """id ids code zip zipcode postal postcode phone telephone tel fax mobile isbn issn ean upc gtin
    asin sku mpn vin doi barcode part serial version model ref reference account title name ip
    resolution""".split()
)
_PRICE_NAMES = frozenset("price prices cost salary fee rent fare".split())
_QUANTITY_NAMES = _PRICE_NAMES | frozenset(
    """amount total count quantity mileage miles km population views votes reviews points score size
    weight year""".split()
)
_QUALIFIERS = frozenset("usd eur gbp min max low high old new net gross from to".split())

_WITHOUT_CENTS = frozenset("円 ¥ ￥ JPY ₩ 원 KRW Rp IDR ₫ đ VND".split())
_WITH_THOUSANDTHS = frozenset("KWD BHD OMR JOD TND LYD KD BD DT د.ك ر.ع دينار".split())
_WORD_OF_ASIA = re.compile("[\u0590-\u06ff\u0e00-\u0e7f\u4e00-\u9fff]")
"""In Hebrew, Arabic, Thai and Chinese the currency follows, yet commas mark the thousands."""

_YEAR_OR_MONTH = re.compile(r"[12]\d{3}(?:-(?:0[1-9]|1[0-2]))?")
_SHORT_YEAR = re.compile(r"\d\d?([-./])\d\d?\1\d\d\b")
_DOTTED = re.compile(r"\d\. ?\d\d?\. ?\d{4}")
_BUDDHIST_YEAR = re.compile(r"(?<!\d)2[4-6]\d\d(?!\d)")
_HIJRI_DATE = re.compile(r"1[34]\d\d([-/.])\d\d?\1\d\d?\b|\d\d?([-/.])\d\d?\2(?:1[34]\d\d)\b")
"""The Persian and the Islamic calendar are both in their 1400s, and are written alike."""


class Ambiguous(ValueError):
    """The column could be typed, but not without a guess."""


def amount_convention(name: str, texts: Sequence[str], is_structured: bool) -> Convention | None:
    """Return how to read a column of numbers or prices, or None if it is neither."""
    words = _words_of(name)
    amounts = [amount for amount in map(take_apart, texts) if amount]
    priced = [amount for amount in amounts if amount.currency]
    if 2 * len(priced) < len(amounts):
        priced = []  # A stray price does not make prices of the numbers around it.
    is_called_a_price = not _PRICE_NAMES.isdisjoint([w for w in words if w not in _QUALIFIERS][-1:])
    if _is_called_text(words):
        return None
    if not _PRICE_NAMES.isdisjoint(words):
        if len(amounts) <= WORTH_A_DOUBT * len(texts) and (odd := _most(texts, _says_more)):
            raise Ambiguous(f"{odd[0]!r} is not just an amount and a known currency")
    elif 2 * sum(amount.may_be_a_name for amount in priced) >= len(priced) > 0:
        raise Ambiguous(f"{texts[0]!r} could be a price, a name or a measure")
    if not amounts or (not priced and _are_identifiers(words, amounts, texts)):
        return None
    keys: list[str] = []
    if priced or is_called_a_price:
        keys = ["amount", "currency"]
        keys += ["max_amount"] * any(len(amount.figures) > 1 for amount in amounts)
        keys += ["per"] * any(amount.period for amount in amounts)
    noun = "a price" if keys else "a number"
    point, comma = (
        Convention(f"{noun} with a decimal {word}", partial(_read_amount, mark, keys, False))
        for word, mark in (("point", "."), ("comma", ","))
    )
    # "$1,299" and "1.299 €" are whole amounts. "$1.299" could be pesos or the price of fuel.
    thousands = {_usual_thousands_mark(amount) for amount in priced if _is_open(amount)}
    usual = point if is_structured or thousands == {","} else comma if thousands == {"."} else None
    chosen = _choose((point, comma), texts, usual)
    if chosen is None:
        return None
    if not is_structured and all(point.parse(text) == comma.parse(text) for text in texts):
        # No value showed the column's format, so a later "1,299" must not be guessed at.
        return _agreed(noun, point, comma)
    mark = "." if chosen is point else ","
    has_fractions = any(mark in a.digits and not a.figures[0].terms[0][1] for a in amounts)
    return Convention(chosen.name, partial(_read_amount, mark, keys, has_fractions))


def _read_amount(mark: str, keys: Sequence[str], as_float: bool, text: str) -> Any:
    """``keys`` are those that the column's prices have. A column of numbers has none."""
    amount = take_apart(text)
    if amount is None or (ends := amount.values(mark)) is None:
        return None
    as_float |= mark in amount.digits and not amount.figures[0].terms[0][1]
    low, *high = (float(end) if as_float or end % 1 else int(end) for end in ends)
    parts = {"amount": low, "currency": amount.currency, "max_amount": max(high, default=None)}
    parts["per"] = amount.period
    if any(parts[key] is not None for key in parts.keys() - {"amount", *keys}):
        return None
    return {key: parts[key] for key in keys} or low


def _says_more(text: str) -> bool:
    return any(map(str.isdigit, text)) and take_apart(text) is None


def _is_open(amount: Amount) -> bool:
    return len({str(amount.values(mark)) for mark in ".,"} - {"None"}) > 1


def _usual_thousands_mark(price: Amount) -> str | None:
    currency = (price.currency or "").removesuffix(".")
    if currency in _WITH_THOUSANDTHS:
        return None
    mark = "," if price.is_currency_first or _WORD_OF_ASIA.match(currency) else "."
    if currency in _WITHOUT_CENTS:
        mark = "," if "," in price.digits else "."
    return mark if mark in price.digits else None


def _words_of(name: str) -> list[str]:
    return re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower())


def _is_called_text(words: Sequence[str]) -> bool:
    """The last telling word counts: model_price is a price, and price_id is not."""
    telling = [word for word in words if word in _TEXT_NAMES | _QUANTITY_NAMES]
    return not _TEXT_NAMES.isdisjoint(telling[-1:])


def _are_identifiers(words: Sequence[str], amounts: Sequence[Amount], texts: Sequence[str]) -> bool:
    if any(re.match(r"0\d", amount.digits) for amount in amounts):
        return True
    if not _QUANTITY_NAMES.isdisjoint(words):
        return False
    if any(re.fullmatch(r"\+[\d\s]{7,}", text) for text in texts):
        return True
    runs = [amount.digits.replace(" ", "") for amount in amounts]
    if not all(map(str.isdigit, runs)):
        return False
    shortest, longest = min(map(len, runs)), max(map(len, runs))
    if (
        shortest == longest
        and POSTCODE_DIGITS <= longest < PHONE_DIGITS
        and "".join(texts).isdigit()
    ):
        raise Ambiguous(f"every value has {longest} digits, as codes do, such as {texts[0]!r}")
    return shortest >= PHONE_DIGITS


def date_convention(name: str, texts: Sequence[str], _is_structured: bool) -> Convention | None:
    """Return how to read a column of dates, or None if it is not one."""
    words = _words_of(name)
    if not _TEXT_NAMES.isdisjoint(words[-1:]):
        return None
    dated = _most(texts, lambda text: _YEAR_OR_MONTH.fullmatch(text) or whole_kind(text) == "date")
    if all(map(str.isdigit, dated)):
        return None
    if short := _most(texts, _SHORT_YEAR.match):
        raise Ambiguous(f"{short[0]!r} has a two-digit year, whose place and century are a guess")
    if hijri := _most(texts, _HIJRI_DATE.match):
        raise Ambiguous(f"{hijri[0]!r} could be of the Persian or the Islamic calendar")
    # In a column of ordinary years, a lone 2500 is a site's way to say "never".
    is_buddhist = bool(_most(texts, _BUDDHIST_YEAR.search))
    end = 0 if {"start", "starts"} & {*words} else -1 if {"end", "ends"} & {*words} else None
    read = partial(_read_date, _language_of(dated), is_buddhist, end)
    day_first = Convention("a date with the day first", partial(read, True))
    month_first = Convention("a date with the month first", partial(read, False))
    differing = [text for text in texts if day_first.parse(text) != month_first.parse(text)]
    if not differing:
        # No value showed the column's order, so a later 01/02/2024 must not be guessed at.
        chosen = _choose([_agreed("a date", day_first, month_first)], texts)
    else:
        # Those who write 01.02.2024 put the day first.
        usual = day_first if all(map(_DOTTED.search, differing)) else None
        chosen = _choose((day_first, month_first), texts, usual)
    if chosen is None:
        odd = next(text for text in texts if not (day_first.parse(text) or month_first.parse(text)))
        raise Ambiguous(f"{odd!r} does not say its year, day or zone in full")
    return chosen


def _read_date(
    language: str | None, is_buddhist: bool, end: int | None, is_day_first: bool, text: str
) -> str | None:
    if is_buddhist:
        text = _BUDDHIST_YEAR.sub(lambda year: str(int(year[0]) - BUDDHIST_ERA), plain_marks(text))
    moment = text if _YEAR_OR_MONTH.fullmatch(text) else iso_date(text, is_day_first, language)
    return moment if moment is None or end is None else moment.split("/")[end]


def _language_of(texts: Sequence[str]) -> str | None:
    """Return the language that has the most of the months' names, if the names need one."""
    names = {text: found[-1] for text in texts if (found := month_names(text))}
    counts = Counter(language for meanings in names.values() for language in meanings)
    best = [language for language in counts if counts[language] == max(counts.values())]
    for text, meanings in names.items():
        months = {meanings[language]: language for language in best if language in meanings}
        if len(months) > 1:
            readings = (f"{iso_date(text, True, code)} in {code!r}" for code in months.values())
            raise Ambiguous(f"{text!r} is {', and '.join(readings)}")
    is_needed = any(len({*meanings.values()}) > 1 for meanings in names.values())
    return best[0] if is_needed else None


def stock_convention(name: str, texts: Sequence[str], _is_structured: bool) -> Convention | None:
    """Only a column called availability gives up what more it says, as in "12 in stock"."""
    if _words_of(name)[-1:] != ["availability"] and not _most(texts, lambda t: "schema.org/" in t):
        return None
    return _choose([Convention("a known availability", _read_stock)], texts)


def _read_stock(text: str) -> str | None:
    names = {*find_all("availability", text)}
    return names.pop() if len(names) == 1 else None


CONVENTIONS: dict[str, Callable[[str, Sequence[str], bool], Convention | None]] = {
    "price": amount_convention,
    "date": date_convention,
    "availability": stock_convention,
}
"""For the kinds that are converted. Each gets a column's name, its texts, and whether they come
from structured data, where the decimal mark is a point whatever the page's language."""


def _most(texts: Sequence[str], test: Callable[[str], object]) -> list[str]:
    passing = [text for text in texts if test(text)]
    return passing if len(passing) > WORTH_A_DOUBT * len(texts) else []


def _choose(
    rivals: Sequence[Convention], texts: Sequence[str], usual: Convention | None = None
) -> Convention | None:
    """Return the reading that the values call for; ``usual`` wins where they fit several."""
    results = {rival: [rival.parse(text) for text in texts] for rival in rivals}
    fitting = {rival: len(texts) - results[rival].count(None) for rival in rivals}
    unread = sum(row.count(None) == len(row) for row in zip(*results.values(), strict=True))
    if len(texts) - unread <= WORTH_A_DOUBT * len(texts):
        return None
    best = max(rivals, key=lambda rival: (fitting[rival], rival == usual))
    for rival in rivals:
        for text, ours, theirs in zip(texts, results[best], results[rival], strict=True):
            if ours is None and theirs is not None:
                raise Ambiguous(f"it mixes formats: {text!r} is not {best.name}, as others are")
            if ours != theirs and fitting[rival] == fitting[best] and best != usual and theirs:
                raise Ambiguous(f"{text!r} could be {best.name} or {rival.name}")
    if fitting[best] < ENOUGH * len(texts):
        misfit = texts[results[best].index(None)]
        count = len(texts) - fitting[best]
        raise Ambiguous(f"{count} of {len(texts)} values, such as {misfit!r}, are not {best.name}")
    return best


def _agreed(name: str, *rivals: Convention) -> Convention:
    """Return the reading that takes only the values on which the rivals do not differ."""

    def parse(text: str) -> Any:
        values = [value for rival in rivals if (value := rival.parse(text)) is not None]
        return values[0] if values and values.count(values[0]) == len(values) else None

    return Convention(name, parse)
