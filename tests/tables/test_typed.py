from itertools import count, islice

import pytest

from schemafilter.tables.typed import SAMPLE_RECORDS, typed_records
from schemafilter_kinds import register_kinds

KINDS = register_kinds()


def typed(values, name="value"):
    return [record[name] for record in typed_records(({name: value} for value in values), KINDS)]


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
        ("value", ["yesterday", "3 days ago", "Monday", "May 3"]),
        ("value", ["3-5 May 2024", "May 3 - June 5, 2024"]),
        ("value", ["May 2024 5:30 PM"]),
        ("value", ["from $5", "$5 - $10", "$5/month", "$1.2M"]),
        ("value", ["5 kg", "45%", "12 m"]),
        ("value", ["1984", "Walden", "Emma"]),
        ("value", ["2011 Honda Civic", "2012 Nissan March"]),
    ],
)
def test_identifiers_relative_dates_and_values_that_say_more_stay_text(name, texts, caplog):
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
    assert warning.startswith(f"the column value stays text: {why}")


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
        "value: 'N/A' is not a number, so it stays text",
        "value: 3 values in all stay text",
    ]


def test_a_later_date_is_not_guessed_when_the_sample_showed_no_order():
    assert typed(["2024-01-02"] * SAMPLE_RECORDS + ["01/02/2024"])[-1] == "01/02/2024"


def test_a_column_that_is_empty_in_the_sample_stays_text(caplog):
    assert typed([None] * SAMPLE_RECORDS + ["5", "6"])[-3:] == [None, "5", "6"]
    assert caplog.messages == [
        "the column value stays text: the first 1000 records have no value for it"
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
