"""Tries a new wrapper on the pages that it was learned from."""

from __future__ import annotations

from collections.abc import Collection, Container, Sequence
from typing import Any

from schemafilter.doubts import doubt
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.model import Field
from schemafilter.wrapper.wrapper import Wrapper

MISCOUNT = 0.25
"""A wrapper that misses or adds this share of the chosen records has not caught their template."""


def without_empty_fields(wrapper: Wrapper, readings: Collection[Reading]) -> Wrapper | None:
    """Drop the fields that the tree has, but that the wrapper fills on none of the pages.

    It returns None if there are none. A column that is empty under its header stays, for later
    pages to fill.
    """
    records = [record for reading in readings for record in reading.records]
    data = wrapper.data
    count = sum(1 for top in data.fields for _ in top.walk())
    if not data.steps and any(record.get(one.name) for one in data.fields for record in records):
        columns = {
            part.text for part in data.template.walk() if part.column is not None and not part.form
        }
        data.fields = _filled(data.fields, records, columns)
    is_same = count == sum(1 for top in data.fields for _ in top.walk())
    return None if is_same else Wrapper(data, wrapper.name)


def _filled(
    fields: Sequence[Field], records: Sequence[Any], columns: Container[str] = ()
) -> list[Field]:
    kept = [
        one
        for one in fields
        if one.slot in columns or any(record.get(one.name) for record in records)
    ]
    for one in kept:
        if one.fields and one.many:
            objects = [item for record in records for item in record[one.name] or ()]
            one.fields = _filled(one.fields, objects) or one.fields
    return kept


def check_count(wrapper: Wrapper, readings: Collection[Reading]) -> None:
    """Raise a doubt if the wrapper finds other records than those that it was made for."""
    chosen, found = wrapper.data.learned.records, sum(len(one.records) for one in readings)
    is_whole = not any(one.misfit for one in readings)
    if wrapper.data.records == "list" and is_whole and abs(found - chosen) > MISCOUNT * chosen + 1:
        doubt(
            f"that the wrapper takes the right records: the list has {chosen}, and it finds"
            f" {found}. Look at them with --report FILE, or pick another list with --region N"
        )
