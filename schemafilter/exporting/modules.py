"""What the exported Python modules share: their template, their last lines and their literals."""

from __future__ import annotations

from collections.abc import Container, Sequence

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined

from schemafilter.checks.verdict import printable
from schemafilter.exporting.bundling import Bundle
from schemafilter.exporting.limits import steps_of
from schemafilter.schema.steps import Columns, Join, Lift, Rename, Split, Strip
from schemafilter.wrapper.model import Field, WrapperFile

WIDTH = 100

_ALWAYS = "changed markup is not searched for, and a page that does not fit gives no records"


def module(
    template: str, data: WrapperFile, limits: list[str], read: Container[str], **values: object
) -> tuple[str, list[str]]:
    """Return the source of a module, and all that it does not express.

    ``read`` names the fields that it has selectors for.
    """
    steps, skipped = steps_of(data, (Rename, Columns, Join, Split, Strip, Lift))
    bundle, ending, limits = Bundle(), [], [_ALWAYS, *limits, *skipped]
    weights, least = _usual_fields(data, read)
    if not least:
        limits.append("the fields that told records from look-alikes were dropped from the wrapper")
    elif data.records == "list":
        ending += [
            "    # A match with too few of the usual fields is no record.",
            call("usual = {", [f"{quoted(name)}: {one}" for name, one in weights.items()], "}", 1),
            f"    records = [r for r in records if sum(usual[k] for k in usual if r[k]) > {least}]",
        ]
    else:
        ending.append("    records = [record for record in records if any(record.values())]")
    for step in steps:
        if isinstance(step, Rename):
            pairs = [f"{quoted(old)}: {quoted(new)}" for old, new in step.names.items()]
            ending.append(call("names = {", pairs, "}", 1))
            ending.append("    records = [{names.get(k, k): r[k] for k in r} for r in records]")
        elif isinstance(step, Columns):
            pairs = [f"{quoted(new)}: {old and quoted(old)}" for new, old in step.columns.items()]
            ending.append(call("columns = {", pairs, "}", 1))
            ending.append(
                "    records = [{k: r.get(columns[k]) for k in columns} for r in records]"
            )
        else:
            bundle.add(type(step).__module__, type(step).__name__)
            keys = [f"{key}={value!r}" for key, value in msgspec.structs.asdict(step).items()]
            ending.append(call(f"step = {type(step).__name__}(", keys, ")", 1))
            ending.append("    records = list(map(step.apply, records))")
    environment = Environment(
        loader=PackageLoader("schemafilter.exporting"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    source = environment.get_template(template).render(
        limits=list(map(printable, limits)),
        ending=ending,
        bundle=bundle,
        learned_url=data.learned.base_url and quoted(data.learned.base_url),
        **values,
    )
    return source, limits


def _usual_fields(data: WrapperFile, read: Container[str]) -> tuple[dict[str, float], float]:
    """Each field's weight, and what a record must exceed. Unread fields count as present."""
    weights = data.locator.weights
    kept = {
        field.name: round(sum(weights.get(one.slot, 0) for one in field.walk()), 2)
        for field in data.fields
        if field.name in read
    }
    total = sum(weights.values())
    least = data.locator.least_fit * total - (total - sum(kept.values()))
    # A hair less, so that the rounding of a sum cannot cost a record.
    return {name: one for name, one in kept.items() if one}, round(max(least - 0.001, 0.0), 3)


def trims(field: Field) -> list[str]:
    sides = {"prefix": field.prefix, "suffix": field.suffix}
    return [f"{side}={quoted(text)}" for side, text in sides.items() if text]


def call(opening: str, arguments: Sequence[str], closing: str, depth: int) -> str:
    """Lay out a bracket on one line if it fits, and otherwise with a line per argument."""
    indent = "    " * depth
    line = indent + opening + ", ".join(arguments) + closing
    if len(line) <= WIDTH:
        return line
    inner = "".join(f"{indent}    {one},\n" for one in arguments)
    return f"{indent}{opening}\n{inner}{indent}{closing}"


def quoted(text: str) -> str:
    """A Python string literal. ``repr`` escapes whatever could end it, or hide in it."""
    if "\\" in text and text.isprintable() and '"' not in text and not text.endswith("\\"):
        return f'r"{text}"'
    spelt = repr(text)
    return spelt if '"' in text else f'"{spelt[1:-1]}"'
