"""``schemafilter baseline``."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from schemafilter.checks.baseline import Baseline
from schemafilter.checks.inputs import RecordInput, Records, runs_of
from schemafilter.checks.verdict import counted
from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.outputs import Output, guard_outputs

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

log = logging.getLogger("schemafilter")

# Below this, a field's usual forms have not all come up, so only gross faults can be told.
FEW_RECORDS = 20


def baseline(
    records: RecordInput,
    output: StrPath | None = None,
    *,
    update: bool = False,
    registry: Registry | None = None,
) -> Baseline:
    """Learn what each field looks like from known-good records; each file is one run.

    With ``update``, the runs are folded into the baseline that is at ``output``.
    """
    if update and output is None:
        raise InputError("update needs the baseline's file as output")
    guard_outputs(Output(output, "baseline"))
    runs = (_good_run(name, run) for name, run in runs_of(records))
    if update and output is not None:
        learnt = Baseline.load(output, registry).updated(runs)
    else:
        learnt = Baseline.learn(runs, registry)
    if not any(field.values for field in learnt.fields.values()):
        raise InputError("the records have no values, so there is nothing to learn")
    if learnt.records < FEW_RECORDS:
        log.warning(
            "a baseline of only %s will miss subtle faults", counted(learnt.records, "record")
        )
    if output is not None:
        learnt.save(output)
        sizes = counted(len(learnt.fields), "field"), counted(learnt.records, "record")
        log.info("%s: %s, learnt from %s", os.fspath(output), *sizes)
    return learnt


def _good_run(name: str | None, run: Records) -> Iterator[Mapping[str, Any]]:
    empty = True
    for record in run:
        empty = False
        yield record
    if empty:
        raise InputError(f"{name or 'a run'}: there are no records to learn from")
