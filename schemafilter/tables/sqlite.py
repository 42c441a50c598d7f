"""SQLite, in and out. The records are one table, and the rest of a database is left alone."""

from __future__ import annotations

import logging
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, Any

from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.tables.flat import flattened, list_in
from schemafilter.tables.write import Records

log = logging.getLogger("schemafilter")

TABLE = "records"
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"


def write_sqlite(records: Records, stream: IO[bytes]) -> None:
    """Write a new database."""
    with tempfile.TemporaryDirectory() as folder:
        replace_table(records, path := Path(folder, "records.sqlite"))
        with path.open("rb") as database:
            shutil.copyfileobj(database, stream)


def replace_table(records: Records, path: StrPath) -> None:
    """The database is locked only once all records are there, and a failure changes nothing."""
    try:
        with flattened(records) as (header, rows), closing(sqlite3.connect(path)) as database:
            database.execute("BEGIN IMMEDIATE")
            if header:
                # Without declared types, SQLite keeps "007" a text and 7 a number.
                database.execute(f"DROP TABLE IF EXISTS {TABLE}")
                database.execute(f"CREATE TABLE {TABLE} ({', '.join(_columns(header))})")
                insert = f"INSERT INTO {TABLE} VALUES ({', '.join('?' * len(header))})"
                database.executemany(insert, (list(map(_storable, row)) for row in rows))
            else:  # The columns stay, so that the user's views and queries still run.
                database.execute(f"CREATE TABLE IF NOT EXISTS {TABLE} (_page)")
                database.execute(f"DELETE FROM {TABLE}")
            database.commit()
    except sqlite3.Error as error:
        raise InputError(f"{os.fspath(path)}: cannot write the table {TABLE} ({error})") from error


def _columns(header: list[str]) -> Iterator[str]:
    """SQLite takes names that differ only in case for one."""
    taken: set[str] = set()
    for given in header:
        name = _storable(given).replace("\0", "")
        while name.lower() in taken:
            name += "_"
        if name != given:
            log.warning("SQLite cannot have a column %r here, so it is called %r", given, name)
        taken.add(name.lower())
        yield _quoted(name)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _storable(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell.encode("utf-8", "backslashreplace").decode()
    return str(cell) if isinstance(cell, int) and abs(cell) >= 1 << 63 else cell


def read_sqlite(name: str) -> Iterator[dict[str, Any]]:
    """Read the table ``records``, or else the only table."""
    try:
        address = f"{Path(name).absolute().as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as database:
            tables = [table for (table,) in database.execute(_TABLES)]
            if TABLE not in tables and len(tables) != 1:
                raise InputError(f"{name}: no table is called {TABLE}. It has: {', '.join(tables)}")
            table = TABLE if TABLE in tables else tables[0]
            rows = database.execute(f"SELECT * FROM {_quoted(table)}")
            keys = [column[0] for column in rows.description]
            yield from (dict(zip(keys, map(_value, row), strict=True)) for row in rows)
    except sqlite3.Error as error:
        raise InputError(f"{name}: not a readable SQLite file ({error})") from error


def _value(cell: Any) -> Any:
    if isinstance(cell, bytes):
        return cell.hex()
    return list_in(cell) if isinstance(cell, str) else cell
