"""Checks pages against what a wrapper learned: its fields' values, and its template."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import msgspec

from schemafilter.checks.baseline import Baseline
from schemafilter.checks.checker import Checker
from schemafilter.checks.drift import Drift
from schemafilter.checks.verdict import Finding, Verdict
from schemafilter.errors import InputError
from schemafilter.pages.load import load_page
from schemafilter.pages.page import Page
from schemafilter.plugin.inputs import find_pages
from schemafilter.wrapper.columns import shown_names
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from schemafilter.pages.limits import Limits
    from schemafilter.plugin.registry import Registry


def load_pages(
    given: Any, limits: Limits | None = None, registry: Registry | None = None
) -> Iterator[Page]:
    """Parse the pages one by one. One that cannot be read is an error, so that it never passes."""
    items = [given] if isinstance(given, str | os.PathLike | Page) else list(given)
    yield from (item for item in items if isinstance(item, Page))
    if paths := [item for item in items if not isinstance(item, Page)]:
        yield from (
            load_page(found, limits=limits) for found in find_pages(paths, limits, registry)
        )


def expectations(wrapper: Wrapper, registry: Registry | None) -> Baseline:
    """The baseline inside a wrapper. It describes the fields as read, before any step."""
    if wrapper.data.expects is None:
        raise InputError(f'{wrapper.name}: the wrapper has no "expects". Learn it again')
    try:
        return Baseline.from_json(wrapper.data.expects, registry)
    except InputError as error:
        raise InputError(f'{wrapper.name}: in "expects", {error}') from error


def without_steps(wrapper: Wrapper) -> Wrapper:
    return Wrapper(msgspec.structs.replace(wrapper.data, steps=[]), wrapper.name)


def _as_shown(baseline: Baseline, names: dict[str, str]) -> dict[str, str]:
    """The baseline's names, nested ones too, as the user knows them."""
    parts = (name.partition("[].") for name in baseline.fields)
    return {
        top + mark + rest: names[top] + mark + rest for top, mark, rest in parts if top in names
    }


def check_pages(
    pages: Iterable[Page],
    wrapper: Wrapper,
    *,
    allow_empty: bool,
    registry: Registry | None,
    min_records: int = 0,
) -> Verdict:
    """The pages are one run: their records are judged together, and their markup page by page."""
    learnt = expectations(wrapper, registry)
    names = _as_shown(learnt, shown_names(wrapper.data))
    # A dropped field cannot fail the check, but its values can still turn up in another.
    fields = {
        name: field if name in names else replace(field, ignore=True)
        for name, field in learnt.fields.items()
    }
    checker = Checker(
        replace(learnt, fields=fields),
        allow_empty=allow_empty,
        min_records=min_records,
        steps=wrapper.data.steps,
        names=names,
    )
    reader, drift = without_steps(wrapper), Drift(wrapper, learnt)
    misfits = []
    for page in pages:
        reading = reader.read(page)
        checker.extend(reading.records)
        drift.add(page, reading)
        if reason := reading.misfit or reading.cut:
            expected = "the template that the wrapper learned"
            misfits.append(Finding("misfit", None, expected, reason, source=page.name))
    verdict = checker.verdict(drifted=drift.records_drifted, is_whole_run=False)
    findings = [one for one in verdict.findings if not (misfits and one.kind == "empty")]
    summaries = (replace(one, name=names[one.name]) for one in verdict.fields if one.name in names)
    return Verdict(verdict.records, (*misfits, *findings, *drift.findings()), tuple(summaries))
