"""The outcome of a sync."""

from __future__ import annotations

from dataclasses import dataclass

from schemafilter.errors import SchemafilterError
from schemafilter.schema.source import Change
from schemafilter.schema.steps import Record
from schemafilter.wrapper.wrapper import Wrapper


@dataclass
class Synced:
    """The table, and how it came about."""

    rows: list[Record]
    """Empty with ``keep_rows=False``."""
    columns: list[str]
    changes: list[Change]
    account: str
    """The changes, for a person to read."""
    wrappers: dict[str, Wrapper]
    """For each source of pages, a wrapper that gives the table's columns."""
    problems: list[SchemafilterError]
    """The pages and empty sources that gave no rows."""
