"""Writes a page's embedded data as elements, so that learning treats it like the rest.

A wrapper reads the data by its address and never from these elements. So a sample is enough.
"""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, islice
from typing import TYPE_CHECKING

from lxml import etree

from schemafilter.pages.embedded.items import is_former_price
from schemafilter.pages.embedded.paths import (
    DEEPEST,
    OtherItem,
    OtherVariant,
    elements_of,
    members,
    text_of_value,
)
from schemafilter.pages.embedded.sources import SOURCES, read_source, type_name
from schemafilter.pages.nodes import COUNT, DATA, FACT, OBJECT, OTHER, TYPE, VALUE, settable

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

SAMPLE = 30
"""Elements of an array. They show its keys as well as a thousand would."""
MOST_KEYS = 400
"""Of one object. More are a dictionary of translations or settings."""
MOST_ELEMENTS = 3000
"""For each source, which bounds the time that learning spends on a huge script."""


def add_data(root: Element) -> None:
    """Add the element that is `Page.data` after the body."""
    holder = etree.Element(DATA)
    for source in SOURCES:
        _write(read_source(root, source), holder, source)
    for element in reversed(list(holder.iter(OBJECT))):
        if not len(element) and (parent := element.getparent()) is not None:
            parent.remove(element)
    if len(holder):
        root.append(holder)


def _write(data: dict[str, object], holder: Element, source: str) -> None:
    """Open the objects with the fewest rivals first, so that no wide part starves the rest."""
    turn, written = count(), 0
    waiting = [(1, next(turn), data, holder, f"{source}:", 0)]
    while waiting and written < MOST_ELEMENTS:
        rivals, _, data, parent, prefix, depth = heappop(waiting)
        objects = []
        for step, value in islice(members(data).items(), MOST_KEYS):
            for item, element in _add(value, parent, step, prefix + step):
                written += 1
                if isinstance(item, dict) and depth < DEEPEST:
                    objects.append((item, element, f"{prefix}{step}.", depth + 1))
        for entry in objects:
            heappush(waiting, (rivals * len(objects), next(turn), *entry))


def _add(
    value: object, parent: Element, key: str, address: str
) -> Iterator[tuple[object, Element]]:
    """Add an element for a value, or one for each in an array, the page's own first."""
    items = elements_of(value)
    if key == "priceSpecification":  # A former price has an address of its own.
        items = [item for item in items if not is_former_price(item)]
    shared = {"class": settable("-".join(key.split())), FACT: settable(address)}
    if len(items) > SAMPLE:
        shared[COUNT] = str(len(items))
    if parent.get(OTHER) is not None:
        shared[OTHER] = ""
    for item in sorted(items, key=_is_other)[:SAMPLE]:
        if isinstance(item, dict):
            element = etree.SubElement(parent, OBJECT, shared)
            if stated := item.get("@type") or item.get("__typename"):
                element.set(TYPE, settable(type_name(stated)))
            if _is_other(item):
                element.set(OTHER, "")
            yield item, element
        elif key not in ("@type", "@context") and (text := text_of_value(item)):
            element = etree.SubElement(parent, VALUE, shared)
            element.text = text
            yield item, element


def _is_other(item: object) -> bool:
    return isinstance(item, OtherItem | OtherVariant)
