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
from schemafilter.plugin.sync_parts import SourceField
from schemafilter.wrapper.columns import shown_names
from schemafilter.wrapper.model import Field, WrapperFile
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from schemafilter.pages.limits import Limits
    from schemafilter.plugin.registry import Registry
    from schemafilter.wrapper.apply.reading import Reading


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


def remembered_fields(data: WrapperFile, registry: Registry) -> dict[str, SourceField]:
    """What a wrapper knows of each field that had values, for the matcher."""
    learnt = expectations(Wrapper(data), registry).fields if data.expects else {}
    return {
        name: SourceField("old", field.name, values, field.label, fill=field.fill).measured(
            registry
        )
        for name, field in leaf_fields(data.fields)
        if (values := learnt[name].known if name in learnt else field.samples)
    }


def leaf_fields(fields: Iterable[Field], prefix: str = "") -> Iterator[tuple[str, Field]]:
    """The fields that hold text, under the names that a baseline gives them."""
    for field in fields:
        if field.fields:
            yield from leaf_fields(field.fields, f"{prefix}{field.name}[].")
        else:
            yield prefix + field.name, field


def without_steps(wrapper: Wrapper) -> Wrapper:
    return Wrapper(msgspec.structs.replace(wrapper.data, steps=[]), wrapper.name, wrapper.registry)


def columns_of(wrapper: Wrapper, read_as: Iterable[str] = ()) -> dict[str, str]:
    """What the user calls each field, nested ones too. A dropped one has no name."""
    names = shown_names(wrapper.data)
    parts = (name.partition("[].") for name in read_as or dict(leaf_fields(wrapper.data.fields)))
    return {
        top + mark + rest: names[top] + mark + rest for top, mark, rest in parts if top in names
    }


class PageChecker:
    """The pages are one run: their records are judged together, and their markup page by page."""

    def __init__(
        self,
        wrapper: Wrapper,
        registry: Registry | None,
        *,
        allow_empty: bool = False,
        min_records: int = 0,
    ) -> None:
        learnt = expectations(wrapper, registry)
        self._names = names = columns_of(wrapper, learnt.fields)
        # A dropped field cannot fail the check, but its values can still turn up in another.
        fields = {
            name: field if name in names else replace(field, ignore=True)
            for name, field in learnt.fields.items()
        }
        self._checker = Checker(
            replace(learnt, fields=fields),
            allow_empty=allow_empty,
            min_records=min_records,
            steps=wrapper.data.steps,
            names=names,
        )
        self.read, self._drift = without_steps(wrapper).read, Drift(wrapper, learnt)
        self._misfits: list[Finding] = []

    def add(self, page: Page, reading: Reading) -> None:
        self._checker.extend(reading.records)
        self._drift.add(page, reading)
        if reason := reading.misfit or reading.cut:
            expected = "the template that the wrapper learned"
            self._misfits.append(Finding("misfit", None, expected, reason, source=page.name))

    def verdict(self) -> Verdict:
        names, misfits = self._names, self._misfits
        verdict = self._checker.verdict(drifted=self._drift.records_drifted, is_whole_run=False)
        found = [f for f in verdict.findings if not (misfits and f.kind == "empty")]
        shown = (replace(f, name=names[f.name]) for f in verdict.fields if f.name in names)
        return Verdict(verdict.records, (*misfits, *found, *self._drift.findings()), tuple(shown))


def check_pages(pages: Iterable[Page], wrapper: Wrapper, registry: Registry | None) -> Verdict:
    checker = PageChecker(wrapper, registry)
    for page in pages:
        checker.add(page, checker.read(page))
    return checker.verdict()
