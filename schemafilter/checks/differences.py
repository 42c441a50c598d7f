"""The records that were added, removed or changed between two runs."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from schemafilter.checks.keys import Runs
from schemafilter.checks.verdict import counted, printable
from schemafilter.doubts import doubt
from schemafilter.errors import unknown_name
from schemafilter.tables.flat import TYPED_PARTS, as_shown
from schemafilter.values.comparing import same_value
from schemafilter.values.quoting import shortened

Record = dict[str, Any]

NO_ROW = -1
SIGNS = {"added": "+", "removed": "-", "changed": "~"}
SHOWN_FIELDS = 3
"""A line of the summary names a record by this many values."""

_NO_DIGITS, _NO_ZEROS = str.maketrans("", "", "0123456789"), str.maketrans("", "", "0")


class Comparison:
    """Pairs the records of two runs. Going through it gives those that differ."""

    def __init__(self, runs: Runs, key: Sequence[str] = ()) -> None:
        old, new = runs.old, runs.new
        for name, run in ((name, run) for name in key for run in (old, new)):
            if run.count and name not in run.samples:
                raise unknown_name(
                    "field in both files",
                    name,
                    [field for field in old.samples if field in new.samples],
                )
        pairing = runs.paired_by(tuple(key)) if key else runs.find_key()
        self._runs, self.key = runs, list(pairing.key if pairing else ())
        self._partners = np.full(new.count, NO_ROW)
        """For each new row, its old one."""
        equal_old, self._equal_new = runs.equal_rows()
        if pairing:
            self._partners[pairing.new] = pairing.old
        self._partners[np.isin(self._partners, equal_old)] = NO_ROW
        self._partners[self._equal_new] = equal_old
        self._removed = np.setdiff1d(np.arange(old.count), self._partners)
        if len(self._removed) and NO_ROW in self._partners:
            self._doubt_the_unpaired()

    def _doubt_the_unpaired(self) -> None:
        """What both runs have left over may be the same records, unless the key says not."""
        runs, outcome = self._runs, "a change in one shows as one removed and one added"
        old, new = (runs.lack_key(run, self.key) for run in (runs.old, runs.new))
        if not self.key:
            fields = shlex.quote(",".join(runs.fields[:2]))
            doubt(
                f"which records are the same: no field tells them apart, so {outcome}. If some "
                f"fields do, name them, as in --key {fields}"
            )
        elif unsure := old[self._removed].sum() + new[self._partners == NO_ROW].sum():
            doubt(
                f"of {counted(int(unsure), 'record')} whose {' and '.join(self.key)} is empty or "
                f"not unique, so {outcome}. More fields in --key may tell them apart"
            )

    def __iter__(self) -> Iterator[Record]:
        """In the new run's order, and then those that were removed. All have the same keys."""
        old, new = self._runs.old, self._runs.new
        blank = {"_change": None, **new.keys, **old.keys, "_before": None}
        for row in np.setdiff1d(np.arange(new.count), self._equal_new):
            record = new.record(row)
            if self._partners[row] == NO_ROW:
                yield {**blank, **record, "_change": "added", "_before": None}
                continue
            was = old.record(self._partners[row])
            changed = (f for f in self._runs.fields if not _same(was.get(f), record.get(f)))
            if before := {field: was.get(field) for field in changed}:
                yield {**blank, **record, "_change": "changed", "_before": before}
        for row in self._removed:
            yield {**blank, **old.record(row), "_change": "removed", "_before": None}


def _same(old: Any, new: Any) -> bool:
    if old == new:
        return True
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    if isinstance(old, dict) and isinstance(new, dict) and not (old | new).keys() <= {*TYPED_PARTS}:
        return all(_same(old.get(key), new.get(key)) for key in old | new)
    return _same_text(as_shown(old), as_shown(new))


def _same_text(old: str, new: str) -> bool:
    """Most changes are other digits in the same frame, which is far quicker to see."""
    has_one_frame = old.translate(_NO_DIGITS) == new.translate(_NO_DIGITS) and ":" not in old
    if has_one_frame and old.translate(_NO_ZEROS) != new.translate(_NO_ZEROS):
        return False
    return same_value(old, new)


def line_for(record: Record, key: Sequence[str]) -> str:
    """A difference, for a person to read.

    >>> line_for({"_change": "changed", "id": 7, "price": "$5", "_before": {"price": "$4"}}, ["id"])
    '~ 7  price: $4 -> $5'
    """

    def shown(value: Any) -> str:
        return printable(shortened(as_shown(value))) or "(empty)"

    before = record["_before"] or {}
    fields = [name for name in record if not str(name).startswith("_") and name not in before]
    naming = dict.fromkeys([*fields[: 1 if before else SHOWN_FIELDS], *key])
    parts = [shown(record[name]) for name in naming if record[name] is not None]
    parts += [
        f"{shown(name)}: {shown(was)} -> {shown(record[name])}" for name, was in before.items()
    ]
    return f"{SIGNS[record['_change']]} {'  '.join(parts)}"
