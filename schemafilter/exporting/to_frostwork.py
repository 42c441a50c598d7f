"""A wrapper as a Python module that needs only frostwork, and builds no tree."""

from __future__ import annotations

import re

import frostwork

from schemafilter.errors import InputError
from schemafilter.exporting.modules import Module, function, laid_out, quoted, trims
from schemafilter.exporting.paths import inexpressible, union
from schemafilter.exporting.to_selectors import Rule, Rules
from schemafilter.wrapper.columns import shown_names
from schemafilter.wrapper.model import Compiled, WrapperFile

_LABELLED = re.compile(r"(.*):contains\('([^'\\]*)'\)")
_USAGE = (
    "records = extract(response.body, response.url, response.encoding)  # or extract(html, url)"
)


def to_frostwork(data: WrapperFile, form: Compiled) -> tuple[str, list[str]]:
    """Return the module's source, and what it does not express."""
    rules, module = Rules(data, form, "frostwork"), Module(data, "frostwork_helpers")
    # frostwork cannot ask what a record holds. A row of headers is dropped for its lack of fields.
    records = [(path.css or "").removesuffix(":has(td)") for path in rules.records if form.holder]
    if not all(record and _runs("a::text", record) for record in records):
        paths = union(rules.records).xpath
        raise InputError(
            f"frostwork cannot find this wrapper's records ({paths}). Try: --to parsel"
        )
    selectors, lost = [], {}
    values = {
        f.name: "[]" if f.many else "None" for f in data.fields if f.name in shown_names(data)
    }
    for rule in rules.all:
        key = quoted(rule.field.name)
        selector, label = _selector(rule, records[0] if records else "")
        if selector is None:
            lost[rule.field.name] = "frostwork has no selector for it"
        found = (
            f"[match for match in row[{key}] if {quoted(label)} in match]"
            if label
            else f"row[{key}]"
        )
        selectors.append(f"{key}: {quoted(selector or '')}")
        values[rule.field.name] = _value(module, rule, found)
    if lost:
        raise inexpressible(lost, "frostwork")
    rows = "[row for record in RECORDS for row in found[record]]" if records else "[found]"
    entries = [f"{quoted(name)}: {value}" for name, value in values.items()]
    body = [
        '"""Return the records of a page, given as bytes or as text."""',
        "found = PAGE.extract(html, encoding).to_dict()",
        f'url = {module.helper("absolute")}(found["_base"], url) or url',
        f"rows = {rows}",
        "records = [record for row in rows if any((record := read_record(row, url)).values())]",
        *module.steps(),
    ]
    blocks = [
        laid_out("RECORDS = [", list(map(quoted, records)), "]")
        + "\n"
        + laid_out("FIELDS = {", selectors, "}"),
        function(f"extract(html, url={quoted(data.learned.base_url or '')}, encoding=None)", body),
        function("read_record(row, url)", [laid_out("return {", entries, "}")]),
    ]
    module.limits += ["hidden text is not left out", *rules.limits()]
    module.limits += ["each kind of record comes by itself, not in page order"] * (len(records) > 1)
    return module.source(
        _USAGE, blocks, [f"PAGE = {module.call('scanner', 'RECORDS', 'FIELDS')}"]
    ), module.limits


def _value(module: Module, rule: Rule, found: str) -> str:
    field, selector = rule.field, rule.selector
    if selector.cut:
        found = module.call("cut", found, quoted(selector.cut))
    if selector.find:
        found = module.call("find", found, quoted(selector.find), str(selector.match))
    helper = ("text" if field.kind == "text" else "link") + "s" * field.many
    return module.call(helper, found, *(trims(field) if field.kind == "text" else ["url"]))


def _selector(rule: Rule, record: str) -> tuple[str | None, str]:
    """Return a selector that frostwork can run, and a label that its match must also have."""
    path, attribute, own = rule.path, rule.attribute, rule.selector
    if rule.inner or own.join or own.lines or own.nth is not None or " | " in path.xpath:
        return None, ""
    xpath = re.sub(
        r"contains\(concat\([^)]*\), ' '\), ' (\S+) '\)", r"contains(@class, '\1')", path.xpath
    )
    xpath = xpath.replace("text()[normalize-space()]", "text()") + f"/@{attribute}" * bool(
        attribute
    )
    xpath = (xpath if xpath.startswith(".") else f"./{xpath}") if record else f"//body/{xpath}"
    css = (path.css or "").replace(":scope", record.rpartition(" ")[2] or "body")
    ending = f"::attr({attribute})" * bool(attribute)
    # Without :scope, CSS cannot tell a record from an element of the same kind within it.
    options = [(css + ending, ""), (xpath, "")][:: -1 if ":scope" in (path.css or ":scope") else 1]
    if not attribute and (labelled := _LABELLED.fullmatch(css)):
        options.append((labelled[1], labelled[2]))  # Within a record, it cannot test for a text.
    runnable = (option for option in options if option[0] != ending and _runs(option[0], record))
    return next(runnable, (None, ""))


def _runs(selector: str, record: str) -> bool:
    page = frostwork.Page()
    if record:
        return page.many("records", record, {"field": selector}).check().ok
    return page.field("field", selector).check().ok
