"""Unpacks the data in which one part refers to another: JSON-LD, Apollo, Nuxt and Next.js."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from schemafilter.pages.embedded.literals import literal_at

HOPS = 2
"""References followed in a row, as from an article to its author to the author's picture."""
MOST_GROWTH = 50
"""Shared parts may make a payload this many times larger. More is a loop in all but name."""

_PUSH = re.compile(r'__next_f\.push\(\[1,\s*(?=")')
_ROW = re.compile(rb"([0-9a-f]{0,8}):(?:T([0-9a-f]{1,8}),|([^\n]*)\n?)")
_ROW_REFERENCE = re.compile(r"\$@?([0-9a-f]+(?::.*)?)")


def objects_in(data: object) -> Iterator[dict[str, Any]]:
    """Yield every object in some JSON once, outer ones first."""
    waiting, seen = [data], set()
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict) and id(value) not in seen:
            seen.add(id(value))
            yield value
            waiting += reversed(value.values())
        elif isinstance(value, list):
            waiting += reversed(value)


def linked(data: Any, target_of: Callable[[dict[str, Any]], dict[str, Any] | None]) -> Any:
    """Return a copy in which each object that refers to another is replaced by that."""
    copies: dict[tuple[int, int], object] = {}

    def copy(value: object, hops: int) -> object:
        if isinstance(value, list):
            return [copy(element, hops) for element in value]
        if not isinstance(value, dict):
            return value
        if hops and (target := target_of(value)) is not None:
            if (id(target), hops) not in copies:
                copies[id(target), hops] = {key: copy(target[key], hops - 1) for key in target}
            return copies[id(target), hops]
        return {key: copy(inner, hops) for key, inner in value.items()}

    return copy(data, HOPS)


def with_references(data: object) -> object:
    """Follow the ``__ref`` of Apollo's and Relay's caches, each of which names a key."""
    by_key = {
        key: value
        for holder in objects_in(data)
        for key, value in holder.items()
        if isinstance(value, dict) and "__ref" not in value
    }
    return linked(data, lambda value: by_key.get(str(value.get("__ref"))))


class _Parts:
    """Builds each part of a payload once. A part that holds itself has None in that place."""

    def __init__(self, build: Callable[[str], object], length: int) -> None:
        self.build = build
        self.built: dict[str, tuple[object, int]] = {}
        self.room = MOST_GROWTH * length

    def __getitem__(self, key: str) -> object:
        if key not in self.built:
            self.built[key], before = (None, 0), self.room
            self.room -= 1
            with suppress(LookupError, ValueError, TypeError):
                self.built[key] = self.build(key), before - self.room
            return self.built[key][0]
        value, size = self.built[key]
        if size > self.room:
            return None
        self.room -= size
        return value


def nuxt_data(table: list[Any]) -> object:
    """Unpack Nuxt 3's flat array, in which objects and arrays hold indexes in place of values.

    >>> nuxt_data([["Reactive", "1"], {"price": "2", "old": "-1"}, "4.50"])
    {'price': '4.50', 'old': None}
    """

    def build(index: str) -> object:
        entry = table[int(index)] if int(index) >= 0 else None  # Below zero is undefined or NaN.
        if isinstance(entry, dict):
            return {key: parts[inner] for key, inner in entry.items()}
        match entry:
            case ["Date" | "BigInt" | "URL" | "RegExp", text, *_]:
                return text
            case ["Set", *indexes]:
                return [parts[inner] for inner in indexes]
            case ["Map" | "null" as kind, *pairs]:
                keys = [str(parts[key]) if kind == "Map" else key for key in pairs[::2]]
                return {key: parts[inner] for key, inner in zip(keys, pairs[1::2], strict=True)}
            case [str(wrapping), inner] if wrapping.isalpha():
                return parts[inner]
        return [parts[inner] for inner in entry] if isinstance(entry, list) else entry

    parts = _Parts(build, len(table))
    return parts["0"]


def next_data(scripts: Iterable[str]) -> dict[str, list[object]]:
    """Return the properties that Next.js streams to a page's components, by their names.

    The numbers of the stream's rows and the nesting of its components differ from page to page.
    The plain properties of one component stay together, under the first three of their names.
    """
    pushes = ((text, push.end()) for text in scripts for push in _PUSH.finditer(text))
    stream = "".join(str(literal_at(*push)[0] or "") for push in pushes)
    rows = dict(_rows(stream.encode("utf-8", "replace")))

    def build(reference: str) -> object:
        value: Any = rows
        for step in reference.split(":"):
            is_array = isinstance(value, list)
            value = value[(3 if step == "props" else int(step)) if is_array else step]
        is_text = isinstance(value, bytes)
        return value.decode("utf-8", "replace") if is_text else resolved(value)

    def resolved(value: object) -> object:
        if isinstance(value, dict):
            return {key: resolved(inner) for key, inner in value.items() if key != "children"}
        if isinstance(value, list):
            return None if _is_element(value) else list(map(resolved, value))
        if not isinstance(value, str) or not value.startswith("$"):
            return value
        if reference := _ROW_REFERENCE.fullmatch(value):
            return parts[reference[1]]
        return {"$": value[1:], "D": value[2:], "n": value[2:]}.get(value[1:2])

    parts = _Parts(build, len(stream))
    found: dict[str, list[object]] = {}
    for properties in _properties_in(list(rows.values())):
        values = {key: resolved(value) for key, value in properties.items() if key != "children"}
        plain = {key: value for key, value in values.items() if isinstance(value, str | bool)}
        for key, value in values.items():
            if isinstance(value, dict | list):
                found.setdefault(key, []).append(value)
        if plain:
            found.setdefault("-".join(list(plain)[:3]), []).append(plain)
    return found


def _rows(stream: bytes) -> Iterator[tuple[str, object]]:
    """A row is a line of JSON, or a text with its length in bytes."""
    position = 0
    while row := _ROW.search(stream, position):
        position = row.end() + int(row[2] or b"0", 16)
        if row[2]:
            yield row[1].decode(), stream[row.end() : position]
        elif row[3].startswith((b"[", b"{", b'"')):
            yield row[1].decode(), literal_at(row[3].decode("utf-8", "replace"), 0)[0]


def _is_element(value: list[Any]) -> bool:
    return len(value) > 3 and value[0] == "$"


def _properties_in(data: object) -> Iterator[dict[str, object]]:
    """Those of components. A plain element such as a ``div`` is on the page itself."""
    waiting = [data]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            waiting += reversed(value.values())
        elif isinstance(value, list):
            if _is_element(value) and str(value[1]).startswith("$") and isinstance(value[3], dict):
                yield value[3]
            waiting += reversed(value)
