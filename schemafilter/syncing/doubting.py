"""Says which cuts and matches of a finished table are doubtful."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from schemafilter.doubts import doubt
from schemafilter.schema.source import Change
from schemafilter.syncing.account import printable
from schemafilter.syncing.corrections import is_match

SURE = 0.7
"""A cut or a match with less confidence than this is worth a look."""


def raise_doubts(changes: Sequence[Change], *, can_correct: bool) -> None:
    """One line for each doubtful cut, and for the weakest member of each doubtful column."""
    for change in changes:
        if not is_match(change):
            if change.evidence.get("confidence", 1) < SURE:
                what = f"{change.reason} (confidence {change.evidence['confidence']:.2f})"
                hint = "More examples in a reference, or a rule, would settle it"
                doubt(printable(f"of a cut in {change.source}: {what}. {hint}"))
            continue
        members = change.evidence["members"]
        weakest = min(reversed(members), key=lambda one: one.get("confidence", 1))
        if weakest.get("confidence", 1) < SURE:
            place, column = f"{weakest['source']}.{weakest['field']}", change.evidence["column"]
            line = f"that {place}, as in {weakest['example'][:40]!r}, belongs in {column!r}"
            flag = f"--match {shlex.quote(f'{place}={column}')}"
            hint = f". Confirm it with {flag}, or name another column there"
            doubt(printable(f"{line} (confidence {weakest['confidence']:.2f}){hint * can_correct}"))
