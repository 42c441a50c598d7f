"""Numbers and prices: how they are written, and what they come to."""

from __future__ import annotations

from functools import cache, lru_cache

from schemafilter.values.words import WORDS, Lexicon, lexicon_of, masked

_COMMON_CURRENCIES = """USD EUR GBP CAD AUD NZD CHF JPY INR CNY RMB BRL MXN SEK NOK DKK PLN CZK HUF
RON AED SAR ZAR RUB RUR UAH BGN HKD SGD KRW IDR VND THB TWD MYR ILS TL RM Rs Rs. Rp Rp. Ft S/ S/.
kr kr. zł kč lei eur usd euro euros dollar dollars francs reais pesos yen yuan rupees đ đồng vnđ ₽
руб руб. рубль рубля рублей грн грн. лв лв. сом тг 円 元 원 บาท ر.س د.إ ج.م د.ك ر.ق ر.ع ريال ریال
درهم جنيه دينار تومان ש״ח CDN$ U$S CN¥ ¢""".split()
_COUNTRIES = "US CA CDN AU NZ HK SG MX".split()
_WORDS_OF_MAGNITUDE = {"bn": 9, "mn": 6, "Cr": 7, "lac": 5, "lacs": 5, "lakhs": 5, "crores": 7}
_WORDS_OF_MAGNITUDE |= {"jt": 6, "rb": 3, "tsd.": 3, "Md": 9, "千": 3, "百万": 6}
_LETTERS_OF_MAGNITUDE = {"k": 3, "M": 6, "B": 9, "m": 6, "t": 12}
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
    currencies = WORDS["currencies"].split("|")
    signs = [word for word in currencies if not word.replace(".", "").isalpha()]
    signs += [country + space + "$" for country in _COUNTRIES for space in ("", " ")]
    return lexicon_of(
        {
            "C": [*_COMMON_CURRENCIES, *signs, *(word for word in currencies if word > "\u0590")],
            "K": [*_WORDS_OF_MAGNITUDE, *WORDS["magnitudes"], "k", "M"],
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
_AMOUNT = rf"{_DIGITS}[mbt]\b|{_SCALED}(?:[.,]--?(?!\d))?"
_SIGN = r"(?:(?<![\w.,)%/+-])(?<![\dC] )[-+])?"
_AS_MONEY = r"(?=\d+(?:[.,]\d\d|[ ']\d{3}|K))"
_CENTS = r"\d+[.,]\d\d(?!\d)"
# In "2 $10" and "2 € 9.99" the currency belongs to the number that follows it.
_SIGN_LAST = (
    rf"(?:{_AMOUNT})(?:C++(?:\d\d(?![.,]?\d| ?C))?|(?: de| d'| di)? {{1,2}}"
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
