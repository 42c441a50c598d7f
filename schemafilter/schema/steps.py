"""Steps that reshape a record once its values are read. They are plain data and plain Python."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import msgspec

from schemafilter.values.cuts import cut, gaps_in, stripped, words_in
from schemafilter.values.segments import Segmenter, atoms_in, cues_of, is_separator, whole_words

Record = dict[str, Any]


class _Step(msgspec.Struct, tag_field="step", frozen=True, omit_defaults=True):
    pass


class Join(_Step, tag="join", frozen=True):
    """Put the texts of several fields into the first of them."""

    fields: tuple[str, ...]

    def apply(self, record: Record) -> Record:
        """Return the record with the fields joined.

        >>> Join(("street", "city")).apply({"street": "1 Elm Row", "city": "Leith"})
        {'street': '1 Elm Row Leith'}
        """
        joined = " ".join(filter(None, (plain_text(record.get(name)) for name in self.fields)))
        return _replace(record, self.fields, {self.fields[0]: joined or None})


class Split(_Step, tag="split", frozen=True):
    """Cut a field in two, at the gap whose cues weigh most. Of equal gaps, the first wins."""

    field: str
    into: tuple[str, str]
    cues: dict[str, float]

    words = staticmethod(words_in)
    gaps = staticmethod(gaps_in)

    def apply(self, record: Record) -> Record:
        """Return the record with the two parts in the field's place.

        >>> Split("by", ("name", "city"), {"at ,": 1}).apply({"by": "Old Mill, Leith"})
        {'name': 'Old Mill', 'city': 'Leith'}
        """
        left, right = cut(plain_text(record.get(self.field)), self.cues)
        parts = {self.into[0]: left or None, self.into[1]: right or None}
        return _replace(record, (self.field,), parts)


class Segment(_Step, tag="segment", frozen=True, dict=True):
    """Cut a field into several, which may be missing or in another order from record to record."""

    field: str
    into: dict[str, dict[str, float]]
    """For each new field, the weight of each cue, such as ``shape year`` or ``after title``."""
    rest: str
    """The one of them that takes the text that fits no other."""
    labels: tuple[str, ...] = ()
    """Words that announce a value, and are taken off it."""
    patterns: dict[str, str] = {}
    """For some fields, a regular expression. A value that it matches has the cue ``pattern``."""

    atoms = staticmethod(atoms_in)
    cues = staticmethod(cues_of)
    is_separator = staticmethod(is_separator)
    whole_words = staticmethod(whole_words)

    @cached_property
    def segmenter(self) -> Segmenter:
        """The search that finds the best cuts."""
        return Segmenter(self.into, self.rest, self.labels, self.patterns)

    def apply(self, record: Record) -> Record:
        """Return the record with the parts in the field's place.

        >>> step = Segment("film", {"year": {"shape year": 3, "any": -2}, "other": {}}, "other")
        >>> step.apply({"film": "Ran, 1985"})
        {'year': '1985', 'other': 'Ran'}
        """
        parts = self.segmenter.cut(plain_text(record.get(self.field)))
        return _replace(
            record, (self.field,), {name: parts.get(name) or None for name in self.into}
        )


class Strip(_Step, tag="strip", frozen=True):
    """Take a leading label, and separators at either end, off a field's text."""

    field: str
    label: str = ""
    brackets: bool = False
    """Also take off a pair of brackets around the whole text."""

    def apply(self, record: Record) -> Record:
        """Return the record with the field's text stripped.

        >>> Strip("price", "Our price:").apply({"price": "Our price: $4.50 |"})
        {'price': '$4.50'}
        """
        value = record.get(self.field)
        if not isinstance(value, str):
            return record
        if self.brackets and value[:1] + value[-1:] in ("()", "[]"):
            value = value[1:-1]
        return {**record, self.field: stripped(value, self.label) or None}


class Lift(_Step, tag="lift", frozen=True):
    """Move one key out of a field's object, or out of each object in its list, to a new field."""

    field: str
    key: str
    into: str

    def apply(self, record: Record) -> Record:
        """Return the record with the new field before the old one.

        >>> Lift("by", "name", "names").apply({"by": [{"name": "Ann", "born": "1950"}]})
        {'names': ['Ann'], 'by': [{'born': '1950'}]}
        """
        value = record.get(self.field)
        items = value if isinstance(value, list) else [value]
        found = [item.get(self.key) for item in items if isinstance(item, dict)]
        rest = [
            {key: part for key, part in item.items() if key != self.key} or None
            if isinstance(item, dict)
            else item
            for item in items
        ]
        lifted, kept = (found, rest) if isinstance(value, list) else ((*found, None)[0], rest[0])
        parts = {self.into: _unless_empty(lifted), self.field: _unless_empty(kept)}
        return _replace(record, (self.field,), parts)


class Rename(_Step, tag="rename", frozen=True):
    names: dict[str, str]

    def apply(self, record: Record) -> Record:
        return {self.names.get(key, key): value for key, value in record.items()}


class Columns(_Step, tag="columns", frozen=True):
    """Give the record exactly these columns, each filled from the named field or left null."""

    columns: dict[str, str | None]

    def apply(self, record: Record) -> Record:
        """Return the row. Keys that start with ``_`` stay.

        >>> Columns({"name": "title", "sku": None}).apply({"title": "Walden", "year": "1854"})
        {'name': 'Walden', 'sku': None}
        """
        row = {key: value for key, value in record.items() if key.startswith("_")}
        for column, field in self.columns.items():
            row[column] = None if field is None else record.get(field)
        return row


Step = Join | Split | Segment | Strip | Lift | Rename | Columns


def apply_steps(record: Record, steps: Sequence[Step]) -> Record:
    """Return the reshaped record. Keys that start with ``_`` pass through."""
    for step in steps:
        record = step.apply(record)
    return record


def plain_text(value: Any) -> str:
    """Return all that a value says, on one line."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return ", ".join(filter(None, map(plain_text, value)))
    return "" if value is None else " ".join(str(value).split())


def _unless_empty(value: Any) -> Any:
    return None if isinstance(value, list) and all(item is None for item in value) else value


def _replace(record: Record, old: Sequence[str], new: Record) -> Record:
    """Put the ``new`` fields where the ``old`` ones stood."""
    changed: Record = {}
    for key, value in record.items():
        if key in old:
            changed.update(new)
        else:
            changed[key] = value
    changed.update(new)
    return changed
