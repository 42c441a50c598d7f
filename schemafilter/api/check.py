"""``schemafilter check``."""

from __future__ import annotations

from typing import TYPE_CHECKING

from schemafilter.checks.baseline import Baseline
from schemafilter.checks.inputs import RecordInput, runs_of
from schemafilter.checks.verdict import Verdict
from schemafilter.errors import InputError
from schemafilter.files import StrPath, write_text

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry


def check(
    inputs: RecordInput,
    *,
    baseline: StrPath | Baseline | None = None,
    wrapper: StrPath | None = None,
    allow_empty: bool = False,
    junit: StrPath | None = None,
    registry: Registry | None = None,
) -> Verdict:
    """Check records against a ``baseline``, or pages against a ``wrapper``.

    A fault in the data is in the verdict. A file that cannot be read raises InputError.
    """
    if baseline is None:
        raise InputError("give --baseline FILE to check records, or -w WRAPPER to check pages")
    if not isinstance(baseline, Baseline):
        baseline = Baseline.load(baseline, registry)
    verdict = Verdict.joined(
        baseline.check(run, allow_empty=allow_empty).of(name) for name, run in runs_of(inputs)
    )
    if junit is not None:
        from schemafilter.checks.output import as_junit

        write_text(junit, as_junit(verdict))
    return verdict
