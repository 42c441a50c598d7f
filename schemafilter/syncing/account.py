"""The account of a sync: each split, merge and match, with an example."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from schemafilter.checks.verdict import printable
from schemafilter.schema.source import Change

LONGEST = 90
"""Characters of an example that are shown."""


def account(
    changes: Sequence[Change],
    counts: Mapping[str, int],
    columns: Sequence[str],
    closing: Sequence[str] = (),
) -> str:
    """``counts`` holds each source's number of records."""
    lines = [f"Rows: {sum(counts.values())}. Sources: {len(counts)}. Columns: {len(columns)}."]
    for name, count in counts.items():
        own = [line for change in changes if change.source == name for line in _lines(change)]
        lines += ["", f"Source {name} (records: {count})", *(own or ["  kept as it was given"])]
    shared = [line for change in changes if not change.source for line in _lines(change)]
    lines += ["", "Columns", *(shared or [f"  joined by equal name: {', '.join(columns)}"])]
    return "".join(printable(line) + "\n" for line in (*lines, *closing))


def _lines(change: Change) -> Iterator[str]:
    yield f"  {change.reason}{_sureness(change.evidence)}"
    if "before" in change.evidence:
        yield f"      before: {_cells(change.evidence['before'])}"
        yield f"      after:  {_cells(change.evidence.get('after', ()))}"
    for member in change.evidence.get("members", ()):
        example = _cells([member["example"]])
        yield f"      {member['source']}: {member['field']}, as in {example}{_sureness(member)}"


def _sureness(facts: Mapping[str, Any]) -> str:
    if "confidence" not in facts:
        return ""
    evidence = ", ".join(facts.get("evidence", ()))
    return f" ({facts['confidence']:.0%}{evidence and ': '}{evidence})"


def _cells(texts: Sequence[str]) -> str:
    half = LONGEST // 2
    short = (text if len(text) <= LONGEST else f"{text[:half]}…{text[-half:]}" for text in texts)
    return "  ".join(json.dumps(text, ensure_ascii=False) for text in short)
