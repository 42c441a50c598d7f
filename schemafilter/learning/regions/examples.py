"""Picks the records and the fields from one record that the user knows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches

from schemafilter.errors import InputError
from schemafilter.learning.regions.choice import Choice
from schemafilter.learning.regions.survey import Survey
from schemafilter.pages.nodes import tidy
from schemafilter.schema.types import Instance, Kind, SchemaType
from schemafilter.values.labels import split_label

SHORT_VALUE = 3
"""Characters. Such a value may be whole somewhere by chance, and be meant as a part."""

_Place = tuple[SchemaType, Instance]


def records_by_example(survey: Survey, example: Mapping[str, str], records: str) -> Choice:
    """Return the best list with an element that holds all the values, or else the whole page."""
    root, pages = survey.root, survey.pages
    places = _places(root, example)
    regions = [] if records == "page" else survey.regions
    holding = [region for region in regions if _record_with(region.type, places)]
    if not holding and records == "list":
        raise InputError("no element of any list holds all the example's values")
    if holding and records == "auto" and len(pages) > 1:
        listed = set(holding[0].type.walk())
        is_also_outside = all(
            any(one not in listed for one, _ in found) for found in places.values()
        )
        if is_also_outside and not survey.is_list:
            return Choice(root, is_list=False)
    return Choice(holding[0].type, is_list=True) if holding else Choice(root, is_list=False)


def fields_by_example(records: SchemaType, example: Mapping[str, str]) -> list[SchemaType]:
    """Name the types that hold the values, and return them in the example's order."""
    places = _places(records, example)
    record = _record_with(records, places)
    if record is None:
        raise InputError("the example's values are on the pages, but in no single record")
    chosen: list[SchemaType] = []
    for name, found in places.items():
        if not name or name.startswith("_"):
            raise InputError(f"a field's name cannot be empty or start with '_', as {name!r} does")
        own = {one: at for one, at in reversed(found) if record in at.lineage()}
        wholes = [one for one, at in own.items() if _says(at, tidy(example[name]).casefold())]
        free = [one for one in wholes if one not in chosen]
        if wholes and not free:
            raise InputError(f"the record has the value of {name!r} only once, for another field")
        best = max(free or own, key=lambda one: _merit(one, own[one], records))
        if best not in chosen:  # Several values may be cut from one text.
            chosen.append(best)
            best.name = name
    return chosen


def place_in(text: str, value: str) -> tuple[int, int] | None:
    """Where a value stands in a text, other than inside a word or a number."""
    wanted = re.escape(tidy(value))
    found = re.search(rf"(?<![a-z\d])(?<!\d[.,]){wanted}(?![a-z\d]|[.,]\d)", text, re.IGNORECASE)
    return found.span() if found else None


def _merit(one: SchemaType, instance: Instance, records: SchemaType) -> tuple[bool, int, int]:
    """The record's own value comes before the same one in a carousel or another list inside it."""
    holders = set(records.instances)
    counts = Counter(
        next((up for up in at.lineage() if up in holders), None) for at in one.instances
    )
    return max(counts.values()) == 1, len(counts), -len(instance.text)


def _record_with(records: SchemaType, places: Mapping[str, list[_Place]]) -> Instance | None:
    holders = [{one for _, at in found for one in at.lineage()} for found in places.values()]
    return next((one for one in records.instances if all(one in held for held in holders)), None)


def _places(root: SchemaType, example: Mapping[str, str]) -> dict[str, list[_Place]]:
    everywhere = [
        (one, instance)
        for one in root.walk()
        if one.kind is Kind.BASIC
        for instance in one.instances
    ]
    places = {}
    for name, value in example.items():
        wanted = tidy(value).casefold()
        places[name] = [place for place in everywhere if _says(place[1], wanted)]
        if not places[name] or len(wanted) <= SHORT_VALUE:
            parts = (place for place in everywhere if not place[1].attribute)
            places[name] += [place for place in parts if place_in(place[1].text, wanted)]
        if not places[name]:
            raise _not_found(name, value, [instance.text for _, instance in everywhere])
    return places


def _says(instance: Instance, wanted: str) -> bool:
    text = instance.text.casefold()
    if instance.attribute:
        return wanted == text or (
            "/" in wanted and len(text) > 3 and wanted.endswith(text.lstrip("."))
        )
    return wanted in (text, split_label(text)[1].strip(" |,"))


def _not_found(name: str, value: str, texts: list[str]) -> InputError:
    distinct = list(dict.fromkeys(texts))
    around = sorted((text for text in distinct if value.casefold() in text.casefold()), key=len)
    nearest = dict.fromkeys(around + get_close_matches(value, distinct, n=3, cutoff=0.4))
    shown = ", ".join(repr(text[:80]) for text in list(nearest)[:3])
    hint = f" Nearest: {shown}" if shown else ""
    return InputError(f"--example {name}: {value!r} is on no page.{hint}")
