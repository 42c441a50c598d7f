"""Numbers and prices: how they are written, and what they come to."""

from __future__ import annotations

import re
from decimal import Decimal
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

MAX_DIGITS = 15
"""A float, and so JSON's readers and a spreadsheet, would change a longer number."""
LONGEST_AMOUNT = 80

COMMON_CURRENCIES = """USD EUR GBP CAD AUD NZD CHF JPY INR CNY RMB BRL MXN SEK NOK DKK PLN CZK
HUF RON AED SAR ZAR RUB RUR UAH BGN HKD SGD KRW IDR VND THB TWD MYR ILS TL RM Rs Rs. Rp Rp. Ft
S/ S/. kr kr. Kr Kr. zł kč Kč Euro lei eur usd euro euros dollar dollars francs reais pesos yen
yuan rupees đ đồng vnđ ₽ руб руб. рубль рубля рублей грн грн. лв лв. сом тг 円 元 원 บาท ر.س د.إ
ج.م د.ك ر.ق ر.ع ريال ریال درهم جنيه ر.س. د.إ. ج.م. دينار تومان ש״ח CDN$ U$S CN¥ ¢
щ.д.""".split()
_COUNTRIES = "US CA CDN AU NZ HK SG MX".split()
_WORDS_OF_MAGNITUDE = {
    "k": 3, "M": 6, "bn": 9, "mn": 6, "Md": 9, "Cr": 7, "lac": 5, "lacs": 5, "lakhs": 5,
    "crores": 7, "jt": 6, "rb": 3, "tsd.": 3, "tỷ": 9, "千": 3, "百万": 6,
}  # fmt: skip
"""Powers of ten, beside those of the CLDR."""
_LETTERS_OF_MAGNITUDE = {"m": 6, "b": 9, "t": 12}
"""These are units too, so they count only in a price."""
_PERIODS = {
    "year": "yr|annum|annually|yearly|p.a.|pa|an|jährlich|ročně|rocznie",
    "month": "mo|mth|monthly|pcm|monatlich|mtl.|měsíčně|měs.|mesačne|miesięcznie|mies.|мес.|月|월",
    "week": "wk|weekly|pw",
    "day": "daily",
    "hour": "hr|hourly|h|std.",
}


@cache
def _periods() -> dict[str, str]:
    spelled = {period: f"{words}|{WORDS['periods'][period]}" for period, words in _PERIODS.items()}
    return {word: period for period, words in spelled.items() for word in words.split("|")}


@cache
def _amount_words() -> Lexicon:
    """C is a currency. R may be one, or a name or a unit, as AMD and KM are.

    K is a magnitude, and U the period for which a price is paid.
    """
    currencies = "|".join(WORDS["currencies"].values()).split("|")
    signs = [word for word in currencies if not word.replace(".", "").isalpha()]
    signs += [form.format(name) for name in _COUNTRIES for form in ("{}$", "{} $", "$ {}")]
    return lexicon_of(
        {
            "C": [*COMMON_CURRENCIES, *signs, *(word for word in currencies if word > "\u0590")],
            "K": [*_WORDS_OF_MAGNITUDE, *WORDS["magnitudes"]],
            "R": [*currencies, "р.", "Fr.", "KD", "BD"],
            "U": _periods(),
        }
    )


@lru_cache(maxsize=64)
def amount_mask(text: str) -> str:
    return masked(text, _amount_words())


_START = r"(?<!\d)(?<!\d[.,])"
_DIGITS = (
    r"(?>[1-9]\d{0,2}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![a-z\d.,])\.\d+)(?![²³])"
)
# "1億2000万" and "3만 5천" are one number each. A lone m or b is a unit, but for "$2m".
_SCALED = rf"{_DIGITS}(?: ?KK++| ?K(?:\d[\d,]*K++| \d[\d,]*K(?= ?C))*(?:\d[\d,]*(?=C))?)?"
_AMOUNT = rf"{_DIGITS}(?: ?[mb]|t)\b|{_SCALED}(?:[.,]--?(?!\d))?"
_SIGN = r"(?:(?<![\w.,)%/+-])(?<![\dC] )[-+])?"
# "Fr. 25.09." is a Friday.
_AS_MONEY = r"(?!\d\d?\.\d\d\.(?!-))(?=\d+(?:[.,]\d\d|[ ']\d{3}|K))"
_CENTS = r"\d+[.,]\d\d(?!\d)"
# In "2 $10" and "2 € 9.99" the currency belongs to the number that follows it.
_SIGN_LAST = (
    rf"(?:{_AMOUNT})(?:C++(?:\d\d(?![.,]?\d| ?C))?|(?: d'|(?: de| di)? {{1,2}})"
    rf"C++(?!(?:\d| {_CENTS})(?![\d.,]* ?C)))"
)
_MONEY = (
    rf"{_SIGN}(?:(?:C++|(?<![a-z\d])R++(?= ?{_AS_MONEY})) {{0,2}}-?(?:{_AMOUNT})(?: CCC(?! ?\d))?"
    rf"|{_START}(?:{_SIGN_LAST}|{_AS_MONEY}{_DIGITS} ?RRR+))"
)
_UP_TO = r"(?: ?[-~] ?| (?:to|bis|à|a|al|tot|till|do|до) )"
_PER = (
    r"(?:(?: ?/ ?| (?:per|a|UU|pro|par|al|por|im|za|в) )U+| U{2,}(?![ .]*\w)"
    r"|(?:/| per )[^\W\d_A-Z]{1,12}\b[²³]?)"
)
# The parts of "19:30" and "2024-05-03" are no numbers, and the digits of "-$5" lack their sign.
_PART = (
    r"(?<=[a-z])|(?<=\d:)|(?<=-C)|\d+:\d|\d+[-/]\d+[-/]\d|(?<=\d[-/])\d+[-/]\d"
    r"|(?<=\d[-/]\d[-/])|(?<=\d[-/]\d\d[-/])"
)
NUMBER = rf"{_SIGN}{_START}(?!{_PART})(?:\d+\.\d\d?b\b|{_SCALED})"
PRICE = (
    rf"(?:{_MONEY}(?:{_UP_TO}(?:{_MONEY}|(?:{_AMOUNT})(?= ?(?:$|[/),;]|per |a |U))))?"
    # "Size 42 - 19,99 €" is no range.
    rf"|{_START}(?<![a-z])(?!\d+{_UP_TO}{_CENTS})(?:{_AMOUNT}){_UP_TO}{_SIGN_LAST}){_PER}?"
)

_ONE_AMOUNT = (
    rf"(?P<sign>[-+]?) ?(?P<before>C++|R++)? *(?P<inner_sign>-?)(?P<figure>{_AMOUNT})"
    r"(?:(?: de| d'| di)? *(?P<after>C++|R++)(?P<cents>(?<!K)\d\d)?)?"
)
_TERM = rf"({_DIGITS}) ?([^\d\s.,-]\D*)?"
_GROUPED = {
    # Groups of three, or of two before the last as in India.
    mark: rf"(?!0[\d{other}])(?:\d*|\d{{1,3}}(?:[{other}' ]\d{{3}})+"
    rf"|\d\d?(?:{other}\d\d)+{other}\d{{3}})(?:[{mark}]\d+)?"
    for mark, other in ((".", ","), (",", r"\."))
}


class Figure(NamedTuple):
    """One number, whose decimal mark is still open."""

    is_negative: bool
    terms: tuple[tuple[str, int], ...]
    """Digits with their separators, and a power of ten. Only "1億2000万" has several."""
    cents: int = 0
    """Those of "12€99"."""

    def value(self, mark: str) -> Decimal | None:
        """Return None if the digits do not fit this decimal mark."""
        total = Decimal(self.cents) / 100
        for digits, power in self.terms:
            number = re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".")
            if not compiled(_GROUPED[mark]).fullmatch(digits):
                return None
            if len(number.replace(".", "")) > MAX_DIGITS:
                return None
            total += Decimal(number).scaleb(power)
        return -total if self.is_negative else total


class Amount(NamedTuple):
    """A number, a price or a range of prices, as it is written."""

    figures: tuple[Figure, ...]
    currency: str | None
    is_currency_first: bool
    may_be_a_name: bool
    """The letters of "AMD 5600", "PHP 8.1" and "120 KM" are currencies too."""
    period: str | None = None
    """What it is paid for: "year", "month", "week", "day", "hour", or a word as it is written."""

    @property
    def digits(self) -> str:
        return self.figures[0].terms[0][0]

    def values(self, mark: str) -> list[Decimal] | None:
        """Return the amount, or a range's two ends, if they fit this decimal mark."""
        ends = [value for figure in self.figures if (value := figure.value(mark)) is not None]
        if len(ends) < len(self.figures) or ends[0] > ends[-1]:
            return None
        # The ends of "$90-110k" share their magnitude, and those of "$800-1.2k" do not.
        shared = ends[0].scaleb(self.figures[-1].terms[0][1])
        if not self.figures[0].terms[0][1] and shared <= ends[-1]:
            ends[0] = shared
        return ends

    def likely_values(self) -> list[Decimal] | None:
        """With no column to show the format, three digits after a mark are thousands."""
        readings = [ends for mark in ".," if (ends := self.values(mark))]
        pick = min if self.figures[0].terms[0][1] else max
        return pick(readings, key=lambda ends: abs(ends[0]), default=None)


@lru_cache(maxsize=4096)
def take_apart(text: str) -> Amount | None:
    """Accept a whole number or price, and nothing else: "from $5" says more than 5 dollars.

    >>> pay = take_apart("€3,5-4k per month")
    >>> [*map(int, pay.values(","))], pay.currency, pay.period
    ([3500, 4000], '€', 'month')
    """
    if len(text) > LONGEST_AMOUNT:
        return None
    text = visible(text).strip()
    mask = amount_mask(text)
    period, end = None, len(text)
    if per := compiled(rf"{_PER}$").search(mask):
        word, end = re.split("[ /]", text)[-1], per.start()
        period = _periods().get(word.lower(), word)
    whole = compiled(_ONE_AMOUNT).fullmatch
    cuts = (cut.span() for cut in compiled(_UP_TO).finditer(mask, 1, end))
    for spans in ([(0, end)], *([(0, left), (right, end)] for left, right in cuts)):
        ends = [found for span in spans if (found := whole(mask, *span))]
        if len(ends) == len(spans):
            return _amount_of(text, ends, period)
    return None


def _amount_of(text: str, ends: list[re.Match[str]], period: str | None) -> Amount | None:
    places = [(end, side) for end in ends for side in ("before", "after") if end[side]]
    signs = [text[slice(*end.span(side))] for end, side in places]
    # Of "$5 CAD", the code says more.
    currency = max(signs, key=len, default=None)
    if not all(same_currency(sign, currency) for sign in signs):
        return None
    figures = [figure for end in ends if (figure := _figure_of(text, end, bool(currency)))]
    if len(figures) < len(ends):
        return None
    is_rare = bool(places) and all(end[side][0] == "R" for end, side in places)
    may_be_a_name = is_rare and not re.search(r"[.,]\d\d", text)
    return Amount(tuple(figures), currency, bool(ends[0]["before"]), may_be_a_name, period)


def _figure_of(text: str, end: re.Match[str], is_price: bool) -> Figure | None:
    powers, terms = _powers(is_price), []
    for digits, word in compiled(_TERM).findall(plain_marks(text[slice(*end.span("figure"))])):
        word = word.strip()
        power = 9 if word == "B" and "." in digits else powers.get(word, powers.get(word.lower()))
        if power is None and len(word) == 2 and all(map(powers.get, word)):  # As in 천만.
            power = powers[word[0]] + powers[word[1]]
        if power is None:
            return None
        terms.append((digits, power))
    return Figure("-" in end["sign"] + end["inner_sign"], tuple(terms), int(end["cents"] or 0))


@cache
def _powers(is_price: bool) -> dict[str, int]:
    words = WORDS["magnitudes"] | _WORDS_OF_MAGNITUDE | (_LETTERS_OF_MAGNITUDE if is_price else {})
    return {"": 0} | {word: power for word, power in words.items() if power}


def same_currency(first: str | None, second: str | None) -> bool:
    """Whether two signs can mean one currency, as "$" and "CAD" can."""
    if first == second or not (first and second):
        return first == second
    return not _codes_of(first).isdisjoint(_codes_of(second))


@lru_cache(maxsize=256)
def _codes_of(sign: str) -> frozenset[str]:
    sign = sign.replace(" ", "").replace("￥", "¥").rstrip(".").upper()
    spelled = {
        code: signs.replace("￥", "¥").upper() for code, signs in WORDS["currencies"].items()
    }
    codes = {code for code in spelled if {sign, f"{sign}."} & {*spelled[code].split("|")}}
    return frozenset(codes or {sign[:3] if sign.startswith("EURO") else sign})


def amount_in(text: str) -> float | None:
    """Return the amount of a text's first price, or else its first number. A range gives its start.

    >>> amount_in("2 rooms for $1.2M"), amount_in("-1.299,50"), amount_in("sold")
    (1200000.0, -1299.5, None)
    """
    text = visible(text)
    mask = amount_mask(text)
    found = compiled(PRICE).search(mask) or compiled(NUMBER).search(mask)
    amount = take_apart(text[slice(*found.span())]) if found else None
    ends = amount.likely_values() if amount else None
    return float(ends[0]) if ends else None
