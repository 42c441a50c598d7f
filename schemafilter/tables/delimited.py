"""CSV and TSV, in and out."""

from __future__ import annotations

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from schemafilter.errors import InputError
from schemafilter.tables.flat import as_text, flattened
from schemafilter.tables.formulas import guard
from schemafilter.tables.grid import SAMPLE_ROWS, Numbered, Row, records_of
from schemafilter.tables.write import Records

DELIMITERS = ",;\t|"

# The csv module refuses cells over 128 kB, which an article's text can exceed.
CELL_LIMIT = 1 << 28

_DELIMITER_LINE = re.compile(r'"?sep=(.)"?\s*')  # Excel's way to declare the delimiter.
_NO_DELIMITER = "\x1f"
_DECIMAL_COMMA = re.compile(r"(?:^|;)[^\w;,]*\d[\d. ]*,\d+[^\w;,]*(?:;|$)")
_AMOUNT = re.compile(r"(?!(?:19|20)\d\d\b)[($€£]?\d")  # A year may name a column.


def write_csv(records: Records, stream: IO[bytes], delimiter: str = ",") -> None:
    text = codecs.getwriter("utf-8")(stream, "backslashreplace")
    writer = csv.writer(text, delimiter=delimiter)
    with flattened(records) as (header, rows):
        if header:
            writer.writerow(map(guard, header))
            writer.writerows([guard(as_text(cell)) for cell in row] for row in rows)


def write_tsv(records: Records, stream: IO[bytes]) -> None:
    write_csv(records, stream, "\t")


def read_delimited(text: IO[str], name: str, usual: str = ",") -> Numbered:
    """Read rows under a header. ``usual`` is the delimiter that the file's name suggests."""
    csv.field_size_limit(max(csv.field_size_limit(), CELL_LIMIT))
    sample = list(islice(text, SAMPLE_ROWS))
    if sample and (declared := _DELIMITER_LINE.fullmatch(sample[0])):
        delimiter, sample[0] = declared[1], "\n"
    else:
        delimiter = max(DELIMITERS, key=lambda mark: _agreement(sample, mark, usual))
        delimiter = _NO_DELIMITER if _is_one_column(sample, delimiter) else delimiter
    quoted = delimiter not in ("\t", _NO_DELIMITER) or _is_quoted(sample)
    return records_of(_rows(chain(sample, text), name, delimiter, quoted), name)


def _agreement(sample: list[str], delimiter: str, usual: str) -> tuple[float, int, bool]:
    """How well a delimiter cuts the lines into one width, then that width, to break ties."""
    rows = list(csv.reader(sample, delimiter=delimiter, skipinitialspace=True))
    filled = [row for row in rows if row]
    widths = Counter(len(row) for row in filled if len(row) > 1)
    if not widths:  # One column, which is likelier than a delimiter that only some lines have.
        return (0.5 if delimiter == usual else 0.0), 1, delimiter == usual
    width = max(widths, key=lambda count: (widths[count], count))
    if width == 2 and delimiter != usual and len(rows[0]) == 1 and rows[1]:
        return 0.0, 1, False  # One column whose values hold the character, as in "Home | Shop".
    share = (widths[width] + widths.total()) / (2 * len(filled))
    # With "a;b" over "1,5;2,5", the commas cut most lines too, but leave the header whole.
    start = next(number for number, row in enumerate(filled) if len(row) > 1)
    if any(_cut_elsewhere(cell, delimiter) for row in filled[: start + 1] for cell in row):
        share *= 0.75
    # Where the delimiter is ";" the decimal mark is a comma, so "3,50" is not cut.
    if delimiter == "," and _has_decimal_commas(sample):
        share *= 0.5
    return share, width, delimiter == usual


def _is_one_column(sample: list[str], delimiter: str) -> bool:
    """Whether a first line of one cell is the header of one column, and not a table's title.

    It is where the line below it holds values, which no header does.

    >>> _is_one_column(["text", "Ran|$4|1985"], "|"), _is_one_column(["Films", "name|year"], "|")
    (True, False)
    """
    rows = list(csv.reader(sample, delimiter=delimiter, skipinitialspace=True))
    if len(rows) < 2 or len(rows[0]) != 1 or not rows[1] or delimiter == "\t":
        return False
    below, rest = rows[1], [row for row in rows[2:] if row and row != rows[1]]
    if len(below) == 1:  # Perhaps a title of two lines.
        is_ragged = 2 * sum(len(row) == len(rest[-1]) for row in rest) < len(rest)
        return is_ragged or all(len(row) == 1 for row in rest[len(rest) // 2 :])
    recurs = any(a == b != "" for row in rest for a, b in zip(below, row, strict=False))
    is_prose = f"{delimiter} " in sample[1] and " " not in rows[0][0].strip()
    return recurs or is_prose or any(_AMOUNT.match(cell) for cell in below)


def _has_decimal_commas(sample: list[str]) -> bool:
    lines = [line for line in sample if line.strip()]
    priced = sum(bool(_DECIMAL_COMMA.search(line)) for line in lines)
    return 2 * priced >= len(lines) and all(";" in line for line in lines)


def _cut_elsewhere(cell: str, delimiter: str) -> bool:
    return any(other in cell for other in DELIMITERS if other != delimiter)


def _is_quoted(sample: list[str]) -> bool:
    """Many programs write TSV with no quoting, so that a quotation mark is just a character."""
    try:
        # Line by line, and with a closing mark to spare, since the sample may end inside a cell.
        for line in sample:
            if line.count('"') % 2 == 0:
                next(csv.reader([line, '"'], delimiter="\t", strict=True), None)
    except csv.Error:
        return False
    return True


def _rows(lines: Iterable[str], name: str, delimiter: str, quoted: bool) -> Iterator[Row]:
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,  # Otherwise one unclosed quotation mark swallows the rest of the file.
    )
    line = 1
    try:
        for row in enumerate(reader, 1):  # As a spreadsheet counts: a cell may span lines.
            yield row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}: a quoted value in the row at line {line} does not end properly ({error}). "
            'Close it, and write a quotation mark inside it as ""'
        ) from error
