"""From the hits of a match to a record."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import urljoin

from schemafilter.wrapper.matching import START, Hit
from schemafilter.wrapper.model import Field

Record = dict[str, Any]


class Assembler:
    def __init__(self, fields: Sequence[Field]) -> None:
        self.fields = fields
        self.routes: dict[str, tuple[tuple[Field, ...], Field]] = {}
        self._route(fields, ())

    def _route(self, fields: Sequence[Field], lists: tuple[Field, ...]) -> None:
        for field in fields:
            self.routes[field.slot] = lists, field
            self._route(field.fields, (*lists, field))

    def record(self, hits: Iterable[Hit], base: str | None) -> Record:
        record = _blank(self.fields)
        started: set[str] = set()
        for slot, found, _, attribute in hits:
            if slot not in self.routes:
                continue
            if attribute == START:
                started.add(slot)
                continue
            lists, field = self.routes[slot]
            value = absolute(found, base) if attribute else trimmed(found, field)
            if not value:
                continue
            target = record
            for outer in lists:
                elements = target[outer.name]
                if outer.slot in started or not elements:
                    elements.append(_blank(outer.fields))
                    started.discard(outer.slot)
                target = elements[-1]
            put(target, field, value)
        return record


def put(target: Record, field: Field, value: str) -> None:
    earlier = target[field.name]
    if field.many:
        earlier.append(value)
    elif earlier is None:
        target[field.name] = value
    elif field.kind == "text":
        is_name = len(value) < 40 and earlier[-1].isalnum() and not value[0].islower()
        target[field.name] = f"{earlier}{', ' if is_name else ' '}{value}"


def _blank(fields: Sequence[Field]) -> Record:
    return {field.name: [] if field.many else None for field in fields}


def trimmed(text: str, field: Field) -> str:
    if field.prefix:
        text = text.removeprefix(field.prefix).lstrip()
    return text.removesuffix(field.suffix).rstrip() if field.suffix else text


def absolute(address: str, base: str | None) -> str:
    if not address or not base or address.startswith(("http://", "https://")):
        return address
    try:
        return urljoin(base, address)
    except ValueError:
        return address
