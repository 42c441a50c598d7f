"""``schemafilter check``."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from schemafilter.checks.baseline import Baseline
from schemafilter.checks.inputs import RecordInput, runs_of
from schemafilter.checks.verdict import Verdict
from schemafilter.errors import InputError
from schemafilter.files import StrPath, write_text
from schemafilter.outputs import Output, guard_outputs

if TYPE_CHECKING:
    from schemafilter.pages.limits import Limits
    from schemafilter.pages.page import Page
    from schemafilter.plugin.registry import Registry
    from schemafilter.wrapper.wrapper import Wrapper


def check(
    inputs: RecordInput | Iterable[Page],
    *,
    baseline: StrPath | Baseline | None = None,
    wrapper: StrPath | Wrapper | Iterable[StrPath | Wrapper] | None = None,
    allow_empty: bool = False,
    min_records: int = 0,
    junit: StrPath | None = None,
    limits: Limits | None = None,
    report: StrPath | None = None,
    registry: Registry | None = None,
) -> Verdict:
    """Check records against a ``baseline``, or pages against a ``wrapper`` or several.

    A fault in the data is in the verdict. A file that cannot be read raises InputError.
    """
    guard_outputs(Output(junit, "JUnit file", "--junit"), Output(report, "report", "--report"))
    if baseline is not None and not wrapper:
        if not isinstance(baseline, Baseline):
            baseline = Baseline.load(baseline, registry)
        runs = runs_of(cast("RecordInput", inputs))
        verdict = Verdict.joined(
            baseline.check(run, allow_empty=allow_empty, min_records=min_records).of(name)
            for name, run in runs
        )
    elif wrapper and baseline is None:
        from schemafilter.checks.pages import load_pages

        pages = load_pages(inputs, limits, registry)
        verdict = _of_pages(pages, wrapper, registry, allow_empty, min_records)
    else:
        raise InputError("give either --baseline FILE to check records or -w FILE to check pages")
    if junit is not None:
        from schemafilter.checks.output import as_junit

        write_text(junit, as_junit(verdict))
    if report is not None:
        from schemafilter.report.check import report_check

        report_check(verdict, report)
    return verdict


def _of_pages(
    pages: Iterable[Page],
    given: StrPath | Wrapper | Iterable[StrPath | Wrapper],
    registry: Registry | None,
    allow_empty: bool,
    min_records: int,
) -> Verdict:
    """Each page goes to the wrapper that it fits best, as in ``extract``."""
    from schemafilter.batch.job import merit
    from schemafilter.checks.pages import PageChecker
    from schemafilter.wrapper.wrapper import Wrapper

    checkers = {}
    for item in [given] if isinstance(given, str | os.PathLike | Wrapper) else given:
        wrapper = item if isinstance(item, Wrapper) else Wrapper.load(item, registry)
        checker = PageChecker(wrapper, registry, allow_empty=allow_empty, min_records=min_records)
        checkers[checker] = wrapper.name
    for page in pages:
        readings = {checker: checker.read(page) for checker in checkers}
        best = max(readings, key=lambda key: (not readings[key].misfit, merit(readings[key])))
        best.add(page, readings[best])
    # A wrapper that no page fits any more has no records, and so fails.
    several = len(checkers) > 1
    return Verdict.joined(c.verdict().of(name if several else None) for c, name in checkers.items())
