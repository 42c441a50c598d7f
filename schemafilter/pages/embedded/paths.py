"""Paths through JSON, such as ``offers.price``.

A path names keys only. It runs through every element of an array, and keys that are ids count as
one key, ``*``, so the same path holds on each page of a site.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from typing import Any

from schemafilter.pages.nodes import settable, tidy

DEEPEST = 16
"""Keys. Data that is nested deeper is a tree of components, not a record."""
KEY = "@key"
"""The step to the id under which an object stands."""
LEAST_SLUGS, LEAST_WORDS = 3, 8
"""So many like objects side by side are a list, if their keys are slugs, or else plain words."""

_ID = re.compile(r"/.*|\d+|[a-zA-Z]{1,4}[-_]?\d{3,}|(?=.*\d.*\d)[\w-]{8,}", re.ASCII)
_NUMBERED = re.compile(r"[a-zA-Z]{0,4}[-_]?\d+")
_TYPED_ID = re.compile(r"([A-Z]\w+:|\w+\().+", re.DOTALL)
_SLUG = re.compile(r"[\d -]")
_IS_HTML = re.compile(r"</[a-z][a-z\d]*+>|<br ?/?>|<\w++ [\w-]++=[\"']|\A\s*<(?:p|li|div)>", re.I)
_BLOCK_TAG = re.compile(r"</?(?:p|br|li|div|h\d|t[dhr]|d[dt]|fig\w+|blockquote)\b[^<>]*+>", re.I)
_TAG = re.compile(
    r"<!--[^<>]*+>|<(style|script)\b[^<]*+</\1>|</?[a-z][a-z\d]*+(?:[\s/][^<>]*+)?>", re.I
)
_ENTITY = re.compile(r"&#?\w{1,32};")
"""Only with its semicolon: "&copy=1" in an address is no entity."""
_TERM = re.compile(r"https?://schema\.org/(?=\w+$)")


class OtherItem(dict[str, Any]):
    """An item beside the page's own, such as a related product. No path leads through it."""


class OtherVariant(dict[str, Any]):
    """An offer or a variant beside the one that is shown. Only a list's path leads through it."""


def elements_of(value: object, *, with_nulls: bool = False) -> list[object]:
    """Return the value, or the elements of an array and of the arrays in it."""
    found, stack = [], [value]
    while stack:
        element = stack.pop()
        if isinstance(element, list):
            stack.extend(reversed(element))
        elif with_nulls or element is not None:
            found.append(element)
    return found


def members(data: dict[str, Any]) -> dict[str, Any]:
    """Return an object's values by the step that leads to them.

    >>> members({"a.b": "1", "17": {"name": "Ann"}})
    {'a_b': '1', '*': [{'name': 'Ann', '@key': '17'}]}
    """
    found: dict[str, Any] = {}
    is_list = _is_keyed_list(data)
    for key, value in data.items():
        if (typed := _TYPED_ID.fullmatch(key)) and _holds_objects(value):
            found.setdefault(f"{typed[1]}*", []).append(value)
        elif _holds_objects(value) and (is_list or _is_id(key, value)):
            found.setdefault("*", []).append(_with_key(value, key))
        elif key != "*":
            found[_step(key, data)] = value
    return found


def values_at(data: object, path: str, many: bool = True) -> list[object]:
    """Return what a path leads to. Without ``many``, only within the variant that is shown.

    >>> values_at({"byId": {"17": {"tags": ["a", "b"]}, "18": {"tags": ["c"]}}}, "byId.*.tags")
    ['a', 'b', 'c']
    """
    return elements_of(_reached(data, path, many))


def texts_at(data: object, path: str, many: bool = True) -> list[str]:
    """Return the texts that a path leads to. In an array with nulls, blank ones keep their place.

    >>> texts_at({"laps": ["61", None, "63"]}, "laps")
    ['61', '', '63']
    """
    texts: list[str] = []
    for reached in _reached(data, path, many):
        values = elements_of(reached, with_nulls=True)
        found = list(map(text_of_value, values))
        texts += found if many and None in values and any(found) else filter(None, found)
    return texts


def walk(data: object) -> Iterator[tuple[str, object]]:
    """Yield each object and plain value in some JSON with its path, in order."""
    seen: dict[tuple[str, int], object] = {}  # Many references may lead to one large object.

    def below(value: object, path: str, depth: int) -> Iterator[tuple[str, object]]:
        for element in elements_of(value):
            yield path, element
            if isinstance(element, dict) and depth and (path, id(element)) not in seen:
                seen[path, id(element)] = element
                for step, inner in members(element).items():
                    yield from below(inner, f"{path}.{step}" if path else step, depth - 1)

    return below(data, "", DEEPEST)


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
    >>> text_of_value("if a<b and c>0")
    'if a<b and c>0'
    """
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return ""
    if "&" in value and not _IS_HTML.search(value):  # The markup itself may be escaped.
        value = _unescaped(value)
    if "<" in value and _IS_HTML.search(value):
        value = _unescaped(_TAG.sub("", _BLOCK_TAG.sub(" ", value)))
    return tidy(settable(value[term.end() :] if (term := _TERM.match(value)) else value))


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _reached(data: object, path: str, many: bool) -> list[object]:
    found = [data]
    closed = OtherItem if many else (OtherItem, OtherVariant)
    for step in path.split(".") if path else ():
        found = [
            _under(holder, step)
            for holder in elements_of(found)
            if isinstance(holder, dict) and (holder is data or not isinstance(holder, closed))
        ]
    return found


def _under(data: dict[str, Any], step: str) -> object:
    if step in data:
        return data[step]
    if step == "*":
        keys = [key for key in data if _holds_objects(data[key])]
        ids = [key for key in keys if _NUMBERED.fullmatch(key) or _is_id(key, data[key])]
        # A page with only a result or two does not show that their keys are ids.
        is_list = _is_keyed_list(data) if ids else len(keys) == len(data)
        return [_with_key(data[key], key) for key in (keys if is_list else ids)]
    if step.endswith("*"):
        return members(data).get(step)
    respelt = (data[key] for key in data if "_" in step and _step(key, data) == step)
    return next(respelt, None)


def _step(key: str, data: dict[str, Any]) -> str:
    step = key.replace(".", "_") or "_"
    return step + "_" * (step != key and step in data)


def _holds_objects(value: object) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, dict)


def _with_key(value: object, key: str) -> object:
    return type(value)({**value, KEY: key}) if isinstance(value, dict) else value


def _is_id(key: str, value: object) -> bool:
    is_repeated = isinstance(value, dict) and _SLUG.search(key) and key in value.values()
    return bool(is_repeated or _ID.fullmatch(key))


def _is_keyed_list(data: dict[str, Any]) -> bool:
    if len(data) < LEAST_SLUGS or not all(isinstance(value, dict) for value in data.values()):
        return False
    first = next(iter(data.values())).keys()
    if not all(2 * len(first & value.keys()) > len(first) for value in data.values()):
        return False
    has_slugs = 2 * sum(_SLUG.search(key) is not None for key in data) > len(data)
    return has_slugs or (len(data) >= LEAST_WORDS and len(first) > 2)
