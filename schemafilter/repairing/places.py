"""Where in the markup a field is read."""

from __future__ import annotations

import re

from schemafilter.pages.nodes import TEXT
from schemafilter.wrapper.model import Field, Part, WrapperFile


def place_of(field: Field, data: WrapperFile) -> str:
    """In a few words, such as ``div.info > span.price``."""
    for selector in field.select[:1]:
        if selector.label:
            return f'after "{selector.label}"'
        if not selector.slot:
            return selector.xpath or selector.fact or "address"
    if not (way := _way_to(slot := _slot_of(field), data.template)):
        return field.fact or "nowhere"
    *steps, last = (".".join([p.tag, *p.classes[:1]]) * (p.tag not in ("", TEXT)) for p in way)
    attributes = [name for name, filled in way[-1].attributes.items() if filled == slot]
    last = f"{last}@{attributes[0]}" if attributes else last or "text()"
    return " > ".join([*filter(None, steps), last][-2:])


def markup_words(field: Field, data: WrapperFile) -> set[str]:
    """The classes and the last tag on the way to it, or the words of its selector."""
    if way := [part for part in _way_to(_slot_of(field), data.template) if part.tag != TEXT]:
        return {way[-1].tag, *(name for part in way[-3:] for name in part.classes)}
    return set(re.findall(r"[\w-]+", place_of(field, data)))


def _slot_of(field: Field) -> str:
    return field.select[0].slot or "none" if field.select else field.slot


def _way_to(slot: str, part: Part) -> list[Part]:
    """The parts from this one down to the one that fills a slot, if any does."""
    if slot == part.text or slot in part.attributes.values():
        return [part]
    return next(([part, *way] for child in part.children if (way := _way_to(slot, child))), [])
