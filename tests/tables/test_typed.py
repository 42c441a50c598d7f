from itertools import count, islice

import pytest

from schemafilter.tables.typed import SAMPLE_RECORDS, typed_records
from schemafilter_kinds import register_kinds

KINDS = register_kinds()
DOUBT = "Not sure of the type of value: "


def typed(values, name="value", structured=()):
    records = typed_records(({name: value} for value in values), KINDS, structured)
    return [record[name] for record in records]


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1", "250", "-3", "−4", "0", "+7"], [1, 250, -3, -4, 0, 7]),
        (["1,299.50", "1,299", "7"], [1299.5, 1299.0, 7.0]),
        (["1.299,50", "1.299", "0,5"], [1299.5, 1299.0, 0.5]),
        (["1,234,567", "1,234"], [1234567, 1234]),
        (["1\u202f299,5", "12 000"], [1299.5, 12000.0]),
        (["1'299.50", ".5"], [1299.5, 0.5]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["0.125", "1.250"], [0.125, 1.25]),
        (["1999", "2024"], [1999, 2024]),
        (["１２", "٣"], [12, 3]),
    ],
)
def test_numbers_follow_the_format_of_their_column(texts, numbers, caplog):
    assert repr(typed(texts)) == repr(numbers)
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("$4.50", 4.5, "$"),
        ("1.299,00 €", 1299.0, "€"),
        ("$1,299", 1299, "$"),
        ("1.299 €", 1299, "€"),
        ("1,299円", 1299, "円"),
        ("Rp 15.000", 15000, "Rp"),
        ("-£3.10", -3.1, "£"),
        ("$-3.10", -3.1, "$"),
        ("$.99", 0.99, "$"),
        ("$0.00", 0.0, "$"),
        ("Rs.500", 500, "Rs."),
        ("CHF 1'200.50", 1200.5, "CHF"),
        ("$5.00 CAD", 5.0, "CAD"),
        ("US $12.00", 12.0, "US $"),
        ("CDN$ 21.99", 21.99, "CDN$"),
        ("12,- €", 12, "€"),
        ("49,90 zł", 49.9, "zł"),
    ],
)
def test_a_price_keeps_its_currency(text, amount, currency):
    assert typed([text]) == [{"amount": amount, "currency": currency}]


@pytest.mark.parametrize(
    ("texts", "dates"),
    [
        (["01/02/2024", "13/02/2024"], ["2024-02-01", "2024-02-13"]),
        (["01/02/2024", "02/13/2024"], ["2024-01-02", "2024-02-13"]),
        (["01.02.2024", "3. 4. 2024"], ["2024-02-01", "2024-04-03"]),
        (["2024/1/2", "2024-01-02T10:00:00Z"], ["2024-01-02", "2024-01-02T10:00:00+00:00"]),
        (["March 3rd, 2024", "Mon, 4 Mar 2024"], ["2024-03-03", "2024-03-04"]),
        (["3. März 2024", "1. Dezember 2023"], ["2024-03-03", "2023-12-01"]),
        (["2024年3月5日"], ["2024-03-05"]),
        (["May 2024", "June 1999", "2001"], ["2024-05", "1999-06", "2001"]),
        (["May 3, 2024 5:30 PM"], ["2024-05-03T17:30:00"]),
        (
            ["13/02/2024 5:30 pm", "01/02/2024 09:00"],
            ["2024-02-13T17:30:00", "2024-02-01T09:00:00"],
        ),
    ],
)
def test_dates_follow_the_format_of_their_column(texts, dates, caplog):
    assert typed(texts) == dates
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("value", ["02134", "90210"]),
        ("zip", ["90210", "10001"]),
        ("productId", ["7", "81"]),
        ("value", ["9780140390445", "0140390448"]),
        ("value", ["9780140390445", "1402894627"]),
        ("value", ["978-0-14-039044-5"]),
        ("value", ["+4930123456", "+33 1 23 45 67 89"]),
        ("value", ["612 345 678", "699 111 222"]),
        ("value", ["(555) 123-4567"]),
        ("total", ["12345678901234567890"]),
        ("value", ["1.2.3", "1.10.4"]),
        ("title", ["May 2024", "June 2024"]),
        ("sku", ["12k", "14k"]),
        ("value", ["from $5", "$5 or more"]),
        ("score", ["2-3", "0-1"]),
        ("value", ["5 kg", "45%", "12 m"]),
        ("value", ["1984", "Walden", "Emma"]),
        ("value", ["2011 Honda Civic", "2012 Nissan March"]),
    ],
)
def test_identifiers_and_values_that_say_more_stay_text(name, texts, caplog):
    assert typed(texts, name) == texts
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("texts", "why"),
    [
        (
            ["01/02/2024", "03/04/2024"],
            "'01/02/2024' could be a date with the day first or a date with the month first",
        ),
        (
            ["12", "1.234"],
            "'1.234' could be a number with a decimal point or a number with a decimal comma",
        ),
        (["$3.459"], "'$3.459' could be a price with a decimal point or a price with a decimal"),
        (["13/01/2024"] * 9 + ["01/13/2024"], "it mixes formats: '01/13/2024'"),
        (["1.5", "2,5"], "it mixes formats: '2,5'"),
        (["01/02/03"], "'01/02/03' has a two-digit year"),
        (["90210", "10001"], "every value has 5 digits"),
        (["1", "2", "many"], "1 of 3 values, such as 'many', are not a number"),
    ],
)
def test_an_ambiguous_column_stays_text_with_a_warning(texts, why, caplog):
    assert typed(texts) == texts
    [warning] = caplog.messages
    assert warning.startswith(f"{DOUBT}the column stays text, since {why}")


def test_a_name_for_a_quantity_settles_equally_long_numbers():
    assert typed(["45000", "52000"], "model_mileage") == [45000, 52000]


def test_a_stray_price_does_not_make_prices_of_numbers():
    assert typed(["1", "2", "3", "4", "$5"]) == [1, 2, 3, 4, "$5"]


def test_nested_columns_are_typed_and_the_rest_is_untouched():
    record = {"_page": "1", "sizes": ["7", "8"], "offers": [{"price": "$5", "n": None}], "ok": True}
    assert list(typed_records([record], KINDS)) == [
        {
            "_page": "1",
            "sizes": [7, 8],
            "offers": [{"price": {"amount": 5, "currency": "$"}, "n": None}],
            "ok": True,
        }
    ]
    assert record["sizes"] == ["7", "8"]


def test_later_values_that_do_not_fit_are_kept_and_reported(caplog):
    later = ["N/A", "1,299", "007", "2.5"]
    assert typed(["5"] * SAMPLE_RECORDS + later)[-5:] == [5, "N/A", "1,299", "007", 2.5]
    assert caplog.messages == [
        f"{DOUBT}'N/A' is not a number, so it stays text",
        f"{DOUBT}3 values in all stay text",
    ]


def test_a_later_date_is_not_guessed_when_the_sample_showed_no_order():
    assert typed(["2024-01-02"] * SAMPLE_RECORDS + ["01/02/2024"])[-1] == "01/02/2024"


def test_a_column_that_is_empty_in_the_sample_stays_text(caplog):
    assert typed([None] * SAMPLE_RECORDS + ["5", "6"])[-3:] == [None, "5", "6"]
    assert caplog.messages == [
        f"{DOUBT}the column stays text, since the first 1000 records have no value for it"
    ]


def test_records_stream_after_the_sample():
    numbers = count()
    records = typed_records(({"n": str(number)} for number in numbers), KINDS)
    assert list(islice(records, SAMPLE_RECORDS + 2))[-1] == {"n": SAMPLE_RECORDS + 1}
    assert next(numbers) == SAMPLE_RECORDS + 2


@pytest.mark.parametrize(
    ("texts", "moments"),
    [
        (
            ["July 4, 2024 5:30 PM ET", "January 4, 2024 5:30pm E.T.", "2024-07-04 17:30 PT"],
            ["2024-07-04T17:30:00-04:00", "2024-01-04T17:30:00-05:00", "2024-07-04T17:30:00-07:00"],
        ),
        (["3. listopada 2024.", "5. siječnja 2024."], ["2024-10-03", "2024-01-05"]),
        (["3 listopada 2024", "5 stycznia 2024"], ["2024-11-03", "2024-01-05"]),
        (["3 พฤษภาคม 2567", "15 มกราคม พ.ศ. 2567"], ["2024-05-03", "2024-01-15"]),
        (["29/02/2567", "01/03/2567"], ["2024-02-29", "2024-03-01"]),
        (["2024-05-03", "2024-06-01", "2500-01-01"], ["2024-05-03", "2024-06-01", "2500-01-01"]),
    ],
)
def test_dates_are_read_in_their_own_season_language_and_era(texts, moments):
    assert typed(texts) == moments


@pytest.mark.parametrize(
    ("name", "texts", "why"),
    [
        ("date", ["3. listopada 2024."], "2024-10-03 in 'hr'"),
        ("date", ["1403/02/15", "1403/03/20"], "Persian or the Islamic calendar"),
        ("date", ["yesterday", "3 days ago", "May 3"], "does not say its year"),
        ("date", ["May 2024 5:30 PM"], "does not say its year, day"),
        ("date", ["May 3, 2024 5:30 PM CST"], "or zone"),
        ("price", ["from $5", "from $7"], "not just an amount"),
        ("cpu", ["AMD 5600", "AMD 7800"], "a price, a name or a measure"),
        ("needs", ["PHP 8.10", "PHP 7.4"], "a price, a name or a measure"),
        ("chart", ["TOP 10", "TOP 40"], "a price, a name or a measure"),
        ("range", ["120 KM", "90 KM"], "a price, a name or a measure"),
        ("price", ["1.250 د.ك", "3.500 د.ك"], "decimal point or"),
        ("price", ["120 shells", "5 shells"], "a known currency"),
    ],
)
def test_a_column_that_only_looks_typed_stays_text_with_a_warning(name, texts, why, caplog):
    assert typed(texts, name) == texts
    assert why in caplog.text


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("1,299元", 1299, "元"),
        ("５９．９元", 59.9, "元"),
        ("\u200f٩٬٠٢٥٫٥٠ ر.س", 9025.5, "ر.س"),
        ("1,299 ر.س", 1299, "ر.س"),
        ("120 บาท", 120, "บาท"),
        ("120 TL", 120, "TL"),
        ("PHP 1,200.00", 1200, "PHP"),
    ],
)
def test_amounts_in_other_scripts_and_rarer_currencies_are_prices(text, amount, currency):
    assert typed([text]) == [{"amount": amount, "currency": currency}]


def test_a_column_called_price_settles_that_a_code_is_a_currency():
    assert typed(["AMD 5600"], "sale_price") == [{"amount": 5600, "currency": "AMD"}]


def test_a_raised_digit_never_joins_its_number(caplog):
    assert typed(["513²", "$5²"], "coffee") == ["513²", "$5²"]
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["52.3k", "874", "12k", "1,234"], [52300, 874, 12000, 1234]),
        (["1,4 M", "980", "3,2 Mio."], [1400000, 980, 3200000]),
        (["1.2万", "3億2000万", "2.5B", "4.5 lakh"], [12000, 320000000, 2500000000, 450000]),
        (["12,5 тыс.", "3 mil"], [12500, 3000]),
    ],
)
def test_a_magnitude_is_part_of_its_number(texts, numbers):
    assert repr(typed(texts)) == repr(numbers)


def test_prices_with_magnitudes_stand_beside_plain_ones():
    texts = ["$950,000", "$1.2 million", "$2.4m", "$799K", "-$24.90"]
    assert [price["amount"] for price in typed(texts)] == [950000, 1200000, 2400000, 799000, -24.9]


def test_a_range_keeps_both_ends_and_its_period():
    assert typed(["$72,000 - $88,000 per year", "$90-110k", "$28/hr", "$800-1.2k"], "salary") == [
        {"amount": 72000, "currency": "$", "max_amount": 88000, "per": "year"},
        {"amount": 90000, "currency": "$", "max_amount": 110000, "per": None},
        {"amount": 28, "currency": "$", "max_amount": None, "per": "hour"},
        {"amount": 800, "currency": "$", "max_amount": 1200, "per": None},
    ]


def test_a_late_range_is_not_cut_to_fit_its_column():
    assert typed(["$5"] * SAMPLE_RECORDS + ["$5 - $9", "$5/month"])[-2:] == ["$5 - $9", "$5/month"]


def test_two_currencies_make_no_range():
    assert typed(["$5 - €9"]) == ["$5 - €9"]


@pytest.mark.parametrize("name", ["price", "old_price", "priceUSD"])
def test_a_price_has_one_shape_with_or_without_its_currency(name):
    assert typed(["48"], name) == [{"amount": 48, "currency": None}]
    assert typed(["48"], "price_count") == [48]


def test_structured_data_has_a_decimal_point_in_every_locale():
    assert typed(["1.759 EUR"], "price", {("price",)}) == [{"amount": 1.759, "currency": "EUR"}]
    assert typed(["24.900"], "weight", {("weight",)}) == [24.9]
    assert typed(["24,90"], "weight", {("weight",)}) == [24.9]


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("12–14 April 2025", "2025-04-12", "2025-04-14"),
        ("30 May – 2 June 2025", "2025-05-30", "2025-06-02"),
        ("June 5th - 7th, 2026", "2026-06-05", "2026-06-07"),
        ("Dec 30 - Jan 2, 2026", "2025-12-30", "2026-01-02"),
        ("25.03. - 27.03.2024", "2024-03-25", "2024-03-27"),
        ("12.–14. März 2025", "2025-03-12", "2025-03-14"),
        ("2021.01.23 - 02.03", "2021-01-23", "2021-02-03"),
        ("Monday 3 - Wednesday 5 June 2024", "2024-06-03", "2024-06-05"),
        ("Dec 30, 2024 - Jan 2", "2024-12-30", "2025-01-02"),
        ("2021/07/22-2021/09/23", "2021-07-22", "2021-09-23"),
        ("2025年4月12日～14日", "2025-04-12", "2025-04-14"),
        ("May - June 2024", "2024-05", "2024-06"),
        ("Monday, February 23, 2026 5–8 p.m.", "2026-02-23T17:00:00", "2026-02-23T20:00:00"),
        ("May 3, 2024, 11:00-2:00 pm", "2024-05-03T11:00:00", "2024-05-03T14:00:00"),
        ("2024-05-03 22:00-02:00", "2024-05-03T22:00:00", "2024-05-04T02:00:00"),
        ("3 May 2024 9am to 5pm CEST", "2024-05-03T09:00:00+02:00", "2024-05-03T17:00:00+02:00"),
    ],
)
def test_a_range_of_dates_is_an_interval_and_a_name_can_pick_one_end(text, start, end):
    assert typed([text], "date") == [f"{start}/{end}"]
    assert typed([text], "start_date") == [start]
    assert typed([text], "endDate") == [end]


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2024-05-03T23:30:00.000Z", "2024-05-03T23:30:00+00:00"),
        ("2024-05-03 23:30:00-05:00", "2024-05-03T23:30:00-05:00"),
        ("Fri, 03 May 2024 23:30:00 +0530", "2024-05-03T23:30:00+05:30"),
        ("3 May 2024 at 12:05 am (GMT+3)", "2024-05-03T00:05:00+03:00"),
        ("3:21pm On Mar 09, 2023", "2023-03-09T15:21:00"),
        ("mar. 5 mars 2024 à 20h30", "2024-03-05T20:30:00"),
        ("2024年5月3日 下午3:30", "2024-05-03T15:30:00"),
        ("Mon Mar 04 10:00:00 UTC 2024", "2024-03-04T10:00:00+00:00"),
        ("令和6年5月3日", "2024-05-03"),
    ],
)
def test_a_moment_keeps_its_time_and_zone(text, moment):
    assert typed([text]) == [moment]


def test_availability_has_the_names_of_schema_org():
    texts = ["Only 3 left in stock", "Nicht mehr lieferbar", "https://schema.org/PreSale"]
    assert typed(texts, "availability") == ["InStock", "OutOfStock", "PreOrder"]
    assert typed(texts, "note") == texts


def test_each_site_has_its_own_format_however_late_it_comes():
    records = [{"_source": "us", "n": "1,299.5"}] * SAMPLE_RECORDS
    records += [{"_source": "de", "n": "1.299"}, {"_source": "de", "n": "0,5"}]
    assert [row["n"] for row in typed_records(records, KINDS)][-3:] == [1299.5, 1299, 0.5]
