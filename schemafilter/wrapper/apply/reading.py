"""What a wrapper made of one page."""

from __future__ import annotations

import logging
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from schemafilter.doubts import doubt
from schemafilter.pages.page import Page
from schemafilter.values.quoting import shortened
from schemafilter.wrapper.apply.assembly import Record
from schemafilter.wrapper.apply.locating import Found

log = logging.getLogger("schemafilter")


class Remark(NamedTuple):
    """Something that the user should know about a page that could be used."""

    kind: Literal["moved", "changed", "unclosed", "records", "labels", "unsure"]
    text: str

    def tell(self, page: str) -> None:
        """Log it as a warning. A guess is a doubt, which ``--strict`` turns into a failure."""
        if self.kind == "unsure":
            doubt(f"about {page}: {self.text}")
        else:
            log.warning("%s: %s", page, self.text)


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


def quote(text: str) -> str:
    """A page's text, short enough for a message."""
    return f'"{shortened(text)}"'
