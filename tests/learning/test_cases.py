"""Small sites on which a wrong value once came out without a word. The model is fitted on none."""

from pathlib import Path

import pytest

import schemafilter

CASES = Path(__file__).parent.parent.parent / "fixtures/cases"


def extract(case, fields=None, **options):
    return schemafilter.extract(CASES / case, fields=fields, visual="off", jobs=1, **options)


def euros(*amounts):
    return [{"amount": amount, "currency": "EUR"} for amount in amounts]


ASKED = [
    (
        "absent-link-takes-another",
        "meeting,agenda_url,minutes_url",
        [None] * 4 + ["/f/4-minutes.pdf"],
    ),
    ("number-before-its-label", "name,bedrooms,bathrooms", ["2"]),
    ("number-before-its-label", "name,bedrooms,area", ["214 m²"]),
    ("other-bylines", "title,author", ["Mira Dalton", "Owen Reyes", "Priya Hale"]),
    ("rating-takes-review-count", "title,review_count,rating", ["4.2", "4.3"]),
    ("rating-takes-review-count", "title,rating,review_count", ["368", "25"]),
    ("shadow-dom", "name,price", ["$24.90", "$31.90", "$52.90"]),
    ("minus-sign-dropped", "name,latitude", ["-33.4512345"]),
    ("thousands-suffix-dropped", "title,score", ["113k", "64.2k"]),
    ("product-group", "name,price,sku,availability", ["OutOfStock"] * 3),
    ("second-product-stock", "name,sku", ["LM-000", "LM-100"]),
    ("strikethrough-price", "name,old_price,price", ["40.00 EUR", "41.00 EUR"]),
    ("strikethrough-price", "name,price,old_price", ["60.00 EUR", "61.00 EUR"]),
]
TYPED = [
    ("published-updated", "title,date,date_modified", ["2025-06-18", None, "2025-07-01"]),
    ("date-loses-time", "meeting,date", ["2025-03-13T09:00:00"]),
    ("date-offset", "name,date", ["2024-05-03T23:30:00+02:00"]),
    (
        "date-range",
        "name,end_date,start_date",
        ["2025-04-12", "2025-05-30", "2025-06-07", "2025-06-21"],
    ),
    ("date-range", "name,start_date,end_date", ["2025-04-14", "2025-06-02", "2025-06-08"]),
    ("instalment-price", "name,price", [{"amount": 4290, "currency": "Kč"}]),
    ("price-decimal-point", "name,price", euros(1.759, 1.769, 1.779)),
    ("variant-offers", "name,price", [{"amount": 109, "currency": "$"}]),
]


@pytest.mark.parametrize(
    ("case", "fields", "expected", "typed"),
    [(*c, False) for c in ASKED] + [(*c, True) for c in TYPED],
)
def test_the_last_asked_column_opens_with_the_right_values(case, fields, expected, typed):
    records = extract(case, fields, typed=typed)
    assert [record[fields.split(",")[-1]] for record in records[: len(expected)]] == expected


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("button-and-share-clutter", {"title", "url", "date"}),
        ("price-named-after-city", {"title", "url", "price"}),
        ("wrong-column-names/ads.html", {"title", "url", "date"}),
        ("padded-results", {"title", "url", "price", "date", "section"}),
        ("cell-fraction", {"athlete", "height", "year"}),
    ],
)
def test_a_plain_table_has_these_columns_and_no_others(case, expected):
    assert set(extract(case)[0]) == {"_page", *expected}


@pytest.mark.parametrize(
    ("case", "row", "expected"),
    [
        ("wrong-column-names/table.html", 0, {"title": "Ferry January 2024 Board Session"}),
        ("cell-parts", 1, {"team": "Birch-Volt"}),
        ("script-links", 0, {"url": "https://jobs.example/vacancy/4100"}),
        ("rdfa", 0, {"sku": "LM-000", "availability": "OutOfStock"}),
        ("date-offset", 0, {"date": "2024-05-03T23:30:00+02:00"}),
    ],
)
def test_a_plain_table_has_these_values(case, row, expected):
    assert extract(case)[row].items() >= expected.items()


def test_a_date_inside_the_title_is_not_the_date():
    assert extract("wrong-column-names/table.html")[0]["date"].startswith("Jan 9, 2024")


def test_ingredients_in_several_groups_are_one_list():
    assert [
        len(row["ingredients"]) for row in extract("ingredient-groups", "name,ingredients")
    ] == [7, 5, 7]


def test_a_body_in_several_containers_is_whole_and_has_no_advert():
    for record in extract("body-in-chunks", "title,body"):
        assert record["body"].count(".") == 6 and "Advertisement" not in record["body"]


def test_pay_is_found_in_prose_beside_other_sums():
    assert extract("salary-in-prose", "title,salary")[0]["salary"].startswith("$72,000 - $88,000")


def test_two_spellings_of_one_price_are_no_contradiction():
    records = extract("price-decimal-point-shown", "name,price", typed=True)
    assert (records[0]["price"]["amount"], records.doubts) == (24.9, [])


def test_a_second_table_is_taken_or_doubted():
    records = extract("second-table-left-out", "title,date")
    assert len(records) == 11 or any("--region" in (doubt.remedy or "") for doubt in records.doubts)


def test_the_order_of_the_pages_does_not_change_the_table():
    pages = sorted((CASES / "order-dependence").iterdir())
    forward, backward = (
        schemafilter.extract(order, visual="off") for order in (pages, pages[::-1])
    )
    assert [list(row.items()) for row in forward] == [list(row.items()) for row in backward[::-1]]


def test_tables_with_other_headers_are_other_templates(tmp_path):
    extract("mixed-tables", output=f"{tmp_path}/", format="csv")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["car.csv", "job.csv"]


def test_a_field_of_every_second_page_is_learned(tmp_path):
    for page in range(40):
        recall = "<span class=recall>Recalled {}</span>" * (page % 2)
        items = (
            f"<li><h3>Kettle {page}-{n}</h3> <b>${n}.50</b> {recall.format(n)}</li>"
            for n in range(6)
        )
        (tmp_path / f"{page:02}.html").write_text(f"<h1>Kettles</h1><ul>{''.join(items)}</ul>")
    assert sum(bool(row["recall"]) for row in schemafilter.extract(tmp_path, jobs=1)) == 120
