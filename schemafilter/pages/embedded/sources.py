"""Reads each source of embedded data into the same form: JSON values, by name."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from schemafilter.pages.embedded.items import Item, Shown, mark_others, settle
from schemafilter.pages.embedded.paths import elements_of
from schemafilter.pages.embedded.payloads import (
    linked,
    next_data,
    nuxt_data,
    objects_in,
    with_references,
)
from schemafilter.pages.embedded.scripts import assignments_in, json_in
from schemafilter.pages.nodes import Node

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

Named = Iterator[tuple[str, object]]

_LINKED_DATA = "application/ld+json"
_PROGRAMS = ("", "module", "text/javascript", "application/javascript")
_VALUES = {
    "a": "href", "link": "href", "area": "href", "img": "src", "source": "src", "video": "src",
    "audio": "src", "iframe": "src", "time": "datetime", "data": "value", "meter": "value",
}  # fmt: skip
"""By tag, the attribute that holds a property's value in place of the text."""
_MANY_OF_A_PAGE = ("List", "ListItem", "Review", "Comment", "Question")
"""A page has several of these by right, and none is a rival of the others."""


def read_source(root: Element, source: str, name: str = "") -> dict[str, object]:
    """Return one of the `SOURCES` as a JSON object. With a ``name``, other keys may be missing."""
    found: dict[str, Any] = {}
    named = _script_data(root, name) if source == "script" else SOURCES[source](root)
    with suppress(RecursionError):  # Data that deep is no record, and all before it is kept.
        for key, value in named:
            found.setdefault(key, []).append(value)
    return found


def type_name(stated: object) -> str:
    first = stated[0] if isinstance(stated, list) and stated else stated
    return str(first or "").strip().rstrip("/").rpartition("/")[2] or "Thing"


def _scripts(root: Element) -> Iterator[tuple[Element, str, str]]:
    for script in root.iter("script"):
        if text := script.text:
            yield script, (script.get("type") or "").partition(";")[0].strip().lower(), text


def _by_type(root: Element, items: list[tuple[str, Item]]) -> Named:
    """Settle the items of a schema.org source, and mark those that are not the page's own."""
    shown, by_type = Shown(root), dict[str, list[object]]()
    for inner in reversed(list(objects_in([item for _, item in items]))):
        settle(inner, shown)
    for name, item in items:
        by_type.setdefault(name, []).append(item)
    for name, rivals in by_type.items():
        yield name, rivals if name.endswith(_MANY_OF_A_PAGE) else mark_others(rivals, shown)


def _json_ld(root: Element) -> Named:
    """Each thing under its type. A reference to another thing is replaced by that thing."""
    tops = [json_in(text) for _, media_type, text in _scripts(root) if media_type == _LINKED_DATA]
    graphs = [top.get("@graph", top) for top in elements_of(tops) if isinstance(top, dict)]
    things = [thing for thing in elements_of(graphs) if isinstance(thing, dict)]
    described = (node for node in objects_in(things) if isinstance(node.get("@id"), str))
    by_id = {node["@id"]: node for node in sorted(described, key=len)}  # The fullest is kept.

    def target_of(node: Item) -> Item | None:
        target = by_id.get(str(node.get("@id"))) if node.keys() <= {"@id", "@type"} else None
        return target if target and len(target) > len(node) else None

    types = [
        (thing if "@type" in thing else by_id.get(str(thing.get("@id")), {})) for thing in things
    ]
    names = [type_name(typed.get("@type")) for typed in types]
    yield from _by_type(root, list(zip(names, linked(things, target_of), strict=True)))


def _marked_up(scope: str, prop: str, typed: str, root: Element) -> Named:
    """Microdata and RDFa differ in the attributes that open an item, and name a value or a type."""
    elements = [found.getparent() for found in root.xpath(f"//@{scope}")]
    items: dict[Element, Item] = {element: {} for element in elements}
    borrowed = {name: items[e] for e in elements for name in e.get("itemref", "").split()}
    tops = []
    for element in root.xpath(f"//*[@{scope} or @{prop}]") if items else ():
        owner, names = _owner(element, items, borrowed), element.get(prop, "").split()
        kind = type_name(element.get(typed))
        if scope == "typeof":  # RDFa writes a vocabulary's prefix, as in "schema:name".
            kind, *names = (re.split("[:/#]", name)[-1] for name in (kind.split()[0], *names))
        if element in items and (owner is None or not names):
            tops.append((kind, items[element]))
        elif owner is not None:
            value = items[element] if element in items else _value_of(element)
            for name in names:
                owner.setdefault(name, []).append(value)
    yield from _by_type(root, tops)


def _owner(element: Element, items: dict[Element, Item], borrowed: dict[str, Item]) -> Item | None:
    for holder in (element, *element.iterancestors()):
        if holder is not element and holder in items:
            return items[holder]
        if holder.get("id") in borrowed:
            return borrowed[holder.get("id", "")]
    return None


def _value_of(element: Element) -> str:
    attributes = ("content", _VALUES.get(str(element.tag), "resource"))
    return next(filter(None, map(element.get, attributes)), "") or Node(element).text


def _meta_tags(root: Element) -> Named:
    for tag in root.iter("meta", "link"):
        if tag.tag == "meta" and (name := tag.get("property") or tag.get("name")):
            yield name.strip().lower(), tag.get("content")
        elif (tag.get("rel") or "").lower() == "canonical":
            yield "canonical", tag.get("href")
    yield "title", root.findtext("head/title")


def _script_data(root: Element, wanted: str = "") -> Named:
    """A JSON script goes by its id, and an assignment by its variable."""
    word, shown = max(re.split(r"[\W_]", wanted), key=len), Shown(root)
    streamed = []
    for script, media_type, text in _scripts(root):
        found: list[tuple[str, object]] = []
        if media_type in _PROGRAMS and "__next_f.push(" in text[:100]:
            streamed.append(text)
        elif media_type in _PROGRAMS and word in text:
            found += assignments_in(text)
        elif media_type.endswith("json") and media_type != _LINKED_DATA:
            is_nuxt = script.get("id") == "__NUXT_DATA__" or "data-nuxt-data" in script.attrib
            if word in (name := script.get("id") or "json"):
                data = json_in(text)
                found.append((name, nuxt_data(data) if is_nuxt and type(data) is list else data))
        for name, data in found:
            yield name, _cache(data, shown) if "__ref" in text else data
    if streamed and word in "__next_f":
        properties = next_data(streamed)
        yield "__next_f", {name: mark_others(properties[name], shown) for name in properties}


def _cache(data: object, shown: Shown) -> object:
    """A cache holds the page's own item among others of its type, under keys such as Book:17."""
    data = with_references(data)
    for cache in (holder for holder in objects_in(data) if "ROOT_QUERY" in holder):
        by_type: dict[str, list[str]] = {}
        for key in cache:
            by_type.setdefault(key.partition(":")[0], []).append(key)
        for keys in by_type.values():
            cache.update(zip(keys, mark_others([cache[key] for key in keys], shown), strict=True))
        break
    return data


SOURCES: dict[str, Callable[[Element], Named]] = {
    "jsonld": _json_ld,
    "microdata": partial(_marked_up, "itemscope", "itemprop", "itemtype"),
    "rdfa": partial(_marked_up, "typeof", "property", "typeof"),
    "meta": _meta_tags,
    "script": _script_data,
}
"""The most trustworthy comes first."""
