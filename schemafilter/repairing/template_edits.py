"""Changes to a freshly learned template, so that it can cut values as the old one did."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy

from msgspec.structs import replace

from schemafilter.pages.nodes import TEXT
from schemafilter.wrapper.model import WrapperFile


def with_whole_texts(data: WrapperFile) -> WrapperFile:
    """A copy with one more field for each element whose text was cut up at its inline markup.

    On a single page, a highlighted word can pass for a field of its own.
    """
    data = deepcopy(data)
    fields = {field.slot: field for field in data.fields}
    for part in data.template.walk():
        pieces = [fields[one.text] for one in part.children if one.text in fields]
        is_text = any(one.tag == TEXT for one in part.children) and len(part.children) > 1
        if part.tag and is_text and pieces and not part.text:
            first = pieces[0]
            part.text = f"{first.slot}+"
            whole = replace(first, name=f"{first.name}_whole", slot=part.text, many=False)
            whole.fill, whole.suffix = 0.0, pieces[-1].suffix
            data.fields.append(whole)
    return data


def with_joined_slots(data: WrapperFile, into: Mapping[str, str]) -> WrapperFile:
    """A copy in which the parts that filled some slots fill others."""
    data = deepcopy(data)
    weights = data.locator.weights
    for slot in sorted(into.keys() & weights):
        weights[into[slot]] = weights.get(into[slot], 0.0) + weights.pop(slot)
    for part in data.template.walk():
        part.text = into.get(part.text, part.text)
        part.attributes = {name: into.get(slot, slot) for name, slot in part.attributes.items()}
    return data


def with_own_selectors(data: WrapperFile, old: WrapperFile) -> WrapperFile:
    """Offer the old wrapper's selectors too, which may still work, and its cuts on every text."""
    texts = [one for one in data.fields if one.kind == "text" and not one.select]
    offered = []
    for field in (one for one in old.fields if one.select):
        if free := [one for one in field.select if not one.slot]:
            offered.append(replace(field, name=f"{field.name}_as_before", select=free))
        for cut in (one for one in field.select if one.slot and one.cut):
            offered += [
                replace(
                    field, name=f"{field.name}_in_{one.name}", select=[replace(cut, slot=one.slot)]
                )
                for one in texts
            ]
    unique = {one.name: replace(one, slot=f"selected:{one.name}") for one in offered}
    return replace(data, fields=[*data.fields, *unique.values()])
