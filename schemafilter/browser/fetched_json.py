"""Adds the JSON that a page fetched to the page, where it is read as any embedded data is."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html import unescape
from typing import Any
from urllib.parse import urlsplit

from schemafilter.browser.fetcher import site_of

_FEWEST_SHOWN = 3
"""A response is the page's data if the page shows this many of its texts."""


def as_scripts(responses: Iterable[tuple[str, str]], html: str, url: str) -> str:
    """Return a script element for each path. The portions of a growing list become one list."""
    shown = {unescape(text).strip() for text in re.findall(r">([^<]{3,})<", html)}
    by_name: dict[str, Any] = {}
    for address, text in responses:
        with suppress(ValueError, RecursionError):
            data = json.loads(text, parse_float=str)
            parts = list(_walk(data))
            has_records = any(type(part) is list and type(part[-1]) is dict for part in parts)
            texts = shown.intersection(part for part in parts if type(part) is str)
            # Any other response is about the visitor or the adverts, and may hold a secret.
            if len(texts) >= _FEWEST_SHOWN or (has_records and site_of(address) == site_of(url)):
                # What the page's own address has, such as a record's name, differs on the next.
                own = re.findall(
                    "[a-z]+", urlsplit(url).path.lower().rstrip("/").rpartition("/")[2]
                )
                words = re.findall("[a-z]+", urlsplit(address).path.lower())
                name = "_".join(["fetched", *(word for word in words if word not in own)])
                by_name[name] = _merged(by_name.get(name), data)
    texts_by_name = {
        name: json.dumps(data).replace("<", r"\u003c") for name, data in by_name.items()
    }
    element = '<script type="application/json" id="{}">{}</script>'
    return "".join(element.format(*pair) for pair in texts_by_name.items())


def _walk(value: Any) -> Iterator[Any]:
    if value:
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _walk(inner)


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    if isinstance(old, list) and isinstance(new, list):
        known = set(map(repr, old))
        return old + [item for item in new if repr(item) not in known]
    return new if old is None else old
