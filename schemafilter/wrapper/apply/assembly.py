"""From the hits of a match to a record."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import urljoin

from schemafilter.align.evidence import spellings_of
from schemafilter.wrapper.apply.aligner import START, BareHit
from schemafilter.wrapper.model import Field

Record = dict[str, Any]

_PLAIN_ADDRESS = re.compile(
    r"(?:(//)[\w.-]+(?=/)|(?=(/)))?(?:/?[\w%~+,=&@!$*()-][\w%~+,=&@!$*().-]*+)++/?"
    r"(?:\?[!-\"$-~]++)?(?:#[!-~]++)?",
    re.ASCII,
)
"""A relative address with nothing to resolve or tidy: no dot segments, no empty parts."""


class Assembler:
    def __init__(self, fields: Sequence[Field]) -> None:
        self.fields = fields
        self.routes: dict[str, tuple[tuple[Field, ...], Field]] = {}
        self._route(fields, ())
        self._nulls: Record = dict.fromkeys(field.name for field in fields)
        self._lists = [field.name for field in fields if field.many]
        self._addresses = {slot for slot, (_, one) in self.routes.items() if one.kind != "text"}
        self._plain = {
            one.slot: one.name for one in fields if not (one.many or one.prefix or one.suffix)
        }

    def _route(self, fields: Sequence[Field], lists: tuple[Field, ...]) -> None:
        for field in fields:
            self.routes[field.slot] = lists, field
            self._route(field.fields, (*lists, field))

    def record(self, hits: Iterable[BareHit], base: str | None) -> Record:
        record, plain, addresses = self._nulls.copy(), self._plain, self._addresses
        for name in self._lists:
            record[name] = []
        started: set[str] = set()
        for slot, found, _, attribute in hits:
            if found and slot in plain and record[name := plain[slot]] is None:
                record[name] = (_absolute(found, base) if slot in addresses else found) or None
                continue
            if slot not in self.routes:
                continue
            if attribute == START:
                started.add(slot)
                continue
            lists, field = self.routes[slot]
            is_text = slot not in addresses
            value = (
                trimmed(found, field.prefix, field.suffix) if is_text else _absolute(found, base)
            )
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
        target[field.name] = added(earlier, value)


def added(earlier: str, text: str) -> str:
    is_name = len(text) < 40 and earlier[-1].isalnum() and not text[0].islower()
    return f"{earlier}{', ' if is_name else ' '}{text}"


def _blank(fields: Sequence[Field]) -> Record:
    return {field.name: [] if field.many else None for field in fields}


def trimmed(text: str, prefix: str, suffix: str) -> str:
    if prefix and text.startswith(prefix):
        text = text.removeprefix(prefix).lstrip()
    elif prefix.endswith(":") and text.partition(":")[0] in spellings_of(prefix[:-1]):
        text = text.partition(":")[2].lstrip()
    return text.removesuffix(suffix).rstrip() if suffix else text


def _absolute(address: str, base: str | None) -> str:
    """The same as ``absolute``, and ten times as quick for most addresses."""
    if not base or address.startswith(("http://", "https://")):
        return address
    if (plain := _PLAIN_ADDRESS.fullmatch(address)) is None:
        return absolute(address, base)
    return _prefix(base, plain[1] or plain[2] or "") + address


@lru_cache(maxsize=8)
def _prefix(base: str, opening: str) -> str:
    """What the base puts before an address that opens with that many slashes."""
    return absolute(f"{opening}x", base).removesuffix(f"{opening}x")


def absolute(address: str, base: str | None) -> str:
    if not address or not base or address.startswith(("http://", "https://")):
        return address
    try:
        return urljoin(base, address)
    except ValueError:
        return address
