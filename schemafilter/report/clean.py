"""The report of ``clean``: the tree before and after, and each change with its evidence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from schemafilter.files import StrPath
from schemafilter.report.document import write_report

if TYPE_CHECKING:
    from schemafilter.learning.cleaning import Cleaning
    from schemafilter.schema.outline import Outline

SMALL_BRANCH = 12
"""A branch with more types than this starts folded, unless something in it changed."""


@dataclass(frozen=True)
class Branch:
    type: Outline
    changes: list[int]
    """The changes that name it, by their place in the list."""
    children: list[Branch]
    holds_change: bool

    @property
    def is_open(self) -> bool:
        return self.holds_change or len(list(self.type.walk())) <= SMALL_BRANCH


def report_clean(cleaning: Cleaning, path: StrPath) -> None:
    changes = cleaning.changes
    write_report(
        path,
        "clean.html",
        name=cleaning.source.name,
        changes=changes,
        before=_branch(cleaning.before, [change.types for change in changes]),
        after=_branch(cleaning.after, [change.into for change in changes]),
    )


def _branch(outline: Outline, named: Sequence[Sequence[str]]) -> Branch:
    changes = [number for number, ids in enumerate(named) if outline.id in ids]
    children = [_branch(child, named) for child in outline.children]
    holds_change = any(child.changes or child.holds_change for child in children)
    return Branch(outline, changes, children, holds_change)
