"""The JSON Schema of a wrapper's records."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from schemafilter.schema.steps import Columns, Join, Lift, Rename, Segment, Split, Step, Strip
from schemafilter.wrapper.model import Field, WrapperFile

Schema = dict[str, Any]

_TEXT: Schema = {"type": ["string", "null"]}
_PAGE: Schema = {"type": "string", "description": "The page that the record came from."}


def to_jsonschema(data: WrapperFile) -> tuple[str, list[str]]:
    """Return the schema of one record, and what it does not express."""
    columns = _properties(data.fields)
    for step in data.steps:
        columns = _after(step, columns)
    limits = [f"{name}: its type is left open" for name, schema in columns.items() if not schema]
    record = _object(columns)
    record["properties"] = {"_page": _PAGE, **columns}
    document = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **record,
        "patternProperties": {"^_": {}},
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n", limits


def _object(properties: dict[str, Schema]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _properties(fields: Sequence[Field]) -> dict[str, Schema]:
    return {field.name: _schema(field) for field in fields}


def _schema(field: Field) -> Schema:
    """Any value may be missing: a field that every learned record had is still no promise."""
    value: Schema = {"type": "string"} if field.many else dict(_TEXT)
    if field.fields:
        value = _object(_properties(field.fields))
    elif field.kind != "text":
        value["format"] = "iri-reference"
    if field.samples:
        value["examples"] = field.samples
    schema = {"type": "array", "items": value} if field.many else value
    return {"title": field.label, **schema} if field.label else schema


def _after(step: Step, columns: dict[str, Schema]) -> dict[str, Schema]:
    # Running the step on a blank record tells which columns there are then, and in what order.
    names = step.apply(dict.fromkeys(columns))
    changed: dict[str, Schema]
    match step:
        case Rename():
            return step.apply(columns)
        case Columns():
            moved = step.apply(columns)
            return {name: {"type": "null"} if one is None else one for name, one in moved.items()}
        case Join():
            changed = {step.fields[0]: _TEXT}
        case Split() | Segment():
            changed = dict.fromkeys(step.into, _TEXT)
        case Strip():
            changed = {}
        case Lift():
            changed = {step.field: {}, step.into: {}}
    return {name: changed.get(name, columns.get(name, {})) for name in names}
