"""The report of ``sync``: which source fills which column, and the boundaries that moved."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from schemafilter.files import StrPath
from schemafilter.report.document import write_report
from schemafilter.schema.steps import Record, plain_text
from schemafilter.syncing.corrections import is_match

if TYPE_CHECKING:
    from schemafilter.schema.source import Change
    from schemafilter.syncing.outcome import Synced


@dataclass(frozen=True)
class Cell:
    field: str
    """What the source called it. It is empty where no pass said."""
    fill: float
    example: str
    is_changed: bool
    confidence: float | None
    """That the field belongs with the others in its column."""
    evidence: Sequence[str]


@dataclass(frozen=True)
class Edit:
    change: Change
    columns: list[int | None]
    """The column that each field of its result ended up in."""


@dataclass(frozen=True)
class SourceRow:
    """One source."""

    name: str
    records: int
    cells: list[Cell]
    edits: list[Edit]


@dataclass
class Seen:
    """What the report needs of one source's rows, gathered as they stream by."""

    records: int = 0
    filled: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)


def report_sync(synced: Synced, path: StrPath, rows: Iterable[Record] | None = None) -> None:
    """``rows`` are those of a sync that did not keep its own."""
    sources: dict[str, Seen] = defaultdict(Seen)
    for record in synced.rows if rows is None else rows:
        seen = sources[record["_source"]]
        seen.records += 1
        for column in synced.columns:
            if text := plain_text(record.get(column)):
                seen.filled[column] += 1
                seen.examples.setdefault(column, text)
    write_report(
        path,
        "sync.html",
        synced=synced,
        rows=[_row(name, seen, synced) for name, seen in sources.items()],
        others=[
            change
            for change in synced.changes
            if change.source not in sources and not is_match(change)
        ],
    )


def _row(name: str, seen: Seen, synced: Synced) -> SourceRow:
    places: dict[str, int] = {}
    members: dict[str, Mapping[str, Any]] = {}
    for match in filter(is_match, synced.changes):
        column = match.evidence["column"]
        for type_id, member in zip(match.types, match.evidence["members"], strict=False):
            if member["source"] == name and column in synced.columns:
                places[type_id], members[column] = synced.columns.index(column), member
    edits = [
        Edit(change, [places.get(type_id) for type_id in change.into])
        for change in synced.changes
        if change.source == name
    ]
    changed = {place for edit in edits for place in edit.columns}
    cells = []
    for place, column in enumerate(synced.columns):
        member = members.get(column, {})
        fill, example = seen.filled[column] / seen.records, seen.examples.get(column, "")
        sureness = member.get("confidence"), member.get("evidence", ())
        cells.append(Cell(member.get("field", ""), fill, example, place in changed, *sureness))
    return SourceRow(name, seen.records, cells, edits)
