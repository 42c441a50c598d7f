"""Puts an old wrapper's names, order and steps on a wrapper that was learned afresh."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import combinations

from msgspec.structs import replace

from schemafilter.checks.signs import plain
from schemafilter.pages.nodes import TEXT
from schemafilter.pages.page import Page
from schemafilter.repairing.placement import (
    USUAL,
    Column,
    Placement,
    Reading,
    is_reworded,
    keeps_its_labels,
)
from schemafilter.wrapper.apply.by_label import labelled_in
from schemafilter.wrapper.model import Field, Selector, WrapperFile


def with_other_ways(fresh: Reading, old: WrapperFile, pages: Sequence[Page]) -> WrapperFile:
    """Offer more fields than learning found, since the old wrapper tells what to look for."""
    data = deepcopy(fresh.data)
    bodies = [page.body for page in pages] if data.records == "page" else []
    labels = [label for body in bodies for label in labelled_in([body])]
    ways = [way for field in old.fields for way in _old_ways(field, data, labels)]
    offered = {field.name: field for field in (*ways, *_either(fresh), *_whole_texts(data))}
    added = (replace(field, slot=f"offered:{name}", fact="") for name, field in offered.items())
    return replace(data, fields=[*data.fields, *added])


def _selectors(field: Field) -> list[Selector]:
    return field.select or [Selector(fact=field.fact) if field.fact else Selector(slot=field.slot)]


def _either(fresh: Reading) -> Iterator[Field]:
    """Two fields of which each record has just one may be one field in two kinds of markup."""
    columns = [column for name, column in fresh.columns.items() if "[]." not in name]
    for a, b in combinations(columns if fresh.data.records == "list" else (), 2):
        are_apart = a.rows.keys().isdisjoint(b.rows) and a.field.kind == b.field.kind
        if are_apart and a.fill + b.fill >= USUAL:
            name, select = (
                f"{a.field.name}_or_{b.field.name}",
                _selectors(a.field) + _selectors(b.field),
            )
            yield replace(a.field, name=name, select=select)


def _whole_texts(data: WrapperFile) -> Iterator[Field]:
    """On one page a highlighted word can pass for a field, so its element gets a slot too."""
    fields = {field.slot: field for field in data.fields}
    for part in data.template.walk():
        pieces = [fields[child.text] for child in part.children if child.text in fields]
        is_text = any(child.tag == TEXT for child in part.children) and len(part.children) > 1
        if part.tag and is_text and pieces and not part.text:
            part.text = f"{pieces[0].slot}+"
            whole = replace(pieces[0], name=f"{pieces[0].name}_whole", suffix=pieces[-1].suffix)
            yield replace(whole, many=False, select=[Selector(slot=part.text)])


def _old_ways(field: Field, fresh: WrapperFile, labels: Sequence[str]) -> Iterator[Field]:
    """Its selectors and its label may still work, and its cut may on another text."""
    if free := [selector for selector in field.select if not selector.slot]:
        yield replace(field, name=f"{field.name}_as_before", select=free)
    if field.label and field.kind == "text" and fresh.records == "page":
        yield replace(_by_its_label(field), name=f"{field.name}_by_label")
        for label in (label for label in labels if is_reworded(field.label, label)):
            name = "_".join([*re.findall(r"\w+", label.casefold()), "by_label"])
            yield replace(_by_its_label(replace(field, label=label)), name=name)
    for way in (selector for selector in field.select[:1] if selector.cut or selector.find):
        for text in (text for text in fresh.fields if text.kind == "text"):
            source = _selectors(text)[0]
            if not (source.cut or source.find):
                cut = replace(source, cut=way.cut, find=way.find, match=way.match)
                name = f"{field.name}_in_{text.name}"
                yield replace(field, name=name, label=text.label, select=[cut])


def _by_its_label(field: Field) -> Field:
    select = [Selector(label=field.label, lines=field.many)]
    return replace(field, slot=f"label:{field.name}", fact="", prefix="", select=select)


def only_absent(old: Reading, new: Reading) -> set[str]:
    """The optional fields that these pages do not show, and that will come under their labels."""
    labelled = (field for field in old.data.fields if field.label and field.kind == "text")
    absent = {f.name for f in labelled if f.fill < USUAL and plain(f.label) not in new.labels}
    return absent if keeps_its_labels(old, new) else set()


def rebuilt(old: Reading, new: Reading, places: Mapping[str, Placement]) -> WrapperFile:
    found = {name: new.columns[place.found] for name, place in places.items() if place.found}
    absent, was = only_absent(old, new) - found.keys(), old.data
    fields = [
        _by_its_label(before) if before.name in absent else field
        for before, field in zip(was.fields, _fields(was.fields, "", found, new.data), strict=True)
    ]
    learned = replace(
        new.data.learned,
        all_fields=was.learned.all_fields,
        is_edited=was.learned.is_edited,
        examples=[*was.learned.examples],
    )
    learned.examples += [row for row in new.data.learned.examples if row not in learned.examples]
    # A selector that no field keeps is not run, so a page must not be judged by it.
    unread = {f.slot for f in new.data.fields if f.select} - {f.slot for f in fields}
    weights = {slot: w for slot, w in new.data.locator.weights.items() if slot not in unread}
    locator = replace(
        new.data.locator, weights=weights or {f.slot: 1.0 for f in fields if f.select}
    )
    return replace(
        new.data,
        fields=fields,
        locator=locator,
        learned=learned,
        steps=was.steps,
        expects=was.expects,
    )


def _fields(
    fields: Sequence[Field], prefix: str, found: Mapping[str, Column], fresh: WrapperFile
) -> list[Field]:
    """The old fields, each reading what the new field that was found for it reads."""
    moved = []
    for field in fields:
        name = prefix + field.name
        nowhere = f"unplaced:{name}"  # No part of the template fills this slot.
        if field.fields:
            inner = _fields(field.fields, name + "[].", found, fresh)
            slot = _list_around(inner, fresh.fields, name.count("[].")) or nowhere
            fill = field.fill if any(part.fill for part in inner) else 0.0
            fact = next((other.fact for other in fresh.fields if other.slot == slot), "")
            moved.append(replace(field, slot=slot, fact=fact, fill=fill, fields=inner))
        elif name in found:
            moved.append(_carried_over(field, found[name]))
        else:
            moved.append(replace(field, slot=nowhere, fact="", select=[], fill=0.0))
    return moved


def _carried_over(old: Field, new: Column) -> Field:
    """The new slot, trimmed as the old one was unless the redesign has brought other labels."""
    field = replace(new.field, name=old.name, many=old.many, fill=round(new.fill, 2))
    # What the old values kept, such as a unit, is part of them, however constant it is now.
    if any(text.startswith(field.prefix) for text in old.samples):
        field.prefix = old.prefix
    if field.suffix in ("...", "…") or any(text.endswith(field.suffix) for text in old.samples):
        field.suffix = old.suffix
    return field


def _list_around(inner: Sequence[Field], fields: Sequence[Field], depth: int) -> str | None:
    """The slot that starts each object of the new list that holds most of these fields."""
    for _ in range(depth):
        fields = [part for field in fields for part in field.fields]
    slots = {part.slot for field in inner for part in field.walk()}
    held = {f.slot: sum(part.slot in slots for part in f.walk()) for f in fields if f.fields}
    return max((slot for slot in held if held[slot]), key=held.__getitem__, default=None)
