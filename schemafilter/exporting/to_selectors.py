"""A wrapper as a JSON document of XPath 1.0 or CSS selectors, for any language or tool."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Any

from schemafilter.exporting.limits import left_to_the_reader, selectors_for, steps_of
from schemafilter.schema.steps import Columns, Rename, apply_steps
from schemafilter.wrapper.model import WrapperFile
from schemafilter.wrapper.selectors.css import in_xpath
from schemafilter.wrapper.selectors.dialects import Plain
from schemafilter.wrapper.selectors.paths import FieldPaths, RecordPaths, Scope

Spelling = Callable[[FieldPaths], dict[str, str]]


def to_xpath(data: WrapperFile) -> tuple[str, list[str]]:
    """Return the document, and what it does not express."""
    plan = selectors_for(data, Plain())
    records = {"records": in_xpath(plan.records)}
    return _document(data, plan, records, _in_xpath)


def to_css(data: WrapperFile) -> tuple[str, list[str]]:
    """The same in CSS. What CSS cannot say is given in XPath, under a key of its own."""
    plan = selectors_for(data, Plain())
    if all(one.css for one in plan.records):
        records = {"records": ", ".join(str(one.css) for one in plan.records)}
    else:
        records = {"records_xpath": in_xpath(plan.records)}
        plan.limits.append("CSS cannot find the records, so their path is XPath")
    return _document(data, plan, records, _in_css)


def _document(
    data: WrapperFile, plan: RecordPaths, records: dict[str, str], spell: Spelling
) -> tuple[str, list[str]]:
    steps, skipped = steps_of(data, (Rename, Columns))
    rules = apply_steps(_fields(plan.scope, spell), steps)
    fields = {name: rule for name, rule in rules.items() if rule}
    limits = [*plan.all_limits(), *_not_tidied(data), *left_to_the_reader(data), *skipped]
    document = {**records, "fields": fields, "not_expressed": limits}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n", limits


def _fields(scope: Scope, spell: Spelling) -> dict[str, Any]:
    return {rule.field.name: _field(rule, spell) for rule in scope.rules if rule.paths}


def _field(rule: FieldPaths, spell: Spelling) -> dict[str, Any]:
    entry = {
        **spell(rule),
        "many": rule.field.many,
        "join": rule.takes_all and not rule.field.many,
        "prefix": rule.field.prefix,
        "suffix": rule.field.suffix,
        "fields": rule.inner and _fields(rule.inner, spell),
    }
    return {key: value for key, value in entry.items() if value}


def _in_xpath(rule: FieldPaths) -> dict[str, str]:
    return {"xpath": in_xpath(rule.paths, rule.attribute)}


def _in_css(rule: FieldPaths) -> dict[str, str]:
    if not all(one.css for one in rule.paths):
        rule.limits.append("CSS cannot say it, so its rule is XPath")
        return _in_xpath(rule)
    css = ", ".join(str(one.css) for one in rule.paths)
    if ":contains(" in css:
        rule.limits.append("it needs :contains(), which parsel and jQuery have and browsers lack")
    return {"css": css, "attribute": rule.attribute}


def _not_tidied(data: WrapperFile) -> Iterator[str]:
    kinds = {one.kind for field in data.fields for one in field.walk()}
    if "text" in kinds:
        yield "hidden text and scripts are not left out, and spaces are not tidied"
    if kinds & {"link", "image"}:
        yield "addresses stay as written, so they may be relative"
    if data.records == "list":
        yield "a match with too few of the usual fields is not passed over"
