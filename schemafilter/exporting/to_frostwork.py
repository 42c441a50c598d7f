"""A wrapper as a Python module that needs only frostwork, and builds no tree."""

from __future__ import annotations

import re

import frostwork

from schemafilter.errors import InputError
from schemafilter.exporting.limits import left_to_the_reader, selectors_for
from schemafilter.exporting.modules import call, module, quoted, trims
from schemafilter.wrapper.model import WrapperFile
from schemafilter.wrapper.selectors.dialects import Plain
from schemafilter.wrapper.selectors.paths import FieldPaths

_LABELLED = re.compile(r"(.*):contains\('([^'\\]*)'\)")
_LOOSE_TEXT = "text()[normalize-space()]"


def to_frostwork(data: WrapperFile) -> tuple[str, list[str]]:
    """Return the module's source, and what it does not express."""
    plan, is_list = selectors_for(data, Plain()), data.records == "list"
    # frostwork cannot ask what a record holds. A row of headers is dropped for its lack of fields.
    records = [(one.css or "").replace(":has(td)", "") for one in plan.records]
    if not all(one and _runs("a::text", one) for one in records):
        paths = " | ".join(one.xpath for one in plan.records)
        raise InputError(f"frostwork cannot find this wrapper's records ({paths}). Try --to parsel")
    selectors, entries, uses, read = [], [], set[str](), set[str]()
    for rule in plan.scope.rules:
        key, field = quoted(rule.field.name), rule.field
        options = _spellings(rule, records[0].rpartition(" ")[2] if is_list else "body")
        selector = next((one for one in options if _runs(one, records[0] * is_list)), None)
        found = f"row[{key}]"
        if not selector and not rule.attribute and (labelled := _LABELLED.fullmatch(_css_of(rule))):
            # Within a record, frostwork cannot test for a text.
            selector = labelled[1] if _runs(labelled[1], records[0] * is_list) else None
            found = f"[one for one in {found} if {quoted(labelled[2])} in one]"
        if selector is None:
            rule.limits += ["frostwork cannot select it, so it is left empty"] * bool(rule.paths)
            rule.inner = None
            entries.append(f"        {key}: {'[]' if field.many else None},")
            continue
        helper = ("text" if field.kind == "text" else "link") + "s" * field.many
        arguments = trims(field) if field.kind == "text" else ["url"]
        uses.add(helper)
        read.add(field.name)
        selectors.append(f"    {key}: {quoted(selector)},")
        entries.append(call(f"{key}: {helper}(", [found, *arguments], "),", 2))
    limits = [*plan.all_limits(), "hidden text is not left out", *left_to_the_reader(data)]
    if len(records) > 1:
        limits.append("each kind of record comes by itself, not in page order")
    groups = is_list and call("RECORDS = [", list(map(quoted, records)), "]", 0)
    return module(
        "frostwork.py.jinja",
        data,
        limits,
        read,
        records=groups,
        selectors=selectors,
        entries=entries,
        uses=uses,
    )


def _css_of(rule: FieldPaths) -> str:
    return (rule.paths and not rule.inner and rule.paths[0].css) or ""


def _spellings(rule: FieldPaths, record: str) -> list[str]:
    """Ways to ask for a field, the most readable first. An element comes as its source."""
    if not rule.paths or rule.inner:
        return []
    path, attribute = rule.paths[0], rule.attribute
    if len(rule.paths) > 1:
        rule.limits.append("only the first of the places where it may be is read")
    css = [path.css.replace(":scope", record)] if path.css else []
    css += [one.replace("') > ", "') ") for one in css]  # It can only descend from a label.
    css = [one + f"::attr({attribute})" * bool(attribute) for one in css]
    xpath = re.sub(
        r"contains\(concat\([^)]*\), ' '\), ' (\S+) '\)", r"contains(@class, '\1')", path.xpath
    )
    xpath = xpath.replace(_LOOSE_TEXT, "text()") + f"/@{attribute}" * bool(attribute)
    xpath = xpath if xpath.startswith(".") else f"./{xpath}"
    # Without :scope, CSS cannot tell a record from an element of the same kind within it.
    return [xpath, *css] if path.css and ":scope" in path.css else [*css, xpath]


def _runs(selector: str, record: str) -> bool:
    page = frostwork.Page()
    page = (
        page.many("records", record, {"field": selector})
        if record
        else page.field("field", selector)
    )
    return page.check().ok
