import sqlite3
from contextlib import closing

import pytest

from schemafilter.errors import InputError
from schemafilter.tables.read import read_records
from schemafilter.tables.write import write_records


def query(path, *statements):
    with closing(sqlite3.connect(path)) as database, database:
        return [database.execute(statement).fetchall() for statement in statements][-1]


def test_names_and_values_stay_data(tmp_path):
    name, value = 'a"); DROP TABLE notes; --', "'); DELETE FROM records; --"
    record = {name: value, "zip": "007", "n": 7, "price": {"amount": 4.5}, "tags": ["a"], "x": None}
    write_records([record], path := tmp_path / "what?.sqlite")
    assert list(read_records(path)) == [
        {name: value, "zip": "007", "n": 7, "price.amount": 4.5, "tags": ["a"], "x": None}
    ]


def test_only_the_table_records_is_replaced(tmp_path):
    write_records([{"title": "Walden", "year": 1854}], path := tmp_path / "a.db")
    query(path, "CREATE TABLE notes (text)", "INSERT INTO notes VALUES ('mine')")
    query(path, "CREATE VIEW titles AS SELECT title FROM records")
    assert write_records([{"title": "Emma"}], path) == 1
    assert query(path, "SELECT * FROM records, notes") == [("Emma", "mine")]
    write_records([], path)
    assert query(path, "SELECT * FROM titles") == []


def test_a_failure_leaves_the_old_table(tmp_path):
    write_records([{"title": "Walden"}], path := tmp_path / "a.sqlite")
    with pytest.raises(InputError, match="too many columns"):
        write_records([dict.fromkeys(map(str, range(33_000)), "x")], path)
    assert list(read_records(path)) == [{"title": "Walden"}]


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (path := tmp_path / "a.sqlite").write_text("my notes, and more of them")
    with pytest.raises(InputError, match="not a database"):
        write_records([{"title": "Walden"}], path)
    assert path.read_text() == "my notes, and more of them"


def test_names_that_differ_in_case_keep_their_values(tmp_path, caplog):
    write_records([{"price": "a", "Price": "b"}], path := tmp_path / "a.sqlite")
    assert list(read_records(path)) == [{"price": "a", "Price_": "b"}]
    assert "it is called 'Price_'" in caplog.text
