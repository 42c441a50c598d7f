"""A wrapper as XPath 1.0 expressions, for any language or tool."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from schemafilter.exporting.dialects import Plain
from schemafilter.exporting.paths import FieldPaths, Scope, plan_for
from schemafilter.pages.nodes import TEXT
from schemafilter.schema.steps import Columns, Rename
from schemafilter.wrapper.model import WrapperFile


def to_xpath(data: WrapperFile) -> tuple[str, list[str]]:
    """Return a JSON document of paths, and what it does not express."""
    plan = plan_for(data, Plain())
    fields, limits = _fields(plan.scope), [*plan.all_limits(), *_left_to_the_reader(data)]
    for step in data.steps:
        if isinstance(step, Rename):
            fields = step.apply(fields)
        elif isinstance(step, Columns):
            fields = {name: rule for name, rule in step.apply(fields).items() if rule}
        else:
            subject = ", ".join(getattr(step, "fields", None) or [getattr(step, "field", "")])
            limits.append(f"{subject}: the step {step.__struct_config__.tag!r} is not applied")
            # A later step must not drop the path that the user needs to do this one by hand.
            limits += ["the steps after it are not applied either"] * (step is not data.steps[-1])
            break
    document = {"records": " | ".join(plan.records), "fields": fields, "not_expressed": limits}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n", limits


def _fields(scope: Scope) -> dict[str, Any]:
    return {rule.field.name: _field(rule) for rule in scope.rules if rule.paths}


def _field(rule: FieldPaths) -> dict[str, Any]:
    field, ending = rule.field, f"/@{rule.attribute}" * bool(rule.attribute)
    entry = {
        "xpath": " | ".join(
            f"@{rule.attribute}" if ending and path == "." else path + ending for path in rule.paths
        ),
        "many": field.many,
        "join": rule.takes_all and not field.many,
        "prefix": field.prefix,
        "suffix": field.suffix,
        "fields": rule.inner and _fields(rule.inner),
    }
    return {key: value for key, value in entry.items() if value}


def _left_to_the_reader(data: WrapperFile) -> Iterator[str]:
    kinds = {one.kind for field in data.fields for one in field.walk()}
    if "text" in kinds:
        yield "hidden text and scripts are not left out, and spaces are not tidied"
    if any(part.tag == TEXT and part.text for part in data.template.walk()):
        yield "a path that ends in text() stops at the first tag within the text"
    if any(part.column for part in data.template.walk()):
        yield "cells are counted as if none spanned several columns or rows"
    if kinds & {"link", "image"}:
        yield "addresses stay as written, so they may be relative"
    if "image" in kinds:
        yield "a lazy image's address is in another attribute than src, such as data-src"
    if data.records == "list":
        yield "a match with too few of the usual fields is not passed over"
    if data.locator.unless:
        yield f"a match is not passed over for having one of: {', '.join(data.locator.unless)}"
