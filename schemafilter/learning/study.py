"""Studies one site's pages: its schema tree, the passes over it, and the wrapper."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from schemafilter.errors import InputError, PageError, unknown_name
from schemafilter.learning.compile.compiler import add_expectations, compile_wrapper
from schemafilter.learning.embedded.adopting import adopt
from schemafilter.learning.embedded.choice import embedded_choice
from schemafilter.learning.embedded.columns import JsonColumn
from schemafilter.learning.embedded.facts import add_facts, facts_by_example, with_facts
from schemafilter.learning.embedded.records import compile_region, record_columns
from schemafilter.learning.embedded.regions import JsonRegion
from schemafilter.learning.example_cuts import with_cuts
from schemafilter.learning.fields.attributes import add_attributes
from schemafilter.learning.lifting import Lifting
from schemafilter.learning.regions.choice import Choice, choose_records
from schemafilter.learning.regions.examples import fields_by_example, records_by_example
from schemafilter.learning.regions.grouping import items_of
from schemafilter.learning.regions.survey import Survey
from schemafilter.learning.trial import check_count, with_lost_links, without_empty_fields
from schemafilter.pages.page import Page
from schemafilter.plugin.context import Context
from schemafilter.plugin.parts import Extractor
from schemafilter.plugin.registry import Registry
from schemafilter.plugin.running import inducer, run_passes
from schemafilter.schema.source import Change, Source
from schemafilter.schema.types import Instance, Kind, SchemaType, assign_ids
from schemafilter.values.vocabulary import checked_names
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.model import Learned
from schemafilter.wrapper.wrapper import Wrapper


@dataclass(frozen=True)
class Choices:
    """What the user chose; see ``learn``."""

    extractor: str | None = None
    passes: Sequence[str] | None = None
    visual: str = "auto"
    records: str = "auto"
    region: int | None = None
    all_fields: bool = False
    base_url: str | None = None
    examples: Mapping[str, str] = field(default_factory=dict)
    fields: Sequence[str] = ()
    chooser: Callable[[Survey], Choice] | None = None
    """Chooses the records in place of the classifiers alone, as the asked names do."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "fields", checked_names(self.fields))
        if self.records not in ("auto", "list", "page"):
            raise unknown_name("kind of records", self.records, ("auto", "list", "page"))
        if self.visual not in ("auto", "on", "off"):
            raise unknown_name("visual mode", self.visual, ("auto", "on", "off"))


@dataclass
class Study:
    """The wrapper, and how it came about."""

    wrapper: Wrapper
    source: Source
    records: SchemaType
    changes: list[Change]
    readings: dict[Page, Reading]
    """What the wrapper makes of the pages that it was learned from."""
    is_lifted: bool = False
    """Lifts have changed the pages that ``source`` is about."""
    problems: list[PageError] = field(default_factory=list)

    @property
    def misfits(self) -> list[tuple[Page, str]]:
        return [(page, one.misfit) for page, one in self.readings.items() if one.misfit]


def study_pages(pages: Sequence[Page], choices: Choices, registry: Registry) -> Study:
    """Learn from what the pages show, unless their records are only in their embedded data."""
    if not registry.extractor(choices.extractor).is_default:
        return _study_shown(pages, choices, registry)
    asked = (pages, choices.records, choices.region, choices.examples)
    if (region := embedded_choice(*asked)) is None:
        try:
            return _study_shown(pages, choices, registry)
        except InputError:
            if (region := embedded_choice(*asked, is_last_resort=True)) is None:
                raise
    columns = record_columns(region, choices.examples, all_fields=choices.all_fields)
    return _study_embedded(region, columns, pages, choices, registry)


def _study_embedded(
    region: JsonRegion,
    columns: Sequence[JsonColumn],
    pages: Sequence[Page],
    choices: Choices,
    registry: Registry,
) -> Study:
    learned = Learned(all_fields=choices.all_fields, base_url=choices.base_url)
    root, records, data = compile_region(
        region, columns, pages, learned, is_by_example=bool(choices.examples)
    )
    wrapper = Wrapper(data)
    readings = {page: wrapper.read(page) for page in pages}
    add_expectations(wrapper, readings.values(), registry)
    return Study(wrapper, Source(pages[0].name, root, pages), records, [], readings)


def _study_shown(pages: Sequence[Page], choices: Choices, registry: Registry) -> Study:
    extractor = registry.extractor(choices.extractor)
    order = list(choices.examples)
    facts = facts_by_example(pages, choices.examples) if choices.records != "list" else []
    if 0 < len(facts) < len(order):
        named = {column.name for _, column in facts}
        shown = {name: one for name, one in choices.examples.items() if name not in named}
        choices = replace(choices, records="page", examples=shown)
    if choices.visual == "on":
        _add_boxes(pages, "on")
    with collector_paused():
        lifting = Lifting(pages, registry)
        lifting.lift_all()
        pages = lifting.pages
        source, changes = induce_tree(pages, choices, registry)
        is_foreign = not _page_extractor(choices, registry).is_default
        if is_foreign and (adopted := adopt(source.root, pages, extractor.name)):
            return _study_embedded(*adopted, pages, choices, registry)
        if choices.examples:
            add_attributes(source.root, is_list=False, everything=True)
        choice = _choose(source, choices, registry, 0.0)
        if extractor.scope == "record":
            changes += _redo_records(source, choice, choices, registry)
        if choice.is_list:
            lifting.add_places(choice.records)
        if choices.examples:
            choice = replace(choice, fields=fields_by_example(choice.records, choices.examples))
        else:
            add_attributes(choice.records, is_list=choice.is_list, everything=choices.all_fields)
        assign_ids(source.root)
        passes = [name for name, one in registry.passes.items() if one.scope == "source"]
        learned = Learned(
            extractor="" if extractor.is_default else extractor.name,
            passes=[name for name in passes if choices.passes is None or name in choices.passes],
            boxes=any(page.boxes for page in pages),
            all_fields=choices.all_fields,
            base_url=choices.base_url,
        )
        wrapper = lifting.equip(compile_wrapper(choice, pages, learned, registry), choice.records)
        if choices.examples:
            wrapper = with_cuts(wrapper, lifting.saved, choices.examples)
        if not choice.is_list and not choice.fields:
            wrapper = add_facts(wrapper, choice.records, lifting.saved)
        elif len(choices.examples) < len(order):
            wrapper = with_facts(wrapper, choice.records, facts, order)
        readings = {page: wrapper.read(page) for page in lifting.saved}
        for mend in () if choices.examples else (without_empty_fields, with_lost_links):
            if mended := mend(wrapper, readings.values()):
                wrapper, readings = mended, {page: mended.read(page) for page in lifting.saved}
        check_count(wrapper, readings.values())
        add_expectations(wrapper, readings.values(), registry)
    return Study(wrapper, source, choice.records, changes, readings, bool(lifting.changed))


def tree_as_saved(
    study: Study, choices: Choices, registry: Registry
) -> tuple[Source, list[Change]]:
    """Return the tree for a tree file, whose XPaths must address the pages as they were saved."""
    if not study.is_lifted:
        return study.source, study.changes
    source, changes = induce_tree(list(study.readings), choices, registry)
    names = {tuple(one.values): one.name for one in study.records.walk() if not one.children}
    for one in (one for one in source.root.walk() if one.kind is Kind.BASIC):
        one.name = names.get(tuple(one.values))
    return source, changes


def induce_tree(
    pages: Sequence[Page], choices: Choices, registry: Registry
) -> tuple[Source, list[Change]]:
    """Return the pages' schema tree as the passes leave it, and what they changed."""
    extractor = _page_extractor(choices, registry)
    root = SchemaType(Kind.TUPLE, [Instance(page, [page.body]) for page in pages])
    source = Source(pages[0].name, root, pages)
    changes = _induce_and_clean(source, extractor.name, choices, registry)
    if not root.children and not extractor.is_default:
        raise InputError(f"the extractor {extractor.name!r} found nothing on these pages")
    return source, changes


def _page_extractor(choices: Choices, registry: Registry) -> Extractor:
    extractor = registry.extractor(choices.extractor)
    return extractor if extractor.scope == "page" else registry.extractor()


def _induce_and_clean(
    source: Source, extractor: str | None, choices: Choices, registry: Registry
) -> list[Change]:
    induce = inducer(registry, extractor)
    induce(source.root)
    assign_ids(source.root)
    return run_passes(Context([source], registry, induce), choices.passes, "source")


def _choose(source: Source, choices: Choices, registry: Registry, lean: float) -> Choice:
    survey = Survey(source.root, source.pages, registry, lean=lean)
    if choices.region is None and not choices.examples:
        induce = inducer(registry, _page_extractor(choices, registry).name)
        survey = replace(survey, refine=lambda one: items_of(one, source.root, induce))
    if choices.examples and choices.region is None:
        return records_by_example(survey, choices.examples, choices.records)
    may_look = choices.visual == "auto" and choices.records != "page"
    if may_look and survey.could_use_boxes and _add_boxes(source.pages, "auto"):
        survey = replace(survey)  # Forget what was measured without the boxes.
    if choices.chooser:
        return choices.chooser(survey)
    return choose_records(survey, choices.records, choices.region)


def _add_boxes(pages: Sequence[Page], visual: str) -> bool:
    from schemafilter.browser.boxes import add_boxes

    return add_boxes(pages, visual)


def _redo_records(
    source: Source, choice: Choice, choices: Choices, registry: Registry
) -> list[Change]:
    """Let an extractor that works on records find their inner structure, and clean that."""
    # As a tuple, the records stay as they were chosen, and only what is inside them changes.
    inner = SchemaType(Kind.TUPLE, choice.records.instances)
    changes = _induce_and_clean(
        Source(source.name, inner, source.pages), choices.extractor, choices, registry
    )
    choice.records.children = inner.children
    for one in inner.walk():
        one.id = f"r{one.id}"
    return changes


@contextmanager
def collector_paused() -> Iterator[None]:
    """Learning makes many objects that all stay alive; looking for cycles would double its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
