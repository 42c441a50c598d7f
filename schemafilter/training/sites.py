"""A site to learn from: some pages of one template, and records that are known to be right."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.learning.examples.agreement import Cell, Row
from schemafilter.schema.steps import plain_text
from schemafilter.tables.examples import read_examples
from schemafilter.tables.read import records_in

EXPECTED = "expected.jsonl"
EXAMPLE_FILES = (EXPECTED, "examples.jsonl", "examples.csv", "examples.xlsx", "expected.csv")


@dataclass(frozen=True)
class Site:
    folder: Path
    rows: Sequence[Row]
    group: str = ""
    """Sites of one group, such as a firm's hosts, are left out of a fit together."""
    weight: float = 1.0
    names_all: bool = True
    """The rows have all the main columns. Otherwise nothing is known of the others."""
    is_derived: bool = False
    """It is made from another site, and may have lost some of that one's values."""
    visual: str = "off"

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row if name[0] != "_"))


def find_sites(given: Iterable[StrPath]) -> list[Site]:
    """Return the sites that are these folders, or in them."""
    sites = []
    for folder in map(Path, given):
        if not (found := list(_sites_in(folder))):
            reason = (
                f"it has no {EXPECTED}, nor has a folder in it"
                if folder.is_dir()
                else "no such folder"
            )
            raise InputError(f"{os.fspath(folder)}: {reason}")
        sites += found
    return sites


def _sites_in(folder: Path) -> Iterator[Site]:
    file = next((folder / name for name in EXAMPLE_FILES if (folder / name).is_file()), None)
    if file is None:
        inner = sorted(path for path in folder.glob("*") if path.is_dir() and not path.is_symlink())
        yield from (site for path in inner for site in _sites_in(path))
        return
    # JSON can say that a record lacks a value. An empty cell in a spreadsheet says nothing.
    rows: list[Row] = list(read_examples(file).rows)
    if file.suffix == ".jsonl":
        rows = [{name: cell_of(value) for name, value in row.items()} for row in records_in(file)]
    if not rows:
        raise InputError(f"{file}: it has no records")
    yield Site(folder, rows, group=os.fspath(folder))


def cell_of(value: Any) -> Cell | None:
    """Return a record's value as a text, or a list of texts."""
    if isinstance(value, list):
        return [
            text
            for item in value
            if (text := plain_text(item).replace(", ", " " if isinstance(item, dict) else ", "))
        ] or None
    return plain_text(value) or None
