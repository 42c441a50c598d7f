import csv
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest

from schemafilter import InputError, OutputFormat, PluginError, Registry, load_plugins
from schemafilter.tables.read import read_records
from schemafilter.tables.terminal import render
from schemafilter.tables.write import write_records

BOOKS = [
    {"title": "Émile", "price": None, "authors": [], "pages": 501},
    {
        "title": 'The "Walden"\nreader',
        "price": {"amount": 4.5, "currency": "USD"},
        "authors": ["Thoreau", "Emerson"],
        "pages": None,
    },
]


@pytest.mark.parametrize("extension", ["jsonl", "json", "parquet", "JSONL"])
def test_nested_formats_give_the_records_back(tmp_path, extension):
    assert write_records(iter(BOOKS), tmp_path / f"a.{extension}") == 2
    assert list(read_records(tmp_path / f"a.{extension}")) == BOOKS


@pytest.mark.parametrize("extension", ["jsonl", "json", "csv", "tsv", "xlsx", "parquet", "txt"])
def test_no_records_make_a_file_that_reads_as_none(tmp_path, extension):
    assert write_records([], tmp_path / f"a.{extension}") == 0
    assert list(read_records(tmp_path / f"a.{extension}")) == []


def test_csv_has_dotted_columns_even_if_the_first_object_is_null(tmp_path):
    write_records(iter(BOOKS), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().decode() == (
        "title,price.amount,price.currency,authors,pages\r\n"
        "Émile,,,[],501\r\n"
        '"The ""Walden""\nreader",4.5,USD,"[""Thoreau"", ""Emerson""]",\r\n'
    )


FORMULAS = ["=1+1", "@SUM(A1)", "+A1", "-2+3+cmd|' /C calc'!A0", "-1*A1", " =1", "\t1", "'=1"]
PLAIN = [
    "-4.50",
    "-$4.50",
    "-20%",
    "-5 °C",
    "-1e-05",
    "+1 (555) 010-0199 ext. 4",
    "-",
    "a=b",
    "'90",
]


@pytest.mark.parametrize("text", FORMULAS + PLAIN)
def test_no_csv_cell_runs_but_numbers_and_phone_numbers_stay(tmp_path, text):
    write_records([{"=key": text}], tmp_path / "a.csv")
    with open(tmp_path / "a.csv", newline="", encoding="utf-8") as file:
        assert list(csv.reader(file)) == [["'=key"], ["'" + text if text in FORMULAS else text]]
    assert list(read_records(tmp_path / "a.csv")) == [{"=key": text}]


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    record = {"formula": "=1+1", "control": "a\x1b_x0041_", "price": 4.5, "id": 10**16 + 1}
    write_records([record], tmp_path / "a.xlsx")
    row = openpyxl.load_workbook(tmp_path / "a.xlsx").active[2]
    assert [cell.data_type for cell in row] == ["s", "s", "n", "s"]
    assert list(read_records(tmp_path / "a.xlsx")) == [{**record, "id": "10000000000000001"}]


def test_a_workbook_does_not_say_when_it_was_written(tmp_path):
    write_records(BOOKS, tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert {member.date_time[0] for member in archive.infolist()} == {1980}
        assert b"dcterms:modified" not in archive.read("docProps/core.xml")


def test_a_value_too_long_for_a_sheet_is_refused_rather_than_cut(tmp_path):
    with pytest.raises(InputError, match="a value of 'text' is over 32,767 characters"):
        write_records([{"text": "x" * 40_000}], tmp_path / "a.xlsx")
    assert list(tmp_path.iterdir()) == []


def test_a_parquet_column_takes_a_type_that_holds_all_its_values(tmp_path):
    write_records([{"n": 1, "mixed": 1}, {"n": 2.5, "mixed": "sold out"}], tmp_path / "a.parquet")
    table = pyarrow.parquet.read_table(tmp_path / "a.parquet")
    assert table.to_pydict() == {"n": [1.0, 2.5], "mixed": ["1", "sold out"]}


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.xlsx"])
def test_an_error_on_the_way_leaves_the_old_file(tmp_path, name):
    def records():
        yield BOOKS[0]
        raise KeyError("lost")

    (tmp_path / name).write_text("old")
    with pytest.raises(KeyError):
        write_records(records(), tmp_path / name)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "old"}


def test_a_pipe_gets_json_lines_that_split_only_between_records(capsys):
    write_records([{"a": "é\u2028"}, {"a": "\udce9"}], None)
    assert capsys.readouterr().out == '{"a": "é\\u2028"}\n{"a": "\\udce9"}\n'


def test_json_lines_need_no_heavy_import():
    code = (
        "import sys; from schemafilter.tables.write import write_records; write_records([], None);"
        "print(sorted({'rich', 'numpy', 'pyarrow', 'openpyxl'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_table_shows_markup_and_escape_sequences_as_text(capsys):
    write_records([{"title": "[bold]Hi\x1b[2J", "tags": ["a", "b"]}], None, "table")
    assert capsys.readouterr().out.splitlines() == [
        "title          tags",
        "───────────────────",
        "[bold]Hi [2J   a; b",
    ]


def test_a_narrow_terminal_says_what_it_leaves_out():
    records = [{"_page": "1.html", "title": "A very long title indeed", "price": "$4.50"}] * 2
    assert render(records, 22, more=3).splitlines()[2:] == [
        "A very long t…   $4.50",
        "A very long t…   $4.50",
        "",
        "Not shown: 3 more records; the fields _page. Use -o FILE or --format jsonl.",
    ]


def test_one_record_on_a_terminal_is_a_line_per_field():
    assert render([{"title": "Walden", "pages": 352}], 40) == "title  Walden\npages  352\n"


def test_an_unknown_format_or_extension_gets_a_hint(tmp_path):
    with pytest.raises(InputError, match="Did you mean 'csv'"):
        write_records(BOOKS, None, "cvs")
    with pytest.raises(InputError, match=r"a\.xls: no format has this extension.*\.xlsx"):
        write_records(BOOKS, tmp_path / "a.xls")


def test_the_format_overrides_the_extension(tmp_path):
    write_records(BOOKS, tmp_path / "a.csv", "json")
    assert json.loads((tmp_path / "a.csv").read_bytes()) == BOOKS


def test_a_plugins_failing_format_is_blamed(tmp_path):
    registry = Registry(formats={"bad": OutputFormat("bad", lambda records, stream: 1 / 0)})
    with pytest.raises(PluginError, match="the format 'bad' failed"):
        write_records(BOOKS, tmp_path / "a", "bad", offered=registry.formats.values())


def test_the_example_in_the_docs_gives_the_output_in_the_docs(tmp_path):
    page = (Path(__file__).parents[2] / "docs/plugins/output-format.md").read_text("utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    (tmp_path / "markdown_format.py").write_text(blocks["python"])
    records = [
        {"_page": "1.html", "title": "Walden", "price": "$4.50"},
        {"_page": "1.html", "title": "Either|Or", "price": None},
    ]
    registry = load_plugins([str(tmp_path / "markdown_format.py")])
    assert write_records(records, tmp_path / "books.md", offered=registry.formats.values()) == 2
    assert (tmp_path / "books.md").read_text() == blocks["markdown"]
