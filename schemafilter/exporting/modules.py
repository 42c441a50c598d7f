"""What the exported Python modules share: their layout, their steps and their literals."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec

from schemafilter.checks.verdict import printable
from schemafilter.exporting.bundling import WIDTH, Bundle
from schemafilter.schema.steps import Columns, Rename
from schemafilter.wrapper.model import Field, WrapperFile


class Module:
    """Gathers the code that is particular to a site, and the helpers that it calls."""

    def __init__(self, data: WrapperFile, helpers: str) -> None:
        self.data, self._helpers = data, f"{__package__}.{helpers}"
        self.bundle = Bundle(["extract", "read_record", "item", "page", "url", "data", "box"])
        self.limits = [
            "changed markup is not searched for, and a page that does not fit gives none"
        ]

    def helper(self, name: str) -> str:
        return self.bundle.add(self._helpers, name)

    def use(self, function: Callable[..., Any]) -> str:
        return self.bundle.add(function.__module__, function.__name__)

    def call(self, helper: str, *arguments: str) -> str:
        return f"{self.helper(helper)}({', '.join(arguments)})"

    def steps(self) -> Iterator[str]:
        """The last lines of ``extract``, which reshape the ``records``."""
        for step in self.data.steps:
            if isinstance(step, Rename):
                pairs = [f"{quoted(old)}: {quoted(new)}" for old, new in step.names.items()]
                yield laid_out("names = {", pairs, "}")
                yield "records = [{names.get(k, k): r[k] for k in r} for r in records]"
            elif isinstance(step, Columns):
                pairs = [
                    f"{quoted(new)}: {old and quoted(old)}" for new, old in step.columns.items()
                ]
                yield laid_out("columns = {", pairs, "}")
                yield "records = [{k: r.get(columns[k]) for k in columns} for r in records]"
            else:
                keys = [f"{key}={value!r}" for key, value in msgspec.structs.asdict(step).items()]
                yield laid_out(f"step = {self.use(type(step))}(", keys, ")")
                yield "records = list(map(step.apply, records))"
        yield "return records"

    def source(self, usage: str, blocks: Sequence[str], last: Sequence[str] = ()) -> str:
        """Return the module. ``last`` are statements that need the helpers to be defined."""
        needs = " and ".join(self.bundle.libraries)
        limits = "".join(f"#   {printable(limit)}\n" for limit in self.limits)
        heading = (
            f'"""Extracts one site\'s records. Exported from a schemafilter wrapper.\n\n'
            f'It needs only {needs}.\n\n{usage}\n"""\n\n'
            f"# Where its records may differ from the wrapper's:\n{limits}\n{self.bundle.imports}"
        )
        helpers = f"# Nothing below is particular to the site.\n\n\n{self.bundle.definitions}"
        return "\n\n\n".join([heading, *blocks, helpers, *filter(None, ["\n".join(last)])]) + "\n"


def function(heading: str, lines: Sequence[str]) -> str:
    return "\n    ".join([f"def {heading}:", *"\n".join(lines).split("\n")])


def trims(field: Field) -> list[str]:
    sides = {"prefix": field.prefix, "suffix": field.suffix}
    return [f"{side}={quoted(text)}" for side, text in sides.items() if text]


def laid_out(opening: str, entries: Sequence[str], closing: str) -> str:
    """Put a bracket on one line of a function if it fits, and otherwise each entry on its own."""
    line = opening + ", ".join(entries) + closing
    if len(line) + 4 <= WIDTH and "return" not in opening:
        return line
    return "\n".join([opening, *(f"    {entry}," for entry in entries), closing])


def quoted(text: str) -> str:
    """A Python string literal. ``repr`` escapes whatever could end it, or hide in it."""
    if "\\" in text and text.isprintable() and '"' not in text and not text.endswith("\\"):
        return f'r"{text}"'
    spelt = repr(text)
    return spelt if '"' in text else f'"{spelt[1:-1]}"'
