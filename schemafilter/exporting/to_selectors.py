"""A wrapper as a JSON document of XPath 1.0 or CSS selectors, for any language or tool."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from schemafilter.exporting.paths import SELF, Paths, Way, inexpressible, union
from schemafilter.pages.attributes import LARGEST, LARGEST_SOURCE
from schemafilter.pages.nodes import LIFTED, TEXT
from schemafilter.schema.steps import Columns, Rename, apply_steps
from schemafilter.wrapper.columns import shown_names
from schemafilter.wrapper.model import Compiled, Field, Selector, WrapperFile
from schemafilter.wrapper.selectors.spelling import Path, Plain


class Rule(NamedTuple):
    """How bare selectors read one field."""

    field: Field
    path: Path
    attribute: str
    repeats: bool
    selector: Selector
    inner: list[Rule]


class Rules:
    """Each field's rule, and the reason for each field that can have none."""

    def __init__(self, data: WrapperFile, form: Compiled, target: str) -> None:
        self.data, self.form, self.paths = data, form, Paths(form, Plain())
        self.lost: dict[str, str] = {}
        shown = shown_names(data)
        self.all = self._rules([field for field in data.fields if field.name in shown], None)
        if lost := {shown.get(name, name): why for name, why in self.lost.items()}:
            raise inexpressible(lost, target)
        self.records = self.paths.to_records(data.locator)

    def _rules(self, fields: Sequence[Field], start: Way | None) -> list[Rule]:
        filled = (field for field in fields if not self.data.is_absent(field))
        return [rule for field in filled if (rule := self._rule(field, start))]

    def _rule(self, field: Field, start: Way | None) -> Rule | None:
        selector = field.select[0] if field.select else Selector(slot=field.slot)
        found = self.paths.to_slot(selector.slot, start) if selector.slot else {}
        if selector.xpath and not self.form.has_siblings:
            own = f"self::{selector.xpath}" if self.form.holder else f"../{selector.xpath}"
            is_absolute = selector.xpath.startswith(("/", "descendant", "."))
            path = Path(selector.xpath if is_absolute else own, None)
            found = {selector.attribute: (path, False)}
        name, (path, repeats) = next(iter(found.items()), ("", (SELF, False)))
        name = "src" if name in (LARGEST, LARGEST_SOURCE) else name
        is_in_text = name and path.xpath.rpartition("/")[2].startswith("text()")
        reasons = {
            "it is in the embedded data": field.fact or selector.fact,
            "it is the page's own address": selector.address,
            "it is found by its label": selector.label,
            "it needs a lift": selector.slot in self.form.lifted or LIFTED in name + path.xpath,
            "it is worked out from attributes": ":" in name,
            "it is the first link in some loose text": is_in_text,
            "it is read by rules of its own": field.choices or selector.unit or selector.cents,
            "it has no one selector": len(found) != 1 or selector.xpath.startswith("("),
        }
        if why := next((why for why, holds in reasons.items() if holds), None):
            self.lost[field.name] = why
            return None
        inner: list[Rule] = []
        if field.fields:
            way = next(way for way in self.paths.ways() if field.slot in way.branch.starts)
            inner = self._rules(field.fields, Way([SELF], way.branch, False, is_inner=True))
        return Rule(field, path, name, repeats, selector, inner)

    def limits(self) -> Iterator[str]:
        """What bare selectors leave to their user, though the parsel module does it."""
        data, parts = self.data, list(self.data.template.walk())
        if any(part.tag == TEXT and part.text for part in parts):
            yield "loose text stops at the first tag within it"
        if any(part.column for part in parts):
            yield "cells are counted as if none spanned several columns or rows"
        if any(field.kind == "image" for top in data.fields for field in top.walk()):
            yield "an image's address is its src, and not a lazy or a larger one"
        if data.locator.unless:
            yield f"a match is not passed over for having one of: {', '.join(data.locator.unless)}"
        for lift in data.lifts:
            yield f"the lift {lift!r} does not rewrite the page first"


def to_selectors(data: WrapperFile, form: Compiled, language: str) -> tuple[str, list[str]]:
    """Return the document, and what it does not express. What CSS cannot say is given in XPath."""
    rules, is_css = Rules(data, form, language), language == "css"
    for step in (step for step in data.steps if not isinstance(step, Rename | Columns)):
        names = getattr(step, "fields", None) or [getattr(step, "field", "")]
        raise inexpressible(
            dict.fromkeys(names, f"the step {step.__struct_config__.tag!r}"), language
        )
    limits = [
        "hidden text and scripts are not left out, and spaces are not tidied",
        "addresses stay as written, so they may be relative",
        *["a match with too few of the usual fields is not passed over"] * (data.records == "list"),
        *rules.limits(),
    ]
    records = union(rules.records)
    key = "records_xpath" if is_css and not records.css else "records"
    entries = apply_steps(_entries(rules.all, is_css), data.steps)
    document = {
        key: records.css if is_css and records.css else records.xpath,
        "fields": {name: entry for name, entry in entries.items() if entry},
        "not_expressed": limits,
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n", limits


def _entries(rules: Sequence[Rule], is_css: bool) -> dict[str, Any]:
    return {rule.field.name: _entry(rule, is_css) for rule in rules}


def _entry(rule: Rule, is_css: bool) -> dict[str, Any]:
    field, path, attribute, repeats, selector, inner = rule
    ending = f"/@{attribute}" * bool(attribute)
    xpath = " | ".join(
        (way + ending).replace("./@", "@", way == ".") for way in path.xpath.split(" | ")
    )
    entry = {
        **({"css": path.css, "attribute": attribute} if is_css and path.css else {"xpath": xpath}),
        "lines": selector.lines,
        "cut": selector.cut,
        "find": selector.find,
        "match": selector.match,
        "nth": selector.nth,
        "many": field.many,
        "join": selector.join or (repeats and not (field.many or field.select or attribute)),
        "prefix": field.prefix,
        "suffix": field.suffix,
        "fields": _entries(inner, is_css),
    }
    return {key: value for key, value in entry.items() if value}
