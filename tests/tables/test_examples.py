import datetime

import pytest

from schemafilter.doubts import doubts_raised
from schemafilter.errors import InputError
from schemafilter.tables.examples import Examples, read_examples
from schemafilter.tables.write import write_records


def test_a_mapping_is_one_partial_record():
    assert read_examples({"price": " $4 "}) == Examples(
        ["price"], [{"price": "$4"}], ["the example"], False
    )


def test_a_csv_is_read_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "fixes.csv"
    text = 'My fixes;;;\r\n;;;\r\n_page;Título;No. of pages;new\r\na.html;"Two\nlines";;\r\n'
    path.write_bytes((text + "b.html;;;\r\n;Café;12;\r\n").encode("cp1252"))
    assert read_examples(path) == Examples(
        ["Título", "No. of pages", "new"],
        [{"_page": "a.html", "Título": "Two\nlines"}, {"Título": "Café", "No. of pages": "12"}],
        [f"{path} row 4", f"{path} row 6"],
        True,
    )


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.jsonl", "a.parquet"])
def test_our_own_output_comes_back_as_its_columns(tmp_path, name):
    price = {"amount": 4.5, "currency": "$"}
    record = {"_source": "s", "title": "=Walden", "price": price, "authors": ["Ann", "Bo"]}
    write_records([record, dict.fromkeys(record) | {"title": "Emma"}], tmp_path / name)
    examples = read_examples(tmp_path / name)
    assert examples.columns == ["title", "price", "authors"]
    assert examples.rows == [
        {"title": "=Walden", "price": "4.5 $", "authors": ["Ann", "Bo"]},
        {"title": "Emma"},
    ]


def test_dates_and_numbers_of_a_workbook_are_text(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["day", "stock", "weight", "discount"])
    book.active.append([datetime.date(2025, 5, 3), 0, 0.1 + 0.2, 0.15])
    book.active["D2"].number_format = "0%"
    book.save(tmp_path / "a.xlsx")
    assert read_examples(tmp_path / "a.xlsx").rows == [
        {"day": "2025-05-03", "stock": "0", "weight": "0.3", "discount": "15%"}
    ]


def test_a_dataframe_gives_its_rows_without_the_gaps():
    pandas = pytest.importorskip("pandas")
    days = pandas.to_datetime(["2025-05-03", None])
    frame = pandas.DataFrame({"title": ["Walden", "Emma"], "year": [None, 1815], "day": days})
    assert read_examples(frame.set_index("title")).rows == [
        {"title": "Walden", "day": "2025-05-03"},
        {"title": "Emma", "year": "1815"},
    ]


def test_a_number_that_a_spreadsheet_rounded_is_left_out_with_a_doubt():
    with doubts_raised() as doubts:
        examples = read_examples([{"title": "Walden", "isbn": "9.78014E+12"}])
    assert (examples.columns, examples.rows) == (["title", "isbn"], [{"title": "Walden"}])
    assert [doubt.field for doubt in doubts] == ["isbn"]


def test_a_file_without_rows_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("title,price\n")
    with pytest.raises(InputError, match="no example in it"):
        read_examples(tmp_path / "a.csv")
