"""Writes each column down as a field: a slot of the template, an address, or selectors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from msgspec import structs

from schemafilter.learning.columns.rating import Column
from schemafilter.learning.leaves.gathering import Leaves
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.xpaths import xpaths_to
from schemafilter.pages.nodes import FACT
from schemafilter.schema.types import Instance, SchemaType
from schemafilter.wrapper.apply.selecting import Scope
from schemafilter.wrapper.model import Field, Selector

SAMPLES = 3
SAMPLE_LENGTH = 80
MOST_SELECTORS = 3
"""For one leaf. Each is tried only where those before it find nothing."""
MOST_TRIED = 24


class FieldWriter:
    """``slots`` gathers the types that the template must read, by their ids."""

    def __init__(self, leaves: Leaves) -> None:
        self.leaves = leaves
        self.slots: dict[str, str] = {}
        self._basic = {leaf for leaf in leaves.basic if not leaf.address}
        self._count = 0
        self._filled: set[str] = set()
        self._scopes: dict[Instance, Scope] = {}

    def field(
        self, column: Column, *, by_template: bool = True, above: str = "", is_a_part: bool = False
    ) -> Field:
        """``above`` is the address of the embedded objects that the column is a key of."""
        if column.type:
            return self._objects(column, column.type, above)
        field = Field(name=column.name, slot=self._new_slot(), many=column.many, fill=0.0)
        if not column.leaves:
            return field
        leaf = column.leaves[0]
        field.kind, field.fill = (
            leaf.kind,
            round(min(1.0, sum(found.fill for found in column.leaves)), 2),
        )
        field.label, field.choices = (
            leaf.header or leaf.label,
            {k: list(v) for k, v in leaf.choices.items()},
        )
        field.samples = [text[:SAMPLE_LENGTH] for text in dict.fromkeys(leaf.values)][:SAMPLES]
        field.prefix, field.suffix = leaf.prefix, leaf.suffix
        # One page shows no template, so there a path by labels and classes lasts longer.
        is_alone = (
            by_template and len(self.leaves.records.instances) == 1 and not (above or is_a_part)
        )
        if is_alone and ((by_path := self.field(column, by_template=False)).select or by_path.fact):
            return by_path
        is_plain = (
            len(column.leaves) == 1
            and not leaf.whole
            and (column.many or not leaf.is_many or is_a_part)
        )
        if leaf.address and (above or (is_plain and column.many)):
            field.fact = leaf.address.removeprefix(f"{above}.")
        elif (
            is_plain
            and by_template
            and leaf in self._basic
            and self.slot_of(leaf) not in self._filled
        ):
            field.slot = self.slot_of(leaf)
            self._filled.add(field.slot)
        else:
            field.select = [
                s
                for found in column.leaves
                for s in self._selectors(found, column.many, by_template)
            ]
        return field

    def slot_of(self, leaf: Leaf) -> str:
        if leaf.type.id not in self.slots:
            slot = self._new_slot()
            self.slots.update((basic.id, slot) for basic in (leaf.type, *leaf.twins))
        return self.slots[leaf.type.id]

    def agreement(self, leaf: Leaf, values: Mapping[Instance, Sequence[str]]) -> int:
        """In how many records of the sample some values are the leaf's, less those that are not."""
        gains = (_gain(leaf, record, values.get(record, ())) for record in self.leaves.sample)
        return sum(gains)

    def read_all(
        self, selectors: Sequence[Selector], leaf: Leaf, records: Iterable[Instance]
    ) -> dict[Instance, Sequence[str]]:
        """What the first of some selectors that finds anything gives, in each record."""
        return {
            record: next(filter(None, (self._read(s, leaf, record) for s in selectors)), [])
            for record in records
        }

    def _objects(self, column: Column, items: SchemaType, above: str) -> Field:
        address = items.instances[0].nodes[0].get(FACT) or ""
        inner = [self.field(part, above=address, is_a_part=True) for part in column.columns]
        field = Field(
            name=column.name, slot=self._new_slot(), kind="objects", many=True, fields=inner
        )
        field.fill, field.fact = max(part.fill for part in inner), address.removeprefix(f"{above}.")
        self.slots.update({} if address else {items.id: field.slot})
        return field

    def _new_slot(self) -> str:
        self._count += 1
        return f"s{self._count}"

    def _selectors(self, leaf: Leaf, many: bool, by_template: bool) -> list[Selector]:
        # Several addresses make no address, so a field for one takes the first.
        whole, joint = (
            leaf.whole or leaf,
            ", " * (leaf.is_many and not many and leaf.kind == "text"),
        )
        if joint and max(map(len, leaf.values)) > SAMPLE_LENGTH:
            joint = " "
        cut = leaf.way if leaf.whole else Selector()
        way = Selector(cut=cut.cut, find=cut.find, match=cut.match, join=joint)
        if leaf.parts:
            firsts = (self._selectors(part, False, False)[:1] for part in leaf.parts)
            return [
                structs.replace(
                    leaf.way, xpath=" | ".join(s.xpath for found in firsts for s in found)
                )
            ]
        if whole.source == "address":
            return [structs.replace(way, address=True)]
        if whole.address:
            return [structs.replace(way, fact=whole.address, unit=self._currency_of(leaf))]
        if by_template and whole in self._basic:
            return [structs.replace(way, slot=self.slot_of(whole))]
        return self._best_paths(leaf, whole, way)

    def _currency_of(self, leaf: Leaf) -> Selector | None:
        """schema.org and Open Graph state an amount and its currency apart."""
        stem = leaf.address.removesuffix("amount").removesuffix(":")
        wanted = (f"{stem}Currency", f"{stem}:currency", f"{stem.rpartition('.')[0]}.priceCurrency")
        is_an_amount = stem.lower().endswith("price") and leaf.values[0].replace(".", "").isdigit()
        found = (
            other.address for other in self.leaves.basic if is_an_amount and other.address in wanted
        )
        return next((Selector(fact=address) for address in found), None)

    def _best_paths(self, leaf: Leaf, whole: Leaf, way: Selector) -> list[Selector]:
        """Of the XPaths that give the leaf's values equally well, the most durable."""
        sample = self.leaves.sample
        tried: list[tuple[Selector, dict[Instance, list[str]]]] = []
        for selector in islice(self._paths(whole, way), MOST_TRIED * (1 + (len(sample) == 1))):
            values = {record: self._read(selector, leaf, record) for record in sample}
            tried.append((selector, values))
            is_sole = leaf.is_many or all(len(set(found)) < 2 for found in values.values())
            if self.agreement(leaf, values) == len(leaf.cells.keys() & values) and (
                is_sole or len(sample) > 1
            ):
                return [selector]
        chosen: list[Selector] = []
        given: dict[Instance, list[str]] = {}
        while tried and len(chosen) < MOST_SELECTORS:
            merged = [
                (selector, {r: given.get(r) or values[r] for r in sample})
                for selector, values in tried
            ]
            selector, values = max(merged, key=lambda pair: self.agreement(leaf, pair[1]))
            if self.agreement(leaf, values) <= self.agreement(leaf, given):
                break
            chosen, given = [*chosen, selector], dict(values)
        return chosen

    def _paths(self, leaf: Leaf, way: Selector) -> Iterator[Selector]:
        own = leaf.way if leaf.anchors else Selector(attribute=leaf.instances[0].attribute or "")
        way = structs.replace(way, attribute=own.attribute, lines=own.lines)
        anchors = leaf.anchors or {r: found[0].nodes[0] for r, found in leaf.by_record.items()}
        kinds = {
            (
                node.tag,
                node.roles,
                node.parent and node.parent.roles,
                len(list(node.ancestors())),
            ): r
            for r, node in reversed(anchors.items())
        }
        seen = set()
        for record in list(kinds.values())[::-1][:MOST_SELECTORS]:
            for xpath in xpaths_to(anchors[record], record, leaf.label):
                for nth in dict.fromkeys((None, own.nth) if way.cut or way.find else (own.nth,)):
                    if (xpath, nth) not in seen:
                        seen.add((xpath, nth))
                        yield structs.replace(way, xpath=xpath + own.xpath, nth=nth)
            if leaf.label and leaf.source in ("labelled", "basic") and leaf.kind == "text":
                yield structs.replace(way, label=leaf.label)

    def _read(self, selector: Selector, leaf: Leaf, record: Instance) -> list[str]:
        if record not in self._scopes and record.page:
            self._scopes[record] = Scope(record.page, record.nodes)
        return self._scopes[record].read(
            structs.replace(selector, join=""), leaf.choices, leaf.is_many
        )


def _gain(leaf: Leaf, record: Instance, values: Sequence[str]) -> int:
    if not values:
        return 0
    texts = tuple(
        text.removeprefix(leaf.prefix).removesuffix(leaf.suffix).strip() for text in values
    )
    cell = leaf.cells.get(record, ())
    return 1 if (texts if leaf.is_many else texts[:1]) == cell or texts[0] == " ".join(cell) else -1
