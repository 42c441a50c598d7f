"""Says which cuts and matches of a finished table are doubtful."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from schemafilter.checks.verdict import printable
from schemafilter.doubts import doubt
from schemafilter.schema.source import Change
from schemafilter.syncing.corrections import is_match

SURE = 0.7
"""A cut or a match with less confidence than this is worth a look."""


def raise_doubts(changes: Sequence[Change], *, can_correct: bool) -> None:
    """One line for each doubtful cut, and for the weakest member of each doubtful column."""
    for change in changes:
        if not is_match(change):
            if (sure := change.evidence.get("confidence", 1)) < SURE:
                what = f"of a cut in {change.source}: {change.reason} (confidence {sure:.2f})"
                hint = "More examples in a reference, or a rule, would settle it"
                doubt(printable(f"{what}. {hint}"), probability=sure)
            continue
        weakest = min(reversed(change.evidence["members"]), key=lambda m: m.get("confidence", 1))
        if (sure := weakest.get("confidence", 1)) < SURE:
            place, column = f"{weakest['source']}.{weakest['field']}", change.evidence["column"]
            line = f"that {place}, as in {weakest['example'][:40]!r}, belongs in {column!r}"
            hint = ". The option confirms it, or with another name moves it" * can_correct
            flag = printable(f"--match {shlex.quote(f'{place}={column}')}") if can_correct else None
            message = printable(f"{line} (confidence {sure:.2f}){hint}")
            doubt(message, field=column, probability=sure, remedy=flag)
