"""A value that Babel writes in some locale is found whole, and is read back equal."""

import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest
from babel import Locale
from babel.core import get_global
from babel.dates import format_date, format_interval, format_time
from babel.numbers import (
    format_compact_decimal,
    format_currency,
    format_decimal,
    get_territory_currencies,
)

from schemafilter.tables.typed import typed_records
from schemafilter.values.finding import find_all
from schemafilter.values.words import visible
from schemafilter_kinds import register_kinds

LOCALES = """en en_GB en_IN de de_AT de_CH fr fr_CA es es_MX pt pt_PT it nl sv da nb fi pl cs sk sl
hr sr bg ru uk el tr hu ro et lv lt ca he ar fa hi bn th vi id ms ja ko zh zh_Hant""".split()

in_every_locale = pytest.mark.parametrize("locale", LOCALES)


def read_back(name, kind, texts):
    for text in texts:
        [found] = find_all(kind, f"Foo: {text} | bar")
        assert visible(found).strip(". ") == visible(text).strip(". ")
    return [row[name] for row in typed_records(({name: text} for text in texts), register_kinds())]


def some_days(seed):
    pick = random.Random(seed)
    days = [date(pick.randint(1990, 2040), month, pick.randint(1, 28)) for month in range(1, 13)]
    return [*days, date(2024, 2, 29)]


@in_every_locale
def test_numbers(locale):
    pick = random.Random(locale)
    numbers = [Decimal(pick.randint(-(10**size), 10**size)) / 100 for size in range(1, 11)]
    texts = [format_decimal(number, locale=locale) for number in numbers]
    assert read_back("total", "number", texts) == [float(number) for number in numbers]


@in_every_locale
def test_prices(locale):
    pick = random.Random(locale)
    home = Locale.parse(locale).territory or get_global("likely_subtags")[locale].split("_")[-1]
    for currency in ("EUR", "USD", get_territory_currencies(home, date(2024, 1, 1))[0]):
        amounts = [Decimal(pick.randint(-(10**size), 10**size)) / 100 for size in range(2, 10)]
        texts = [
            format_currency(n, currency, locale=locale, currency_digits=False) for n in amounts
        ]
        prices = read_back("price", "price", texts)
        assert [price["amount"] for price in prices] == [float(amount) for amount in amounts]
        assert all(price["currency"] in text for price, text in zip(prices, texts, strict=True))


@in_every_locale
def test_magnitudes(locale):
    most = 8 if locale == "ms" else 10  # Its "bilion" is a thousandth of the Czech one.
    pick = random.Random(locale)
    numbers = [pick.randint(11, 99) * 10**size for size in range(2, most)]
    texts = [
        format_compact_decimal(n, format_type="long", locale=locale, fraction_digits=3)
        for n in numbers
    ]
    assert read_back("views", "number", texts) == numbers


@pytest.mark.parametrize("width", ["medium", "long", "full"])
@in_every_locale
def test_days(locale, width):
    days = some_days(locale)
    texts = [format_date(day, width, locale) for day in days]
    assert read_back("date", "date", texts) == [day.isoformat() for day in days]


@in_every_locale
def test_moments(locale):
    pick = random.Random(locale)
    moments = [
        datetime(day.year, day.month, day.day, pick.randrange(24), pick.randrange(60))
        for day in some_days(locale)
    ]
    texts = [
        f"{format_date(m, 'long', locale)} {format_time(m, 'short', locale=locale)}"
        for m in moments
    ]
    assert read_back("date", "date", texts) == [moment.isoformat() for moment in moments]


# A Latvian range, with its year before both days, is not read.
@pytest.mark.parametrize("locale", [locale for locale in LOCALES if locale != "lv"])
def test_ranges_of_days(locale):
    pick = random.Random(locale)
    ranges = [(day, day + timedelta(pick.choice([2, 20, 200]))) for day in some_days(locale)]
    texts = [format_interval(*ends, "yMMMd", locale=locale) for ends in ranges]
    assert read_back("date", "date", texts) == [f"{start}/{end}" for start, end in ranges]
