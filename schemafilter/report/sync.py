"""The report of ``sync``: which source fills which column, and the boundaries that moved."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from schemafilter.files import StrPath
from schemafilter.report.document import write_report
from schemafilter.schema.steps import Record, plain_text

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


def report_sync(synced: Synced, path: StrPath) -> None:
    sources: dict[str, list[Record]] = defaultdict(list)
    for record in synced.rows:
        sources[record["_source"]].append(record)
    write_report(
        path,
        "sync.html",
        synced=synced,
        rows=[_row(name, records, synced) for name, records in sources.items()],
        others=[one for one in synced.changes if one.source not in sources and not _is_match(one)],
    )


def _row(name: str, records: Sequence[Record], synced: Synced) -> SourceRow:
    places: dict[str, int] = {}
    fields: dict[str, str] = {}
    for match in filter(_is_match, synced.changes):
        column = match.evidence["column"]
        for type_id, member in zip(match.types, match.evidence["members"], strict=False):
            if member["source"] == name and column in synced.columns:
                places[type_id], fields[column] = synced.columns.index(column), member["field"]
    edits = [
        Edit(change, [places.get(type_id) for type_id in change.into])
        for change in synced.changes
        if change.source == name
    ]
    changed = {place for edit in edits for place in edit.columns}
    cells = []
    for place, column in enumerate(synced.columns):
        texts = [text for record in records if (text := plain_text(record.get(column)))]
        fill, example = len(texts) / len(records), texts[0] if texts else ""
        cells.append(Cell(fields.get(column, ""), fill, example, place in changed))
    return SourceRow(name, len(records), cells, edits)


def _is_match(change: Change) -> bool:
    return change.action == "match" and change.evidence.keys() >= {"column", "members"}
