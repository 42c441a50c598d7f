"""From pages to all that the decisions choose among: the tree, its sets, and their leaves."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from schemafilter.errors import InputError
from schemafilter.learning.leaves.attributes import add_attributes
from schemafilter.learning.leaves.embedded import adopt, embedded_types
from schemafilter.learning.leaves.gathering import Leaves
from schemafilter.learning.lifting import Lifting
from schemafilter.learning.options import Choices
from schemafilter.learning.records.regions import Region, find_regions, has_only_lists, sets_in
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.plugin.context import Context
from schemafilter.plugin.parts import PRESUMED, declared
from schemafilter.plugin.registry import Registry
from schemafilter.plugin.running import inducer, run_passes
from schemafilter.schema.source import Change, Source
from schemafilter.schema.types import Instance, Kind, SchemaType, assign_ids


class Tree:
    """The schema tree of some pages as the passes leave it, and what they changed."""

    def __init__(self, pages: Sequence[Page], choices: Choices, registry: Registry) -> None:
        self._choices, self._registry = choices, registry
        chosen = registry.extractor(choices.extractor)
        self.extractor = chosen if chosen.scope == "page" else registry.extractor()
        root = SchemaType(Kind.TUPLE, [Instance(page, [page.body]) for page in pages])
        self.source = Source(pages[0].name, root, pages)
        inducer(registry, self.extractor.name)(root)
        if not root.children and not self.extractor.is_default:
            raise InputError(f"the extractor {self.extractor.name!r} found nothing on these pages")
        self.unfiltered = [list(inner.instances) for inner in sets_in(root)]
        """The instances of each set before the passes."""
        self.changes = self._clean(self.source, self.extractor.name)

    def fill_in(self, records: SchemaType) -> None:
        """Work out the inner structure of some records, and clean that."""
        # As a tuple, the records stay as they are, and only what is inside them changes.
        inner = SchemaType(Kind.TUPLE, records.instances)
        inducer(self._registry, self._choices.extractor)(inner)
        self.changes += self._clean(replace(self.source, root=inner), self._choices.extractor)
        records.children = inner.children
        for below in inner.walk():
            below.id = f"r{below.id}"

    def _clean(self, source: Source, extractor: str | None) -> list[Change]:
        assign_ids(source.root)
        context = Context([source], self._registry, inducer(self._registry, extractor))
        return run_passes(context, self._choices.passes, "source")


class Candidates:
    """One site's lifted pages, with their tree and their sets."""

    def __init__(self, pages: Sequence[Page], choices: Choices, registry: Registry) -> None:
        self.choices, self.registry = choices, registry
        if choices.visual == "on":
            add_boxes(pages, "on")
        self.lifting = Lifting(pages, registry)
        self.lifting.lift_all()
        self.pages = self.lifting.pages
        self.tree = Tree(self.pages, choices, registry)
        self.root = replace(self.tree.source.root)
        """The tree with the embedded data, which no tree file can address."""
        if self.tree.extractor.is_default:
            self.root.children = [*self.root.children, *embedded_types(self.root)]
        else:
            adopt(self.root, self.tree.extractor.name)

    @property
    def has_only_lists(self) -> bool:
        """Another extractor's tree may describe no more than the pages' list."""
        return not self.tree.extractor.is_default and has_only_lists(self.root)

    def regions(self, wanted: Sequence[Node] = ()) -> list[Region]:
        """The markup proposes no sets where the user's extractor or pass has had its say."""
        passes = self.registry.passes
        is_open = all(passes[change.by].proposes for change in self.tree.changes)
        is_open = is_open and self.tree.extractor.is_default
        return find_regions(
            self.root, self.pages, self.tree.unfiltered if is_open else None, wanted
        )

    def leaves_of(self, region: Region | None, shown: Collection[Instance] = ()) -> Leaves:
        """Return the leaves of a list's records, or without one those of the whole pages."""
        records = replace(self.root) if region is None else self._wanted(region)
        is_embedded = region is not None and bool(region.address)
        is_redone = self.registry.extractor(self.choices.extractor).scope == "record"
        if not is_embedded and (is_redone or (region is not None and not records.children)):
            self.tree.fill_in(records)
        records.children = list(records.children)
        if region is None:
            self.lifting.bodies()
        elif not is_embedded:
            self.lifting.add_places(records)
        if not is_embedded:
            add_attributes(records, is_list=region is not None, everything=self.choices.all_fields)
        is_final = not (self.tree.extractor.is_default or self.choices.columns or shown)
        return Leaves(records, list(self.registry.kinds.values()), shown, only_basic=is_final)

    def _wanted(self, region: Region) -> SchemaType:
        """Leave out the records that plugins' features speak against."""
        features = self.registry.features_of("record")
        kept = [record for record in region.records if PRESUMED + declared(features, record) > 0]
        if not kept:
            names = ", ".join(feature.name for feature in features)
            raise InputError(f"no record of the list is left by the features {names}")
        return replace(region.type, instances=kept)


def add_boxes(pages: Sequence[Page], visual: str) -> bool:
    from schemafilter.browser import boxes

    return boxes.add_boxes(pages, visual)
