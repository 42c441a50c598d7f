"""Compiles some records and their columns into a wrapper."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from schemafilter.learning.columns.rating import Column
from schemafilter.learning.columns.selection import data_leaves
from schemafilter.learning.compile.calibration import (
    LEAST_FIT,
    MARGIN,
    calibrate,
    note_surroundings,
)
from schemafilter.learning.compile.fields import FieldWriter
from schemafilter.learning.compile.paths import paths_to
from schemafilter.learning.compile.template import build_template
from schemafilter.learning.leaves.embedded import is_embedded
from schemafilter.learning.leaves.gathering import Leaves
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.pages.nodes import FACT
from schemafilter.pages.page import Page
from schemafilter.schema.types import assign_ids
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.model import FORMAT, Field, Learned, Locator, Part, WrapperFile
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

FAITHFUL = 0.95
"""A slot should give its leaf's value in this share of the records."""
LEAST_KEYS = 0.3
"""An embedded object with less than this share of the usual keys is an advert or the like."""


def compile_wrapper(
    leaves: Leaves, columns: Sequence[Column], pages: Sequence[Page], learned: Learned
) -> Wrapper:
    """The wrapper reads ``pages`` as they are: it has no lifts yet."""
    records, writer = leaves.records, FieldWriter(leaves)
    assign_ids(records)
    address = leaves.sample[0].nodes[0].get(FACT) or ""
    learned.pages, learned.records = len(pages), len(records.instances)
    data = WrapperFile(
        format=FORMAT,
        records="list" if leaves.is_list else "page",
        learned=learned,
        fields=[writer.field(column, above=address) for column in columns],
        locator=Locator(),
        template=Part(tag="" if leaves.is_list else "body"),
    )
    for column, field in zip(columns, data.fields, strict=True):
        field.confidence = max(0.001, round(column.confidence, 3))
        for named in (column, *column.columns):
            for named_type in (named.type, *(leaf.type for leaf in named.leaves[:1])):
                if named_type:
                    named_type.name = named.name
    if address:
        data.locator = Locator(embedded=address, least_fit=LEAST_KEYS)
        return Wrapper(data)
    if leaves.is_list or writer.slots:
        _add_template(data, writer, pages)
        _mend_slots(data, columns, writer, pages)
    if not leaves.is_list:
        _add_fit(data, pages)
    return Wrapper(data)


def _add_template(data: WrapperFile, writer: FieldWriter, pages: Sequence[Page]) -> None:
    """A list's records are known by all their data, whichever fields are wanted of them."""
    leaves, fields = writer.leaves, data.fields
    records = leaves.records
    usual = [leaf for leaf in leaves.basic if leaf.type.id in writer.slots]
    if leaves.is_list:
        usual = data_leaves(leaves.basic, is_list=True) or leaves.basic
        data.locator.paths = paths_to(records.instances)
    data.fields = [_landmark(leaf, writer.slot_of(leaf)) for leaf in usual]
    shown = [child for child in records.children if not is_embedded(child)]
    data.template = build_template(
        replace(records, children=shown), writer.slots, is_list=leaves.is_list
    )
    calibrate(data, records.instances, pages)
    data.fields = fields


def _landmark(leaf: Leaf, slot: str) -> Field:
    """A field by which records are recognised. The parts of an inner list count for less."""
    fill, label = leaf.fill / (1 + bool(leaf.lists) / 2), leaf.header or leaf.label
    return Field(name=slot, slot=slot, kind=leaf.kind, many=leaf.is_many, label=label, fill=fill)


def _mend_slots(
    data: WrapperFile, columns: Sequence[Column], writer: FieldWriter, pages: Sequence[Page]
) -> None:
    """Give selectors to a field whose slot the template does not fill as the tree does."""
    records = {record.nodes[0]: record for record in writer.leaves.sample}
    wrapper = Wrapper(data)
    found = {
        records[f.nodes[0]]: f
        for page in pages
        for f in wrapper.read(page).found
        if f.nodes[0] in records
    }
    for at, (column, field) in enumerate(zip(columns, data.fields, strict=True)):
        if len(column.leaves) != 1 or field.fact or any(not s.slot for s in field.select):
            continue
        leaf = column.leaves[0]
        read = {
            r: [hit.value for hit in f.match.hits if hit.slot == field.slot and hit.value]
            for r, f in found.items()
        }
        if not leaf.is_many:
            read = {record: [" ".join(values)] * bool(values) for record, values in read.items()}
        if (agreed := writer.agreement(leaf, read)) < len(leaf.cells.keys() & found) * FAITHFUL:
            other = writer.field(column, by_template=False)
            if (
                other.select
                and writer.agreement(leaf, writer.read_all(other.select, leaf, found)) > agreed
            ):
                other.confidence, data.fields[at] = field.confidence, other


def _add_fit(data: WrapperFile, pages: Sequence[Page]) -> None:
    """A page fits if it has the usual values, and the site's surroundings.

    Every site has embedded data of the same kinds, so that counts for nothing beside what is shown.
    """
    locator, has_template = data.locator, bool(data.locator.weights)
    selected = [field for field in data.fields if field.select and not field.select[0].address]
    shown = [field for field in selected if not field.select[0].fact]
    weighed = shown if shown or has_template else selected
    locator.weights |= {field.slot: max(0.01, round(field.fill**2, 2)) for field in weighed}
    if not has_template:
        note_surroundings(locator, pages, [])
    least, locator.least_fit = locator.least_fit if has_template else LEAST_FIT / 2, 0.0
    poorest = min(Wrapper(data).read(page).fit for page in pages)
    locator.least_fit = round(min(least, MARGIN * poorest), 2)


def add_expectations(wrapper: Wrapper, readings: Iterable[Reading], registry: Registry) -> None:
    """Add the baseline that ``check`` and ``repair`` go by, from the wrapper's own records."""
    from schemafilter.checks.baseline import Baseline

    records = [record for reading in readings for record in reading.records]
    if records:
        wrapper.data.expects = Baseline.learn([records], registry).to_json()
