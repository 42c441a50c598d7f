"""What a wrapper made of one page."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from schemafilter.doubts import doubt
from schemafilter.pages.page import Page
from schemafilter.values.quoting import shortened
from schemafilter.wrapper.apply.assembly import Record
from schemafilter.wrapper.apply.locating import Found

REMARKS = {
    "moved": "the list has moved",
    "changed": "the surroundings have changed",
    "unclosed": "the end is missing",
    "records": "records are left out",
    "labels": "labelled values are left out",
    "columns": "the columns have changed",
    "unread": "the records have text that no field takes",
    "empty": "a usual field is empty",
    "unloaded": "not all records are loaded",
    "guessed": "a lift had to guess",
    "unsure": "an unknown notice is taken to mean no results",
}
"""Each kind of remark, as it is summed up for many pages."""


class Remark(NamedTuple):
    """What was guessed or left out on a page that could be used."""

    kind: str
    text: str
    field: str | None = None
    size: int = 1
    """How many records it is about, if they are left out."""

    def tell(self, page: str) -> None:
        """Raise it as a doubt, which ``--strict`` turns into a failure."""
        doubt(f"about {page}: {self.text}", page=page, field=self.field)


@dataclass
class Reading:
    """A page's records. With none, and no misfit either, the page has no results."""

    records: list[Record] = field(default_factory=list)
    fit: float = 0.0
    """From 0 to 1: the share of their usual fields that the records have."""
    misfit: str | None = None
    """Why the page does not follow the template. Then there are no records."""
    found: list[Found] = field(default_factory=list)
    """Each record's nodes, with its hits and with what the template had no place for."""
    passed_over: list[Found] = field(default_factory=list)
    """Siblings that look like records but have too few of the fields, or a mark of an advert."""
    moved: bool = False
    """The list was not at its learned path."""
    cut: str | None = None
    """Says that the page stops inside a record. The records are the whole ones before it."""
    is_withheld: bool = False
    """The misfit is a blocked, unloaded or cut page, for which no other wrapper would do better."""
    remarks: list[Remark] = field(default_factory=list)
    page: Page | None = field(default=None, repr=False, compare=False)
    """The page that the nodes are on. It is a copy if the wrapper has lifts."""
    guard: str = field(default="", compare=False)
    """Why the selectors left the page to the aligner, if they did."""


def quote(text: str) -> str:
    """A page's text, short enough for a message."""
    return f'"{shortened(text)}"'
