"""Examples as constraints: each of their columns gets the likeliest leaf that gives its cells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from rapidfuzz import fuzz, process

from schemafilter.doubts import doubt
from schemafilter.learning.columns.rating import Column, Rater
from schemafilter.learning.examples.agreement import (
    NEARLY,
    RESPELT,
    SAME,
    Cell,
    agreement_in,
    is_on,
    pair_rows,
)
from schemafilter.learning.examples.cuts import leaves_for
from schemafilter.learning.leaves.gathering import Leaves
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.schema.types import Instance
from schemafilter.tables.examples import Examples
from schemafilter.values.quoting import shortened

FEW_ROWS = 6
"""Up to so many rows, every record is tried for each. More of them are paired by their text."""
EXACTNESS = 12.0
"""Log-odds for each unit of the logarithm of agreement: the very text beats a near miss."""
COVERAGE = 2.0
"""The same for the share of the records that a leaf fills. An example stands for them all."""
NEAREST = 3


@dataclass(frozen=True)
class Told:
    """One cell of the examples, and the record that it is about."""

    cell: Cell
    record: Instance
    place: str


class Steering:
    """What some examples say of one type's leaves. It adds the leaves that they need."""

    def __init__(
        self, examples: Examples, leaves: Leaves, table: Sequence[Column], base: str | None
    ) -> None:
        self.examples, self.leaves, self.base = examples, leaves, base
        self.told: dict[str, list[Told]] = {name: [] for name in examples.columns}
        self.records = self._records()
        self._prefer_agreeing(table)
        for number, record in self.records.items():
            for name, cell in examples.rows[number].items():
                if name in self.told:
                    self.told[name].append(Told(cell, record, examples.places[number]))
        for told in (told for found in self.told.values() for told in found[:FEW_ROWS]):
            if isinstance(told.cell, str) and self._best(told.cell, told.record) < SAME:
                leaves.add(list(leaves_for(told.cell, told.record, leaves)))

    def agrees(self, told: Told, leaves: Sequence[Leaf]) -> float:
        leaf = next((leaf for leaf in leaves if told.record in leaf.cells), None)
        return agreement_in(told.cell, leaf, told.record, self.base) if leaf else 0.0

    def confirms(self, column: Column) -> bool:
        """Whether a column gives all the examples' cells of its name as it is."""
        told = self.told[column.name]
        if column.columns:  # Objects are not compared.
            return True
        is_complete = len(told) == sum(column.name in row for row in self.examples.rows)
        return is_complete and all(self.agrees(cell, column.leaves) >= RESPELT for cell in told)

    def column_for(self, name: str, rater: Rater) -> Column | None:
        """Return the column that gives most of the cells, or None if no leaf gives any."""
        told, asked = self.told[name], rater.names(name)
        grades = {leaf: [self.agrees(cell, [leaf]) for cell in told] for leaf in self.leaves.all}
        chosen: list[Leaf] = []
        support = 0.0
        while open_ := [at for at, cell in enumerate(told) if self.agrees(cell, chosen) < NEARLY]:
            # Another leaf may only fill the records in which those before it have no value.
            open_ = [
                at for at in open_ if not any(told[at].record in leaf.cells for leaf in chosen)
            ]
            hits = {
                leaf: [found[at] for at in open_ if found[at] >= NEARLY * SAME]
                for leaf, found in grades.items()
            }
            if not (most := max(map(len, hits.values()), default=0)):
                break
            rated = rater.rate(asked, among=[leaf for leaf in hits if len(hits[leaf]) == most])
            best = max(
                rated,
                key=lambda r: (
                    r.score
                    + EXACTNESS * log(sum(hits[r.leaf]) / most)
                    + COVERAGE * log(r.leaf.fill)
                    + EXACTNESS * _likeness(told[0].cell, r.leaf)
                ),
            )
            support = support or rater.confidence(best)
            chosen.append(best.leaf)
        if not chosen:
            return None
        is_a_list = any(not isinstance(cell.cell, str) for cell in told)
        column = Column(name, chosen, chosen[0].is_many and (is_a_list or asked.is_plural))
        column.support = support
        return column

    def remark_on(self, columns: Sequence[Column]) -> None:
        """Name each row and each cell that the table does not have."""
        for number, row in enumerate(self.examples.rows):
            values = [str(cell) for name, cell in row.items() if name != "_page"]
            if values and number not in self.records:
                place, nearest = (
                    self.examples.places[number],
                    self._nearest(values[0], self.leaves.sample),
                )
                doubt(f"of {place}: no record has {shortened(values[0])!r}{nearest}")
        for name, told in self.told.items():
            column = next((column for column in columns if column.name == name), Column(name))
            met = [
                c for c in told if column.columns or self.agrees(c, column.leaves) >= NEARLY * SAME
            ]
            for missed in (cell for cell in told if cell not in met):
                page = missed.record.page.name if missed.record.page else None
                doubt(f"of {name}: {self._why_missed(missed, met)}", field=name, page=page)

    def _why_missed(self, missed: Told, met: Sequence[Told]) -> str:
        if met and self._best(missed.cell, missed.record) >= NEARLY:
            places = f"{missed.place} and {met[0].place}"
            return f"{places} contradict each other, and the second is followed"
        text = missed.cell if isinstance(missed.cell, str) else ", ".join(missed.cell)
        nearest = self._nearest(text, [missed.record])
        return f"{missed.place} has {shortened(text)!r}, which is not in its record{nearest}"

    def _nearest(self, text: str, records: Sequence[Instance]) -> str:
        values = {
            v
            for leaf in self.leaves.all
            for record in records
            for v in leaf.cells.get(record, ())
            if len(v) < 3 * len(text) + 20
        }
        nearest = [
            repr(shortened(found[0]))
            for found in process.extract(text, sorted(values), scorer=fuzz.ratio, limit=NEAREST)
        ]
        return f". Nearest: {', '.join(nearest)}" if nearest else ""

    def _best(self, cell: Cell, record: Instance) -> float:
        return max(
            (agreement_in(cell, leaf, record, self.base) for leaf in self.leaves.all), default=0.0
        )

    def _prefer_agreeing(self, table: Sequence[Column]) -> None:
        """A row that the table has already is about that record."""
        known = {column.name: column.leaves for column in table}
        rows = self.examples.rows
        for at, row in enumerate(rows if len(rows) <= FEW_ROWS else ()):
            cells = [(name, cell) for name, cell in row.items() if name != "_page"]
            taken = {record for other, record in self.records.items() if other != at}
            for record in (r for r in self.leaves.sample if r not in taken and is_on(row, r)):
                grades = (self.agrees(Told(c, record, ""), known.get(n, ())) for n, c in cells)
                if min(grades, default=0) >= SAME:
                    self.records[at] = record
                    break

    def _records(self) -> dict[int, Instance]:
        """A short cell, such as "1", is in the text of many records, but a value in few."""
        rows, sample = self.examples.rows, self.leaves.sample
        paired = {
            at: record
            for at, (record, _) in pair_rows(
                rows, self.leaves.records.instances, respell=True
            ).items()
        }
        for at, row in enumerate(rows if len(rows) <= FEW_ROWS else ()):
            cells = [cell for name, cell in row.items() if name != "_page"]
            taken = {record for other, record in paired.items() if other != at}
            free = [
                r
                for r in dict.fromkeys([*filter(None, [paired.get(at)]), *sample])
                if r not in taken and is_on(row, r)
            ]
            most = 0.0
            for record in free:
                if (total := sum(self._best(cell, record) for cell in cells)) > most + RESPELT / 2:
                    paired[at], most = record, total
                if total >= RESPELT * len(cells) or (most > 0 and len(cells) > 2):
                    break
        return paired


def _likeness(cell: Cell, leaf: Leaf) -> float:
    """For a cut that gives a figure, the share of its values that have one too."""
    if not (leaf.whole and isinstance(cell, str) and cell[:1].isdigit()):
        return 1.0
    return sum(any(map(str.isdigit, text)) for text in leaf.values) / len(leaf.values)
