"""Learns one site's wrapper. This is the one way through, and the best place to start reading."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from schemafilter.classify.model import Model
from schemafilter.errors import InputError, PageError
from schemafilter.learning.candidates import Candidates, Tree
from schemafilter.learning.columns.names import Names
from schemafilter.learning.columns.rating import Rater
from schemafilter.learning.columns.table import plain_table
from schemafilter.learning.compile.compiler import add_expectations, compile_wrapper
from schemafilter.learning.deciding import Option, decide
from schemafilter.learning.leaves.embedded import is_embedded
from schemafilter.learning.leaves.gathering import Leaves
from schemafilter.learning.options import Choices
from schemafilter.learning.records.ranking import Ranking
from schemafilter.learning.records.regions import find_regions, has_only_lists
from schemafilter.learning.remarks import check_count, remark_on_columns, remark_on_records
from schemafilter.learning.sampling import MOST_PAGES
from schemafilter.pages.page import Page
from schemafilter.plugin.registry import Registry
from schemafilter.schema.source import Change, Source
from schemafilter.schema.types import Kind, SchemaType, assign_ids
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.model import Learned
from schemafilter.wrapper.wrapper import Wrapper

SHELL_TEXT = 120
"""A page with scripts and less text than this is a shell that the scripts would fill."""


@dataclass
class LearnedSite:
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
        return [(page, reading.misfit) for page, reading in self.readings.items() if reading.misfit]


def learn_site(pages: Sequence[Page], choices: Choices, registry: Registry) -> LearnedSite:
    model = Model.load(choices.model)
    with collector_paused():
        candidates = Candidates(pages, choices, registry)
        outcome = decide(candidates, model)
        chosen, tree = outcome.chosen, candidates.tree
        _refuse_if_empty(chosen)
        learned = _learned(candidates)
        learned.decisions = remark_on_records(outcome)
        remark_on_columns(chosen)
        leaves = chosen.leaves
        wrapper = compile_wrapper(leaves, chosen.columns, candidates.pages, learned)
        values = (
            value
            for column in chosen.columns
            for leaf in column.all_leaves
            for value in leaf.instances
        )
        read = (*(leaves.records.instances if leaves.is_list else ()), *values)
        wrapper = candidates.lifting.equip(
            wrapper, [node for found in read for node in found.nodes]
        )
        readings = {page: wrapper.read(page) for page in pages}
        if leaves.is_list and not wrapper.data.locator.embedded:
            check_count(learned.records, readings.values())
        add_expectations(wrapper, readings.values(), registry)
        if not choices.is_for_these_pages or len(pages) >= MOST_PAGES:
            from schemafilter.learning.compile.selectors import with_selectors

            wrapper = with_selectors(wrapper, pages)
    is_lifted = bool(candidates.lifting.changed)
    return LearnedSite(wrapper, tree.source, leaves.records, tree.changes, readings, is_lifted)


def _learned(candidates: Candidates) -> Learned:
    choices, registry = candidates.choices, candidates.registry
    extractor = registry.extractor(choices.extractor)
    passes = [name for name, found in registry.passes.items() if found.scope == "source"]
    return Learned(
        extractor="" if extractor.is_default else extractor.name,
        passes=[name for name in passes if choices.passes is None or name in choices.passes],
        boxes=any(page.boxes for page in candidates.pages),
        all_fields=choices.all_fields,
        base_url=choices.base_url,
        examples=[dict(row) for row in choices.known.rows],
    )


def _refuse_if_empty(chosen: Option) -> None:
    """Asked names get their nulls from any page that has content."""
    pages = chosen.candidates.pages
    leaves = [leaf for column in chosen.columns for leaf in column.all_leaves]
    values = [
        leaf for leaf in leaves if leaf.source != "address" and not leaf.address.startswith("meta:")
    ]
    is_bare = all(
        page.root.find(".//script") is not None and len(page.body.text) <= SHELL_TEXT
        for page in pages
    )
    if (
        is_bare
        and len(values) < 2
        and not any(leaf.address or leaf.value_kind() for leaf in values)
    ):
        raise InputError(
            f"{pages[0].name}: the page is an empty shell that its scripts would fill. Save it once"
            " they have run: schemafilter capture URL -o pages/"
        )
    if not leaves and not chosen.choices.columns:
        raise InputError(
            f"{pages[0].name}: nothing on these pages looks like data. Give pages that show"
            " different records. If scripts fill them, use: schemafilter capture URL -o pages/"
        )


def wrapper_for(source: Source, registry: Registry, model: Model) -> Wrapper:
    """Compile a tree that came from a file. Its main list, if it has one, holds the records."""
    ranking = Ranking(
        find_regions(source.root, source.pages), model, registry.features_of("region")
    )
    is_list = bool(ranking.ranked) and (
        has_only_lists(source.root) or ranking.list_probability >= 0.5
    )
    records = ranking.ranked[0].region.type if is_list else source.root
    leaves = Leaves(records, list(registry.kinds.values()), only_basic=True)
    rater = Rater(
        leaves, model, registry, Names(registry.vocabularies.values(), registry.kinds), []
    )
    wrapper = compile_wrapper(leaves, plain_table(rater, all_fields=False), source.pages, Learned())
    add_expectations(wrapper, map(wrapper.read, source.pages), registry)
    return wrapper


def tree_as_saved(
    site: LearnedSite, choices: Choices, registry: Registry
) -> tuple[Source, list[Change]]:
    """Return the tree for a tree file, whose XPaths must address the pages as they were saved."""
    source, changes = site.source, site.changes
    if site.is_lifted:
        tree = Tree(list(site.readings), choices, registry)
        source, changes = tree.source, tree.changes
    for found in source.root.walk():  # The attributes were added to a copy of the records.
        if found.kind is site.records.kind and found.instances == site.records.instances:
            own = set(found.walk())
            found.children = [inner for inner in site.records.children if not is_embedded(inner)]
            for added in set(found.walk()) - own:
                added.id = ""
            assign_ids(source.root)
    names = {tuple(basic.values): basic.name for basic in site.records.walk() if basic.name}
    for basic in (inner for inner in source.root.walk() if inner.kind is Kind.BASIC):
        basic.name = basic.name or names.get(tuple(basic.values))
    return source, changes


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
