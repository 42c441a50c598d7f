"""Paths through JSON, such as ``offers.price``.

A path names keys only. It runs through every element of an array, and keys that are ids count as
one key, ``*``, so the same path holds on each page of a site.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from functools import lru_cache

from schemafilter.pages.nodes import tidy

DEEPEST = 16
"""Keys. Data that is nested deeper is a tree of components, not a record."""

_ID = re.compile(r"(?:[a-zA-Z]{0,4}[-_]?\d+|(?=.*\d.*\d)[\w-]{8,})", re.ASCII)
_TYPED_ID = re.compile(r"([A-Z]\w+:|\w+\().+", re.DOTALL)
_BLOCK_TAG = re.compile(r"</?(?:p|br|li|div|h\d|td|tr)\b[^<>]*+>", re.IGNORECASE)
_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|ul|ol|img|sup|sub|table|tbody)\b[^<>]*+>", re.I)
_TERM = re.compile(r"https?://schema\.org/(?=\w+$)")


class OtherItem(dict[str, object]):
    """An item beside the page's own, such as a related product. No path leads through it."""


class OtherVariant(dict[str, object]):
    """An offer or a variant beside the one that is shown. Only a list's path leads through it."""


def members(data: dict[str, object]) -> dict[str, object]:
    """Return an object's values by the step that leads to them."""
    found: dict[str, list[object]] = {}
    for key, value in data.items():
        found.setdefault(_step(key, value), []).append(value)
    return dict(found)


def elements_of(value: object) -> list[object]:
    """Return the value, or the elements of an array and of the arrays in it."""
    found, stack = [], [value]
    while stack:
        one = stack.pop()
        if isinstance(one, list):
            stack.extend(reversed(one))
        elif one is not None:
            found.append(one)
    return found


def values_at(data: object, path: str) -> list[object]:
    """Return what a path leads to.

    >>> values_at({"byId": {"17": {"tags": ["a", "b"]}, "18": {"tags": ["c"]}}}, "byId.*.tags")
    ['a', 'b', 'c']
    """
    found = elements_of(data)
    for step in path.split(".") if path else ():
        found = elements_of([_under(one, step) for one in found if isinstance(one, dict)])
    return found


def texts_at(data: object, path: str) -> list[str]:
    """Return the texts that a path leads to, without blank ones."""
    return list(filter(None, map(text_of_value, values_at(data, path))))


def walk(data: object, path: str = "", depth: int = DEEPEST) -> Iterator[tuple[str, object]]:
    """Yield each object and plain value in some JSON with its path, in order."""
    for one in elements_of(data):
        yield path, one
        if isinstance(one, dict) and depth:
            for key, value in one.items():
                step = _step(key, value)
                yield from walk(value, f"{path}.{step}" if path else step, depth - 1)


def texts_by_path(data: object) -> dict[str, list[str]]:
    """Return every text in some JSON.

    >>> texts_by_path({"name": "Lamp", "offers": [{"price": "4.50"}, {"price": "5"}]})
    {'name': ['Lamp'], 'offers.price': ['4.50', '5']}
    """
    found: dict[str, list[str]] = {}
    for path, value in walk(data):
        if text := text_of_value(value):
            found.setdefault(path, []).append(text)
    return found


def text_of_value(value: object) -> str:
    """Return a plain value as a reader would see it, and nothing for an object.

    >>> text_of_value("<p>Salt &amp; pepper</p>"), text_of_value("https://schema.org/InStock")
    ('Salt & pepper', 'InStock')
    """
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str) or value == "undefined":
        return ""
    if not value.isascii():  # JSON can hold half of a surrogate pair, which no file can.
        value = value.encode("utf-8", "replace").decode()
    if "&" in value:  # Only with its semicolon: "&copy=1" in an address is no entity.
        value = re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), value)
    if "<" in value:
        value = _TAG.sub("", _BLOCK_TAG.sub(" ", value))
    return tidy(value[term.end() :] if (term := _TERM.match(value)) else value)


def _under(data: dict[str, object], step: str) -> object:
    if step in data:
        return data[step]
    return [value for key, value in data.items() if _step(key, value) == step]


def _step(key: str, value: object) -> str:
    first = value[0] if isinstance(value, list) and value else value
    return _general(key) if isinstance(first, dict) else key.replace(".", "_") or "_"


@lru_cache(maxsize=4096)
def _general(key: str) -> str:
    if typed := _TYPED_ID.fullmatch(key):
        return f"{typed[1]}*"
    return "*" if key.startswith("/") or _ID.fullmatch(key) else key.replace(".", "_") or "_"
