"""A wrapper as a Python module that needs only parsel."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

import msgspec

from schemafilter.checks.verdict import printable
from schemafilter.exporting.bundling import Bundle
from schemafilter.exporting.dialects import Parsel
from schemafilter.exporting.paths import FieldPaths, RecordPaths, Runs, Scope, plan_for
from schemafilter.wrapper.model import WrapperFile

WIDTH = 100

_ALWAYS = "changed markup is not searched for, and a page that does not fit gives no records"
_OPENING = '''\
"""Extracts one site's records. Exported from a schemafilter wrapper; it needs only parsel.

    records = extract(response)  # or extract(html, url)

Paths run on a copy of the page without scripts and ``tbody``. In them, ``run`` is a stretch of
loose text, and ``like``, ``label`` and ``after`` are functions from the end of this file.
"""'''
_EXTRACT = '''\
def extract(page: Any, url: str | None = None) -> list[dict[str, Any]]:
    """Return the records of a response, a parsel Selector or a string of HTML."""'''


def to_parsel(data: WrapperFile) -> tuple[str, list[str]]:
    """Return the module's source, and what it does not express."""
    plan = plan_for(data, Parsel())
    functions = ["\n".join(_extract(data, plan)), *_readers("read_record", plan.scope)]
    rules = "\n\n\n".join(functions)
    bundle = Bundle()
    for node in ast.walk(ast.parse(rules)):
        if isinstance(node, ast.Name):
            bundle.add("schemafilter.exporting.runtime", node.id)
    for step in data.steps:
        bundle.add(type(step).__module__, type(step).__name__)
    limits = [_ALWAYS, *plan.all_limits()]
    if not _usual_fields(data)[1]:
        limits.append("the fields that told records from look-alikes were dropped from the wrapper")
    notes = "".join(f"\n#   {printable(limit)}" for limit in limits)
    top = [_OPENING, f"# Where it may differ from the wrapper:{notes}"]
    rest = f"# Nothing below is particular to the site.\n\n{bundle.definitions}\n"
    return "\n\n\n".join(["\n\n".join([*top, bundle.imports]), rules, rest]), limits


def _extract(data: WrapperFile, plan: RecordPaths) -> Iterator[str]:
    yield _EXTRACT
    learned = [quoted(data.learned.base_url)] if data.learned.base_url else []
    yield _call("page = open_page(", ["page", "url", *learned], ")", 1)
    if any(part.column for part in data.template.walk()):
        yield "    pad_cells(page)"
    yield from _marking("page", plan.runs)
    yield _call("items = page.items(", list(map(quoted, plan.records)), ")", 1)
    if data.locator.unless:
        yield _call("unwanted = [", list(map(quoted, data.locator.unless)), "]", 1)
        yield "    items = [item for item in items if not is_marked(item, *unwanted)]"
    shares, least = _usual_fields(data)
    yield "    # A match with too few of the usual fields is no record."
    yield _call("usual = {", [f"{quoted(name)}: {one}" for name, one in shares.items()], "}", 1)
    yield f"    records = [one for one in map(read_record, items) if weigh(one, usual) >= {least}]"
    for step in data.steps:
        values = [f"{key}={value!r}" for key, value in msgspec.structs.asdict(step).items()]
        yield _call(f"step = {type(step).__name__}(", values, ")", 1)
        yield "    records = list(map(step.apply, records))"
    yield "    return records"


def _usual_fields(data: WrapperFile) -> tuple[dict[str, float], float]:
    """Each field's weight, and the least that a record needs. Dropped fields count as present."""
    weights = data.locator.weights
    kept = {
        field.name: round(sum(weights.get(one.slot, 0) for one in field.walk()), 2)
        for field in data.fields
    }
    total = sum(weights.values())
    least = data.locator.least_fit * total - (total - sum(kept.values()))
    return kept, round(max(least, 0.0), 3)


def _readers(name: str, scope: Scope) -> Iterator[str]:
    """The function that reads one item, and those for the lists in it."""
    inner = {f"{name}_{at}": rule for at, rule in enumerate(scope.rules, 1) if rule.inner}
    readers = {rule.field.name: reader for reader, rule in inner.items()}
    lines = [f"def {name}(item: Item) -> dict[str, Any]:", *_marking("item", scope.runs)]
    lines += ["    return {", *(_entry(one, readers.get(one.field.name)) for one in scope.rules)]
    yield "\n".join([*lines, "    }"])
    for reader, rule in inner.items():
        yield from _readers(reader, rule.inner or Scope())


def _marking(item: str, runs: dict[str, Runs]) -> Iterator[str]:
    for path, cuts in runs.items():
        options = [f"{key}={quoted(value)}" for key, value in cuts._asdict().items() if value]
        yield _call("mark_runs(", [item, quoted(path), *options], ")", 1)


def _entry(rule: FieldPaths, reader: str | None) -> str:
    field, arguments = rule.field, list(map(quoted, rule.paths))
    key = quoted(field.name)
    if reader:
        return _call(f"{key}: filled(map({reader}, item.items(", arguments, "))),", 2)
    if rule.attribute:
        method = "addresses" if field.many else "address"
        arguments.insert(0, quoted(rule.attribute))
    else:
        method = "texts" if field.many else "text"
        trims = {"prefix": field.prefix, "suffix": field.suffix}
        arguments += [f"{side}={quoted(text)}" for side, text in trims.items() if text]
        arguments += ["every=True"] * (rule.takes_all and not field.many)
    return _call(f"{key}: item.{method}(", arguments, "),", 2)


def _call(opening: str, arguments: Sequence[str], closing: str, depth: int) -> str:
    """Lay out a bracket on one line if it fits, and otherwise with a line per argument."""
    indent = "    " * depth
    line = indent + opening + ", ".join(arguments) + closing
    if len(line) <= WIDTH:
        return line
    inner = "".join(f"{indent}    {one},\n" for one in arguments)
    return f"{indent}{opening}\n{inner}{indent}{closing}"


def quoted(text: str) -> str:
    """A Python string literal. ``repr`` escapes whatever could end it, or hide in it."""
    spelt = repr(text)
    return spelt if '"' in text else f'"{spelt[1:-1]}"'
