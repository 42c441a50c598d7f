"""A wrapper's fields as a person reads them."""

from __future__ import annotations

from schemafilter.schema.outline import Outline
from schemafilter.wrapper.columns import shown_fields
from schemafilter.wrapper.model import Field, WrapperFile


def outline_of_wrapper(data: WrapperFile) -> Outline:
    kind = "list" if data.records == "list" else "one a page"
    fields = tuple(map(_outline_of_field, shown_fields(data)))
    notes = tuple(map(str, data.learned.decisions))
    return Outline("", "records", kind, 1.0, data.learned.records or None, (), fields, notes)


def _outline_of_field(field: Field) -> Outline:
    is_list = field.many and field.kind != "objects"
    kind = f"{field.kind} list" if is_list else field.kind
    inner = tuple(map(_outline_of_field, field.fields))
    return Outline("", field.name, kind, field.fill, None, tuple(field.samples), inner)
