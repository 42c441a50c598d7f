"""Excel workbooks, in and out."""

from __future__ import annotations

import datetime
import errno
import io
import os
import re
import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import IO, Any

from lxml import etree

from schemafilter.errors import InputError
from schemafilter.tables.extras import need
from schemafilter.tables.flat import flattened
from schemafilter.tables.grid import SAMPLE_ROWS, Numbered, Row, records_of
from schemafilter.tables.write import Records

# Excel's own limits.
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767
MOST_DIGITS = 15

# XML cannot hold these characters, so the format spells them as _x001B_.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_TIMES = re.compile(rb"<dcterms:(created|modified)\b.*?</dcterms:\1>")


def write_xlsx(records: Records, stream: IO[bytes]) -> None:
    openpyxl = need("openpyxl", "xlsx")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("records")
    sheet.freeze_panes = "A2"

    def cell(value: Any, column: str) -> Any:
        if isinstance(value, int) and abs(value) >= 10**MOST_DIGITS:
            value = str(value)
        if not isinstance(value, str):
            return value
        value = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
        if len(value) > MOST_CHARACTERS:
            raise _too_large(f"a value of {column!r} is over {MOST_CHARACTERS:,} characters")
        made = openpyxl.cell.WriteOnlyCell(sheet, value)
        made.data_type = "s"  # Text, even if it starts with "=".
        return made

    with flattened(records) as (header, rows), tempfile.TemporaryFile() as draft:
        if len(header) > MOST_COLUMNS:
            raise _too_large(f"there are over {MOST_COLUMNS:,} columns")
        # Left to itself, openpyxl would keep its archive open if writing failed.
        with _cleaning_up(sheet), zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            sheet.append([cell(title, title) for title in header])
            for number, row in enumerate(rows, 2):
                if number > MOST_ROWS:
                    raise _too_large(f"there are over {MOST_ROWS - 1:,} records")
                sheet.append(list(map(cell, row, header)))
            openpyxl.writer.excel.ExcelWriter(book, archive).save()
        _copy_without_times(draft, stream)


@contextmanager
def _cleaning_up(sheet: Any) -> Iterator[None]:
    """openpyxl has no way to give up a sheet, and would print a traceback on collecting it."""
    try:
        yield
    except BaseException as error:
        writer = sheet._writer
        for step in (sheet.close, writer.close, writer.cleanup) if writer else ():
            with suppress(Exception):
                step()
        if isinstance(error, etree.SerialisationError):  # lxml calls a full disk "IO_ENOSPC".
            number = getattr(errno, str(error).removeprefix("IO_"), errno.EIO)
            raise OSError(number, os.strerror(number)) from None
        raise


def _too_large(what: str) -> InputError:
    return InputError(f"{what}, which a sheet cannot hold. Write CSV or Parquet instead")


def _copy_without_times(draft: IO[bytes], stream: IO[bytes]) -> None:
    """The same records should give the same bytes, whenever they are written."""
    with zipfile.ZipFile(draft) as source, zipfile.ZipFile(stream, "w") as target:
        for member in source.infolist():
            timeless = zipfile.ZipInfo(member.filename)
            timeless.compress_type = zipfile.ZIP_DEFLATED
            timeless.file_size = member.file_size
            with source.open(member) as content, target.open(timeless, "w") as copy:
                if member.filename == "docProps/core.xml":
                    shutil.copyfileobj(io.BytesIO(_TIMES.sub(b"", content.read())), copy)
                else:
                    shutil.copyfileobj(content, copy)


def read_xlsx(stream: IO[bytes], name: str) -> Numbered:
    openpyxl = need("openpyxl", "xlsx")
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles, not values.
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        with closing(book):
            yield from records_of(_rows(_only_table(book, name)), name)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file.
        raise InputError(f"{name}: not a readable XLSX workbook ({error})") from error


def _only_table(book: Any, name: str) -> Any:
    """The one visible sheet that holds a table. Empty sheets and notes do not count."""
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    visible = visible or book.worksheets
    widths = {}
    for sheet in visible:
        rows = islice(_rows(sheet), SAMPLE_ROWS)
        filled = sorted(sum(cell != "" for cell in cells) for _, cells in rows)
        widths[sheet] = filled[-2] if len(filled) > 1 else 0
    tables = [sheet for sheet in visible if widths[sheet] > 1]
    tables = tables or [sheet for sheet in visible if widths[sheet]] or visible[:1]
    if len(tables) > 1:
        titles = " and ".join(repr(sheet.title) for sheet in tables)
        raise InputError(
            f"{name}: the sheets {titles} each hold a table. Hide the others, or save the one "
            "that you mean as a file of its own"
        )
    return tables[0]


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs declare a size that is too small.
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield number, [_value(cell) for cell in cells]


def _value(cell: Any) -> Any:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, datetime.datetime | datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))  # A postcode keeps its zeros.
    if type(value) in (int, float) and cell.number_format.endswith("%"):
        return f"{100 * value:.12g}%"  # Typed as 15%, and stored as 0.15.
    return value if isinstance(value, int | float) else str(value)
