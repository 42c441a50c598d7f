"""Parquet, in and out. Lists and objects stay nested."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from schemafilter.errors import InputError
from schemafilter.tables.extras import need
from schemafilter.tables.flat import Nesting, as_text, spooled
from schemafilter.tables.write import Records, to_json

# Rows held in memory at once: enough to compress well.
GROUP_ROWS = 10_000


def write_parquet(records: Records, stream: IO[bytes]) -> None:
    arrow, parquet = need("pyarrow", "parquet"), need("pyarrow.parquet", "parquet")
    with spooled(records) as (shape, again):
        schema = arrow.schema({key: _type(inner, arrow) for key, inner in shape.keys.items()})
        with parquet.ParquetWriter(stream, schema) as writer:
            while group := [_fitted(record, shape) for record in islice(again, GROUP_ROWS)]:
                writer.write_table(arrow.Table.from_pylist(group, schema))


def _kind(shape: Nesting) -> str:
    """The column type that holds everything seen. Text holds any mixture."""
    if bool(shape.keys) + bool(shape.items) + bool(shape.scalars) != 1:
        return "string"
    if not shape.scalars:
        return "struct" if shape.keys else "list"
    for kind, types in (("bool_", {bool}), ("int64", {int}), ("float64", {int, float})):
        if shape.scalars <= types:
            return kind
    return "string"


def _type(shape: Nesting, arrow: Any) -> Any:
    kind = _kind(shape)
    if kind == "struct":
        return arrow.struct({key: _type(inner, arrow) for key, inner in shape.keys.items()})
    if kind == "list" and shape.items:
        return arrow.list_(_type(shape.items, arrow))
    return getattr(arrow, kind)()


def _fitted(value: Any, shape: Nesting) -> Any:
    if value is None:
        return None
    kind = _kind(shape)
    if kind == "struct":
        return {key: _fitted(inner, shape.keys[key]) for key, inner in value.items()}
    if kind == "list" and shape.items:
        return [_fitted(item, shape.items) for item in value]
    if kind == "string":
        return as_text(value).encode("utf-8", "backslashreplace")
    return float(value) if kind == "float64" else value


def read_parquet(stream: IO[bytes], name: str) -> Iterator[dict[str, Any]]:
    arrow, parquet = need("pyarrow", "parquet"), need("pyarrow.parquet", "parquet")
    try:
        for batch in parquet.ParquetFile(stream).iter_batches(GROUP_ROWS):
            # By way of JSON, so that dates and decimals come as text, as from any other file.
            yield from json.loads(to_json(batch.to_pylist()), parse_constant=lambda _: None)
    except arrow.ArrowException as error:
        raise InputError(f"{name}: not a readable Parquet file ({error})") from error
