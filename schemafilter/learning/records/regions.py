"""The sets that may hold the records: the tree's, and those that the markup proposes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from schemafilter.align.siblings import inside_of
from schemafilter.classify.values import spaced_sample
from schemafilter.learning.page_index import index_of
from schemafilter.learning.xpaths import roles_of
from schemafilter.pages.nodes import FACT, OBJECT, Node
from schemafilter.pages.page import Page
from schemafilter.schema.types import Instance, Kind, SchemaType

ORIGINS = ("tree", "unfiltered", "siblings", "path", "class", "usual", "embedded")
"""A set is in the tree, or was before the passes. Or it is the siblings with one tag, the elements
with one path or one class, those among them with the usual parts, or an array in embedded data."""
RECORDS = "records"
"""A pass or a tree file picks the list by giving its set this name."""
EXAMPLES = 10
"""Shares and means settle within this many records."""
MOST_SHOWN, MOST_EMBEDDED = 36, 5
"""Only so many sets, those with the most text, are weighed."""
MOST_OF_A_SET = 0.6
LONG_RECORD = 300
"""Characters. Past this, more text is no more evidence that a set is worth weighing."""


Group = tuple[str, Sequence[tuple[Page | None, Sequence[Node]]]]
"""An origin, and the nodes of each would-be record."""


@dataclass(eq=False)
class Region:
    """A list that may hold the records. A feature with ``of="region"`` gets one."""

    type: SchemaType
    """Its set. One that is not in the schema tree has no children until it is chosen."""
    pages: Sequence[Page] = field(repr=False)
    """All the pages that are learned from, whether or not they have the list."""
    records: list[Instance] = field(repr=False)
    """The list's elements on all the pages."""
    origins: set[str] = field(default_factory=set)

    @cached_property
    def examples(self) -> Sequence[Instance]:
        """A few of the records, spread evenly."""
        return spaced_sample(self.records, EXAMPLES)

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each record starts and ends, in the order of the pages' nodes."""
        return [index_of(record.page).span(record.nodes) for record in self.records]

    @cached_property
    def sizes(self) -> list[int]:
        """The characters of each record."""
        if self.address:
            texts = (
                (node.text for node in r.nodes[0].walk() if node.is_text) for r in self.records
            )
            return [sum(min(len(text), LONG_RECORD) for text in record) for record in texts]
        pairs = zip(self.records, self.spans, strict=True)
        return [index_of(record.page).chars(*span) for record, span in pairs]

    @property
    def address(self) -> str:
        """Its address in the embedded data, if it is from there."""
        return self.records[0].nodes[0].get(FACT) or ""

    @cached_property
    def content(self) -> float:
        """A rough measure of how much it says."""
        first = self.records[0]
        worth = index_of(first.page).furniture.worth(first.nodes[0])
        return worth * sum((1 + min(size, LONG_RECORD)) ** 0.9 for size in self.sizes)

    def __str__(self) -> str:
        node = self.records[0].nodes[0]
        classes = {n: () if n.is_grid_row else n.classes[:1] for n in (node.parent, node) if n}
        line = [node] if classes[node] else classes
        return self.address or " > ".join(".".join((n.tag, *classes[n])) for n in line)


def sets_in(root: SchemaType) -> list[SchemaType]:
    return [inner for inner in root.walk() if inner.kind is Kind.SET]


def has_only_lists(root: SchemaType) -> bool:
    listed = {inner for outer in sets_in(root) for inner in outer.walk()}
    return all(inner in listed for inner in root.walk() if inner.kind is Kind.BASIC)


def find_regions(
    root: SchemaType,
    pages: Sequence[Page],
    unfiltered: Iterable[Sequence[Instance]] | None = None,
    wanted: Sequence[Node] = (),
) -> list[Region]:
    """Return the tree's sets, and with the ``unfiltered`` ones also those of the markup.

    However little text it has, a set is kept if it holds one of the ``wanted`` nodes.
    """
    found = [
        Region(inner, pages, records, {"embedded" if records[0].nodes[0].get(FACT) else "tree"})
        for inner in sets_in(root)
        if len(records := [instance for instance in inner.instances if instance.nodes]) > 1
    ]
    if unfiltered is not None:
        tops = {top.page: top for top in root.instances}
        groups: list[Group] = [
            ("unfiltered", [(i.page, i.nodes) for i in group]) for group in unfiltered
        ]
        for origin, group in (*groups, *_look_alikes(pages)):
            if len(records := [tops[page].child(*nodes) for page, nodes in group if nodes]) > 1:
                found.append(Region(SchemaType(Kind.SET, records), pages, records, {origin}))
    shown: dict[Hashable, Region] = {}
    for region in (region for region in found if not region.address):
        same = (
            region if region.type.name == RECORDS or not any(region.sizes) else tuple(region.spans)
        )
        shown.setdefault(same, region).origins |= region.origins
    split = _split_by_passes(shown.values()) if not wanted else set()
    shown = {mark: region for mark, region in shown.items() if region not in split}
    embedded = [r for r in found if r.address and r.records[0].nodes[0].tag == OBJECT]
    around = {above for node in wanted for above in (node, *node.ancestors())}
    return [
        region
        for regions, most in ((shown.values(), MOST_SHOWN), (embedded, MOST_EMBEDDED))
        for rank, region in enumerate(sorted(regions, key=lambda region: -region.content))
        if rank < most
        or region.type.name == RECORDS
        or (around and any(not around.isdisjoint(record.nodes) for record in region.records))
    ]


def _look_alikes(pages: Sequence[Page]) -> Iterator[Group]:
    groups: dict[tuple[str, Hashable], list[tuple[Page, Node]]] = defaultdict(list)
    paths: dict[Hashable, int] = {}
    for page in pages:
        index, path_of = index_of(page), {page.body: -1}
        taken_until: dict[Hashable, int] = {}
        for node in index.nodes[1:]:
            if node.is_text or not node.parent or not index.size(node):
                continue
            above = path_of[node.parent]
            path_of[node] = path = paths.setdefault((above, node.tag), len(paths))
            holder = (above, node.parent.get("id"), roles_of(node.parent))
            keys: list[tuple[str, Hashable]] = [("path", (path, roles_of(node.parent)[:1]))]
            keys += [("path", (path, role)) for role in roles_of(node)[:1]]
            keys += [("class", (node.tag, role)) for role in roles_of(node)[:3]]
            keys += [("class", node.tag)] * (node.tag == "article")
            if len(node.parent.children) > 1:
                keys += [("siblings", (holder if len(pages) > 1 else node.parent, node.tag))]
            if node.is_grid_row:  # Tables with other headers hold other things.
                headers = tuple(cell.header for cell in node.children)
                keys = [(origin, (key, headers)) for origin, key in keys]
            for key in keys:
                if index.start[node] >= taken_until.get(key, 0):  # No record is inside another.
                    taken_until[key] = index.end[node]
                    groups[key].append((page, node))
    seen = set()
    for (origin, _), alike in groups.items():
        members = _without_furniture(alike)
        is_list = len(members) > len({page for page, _ in members})
        if is_list and (mark := (origin, members[0], members[-1], len(members))) not in seen:
            seen.add(mark)
            yield origin, [(page, (node,)) for page, node in members]
            if len(members) > 3 and len(usual := _with_usual_parts(members)) < len(members):
                yield "usual", [(page, (node,)) for page, node in usual]


def _without_furniture(members: list[tuple[Page, Node]]) -> list[tuple[Page, Node]]:
    """Look-alikes in a side box are no part of a list in the main content."""
    if len(members) < 4:
        return members
    main = [(page, node) for page, node in members if index_of(page).furniture.worth(node) == 1]
    return main if len(main) >= MOST_OF_A_SET * len(members) else members


def _split_by_passes(regions: Collection[Region]) -> set[Region]:
    """The sets from which the passes have taken a few misfits. Those stay out."""
    nodes = {region: {record.nodes[0] for record in region.records} for region in regions}
    return {
        region
        for region in regions
        if "unfiltered" in region.origins and "tree" not in region.origins
        for cleaned in regions
        if "tree" in cleaned.origins and nodes[cleaned] < nodes[region]
        if len(cleaned.records) >= MOST_OF_A_SET * len(region.records)
    }


def _with_usual_parts(members: list[tuple[Page, Node]]) -> list[tuple[Page, Node]]:
    """Leave out the header, the divider and the advert: they lack most of what the others have."""
    if sum(len(node.children) for _, node in members[:4]) <= 4 and members[0][1].tag != "div":
        return members
    parts = [inside_of(node) for _, node in members]
    counts = Counter(part for found in parts for part in found)
    usual = {part for part, count in counts.items() if 2 * count >= len(members)}
    pairs = zip(members, parts, strict=True)
    return [member for member, found in pairs if len(found & usual) >= 0.6 * len(usual)]
