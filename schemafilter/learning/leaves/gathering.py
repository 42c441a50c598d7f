"""Gathers all the leaves of some records, each once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from schemafilter.classify.values import spaced_sample
from schemafilter.learning.leaves.basic import basic_leaves, header_of
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.leaves.pieces import pieces_of
from schemafilter.learning.leaves.places import placed_leaves
from schemafilter.learning.page_index import index_of
from schemafilter.pages.nodes import BODY, FACT, OTHER
from schemafilter.schema.types import Instance, SchemaType
from schemafilter.values.kinds import ValueKind
from schemafilter.wrapper.model import Selector

MOST_RECORDS, MOST_PAGES = 30, 5
"""The extractor's types are read in all the records. So many show the other places and pieces."""
FEW_TEXTS = 6
"""On a whole page, an element with more texts than this is not cut: its parts are."""


class Leaves:
    """The leaves of a type's instances. ``shown`` are records that the sample must have.

    ``only_basic`` is for a tree of the user's own, which is to have no other fields.
    """

    def __init__(
        self,
        records: SchemaType,
        kinds: Sequence[ValueKind],
        shown: Collection[Instance] = (),
        *,
        only_basic: bool = False,
    ) -> None:
        self.records, self.kinds = records, kinds
        instances = [record for record in records.instances if record.nodes]
        self.is_list = instances[0].nodes[0].tag != "body"
        most = MOST_RECORDS if self.is_list else MOST_PAGES
        picked = {*spaced_sample(instances, most), *shown}
        self.sample = [record for record in instances if record in picked]
        self.basic = basic_leaves(records, kinds)
        """Those that are types of the tree. Between them they hold each text once."""
        self.all = list(self.basic)
        self._alike: dict[object, list[Leaf]] = defaultdict(list)
        for leaf in self.basic:
            self._alike[self._mark(leaf)].append(leaf)
        if only_basic:
            return
        self.add(self._first_facts())
        if not instances[0].nodes[0].get(FACT):
            # A pass that has rewritten a value has the last word on it.
            settled = [leaf for leaf in self.basic if leaf.instances[0].is_rewritten]
            placed = (*placed_leaves(self.sample), *self._sole_link())
            self.add(leaf for leaf in placed if not any(overlap(leaf, s) for s in settled))
        self.add(self._own_address())
        wholes = [leaf for leaf in self.all if self.may_be_cut(leaf)]
        wholes.sort(key=lambda leaf: len(leaf.instances[0].text))
        self.add(piece for leaf in wholes for piece in pieces_of(leaf, self.sample))

    def add(self, leaves: Iterable[Leaf]) -> None:
        """Add those that no other leaf repeats in the same place. That one learns from them."""
        for leaf in leaves:
            alike = self._alike[self._mark(leaf)]
            twin = next((other for other in alike if overlap(leaf, other)), None)
            if twin is None:
                leaf.kinds = self.kinds
                if self.is_list and leaf.source != "fact" and not leaf.whole:
                    leaf.header = header_of(leaf, self.records)
                alike.append(leaf)
                self.all.append(leaf)
            elif not leaf.whole:
                twin.label = twin.label or leaf.label
                if not (twin.anchors or twin.whole or twin.prefix or twin.suffix or leaf.prefix):
                    twin.anchors, twin.way = leaf.anchors, leaf.way

    def _mark(self, leaf: Leaf) -> object:
        return (
            leaf.is_many,
            leaf.kind,
            leaf.kind == "text" and leaf.instances[0].attribute,
            bool(leaf.choices),
            *map(leaf.cells.get, self.sample),
        )

    def may_be_cut(self, leaf: Leaf) -> bool:
        first = leaf.instances[0]
        if leaf.is_many or leaf.kind != "text" or first.attribute == BODY:
            return False
        if leaf.address and (self.is_list or leaf.address.startswith("script:")):
            return False  # A script keeps its values apart already.
        start, end = index_of(first.page).span(first.nodes)
        return self.is_list or bool(first.attribute) or end - start <= FEW_TEXTS

    def _first_facts(self) -> Iterable[Leaf]:
        """Of several offers or authors, the first is the record's own."""
        for leaf in self.basic:
            if leaf.address and leaf.is_many:
                firsts = {
                    record: found[:1]
                    for record, found in leaf.by_record.items()
                    if self.is_list or found[0].nodes[0].get(OTHER) is None
                }
                if firsts:
                    yield Leaf.of(firsts, len(self.records.instances), "fact")

    def _sole_link(self) -> Iterable[Leaf]:
        """Records with one link each have it in common, wherever it stands."""
        links = {
            record: [
                n for top in record.nodes for n in top.walk() if n.tag == "a" and n.get("href")
            ]
            for record in self.sample * self.is_list
        }
        if links and all(len(found) == 1 for found in links.values()):
            values = {r: [r.child(link, attribute="href")] for r, [link] in links.items()}
            leaf = Leaf.of(values, len(values), "attribute")
            leaf.anchors, leaf.way = (
                {r: found[0] for r, found in links.items()},
                Selector(attribute="href"),
            )
            yield leaf

    def _own_address(self) -> Iterable[Leaf]:
        """A page's address joins its record to the list that links to it."""
        pages = [] if self.is_list else self.sample
        addresses = {
            record: [Instance(record.page, record.nodes, record, text=record.page.address)]
            for record in pages
            if record.page and record.page.address
        }
        if len({found[0].text for found in addresses.values()}) > (len(addresses) > 1):
            leaf = Leaf.of(addresses, len(pages), "address")
            leaf.way = Selector(address=True)
            yield leaf


def overlap(leaf: Leaf, other: Leaf) -> bool:
    """Whether two leaves share some of the page, in the first record that has both."""
    record = next((record for record in leaf.by_record if record in other.by_record), None)
    if record is None or leaf.address or other.address:
        return bool(leaf.address) and leaf.address == other.address
    index = index_of(record.page)
    ours, theirs = leaf.by_record[record], other.by_record[record]
    attributes = {ours[0].attribute, theirs[0].attribute}
    if any(attributes) and BODY not in attributes:
        is_alike = len(attributes) == 1 or leaf.kind == other.kind != "text"
        return is_alike and ours[0].nodes == theirs[0].nodes
    start, end = index.span([ours[0].nodes[0], ours[-1].nodes[-1]])
    their_start, their_end = index.span([theirs[0].nodes[0], theirs[-1].nodes[-1]])
    return start < their_end and their_start < end
