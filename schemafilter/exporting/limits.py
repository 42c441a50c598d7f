"""What a wrapper does that no export can, and the steps that an export takes over."""

from __future__ import annotations

from collections.abc import Container, Iterator
from copy import deepcopy

import msgspec

from schemafilter.errors import InputError
from schemafilter.pages.attributes import LARGEST, LARGEST_SOURCE
from schemafilter.pages.nodes import LIFTED, ROW_CLASS
from schemafilter.schema.steps import Step
from schemafilter.wrapper.model import WrapperFile
from schemafilter.wrapper.selectors.dialects import Plain
from schemafilter.wrapper.selectors.paths import FieldPaths, RecordPaths, Scope, plan_for


def selectors_for(data: WrapperFile, dialect: Plain) -> RecordPaths:
    """Compile a wrapper. A field that no selector can read gets no path, and a reason."""
    if data.locator.embedded:
        raise InputError(
            f"selectors cannot express this wrapper: its records are the JSON objects at "
            f"{data.locator.embedded}. Run it with schemafilter, or export it --to jsonschema"
        )
    plan = plan_for(_without_row_classes(data), dialect)
    _leave_out_the_unreadable(plan.scope)
    plan.limits += [
        f"the lift {name!r} does not rewrite the page first, so what depends on it may differ"
        for name in data.lifts
    ]
    return plan


def _without_row_classes(data: WrapperFile) -> WrapperFile:
    """The class that a lift gives to the rows of a table is not on the page as it is served."""
    data = deepcopy(data)
    for part in data.template.walk():
        part.classes = [name for name in part.classes if not name.startswith(ROW_CLASS)]
    if data.locator.anywhere.startswith(ROW_CLASS):
        data.locator.anywhere = ""
    return data


def _leave_out_the_unreadable(scope: Scope) -> None:
    for rule in scope.rules:
        if rule.attribute in (LARGEST, LARGEST_SOURCE):
            rule.attribute = "src"
            rule.limits = [*rule.limits, "it is the image's src, not the largest of its srcset"]
        if reason := next(_reasons(rule), None):
            rule.paths, rule.inner, rule.limits = [], None, [f"{reason}, so it is left empty"]
        elif rule.inner:
            _leave_out_the_unreadable(rule.inner)


def _reasons(rule: FieldPaths) -> Iterator[str]:
    field, attribute = rule.field, rule.attribute
    if attribute and any(one.xpath.rpartition("/")[2].startswith("text()") for one in rule.paths):
        yield "it is the first link within some loose text"
    if any(one.address for one in field.select):
        yield "it is the page's own address"
    if field.select:
        sources = (one.xpath or one.fact or one.label or "the page" for one in field.select)
        yield f"it is read and cut by rules of its own, from {', '.join(dict.fromkeys(sources))}"
    if field.fact:
        yield f"it is read from the embedded data, at {field.fact}"
    if attribute.startswith(LIFTED):
        yield "a lift gathers it from elsewhere on the page"
    if ":" in attribute:
        yield f"it is computed from an attribute ({attribute})"


def steps_of(data: WrapperFile, known: Container[type]) -> tuple[list[Step], list[str]]:
    """Return the steps before the first of an unknown type, and what is therefore not done."""
    for at, step in enumerate(data.steps):
        if type(step) not in known:
            keys = msgspec.structs.asdict(step)
            subject = ", ".join(keys.get("fields") or [keys.get("field", "")])
            # A later step must not drop the field that the user needs to do this one by hand.
            later = ["the steps after it are not applied either"] * (step is not data.steps[-1])
            tag = step.__struct_config__.tag
            return data.steps[:at], [f"{subject}: the step {tag!r} is not applied", *later]
    return data.steps, []


def left_to_the_reader(data: WrapperFile) -> Iterator[str]:
    """What bare selectors do not do, though the parsel module does."""
    parts = list(data.template.walk())
    if any(part.tag == "#text" and part.text for part in parts):
        yield "loose text stops at the first tag within it"
    if any(part.column for part in parts):
        yield "cells are counted as if none spanned several columns or rows"
    if any(one.kind == "image" for field in data.fields for one in field.walk()):
        yield "a lazy image's address is in another attribute than src, such as data-src"
    if data.locator.unless:
        yield f"a match is not passed over for having one of: {', '.join(data.locator.unless)}"
