from pathlib import Path

import pytest

from schemafilter import amount_in, find_all, same_value
from schemafilter.values.finding import KINDS, nth_value, spans_in, values_in


@pytest.mark.parametrize(
    ("kind", "text", "values"),
    [
        ("price", "Offers over $1.2 million, was $1.4M", ["$1.2 million", "$1.4M"]),
        ("price", "The range is $72,000 - $88,000 per year.", ["$72,000 - $88,000 per year"]),
        ("price", "Refund: -$24.90", ["-$24.90"]),
        ("price", "Lamp - $24.90", ["$24.90"]),
        ("price", "178 Kč měsíčně, nebo 4 290 Kč", ["178 Kč měsíčně", "4 290 Kč"]),
        ("price", "価格1億2,000万円から", ["1億2,000万円"]),
        ("price", "10 € 20 €", ["10 €", "20 €"]),
        ("price", "Pack of 2 $10", ["$10"]),
        ("price", "Size 42 - 19,99 €", ["19,99 €"]),
        ("price", "$20 - 30% off", ["$20"]),
        ("price", "AMD 5600, TOP 10, R 1 395 000", ["R 1 395 000"]),
        ("number", "52.3k points, 5 kg, 12 m", ["52.3k", "5", "12"]),
        ("number", "at -33.45, -70.66", ["-33.45", "-70.66"]),
        ("number", "3-5 of MH400 at 19:30 on 2024-05-03", ["3", "5"]),
        ("date", "by Ann | Fri, 3 May 2024 at 7:30 pm EDT | 2", ["Fri, 3 May 2024 at 7:30 pm EDT"]),
        (
            "date",
            "Posted 3 days ago, vor 2 Stunden, 5分前",
            ["3 days ago", "vor 2 Stunden", "5分前"],
        ),
        ("date", "5 out of 12 Pro, 7.5/10", []),
        ("day", "03/15/2025 10:15 AM", ["03/15/2025"]),
        ("time", "Doors 19.30 Uhr, show 8pm-10pm", ["19.30 Uhr", "8pm-10pm"]),
        ("time", "2016/04/23 - 14:00", ["14:00"]),
        ("rating", "Rated 4.5 out of 5 stars on 3/5/2024", ["4.5 out of 5 stars"]),
        ("phone", "+49 30 288 777 07 or (415) 263-9024", ["+49 30 288 777 07", "(415) 263-9024"]),
        ("phone", "03.05.2024 10 people", []),
        ("email", "Write to ann.lee@shop.example.", ["ann.lee@shop.example"]),
        ("code", "SKU: SS24-SD-3.0, in 2024", ["SS24-SD-3.0"]),
    ],
)
def test_values_are_found_whole(kind, text, values):
    assert find_all(kind, text) == values == values_in(text).get(kind, [])
    assert [text[start:end] for start, end in spans_in(text).get(kind, [])] == values
    assert nth_value(kind, text, len(values)) == ""


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("InStock", "In stock|10 in stock|Back in stock!|In stock, ships soon|Sofort lieferbar"),
        (
            "InStock",
            "Free returns, no fuss: in stock|https://schema.org/LimitedAvailability|在庫あり",
        ),
        ("OutOfStock", "Not currently in stock|Back in stock soon|0 in stock|In stock: No"),
        ("OutOfStock", "In stock: 0|Email me when back in stock|Nicht mehr lieferbar|out-of-stock"),
        (
            "OutOfStock",
            "Bald wieder lieferbar|N'est plus en stock|Нет в наличии|Není skladem|没有货",
        ),
        ("MadeToOrder", "http://schema.org/MadeToOrder|Made to order"),
        ("Reserved", "https://schema.org/Reserved"),
        (None, "All rights reserved|Not sold out|Stock photos"),
    ],
)
def test_availability_understands_denials(name, texts):
    for text in texts.split("|"):
        assert find_all("availability", text) == [name] * bool(name), text


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("piece", ["1", "1 ", "1,", "1-", "a.", "$", "May ", "A1-"])
def test_a_long_run_of_one_piece_is_read_to_its_end(kind, piece):
    assert all(value in piece * 3000 for value in find_all(kind, piece * 3000))


def test_the_amount_of_a_text_has_its_sign_and_magnitude():
    texts = ["from $1.2 million", "1.299 €", "-$24.90", "12€99", "0.125", "n/a"]
    assert list(map(amount_in, texts)) == [1_200_000, 1299, -24.9, 12.99, 0.125, None]


@pytest.mark.parametrize(
    ("first", "second", "strictly", "loosely"),
    [
        ("$1,299.00", "1.299 USD", True, True),
        ("1.2k", "1200", True, True),
        ("3. Mai 2025", "05/03/2025", True, True),
        ("2025-05-03T10:00:00Z", "3 May 2025 12:00 CEST", True, True),
        ("(415) 263-9024", "415.263.9024", True, True),
        ("Sold out", "OutOfStock", True, True),
        ("https://A.example/caf%C3%A9", "https://a.example/café", True, True),
        ("$4", "4.00", False, True),
        ("Walden", "WALDEN", False, True),
        ("/b/7", "https://a.example/b/7", False, True),
        ("$4", "€4", False, False),
        ("$4/month", "$4/year", False, False),
        ("007", "7", False, False),
        ("-5", "5", False, False),
        ("01/02/2024", "02/01/2024", False, False),
        ("3 May 2025", "3 May 2025 10:00", False, False),
        ("12 in stock", "3 in stock", False, False),
    ],
)
def test_two_spellings_of_one_value_are_the_same(first, second, strictly, loosely):
    for pair in ((first, second), (second, first)):
        assert (same_value(*pair), same_value(*pair, loosely=True)) == (strictly, loosely)


def test_the_example_in_the_manual_is_true():
    page = (Path(__file__).parents[2] / "docs/typed-values.md").read_text("utf-8")
    exec(page.split("```python")[1].split("```")[0])


def test_a_friday_is_no_price_in_francs():
    assert find_all("price", "Fr. 25.09.2026, Eintritt Fr. 25.50") == ["Fr. 25.50"]
