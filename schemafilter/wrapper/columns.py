"""A wrapper's fields under the names that its records have, after any steps."""

from __future__ import annotations

from itertools import zip_longest

from msgspec.structs import replace

from schemafilter.schema.steps import (
    Columns,
    Join,
    Lift,
    Rename,
    Segment,
    Split,
    apply_steps,
    plain_text,
)
from schemafilter.wrapper.model import Field, WrapperFile


def sources_of(data: WrapperFile) -> dict[str, list[str]]:
    """The fields that each column is made from."""
    sources = {field.name: [field.name] for field in data.fields}
    for step in data.steps:
        if isinstance(step, Rename):
            sources = step.apply(sources)
        elif isinstance(step, Columns):
            sources = {column: fields or [] for column, fields in step.apply(sources).items()}
        elif isinstance(step, Join):
            sources[step.fields[0]] = [one for name in step.fields for one in sources.pop(name, [])]
        elif isinstance(step, Split | Segment):
            sources.update(dict.fromkeys(step.into, sources.pop(step.field, [])))
        elif isinstance(step, Lift):
            sources[step.into] = sources.get(step.field, [])
    return sources


def shown_names(data: WrapperFile) -> dict[str, str]:
    """The column that each field ends up in. A dropped field has none."""
    sources = sources_of(data)
    return {field: column for column in reversed(sources) for field in sources[column]}


def shown_fields(data: WrapperFile) -> list[Field]:
    """A field for each column. Its samples have been through the steps too."""
    if not data.steps:
        return data.fields
    read = {field.name: field for field in data.fields}
    samples = zip_longest(*(field.samples for field in data.fields))
    rows = [apply_steps(dict(zip(read, row, strict=True)), data.steps) for row in samples]
    shown = []
    for column, names in sources_of(data).items():
        origin = read[names[0]] if names else Field(name=column, slot="", fill=0.0)
        texts = dict.fromkeys(filter(None, (plain_text(row.get(column)) for row in rows)))
        shown.append(replace(origin, name=column, samples=list(texts)))
    return shown
