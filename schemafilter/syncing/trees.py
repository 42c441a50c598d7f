"""Records as a schema tree: a set of records, with a named child for each field."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from schemafilter.schema.source import Source
from schemafilter.schema.steps import Lift, Record, Step, apply_steps, plain_text
from schemafilter.schema.types import Instance, Kind, SchemaType, assign_ids
from schemafilter.syncing.spool import MOST_KEYS

SAMPLE = 100
"""Passes learn from this many records of a source. What they decide is applied to all."""
REFERENCE_SAMPLE = 2000
"""A reference also teaches its words, and those take more records to learn."""


def keys_of(records: Iterable[Record]) -> list[str]:
    """Return all keys in reading order. One that early records lack follows its own neighbour."""
    order: list[str] = []
    for keys in dict.fromkeys(map(tuple, records)):
        place = 0
        for key in keys:
            if key not in order:
                order.insert(place, key)
            place = max(place, order.index(key) + 1)
    return order


def as_source(name: str, records: Sequence[Record], labels: dict[str, str]) -> Source:
    """Build the tree of a sample. A list of values is a set; an object's keys become fields."""
    steps = _lifts(records)
    sample = [apply_steps(record, steps) for record in records]
    root = SchemaType(Kind.SET, [Instance(text=plain_text(record)) for record in sample])
    lifted = {step.field for step in steps if isinstance(step, Lift)}
    for key in keys_of(sample):
        values = [record.get(key) for record in sample]
        if key.startswith("_") or (key in lifted and not any(values)):
            continue
        is_list = any(isinstance(value, list | dict) for value in values)
        instances = [
            Instance(parent=parent, text=text)
            for parent, value in zip(root.instances, values, strict=True)
            for text in map(plain_text, value if isinstance(value, list) else [value])
            if text
        ]
        root.children.append(SchemaType(Kind.SET if is_list else Kind.BASIC, instances, name=key))
    assign_ids(root)
    return Source(name, root, steps=steps, labels=labels)


def _lifts(records: Sequence[Record]) -> list[Step]:
    """Return the steps that give each key of a field that always holds an object its own field."""
    names = keys_of(records)
    steps: list[Step] = []
    for name in [name for name in names if not name.startswith("_")]:
        values = (record[name] for record in records if record.get(name) is not None)
        if all(isinstance(value, dict) for value in values):
            keys = keys_of(record.get(name) or {} for record in records)
            if len(keys) <= MOST_KEYS and not any(f"{name}_{key}" in names for key in keys):
                steps += [Lift(name, key, f"{name}_{key}") for key in keys]
                names += [f"{name}_{key}" for key in keys]
    return steps
