"""Turns a record type's leaves into named fields: nested where they repeat, and in order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from schemafilter.learning.fields.leaves import Leaf, leaves_of
from schemafilter.learning.fields.selection import select
from schemafilter.learning.fields.titles import (
    is_called_title,
    is_contact,
    is_set_off,
    own_link_among,
    title_among,
)
from schemafilter.learning.fields.variants import join_twins
from schemafilter.learning.naming.proposals import Namer, plural, singular
from schemafilter.learning.naming.spelling import respelled
from schemafilter.plugin.parts import Feature
from schemafilter.schema.types import SchemaType

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

FIRST = ("title", "name", "url", "price")
"""The names that lead a record. The others keep the page's order, with links and images last."""


@dataclass(eq=False)
class DraftField:
    """A field to be: a leaf, or a list of objects with columns of its own."""

    type: SchemaType
    leaf: Leaf | None = None
    many: bool = False
    columns: list[DraftField] = field(default_factory=list)
    name: str = ""

    @property
    def fill(self) -> float:
        return self.leaf.fill if self.leaf else max(column.fill for column in self.columns)

    @property
    def is_minor(self) -> bool:
        return self.leaf.is_minor if self.leaf else all(one.is_minor for one in self.columns)

    @property
    def is_address(self) -> bool:
        return self.leaf is not None and self.leaf.kind != "text"


def plan_fields(
    records: SchemaType,
    registry: Registry,
    *,
    is_list: bool,
    all_fields: bool = False,
    only: Sequence[SchemaType] = (),
) -> list[DraftField]:
    """Return the fields. With ``only``, they are these named types, in this order."""
    leaves = join_twins(leaves_of(records, list(registry.kinds.values())), len(records.instances))
    if only:
        chosen = [next(leaf for leaf in leaves if one in (leaf.type, *leaf.twins)) for one in only]
        return [
            DraftField(
                leaf.type, leaf, many=bool(leaf.lists) and not leaf.is_single, name=one.name or ""
            )
            for one, leaf in zip(only, chosen, strict=True)
        ]
    kept = select(leaves, registry, is_list=is_list, announce=not all_fields)
    if all_fields:
        kept = leaves
    elif named := [leaf for leaf in leaves if leaf.type.name and leaf not in kept]:
        kept = [leaf for leaf in leaves if leaf in kept or leaf in named]
    namer = Namer(kept, records, is_list=is_list)
    columns = _name_and_order(_nest(kept, 0), namer, registry, is_list=is_list)
    if features := registry.features_of("name"):
        _respell(columns, features)
    return columns


def _respell(columns: Sequence[DraftField], features: Sequence[Feature]) -> None:
    for column in columns:
        label = column.leaf.header or column.leaf.label if column.leaf else ""
        column.name = respelled(column.name, label, features, {one.name for one in columns})
        _respell(column.columns, features)


def _nest(leaves: Sequence[Leaf], depth: int) -> list[DraftField]:
    groups: dict[object, list[Leaf]] = {}
    for leaf in leaves:
        is_nested = len(leaf.lists) > depth and not leaf.is_single
        groups.setdefault(leaf.lists[depth] if is_nested else leaf, []).append(leaf)
    columns = []
    for key, members in groups.items():
        if isinstance(key, Leaf):
            repeats = not key.lists and any(len(found) > 1 for found in key.by_record.values())
            columns.append(DraftField(key.type, key, many=repeats and _is_scattered(key)))
            continue
        inner = _nest(members, depth + 1)
        if sum(not column.is_address for column in inner) > 1:
            columns.append(DraftField(members[0].lists[depth], many=True, columns=inner))
            continue
        for column in inner:  # Objects with one text each read better as a list of texts.
            column.many = True
        columns += inner
    return columns


def _is_scattered(leaf: Leaf) -> bool:
    """Several values of one record, as against the pieces of one value."""
    return leaf.kind != "text"


def _name_and_order(
    columns: list[DraftField], namer: Namer, registry: Registry, *, is_list: bool
) -> list[DraftField]:
    names = _Names()
    leaves = [column.leaf for column in columns if column.leaf and not column.many]
    title = title_among(leaves, registry, is_list=is_list)
    if title and title.lists and not is_set_off(title) and any(namer.markup_names(title)):
        title = None  # In an inner list, a plain text is better called by its class.
    texts = [column for column in columns if not column.is_address]
    for column in sorted(texts, key=lambda one: (one.leaf is not title, -round(one.fill, 1))):
        column.name = names.claim(_proposals(column, title, namer), columns.index(column) + 1)
        if column.columns:  # The parts of an element, such as amount and unit, read in page order.
            _name_and_order(column.columns, namer, registry, is_list=False)
            column.columns.sort(key=lambda one: one.is_address)
            _name_as_pair(column.columns)
    addresses = [column for column in columns if column.is_address]
    owners = {column: _text_of_link(column, texts) for column in addresses}
    titled = [one.leaf for one in addresses if (text := owners[one]) and text.leaf is title]
    own = own_link_among([leaf for leaf in leaves if leaf in titled]) or own_link_among(leaves)
    if is_list and title and own and not title.type.name:
        [head] = [column for column in texts if column.leaf is title]
        if "title" not in names.taken and is_called_title(
            head.name, title, own, registry, len(texts)
        ):
            head.name = names.claim(["title"], 0)
    for column in sorted(
        addresses, key=lambda one: (one.leaf not in (own, *titled), one.leaf is not own, -one.fill)
    ):
        proposals = _address_names(column, owners[column], title, namer)
        is_own = is_list and own is not None and column.leaf is own and not own.type.name
        column.name = names.claim(["url"] if is_own else proposals, 0)

    def rank(column: DraftField) -> tuple[int, bool, bool]:
        is_title = title is not None and column.leaf is title
        lead = 0 if is_title else FIRST.index(column.name) if column.name in FIRST else len(FIRST)
        is_tabled = any(one.leaf and one.leaf.header for one in columns)
        return 0 if is_tabled else lead, column.is_address, column.is_minor and not is_tabled

    return sorted(columns, key=rank)


def _name_as_pair(columns: Sequence[DraftField]) -> None:
    """Nameless words with a nameless figure, such as "Protein" "24g", are a name and its value."""
    leaves = [one.leaf for one in columns if one.leaf and one.name.startswith("field_")]
    if len(leaves) == len(columns) == 2:
        has_digits = [all(any(map(str.isdigit, text)) for text in one.values) for one in leaves]
        if has_digits == [False, True]:
            columns[0].name, columns[1].name = "name", "value"


def _proposals(column: DraftField, title: Leaf | None, namer: Namer) -> Iterable[str]:
    leaf = column.leaf
    if leaf is None:
        first = next((one.leaf for one in column.columns if one.leaf), None)
        heading = (
            [name for name in namer.stated_names(first) if name] if first and first.label else []
        )
        names = [*heading[:1], *namer.list_names(column.type), "items"]
        if first and heading:
            first.label = ""
        return map(plural, names)
    if leaf is title:
        if not namer.is_list and not leaf.prefix:
            leaf.label = ""  # What stands before a page's heading is a breadcrumb or a tab.
        return [*(name for name in namer.stated_names(leaf) if name != "headline"), "title"]
    if not column.many:
        return namer.text_names(leaf)
    stated = list(namer.stated_names(leaf))
    around = namer.list_names(leaf.lists[-1]) if leaf.lists else ()
    own = list(namer.text_names(leaf))
    return [*stated, *(plural(name) for name in (*own, *around) if name), "items"]


def _text_of_link(link: DraftField, texts: Sequence[DraftField]) -> DraftField | None:
    """The text field that a link is around, or inside."""
    if link.leaf is None or link.leaf.kind != "link":
        return None
    for column in sorted(texts, key=lambda one: one.name not in FIRST):
        for record, found in islice(link.leaf.by_record.items(), 3):
            for text in column.leaf.by_record.get(record, [])[:1] if column.leaf else ():
                if found[0].nodes[0] in (text.nodes[0], *text.nodes[0].ancestors()):
                    return column
    return None


def _address_names(
    column: DraftField, owner: DraftField | None, title: Leaf | None, namer: Namer
) -> Iterable[str]:
    assert column.leaf is not None
    leaf, ending = column.leaf, "s" * column.many
    word = "url" if leaf.kind == "link" else "image"
    if leaf.type.name:
        yield leaf.type.name
    if owner and owner.leaf is not title and title is not None:
        yield f"{singular(owner.name) if column.many else owner.name}_url{ending}"
    # On a page that is one record, a bare "url" would read as the page's own address.
    if (namer.is_list or leaf.lists or leaf.kind == "image") and not is_contact(leaf):
        yield word + ending
    if owner:
        yield f"{owner.name}_url{ending}"
    yield from (f"{name}_{word}{ending}" for name in islice(namer.markup_names(leaf), 1))
    yield leaf.kind + ending


class _Names:
    def __init__(self) -> None:
        self.taken: set[str] = set()

    def claim(self, proposals: Iterable[str], position: int) -> str:
        """Take the first free proposal, or number the best one, or go by the position."""
        tried = []
        for name in proposals:
            name = name.lstrip("_")
            if name and name not in self.taken:
                break
            tried += [name] if name else []
        else:
            stem, number = (tried[0], 2) if tried else ("field", position)
            while f"{stem}_{number}" in self.taken:
                number += 1
            name = f"{stem}_{number}"
        self.taken.add(name)
        return name
