"""What a wrapper file must satisfy beyond its types."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import msgspec
from lxml import etree

from schemafilter.pages.embedded.sources import SOURCES
from schemafilter.plugin.lifting import signs_of
from schemafilter.schema.steps import Join
from schemafilter.wrapper.apply.selecting import compiled
from schemafilter.wrapper.model import RECORD, Field, Selector, WrapperFile

_ATTRIBUTE = re.compile(r"[\w:.-]+")


def fault_in(data: WrapperFile) -> str | None:
    """Return the first thing that is wrong, if anything is."""
    if not data.fields:
        return "it has no fields"
    embedded = data.locator.embedded
    for address in [embedded] if embedded else [field.fact for field in data.fields if field.fact]:
        if address.partition(":")[0] not in SOURCES:
            return f"the address {address!r} must start with one of: {', '.join(SOURCES)}"
    for lift in (lift for lift in data.lifts_if_met if not signs_of(lift)):
        return f"{lift!r} in `lifts_if_met` must be followed by the tags that call for it"
    if data.records == "list" and not embedded:
        if not data.locator.paths or not all(data.locator.paths):
            return "`locator.paths` does not lead to a list"
        if not any(RECORD in part.starts for part in data.template.children):
            return "no part of `template` starts a record"
    branches = data.compiled.record.walk() if data.compiled else ()
    for name in (name for part in (*data.template.walk(), *branches) for name in part.attributes):
        if not _ATTRIBUTE.fullmatch(name):
            return f"{name!r} is not the name of an attribute"
    if not all(
        0 <= share <= 1 for share in (data.locator.least_fit, *data.locator.weights.values())
    ):
        return "`locator.least_fit` and `locator.weights` must be from 0 to 1"
    if any(isinstance(step, Join) and not step.fields for step in data.steps):
        return "a `join` step names no fields"
    slots = Counter(one.slot for field in data.fields for one in field.walk())
    if twice := [slot for slot, count in slots.items() if count > 1]:
        return f"two fields read the slot {twice[0]!r}"
    return _fault_in_fields(data.fields) or _fault_in_compiled(data)


def _fault_in_compiled(data: WrapperFile) -> str | None:
    if (form := data.selectors()) is None:
        return None
    msgspec.json.encode(form)  # It refuses half a character, as frostwork would.
    branches = [*form.record.walk(), *(form.holder.walk() if form.holder else ())]
    if any(pick.slice and pick.slice[2] < 1 for branch in branches for pick in branch.picks):
        return "a `slice` in `compiled` must step forward"
    if any(not child.picks for branch in branches for child in branch.children):
        return "a branch in `compiled` has no `picks`"
    if form.holder and len(form.holder.children) != 1:
        return "`compiled.holder` must have one child"
    return fault_in_selector(Selector(xpath=form.holders_xpath)) if form.holder else None


def _fault_in_fields(fields: Sequence[Field]) -> str | None:
    names = Counter(field.name for field in fields)
    for field in fields:
        if names[field.name] > 1:
            return f"two fields are named {field.name!r}"
        if not field.name or field.name.startswith("_"):
            return f"a field's name cannot be empty or start with '_', as {field.name!r} does"
        if bool(field.fields) != (field.kind == "objects") or (field.fields and not field.many):
            return f"the field {field.name!r} must be of kind 'objects' and 'many' to have fields"
        if fault := _fault_in_fields(field.fields):
            return fault
        for fault in filter(None, map(fault_in_selector, field.select)):
            return f"in the field {field.name!r}, {fault}"
    return None


def fault_in_selector(selector: Selector) -> str | None:
    sources = selector.xpath, selector.fact, selector.slot, selector.address, selector.label
    if sum(map(bool, sources)) != 1:
        return "a selector needs exactly one of xpath, fact, slot, address and label"
    if selector.fact and selector.fact.partition(":")[0] not in SOURCES:
        return f"the address {selector.fact!r} must start with one of: {', '.join(SOURCES)}"
    try:
        re.compile(selector.cut)
        compiled(selector.xpath or ".")(etree.Element("record"))
    except re.error as error:
        return f"{selector.cut!r} is not a regular expression: {error}"
    except (etree.XPathError, ValueError) as error:
        return f"{selector.xpath!r} is not valid XPath: {error}"
    return fault_in_selector(selector.unit) if selector.unit else None
