"""Points the old wrapper's fields at the places that were found for them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from schemafilter.repairing.labels import by_label
from schemafilter.repairing.placement import New
from schemafilter.wrapper.model import Field, Part, WrapperFile


def by_its_label(old: Field) -> Field:
    select = by_label(old.label, many=old.many).select
    return replace(old, slot=f"absent:{old.name}", fact="", prefix="", select=select)


def place_of(field: Field, template: Part) -> str:
    """Where a field is read, in a few words."""
    for selector in field.select[:1]:
        if selector.slot:
            return _markup(template, selector.slot)
        return (
            f'after "{selector.label}"'
            if selector.label
            else selector.xpath or selector.fact or "address"
        )
    return field.fact or _markup(template, field.slot)


def _carried_over(old: Field, new: New) -> Field:
    """The new slot, trimmed as the old one was unless the redesign has brought other labels."""
    field = replace(new.field, name=old.name, many=old.many, fill=round(new.fill, 2))
    # What the old values kept, such as a unit, is part of them, however constant it is now.
    if any(text.startswith(field.prefix) for text in old.samples):
        field.prefix = old.prefix
    if field.suffix in ("...", "…") or any(text.endswith(field.suffix) for text in old.samples):
        field.suffix = old.suffix
    return field


def rebuilt_fields(
    fields: Sequence[Field], prefix: str, found: Mapping[str, New], fresh: WrapperFile
) -> list[Field]:
    """The old fields, each reading the slot of the new field that was found for it."""
    rebuilt = []
    for field in fields:
        name = prefix + field.name
        nowhere = f"unplaced:{name}"  # No part of the template fills this slot.
        if field.fields:
            inner = rebuilt_fields(field.fields, name + "[].", found, fresh)
            slot = _list_around(inner, fresh.fields, name.count("[].")) or nowhere
            fill = field.fill if any(one.fill for one in inner) else 0.0
            fact = next((one.fact for one in fresh.fields if one.slot == slot), "")
            rebuilt.append(replace(field, slot=slot, fact=fact, fill=fill, fields=inner))
        elif name in found:
            rebuilt.append(_carried_over(field, found[name]))
        else:
            rebuilt.append(replace(field, slot=nowhere, fact="", select=[], fill=0.0))
    return rebuilt


def _list_around(inner: Sequence[Field], fields: Sequence[Field], depth: int) -> str | None:
    """The slot that starts each object of the new list that holds most of these fields."""
    for _ in range(depth):
        fields = [one for field in fields for one in field.fields]
    slots = {one.slot for field in inner for one in field.walk()}
    held = {f.slot: sum(one.slot in slots for one in f.walk()) for f in fields if f.fields}
    return max((slot for slot in held if held[slot]), key=held.__getitem__, default=None)


def way_to(slot: str, part: Part) -> list[Part]:
    """The parts from this one down to the one that fills a slot, if any does."""
    if slot == part.text or slot in part.attributes.values():
        return [part]
    return next(([part, *way] for child in part.children if (way := way_to(slot, child))), [])


def _markup(template: Part, slot: str) -> str:
    """The last two steps of the way to a slot."""
    if not (way := way_to(slot, template)):
        return "nowhere"
    *steps, last = (
        ".".join([one.tag, *one.classes[:1]]) * (one.tag not in ("", "#text")) for one in way
    )
    names = [name for name, one in way[-1].attributes.items() if one == slot]
    last = last or "text()" if way[-1].text == slot else f"{last}@{names[0]}"
    return " > ".join([*filter(None, steps), last][-2:])
