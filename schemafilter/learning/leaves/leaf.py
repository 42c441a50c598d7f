"""A leaf: one would-be column, with its values in each record and the way to read them again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

from schemafilter.pages.addresses import kind_of_attribute
from schemafilter.pages.nodes import FACT, Node
from schemafilter.schema.types import Instance, Kind, SchemaType
from schemafilter.values.kinds import USUAL, ValueKind, kind_of
from schemafilter.wrapper.model import Selector

SOURCES = ("basic", "element", "text", "line", "labelled", "attribute", "list", "fact", "address")
"""Where a leaf comes from: a basic type of the extractor's, some other place in the records, the
embedded data, or the page's own address."""
SELDOM = 0.1
MOST_VALUES = 60


@dataclass(eq=False)
class Leaf:
    """A field to be. A feature with ``of="field"`` or ``of="title"`` gets one."""

    type: SchemaType
    lists: tuple[SchemaType, ...]
    """The lists inside the record that it is in, outermost first."""
    by_record: dict[Instance, list[Instance]]
    fill: float
    kinds: Sequence[ValueKind] = ()
    label: str = ""
    header: str = ""
    prefix: str = ""
    suffix: str = ""
    is_label: bool = False
    unit: str = ""
    """For a number, the word after it, as in "12" "reviews"."""
    twins: list[SchemaType] = field(default_factory=list)
    """The types that hold the same field in records that are built differently."""
    source: str = "basic"
    anchors: dict[Instance, Node] = field(default_factory=dict)
    """In each record, the node that an XPath must find."""
    way: Selector = field(default_factory=Selector)
    """How to read on from that node. Its ``xpath`` follows the node's own."""
    whole: Leaf | None = None
    """The leaf that it is a piece of. Its ``way`` then says how it is cut."""
    parts: Sequence[Leaf] = ()
    """The leaves that it is joined from."""
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, by_record: dict[Instance, list[Instance]], total: int, source: str) -> Leaf:
        """Make a leaf for which the extractor has no type."""
        instances = [instance for found in by_record.values() for instance in found]
        basic = SchemaType(Kind.BASIC, instances)
        return cls(basic, (), by_record, len(by_record) / total, source=source)

    @cached_property
    def instances(self) -> list[Instance]:
        """Those of its type that are in the chosen records."""
        return [instance for found in self.by_record.values() for instance in found]

    def absorb(self, twin: Leaf, total: int) -> None:
        """Take in the same field from records that are built differently."""
        for record, found in twin.by_record.items():
            self.by_record[record] = [*self.by_record.get(record, ()), *found]
        self.fill = len(self.by_record) / total
        self.twins += [twin.type, *twin.twins]
        self.forget()

    def forget(self) -> None:
        """Call it after a change to its instances, or to what is taken off them."""
        for cached in ("instances", "cells", "is_constant", "values", "is_many"):
            vars(self).pop(cached, None)

    @property
    def kind(self) -> Literal["text", "link", "image"]:
        """What its values are."""
        if self.source in ("fact", "address") and self.whole is None:
            return kind_of_address(self.instances[0].text, self.address)
        return kind_of_attribute(self.instances[0].attribute)

    def value_kind(self, share: float = USUAL) -> str | None:
        """Such as "price", if this share of its values is one."""
        return kind_of(self.values, self.kinds, share)

    @property
    def node(self) -> Node:
        """Where its first value starts."""
        return self.instances[0].nodes[0]

    @cached_property
    def element(self) -> Node:
        """The element that holds its first value."""
        nodes = self.instances[0].nodes
        return nodes[0].parent or nodes[0] if len(nodes) > 1 or nodes[0].is_text else nodes[0]

    @property
    def address(self) -> str:
        """Its address in the embedded data, if it is from there."""
        return self.node.get(FACT) or ""

    @property
    def is_column(self) -> bool:
        """Its values are the whole cells of a data table whose rows are the records."""
        record, (first, *_) = next(iter(self.by_record.items()))
        is_cell = not (first.attribute or self.whole) and first.nodes[0].header is not None
        return is_cell and record.nodes == (first.nodes[0].parent,)

    @property
    def is_single(self) -> bool:
        """Once per record, in a list that is a row of unlike sections or hardly ever repeats."""
        if not self.lists:
            return False
        found, elements = self.by_record.values(), len(self.lists[0].instances)
        is_list = (1 + SELDOM) * len(found) < elements < 2 * len(found)
        return len(found) > 1 and max(map(len, found)) == 1 and not is_list

    @cached_property
    def is_many(self) -> bool:
        """A record's value is a list."""
        if self.lists:
            return not self.is_single
        repeats = any(len(found) > 1 for found in self.by_record.values())
        return self.source == "list" or (repeats and self.kind != "text")

    @property
    def is_struck(self) -> bool:
        """It is crossed out, as a former price is."""
        page = self.instances[0].page
        if page and (style := page.style(self.element)) and style.is_struck:
            return True
        line = (self.element, self.element.parent)
        return any(node.tag in ("del", "s", "strike") for node in line if node)

    @cached_property
    def cells(self) -> dict[Instance, tuple[str, ...]]:
        """Each record's texts, without the label."""
        prefix, suffix = self.prefix, self.suffix
        return {
            record: tuple(i.text.removeprefix(prefix).removesuffix(suffix).strip() for i in found)
            for record, found in self.by_record.items()
        }

    @cached_property
    def is_constant(self) -> bool:
        """Every record that has it says the same."""
        return len(self.cells) > 1 and (
            len(set(self.cells.values())) == 1 or (self.type.is_constant and not self.twins)
        )

    @cached_property
    def values(self) -> list[str]:
        """A sample, without the label."""
        return list(islice((text for cell in self.cells.values() for text in cell), MOST_VALUES))


def kind_of_address(text: str, address: str) -> Literal["text", "link", "image"]:
    """Embedded data has no tags to tell an address by."""
    if not text.startswith(("http://", "https://", "/")) or " " in text:
        return "text"
    path, keys = text.partition("?")[0].lower(), address.lower()
    is_picture = path.endswith((".jpg", ".jpeg", ".png", ".webp", ".avif", ".gif"))
    return "image" if is_picture or "image" in keys or "thumbnail" in keys else "link"
