"""Calls extractors and passes. The registry's guards check what they return."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from schemafilter.plugin.context import Context
from schemafilter.plugin.registry import Registry
from schemafilter.schema.source import Change
from schemafilter.schema.types import SchemaType, assign_ids


def inducer(registry: Registry, extractor: str | None = None) -> Callable[[SchemaType], None]:
    """Return the function that works out a type's children from its instances."""

    def induce(parent: SchemaType) -> None:
        parent.children = registry.extractor(extractor).induce(parent.instances)
        for type_ in parent.walk():
            type_.induced = True

    return induce


def run_passes(
    context: Context, names: Sequence[str] | None, scope: Literal["source", "all"]
) -> list[Change]:
    """Run the passes of one scope: all of them, or those in ``names``."""
    if isinstance(names, str):  # As on the command line; it is no sequence of letters.
        names = [] if names == "none" else [name.strip() for name in names.split(",")]
    passes = context.registry.passes
    for name in names or ():
        if name not in passes:
            raise context.registry.unknown("passes", name)
    changes: list[Change] = []
    for a_pass in passes.values():
        if a_pass.scope != scope or (names is not None and a_pass.name not in names):
            continue
        each = [replace(context, sources=[source]) for source in context.sources]
        for given in each if scope == "source" else [context]:
            source_name = given.sources[0].name if scope == "source" else ""
            changes += [
                replace(change, by=a_pass.name, source=change.source or source_name)
                for change in a_pass.run(given)
            ]
        for source in context.sources:
            assign_ids(source.root)
    return changes
