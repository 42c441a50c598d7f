"""Measures a model: the whole pipeline runs on each site, and its cells meet the examples'."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from schemafilter.learning.examples.agreement import RESPELT, Cell, Row, agreement, file_of
from schemafilter.training.sites import Site, cell_of


@dataclass(frozen=True)
class Evaluation:
    """What ``evaluate`` found. ``str`` gives a line for each site, and one for them all."""

    by_site: dict[str, dict[str, float]]
    """For each site, the F1 of the cells under each name."""

    @property
    def cell_f1(self) -> float:
        """The mean over the sites, of the mean over their names."""
        return fmean(fmean(found.values()) for found in self.by_site.values())

    def __str__(self) -> str:
        lines = []
        for site, found in self.by_site.items():
            faults = ", ".join(f"{name} {f1:.2f}" for name, f1 in found.items() if f1 < 1)
            lines.append(f"{fmean(found.values()):.3f}  {site}" + f" ({faults})" * bool(faults))
        return "\n".join([*lines, f"Cell F1 by name: {self.cell_f1:.3f}"])


def score_site(site: Site, records: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """Examples may be a few of the records, so one that no example is about counts for nothing."""
    free = [{name: cell_of(value) for name, value in record.items()} for record in records]
    counts = {name: [0.0, 0] for name in site.columns}
    for row in site.rows:
        record = _take_record_of(row, free)
        for name, count in counts.items():
            if name in row:
                count[0] += 2 * _credit(row[name], record.get(name))
                count[1] += bool(row[name]) + bool(record.get(name))
    return {name: right / cells if cells else 1.0 for name, (right, cells) in counts.items()}


def _take_record_of(row: Row, free: list[dict[str, Cell | None]]) -> Row:
    """The record that has most of the row's values, under whichever names."""
    cells = {str(cell) for name, cell in row.items() if cell and name[0] != "_"}
    page = row.get("_page")
    here = [r for r in free if not page or file_of(str(r["_page"])) == file_of(str(page))]
    best = max(here, key=lambda record: len(cells & set(map(str, record.values()))), default=None)
    if best is not None:
        free.remove(best)
    return best or {}


def _credit(wanted: Cell | None, found: Cell | None) -> float:
    if not (wanted and found):
        return 0.0
    ours, theirs = ([cell] if isinstance(cell, str) else cell for cell in (wanted, found))
    right = sum(any(agreement(text, other) >= RESPELT for other in theirs) for text in ours)
    return 2 * right / (len(ours) + len(theirs))
