"""Records as a table for people to read."""

from __future__ import annotations

import io
import re
import shutil
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from schemafilter.tables.flat import as_text
from schemafilter.tables.write import Records

# A table is for a look at the data. Beyond this many rows, nobody scrolls back to the top.
MOST_ROWS = 200
# A column narrower than this shows too little of a value to recognise it.
NARROWEST = 12
GAP = 3

# A page must not be able to send escape sequences to the terminal.
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def write_table(records: Records, stream: IO[bytes]) -> None:
    """On a terminal the table is cut to fit, and says so. Anywhere else, it is complete."""
    on_terminal = stream.isatty()
    remaining = iter(records)
    shown = list(islice(remaining, MOST_ROWS if on_terminal else None))
    more = sum(1 for _ in remaining)
    if not shown:
        return
    width = shutil.get_terminal_size().columns if on_terminal else None
    stream.write(render(shown, width, more).encode("utf-8", "backslashreplace"))


def render(records: list[dict[str, Any]], width: int | None, more: int = 0) -> str:
    keys = list(dict.fromkeys(key for record in records for key in record))
    columns = {key: [_line(key), *(_line(row.get(key)) for row in records)] for key in keys}
    wanted = {key: max(1, *map(cell_len, cells)) for key, cells in columns.items()}
    if width is not None and len(records) == 1 and not more:
        return _draw(_upright(columns), width)
    widths = wanted if width is None else _share(wanted, width)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for key, given in widths.items():
        table.add_column(Text(columns[key][0]), width=given, no_wrap=True, overflow="ellipsis")
    for row in islice(zip(*(columns[key] for key in widths), strict=True), 1, None):
        table.add_row(*map(Text, row))
    left_out = [_line(key) for key in keys if key not in widths]
    notes = [f"{more:,} more records"] * bool(more)
    notes += [f"the fields {', '.join(left_out)}"] * bool(left_out)
    note = f"\nNot shown: {'; '.join(notes)}. Use -o FILE or --format jsonl.\n" if notes else ""
    return _draw(table, width or sum(widths.values()) + GAP * len(widths)) + note


def _upright(columns: dict[str, list[str]]) -> Table:
    """A single record reads better as a line per field."""
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column()
    table.add_column(overflow="fold")
    for cells in columns.values():
        table.add_row(*map(Text, cells))
    return table


def _share(wanted: dict[str, int], width: int) -> dict[str, int]:
    """Keep the first fields that fit, provenance last, and trim the widest of them."""
    room = width + GAP
    kept: list[str] = []
    for key in sorted(wanted, key=lambda key: key.startswith("_")):
        room -= min(wanted[key], NARROWEST) + GAP
        if room < 0 and kept:
            break
        kept.append(key)
    widths = {key: min(wanted[key], width) for key in wanted if key in kept}
    while sum(widths.values()) + GAP * (len(widths) - 1) > width:
        widths[max(reversed(widths), key=widths.__getitem__)] -= 1
    return widths


def _draw(table: Table, width: int) -> str:
    drawn = io.StringIO()
    Console(file=drawn, width=width, height=25, color_system=None, force_jupyter=False).print(table)
    return "".join(line.rstrip() + "\n" for line in drawn.getvalue().splitlines())


def _line(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(_parts(value))
    if isinstance(value, dict):
        return ", ".join(_parts(list(value.values())))
    return _UNPRINTABLE.sub(" ", as_text(value)).strip()


def _parts(values: list[Any]) -> Iterator[str]:
    return filter(None, map(_line, values))
