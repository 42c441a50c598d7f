"""Compiles a schema tree, as the passes left it, into a wrapper."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from schemafilter.errors import InputError
from schemafilter.learning.compile.calibration import calibrate
from schemafilter.learning.compile.own_address import add_own_address
from schemafilter.learning.compile.paths import paths_to
from schemafilter.learning.compile.template import build_template
from schemafilter.learning.fields.drafts import DraftField, plan_fields
from schemafilter.learning.regions.choice import Choice, records_of_tree, shell_error
from schemafilter.learning.regions.survey import Survey
from schemafilter.pages.page import Page
from schemafilter.schema.types import assign_ids
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.model import FORMAT, Field, Learned, Locator, WrapperFile
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry
    from schemafilter.schema.source import Source

SAMPLES = 3
SAMPLE_LENGTH = 80


def wrapper_for(source: Source, registry: Registry) -> Wrapper:
    """Compile a tree that came from a file. Its main list, if it has one, holds the records."""
    if not source.pages:
        raise InputError(f"{source.name}: a wrapper needs pages, and this tree has only text")
    choice = records_of_tree(Survey(source.root, source.pages, registry))
    wrapper = compile_wrapper(choice, source.pages, Learned(), registry)
    add_expectations(wrapper, map(wrapper.read, source.pages), registry)
    return wrapper


def compile_wrapper(
    choice: Choice, pages: Sequence[Page], learned: Learned, registry: Registry
) -> Wrapper:
    records = choice.records
    assign_ids(records)
    columns = plan_fields(
        records,
        registry,
        is_list=choice.is_list,
        all_fields=learned.all_fields,
        only=choice.fields,
    )
    if not columns:
        raise shell_error(pages) or InputError(
            f"{pages[0].name}: these pages all say the same, so nothing on them looks like data."
            " Give pages that show different records. If scripts fill them, save them with:"
            " schemafilter capture URL -o pages/"
        )
    slots: dict[str, str] = {}
    fields = [_field(column, slots) for column in columns]
    learned.decisions = list(choice.decisions)
    learned.pages, learned.records = len(pages), len(records.instances)
    data = WrapperFile(
        format=FORMAT,
        records="list" if choice.is_list else "page",
        learned=learned,
        fields=fields,
        locator=Locator(paths=paths_to(records.instances) if choice.is_list else []),
        template=build_template(records, slots, is_list=choice.is_list),
    )
    calibrate(data, records.instances, pages)
    if not choice.is_list and not choice.fields:
        add_own_address(data, pages)
    return Wrapper(data)


def add_expectations(wrapper: Wrapper, readings: Iterable[Reading], registry: Registry) -> None:
    """Add the baseline that ``check`` and ``repair`` go by, from the wrapper's own records."""
    from schemafilter.checks.baseline import Baseline

    records = [record for reading in readings for record in reading.records]
    if records:
        wrapper.data.expects = Baseline.learn([records], registry).to_json()


def _field(column: DraftField, slots: dict[str, str]) -> Field:
    """Describe a column, and note its slot. The tree's type gets the field's name."""
    slot = slots[column.type.id] = f"s{len(set(slots.values())) + 1}"
    column.type.name = column.name
    field = Field(name=column.name, slot=slot, many=column.many, fill=round(column.fill, 2))
    leaf = column.leaf
    if leaf is None:
        field.kind = "objects"
        field.fields = [_field(inner, slots) for inner in column.columns]
        return field
    slots.update((twin.id, slot) for twin in leaf.twins)
    field.kind = leaf.kind
    field.label, field.prefix, field.suffix = leaf.header or leaf.label, leaf.prefix, leaf.suffix
    field.samples = [value[:SAMPLE_LENGTH] for value in dict.fromkeys(leaf.values)][:SAMPLES]
    return field
