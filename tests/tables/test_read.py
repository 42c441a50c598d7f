import codecs
import datetime
import gzip
import json
import sys
import zipfile

import openpyxl
import pytest

from schemafilter import InputError
from schemafilter.tables.read import is_record_file, read_records

BOOKS = [{"title": "Émile", "price": "4,50"}, {"title": "Walden, annotated", "price": None}]
CSV = 'title,price\nÉmile,"4,50"\n"Walden, annotated",\n'
LINES = "".join(json.dumps(book, ensure_ascii=False) + "\n" for book in BOOKS)


@pytest.fixture
def read(tmp_path):
    def read(content, name="books.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_records(tmp_path / name))

    return read


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        CSV.encode("utf-8-sig"),
        CSV.encode("cp1252"),
        CSV.encode("utf-16"),
        codecs.BOM_UTF16_BE + CSV.encode("utf-16-be"),
        gzip.compress(CSV.encode(), mtime=0),
        "title;price\nÉmile;4,50\nWalden, annotated;\n",
        "title\tprice\nÉmile\t4,50\nWalden, annotated\t\n",
        "sep=|\ntitle|price\nÉmile|4,50\nWalden, annotated|\n",
        "Our books\n\n" + CSV,
        "Our books, as of May;\n;\ntitle;price\nÉmile;4,50\n;\nWalden, annotated;\n\n",
        'title, price,,\nÉmile, "4,50",,\n"Walden, annotated"\n',
        'title,price\nÉmile,"4,50"\ntitle,price\n"Walden, annotated",\n',
        f"```csv\n{CSV}```\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == BOOKS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("books.jsonl", LINES),
        ("books.JSONL", codecs.BOM_UTF8 + LINES.replace("\n", "\r\n\r\n").encode()),
        ("books.jsonl", LINES.encode("utf-16")),
        ("books.jsonl", LINES.replace("null", "NaN")),
        ("books.jsonl", json.dumps(BOOKS)),
        ("books.json", LINES),
        ("books.json", json.dumps(BOOKS, indent=2)),
        ("books.json", json.dumps(BOOKS[:1]) + json.dumps(BOOKS[1:])),
        ("books.json", json.dumps({"count": 2, "errors": [], "data": {"items": BOOKS}})),
        ("books", LINES),
    ],
)
def test_json_reads_the_same_however_it_was_saved(read, name, content):
    assert read(content, name) == BOOKS


def test_records_come_before_the_file_is_read_to_its_end(tmp_path):
    (tmp_path / "cut.json").write_text('[{"a": 1},\n{"a": ')
    records = read_records(tmp_path / "cut.json")
    assert next(records) == {"a": 1}
    with pytest.raises(InputError, match=r"cut\.json: not valid JSON at line 2"):
        next(records)


def test_cyrillic_in_a_legacy_encoding_is_read_with_a_warning(read, caplog):
    titles = ["Война и мир", "Преступление и наказание", "Мастер и Маргарита", "Мёртвые души"]
    content = "\n".join(["название", *titles]).encode("cp1251")
    assert read(content) == [{"название": title} for title in titles]
    assert "which is a guess" in caplog.text


def test_surplus_cells_and_twin_columns_are_kept(read, caplog):
    assert read("a,a,\nw,x,\ny,z,,more\nw,w\n") == [
        {"a": "w", "a_2": "x"},
        {"a": "y", "a_2": "z", "column_4": "more"},
        {"a": "w", "a_2": "w"},
    ]
    assert "row 3 has more cells than the header" in caplog.text
    assert "two columns are called 'a'" in caplog.text


def test_a_total_row_is_kept_with_a_warning(read, caplog):
    assert read("item,n\npen,2\nTotal,2\n")[-1] == {"item": "Total", "n": "2"}
    assert "Not sure that row 3 of" in caplog.text


def test_a_quotation_mark_in_unquoted_tsv_is_a_character(read):
    content = 'title\tsize\n"Walden" revisited\t5"x7"\n'
    assert read(content, "a.tsv") == [{"title": '"Walden" revisited', "size": '5"x7"'}]


def test_one_column_is_not_cut_at_a_character_in_its_values(read):
    titles = ["Home | Shop", "Help | Shop", "Jobs | Shop"]
    assert read("\n".join(["title", *titles])) == [{"title": title} for title in titles]


def test_a_very_long_cell_is_read(read):
    assert read("a,b\nx," + "y" * 200_000) == [{"a": "x", "b": "y" * 200_000}]


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", ""), ("a.csv", "a,b\n"), ("a.json", "[]"), ("a.jsonl", "\n")]
)
def test_an_empty_file_has_no_records(read, name, content):
    assert read(content, name) == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'a,b\nx,"open\ny,z\n', "the row at line 2 does not end properly"),
        ("a.csv", "Walden,$4.50\nFaust,$7.00\n", "'$4.50' looks like a value. Add a header row"),
        ("a.csv", "a\né\né\n".encode() + b"\xe9\n", "line 4 is not UTF-8, though other lines are"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\x00\x00\x00\r\x01\x02", "a binary file"),
        ("a.csv", "<!doctype html><p>Hello", "this is markup, not records"),
        ("a.jsonl", '{"a": 1}\n{"a": 2}\n{a: 3}\n', "not valid JSON at line 3, near 'a: 3}'"),
        ("a.jsonl", '{"a": 1}\n"text"\n', 'line 2: a record must be a JSON object, not "text"'),
        ("a.json", '[{"a": 1},', "the file ends too early"),
        ("a.json", '{"new": [{"a": 1}], "old": [{"a": 2}]}', "under 'new' and 'old'"),
        ("a.json", '{"a": {"0": 1}, "b": {"0": 2}}', "could be rows or columns"),
        ("a.json", '{"format": "schemafilter-baseline/1"}', "baseline/1 file, not records"),
        ("a.jsonl.gz", gzip.compress(LINES.encode(), mtime=0)[:-9], "cannot read it"),
        ("a.xlsx", b"PK\x03\x04 cut short", "not a readable XLSX workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0 old", "an old or encrypted Excel file"),
        ("a.parquet", b"PAR1 cut short", "not a readable Parquet file"),
    ],
)
def test_a_damaged_or_ambiguous_file_names_the_cause(read, name, content, message):
    with pytest.raises(InputError) as caught:
        read(content, name)
    assert name in str(caught.value)
    assert message in str(caught.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"none\.csv: cannot read it \(No such file"):
        list(read_records(tmp_path / "none.csv"))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        sheet["D4"].number_format = "00000"
    book.save(path)
    return path


def test_a_workbook_gives_numbers_dates_and_postcodes(tmp_path):
    rows = [
        ["Stock list"],
        [],
        ["title", "price", "added", "zip"],
        ["Walden", 4.5, datetime.date(2017, 3, 5), 1742],
    ]
    path = workbook(tmp_path / "a.xlsx", notes=[["From Ann"], ["Do not edit"]], stock=rows)
    expected = {"title": "Walden", "price": 4.5, "added": "2017-03-05", "zip": "01742"}
    assert list(read_records(path)) == [expected]


def test_two_sheets_with_tables_are_ambiguous(tmp_path):
    rows = [["a", "b"], ["x", "y"]]
    with pytest.raises(InputError, match="the sheets 'new' and 'old' each hold a table"):
        list(read_records(workbook(tmp_path / "a.xlsx", new=rows, old=rows)))


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("a", "")
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(InputError, match=r"pip install 'schemafilter\[xlsx\]'"):
        list(read_records(tmp_path / "a.xlsx"))


def test_record_files_are_told_from_pages_by_name():
    names = ["a.CSV", "a.jsonl.gz", "a.html", "a.html.gz"]
    assert [is_record_file(name) for name in names] == [True, True, False, False]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_long_array_is_read_right_whatever_looks_like_a_record_inside_it(tmp_path, indent):
    records = [
        {"name": f'Lens }}, {{"name": {n}', "kit": [{"name": "cap"}, {"name": "hood"}] * (n % 3)}
        for n in range(3000)
    ]
    text = json.dumps([*records, {"name": float("nan")}, *records], indent=indent)
    (tmp_path / "lenses.json").write_text(text)
    assert list(read_records(tmp_path / "lenses.json")) == [*records, {"name": None}, *records]


@pytest.mark.parametrize(
    ("codec", "text"),
    [
        ("cp1252", "£5"),
        ("cp1252", "Crème <meta charset=koi8-r>"),
        ("cp1250", "Zażółć gęślą jaźń książka kosztuje 5 zł"),
        ("cp1254", "İstanbul şehir ağacı ve ışık"),
    ],
)
def test_a_spreadsheet_keeps_its_letters_in_any_latin_encoding(read, codec, text):
    assert read(f"id,text\n1,{text}\n".encode(codec), "a.csv") == [{"id": "1", "text": text}]


def test_two_encodings_are_refused_when_the_legacy_one_comes_first(read):
    with pytest.raises(InputError, match="line 2 is not UTF-8"):
        read("id,text\n1,Crème\n".encode("cp1252") + "2,brûlée\n".encode(), "a.csv")


def test_records_after_an_array_are_not_lost(read):
    assert read('[{"a": 1}]\n{"a": 2}\n[{"a": 3}]', "a.json") == [{"a": 1}, {"a": 2}, {"a": 3}]


def test_half_of_an_emoji_does_not_spoil_the_file(read):
    assert read('[{"a": "ok"}, {"a": "\\ude00"}]', "a.json") == [{"a": "ok"}, {"a": "\ude00"}]


def test_json_that_is_nested_too_deep_is_refused(read):
    with pytest.raises(InputError, match="too deep"):
        read('[{"a": ' + "[" * 25_000 + "]" * 25_000 + "}]", "a.json")


def test_brackets_in_text_are_no_nesting(read):
    records = [{"n": n, "text": "[" * 100} for n in range(100)]
    assert read(json.dumps(records), "a.json") == records


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("Name;Preis, netto\nAhorn;3,50\nBirke;4,50\n", {"Name": "Ahorn", "Preis, netto": "3,50"}),
        ("a, b;c, d\nx, y;3,50\nv, w;4,50\n", {"a, b": "x, y", "c, d": "3,50"}),
        ("a,b\nx,y,z,u\nk,l,m,n\n", {"a": "x", "b": "y", "column_3": "z", "column_4": "u"}),
    ],
)
def test_decimal_commas_and_a_short_header_do_not_shift_the_table(read, content, first):
    rows = read(content)
    assert (len(rows), rows[0]) == (2, first)
