"""Reads each source of embedded data into the same form: JSON values, by name."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from schemafilter.pages.embedded.scripts import assignments_in, json_in
from schemafilter.pages.nodes import Node

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

Named = Iterator[tuple[str, object]]

_LINKED_DATA = "application/ld+json"
_PROGRAMS = ("", "module", "text/javascript", "application/javascript")
_MICRODATA_VALUES = {
    "a": "href", "link": "href", "area": "href", "img": "src", "source": "src", "video": "src",
    "audio": "src", "iframe": "src", "time": "datetime", "data": "value", "meter": "value",
}  # fmt: skip
"""By tag, the attribute that holds an ``itemprop``'s value in place of the text."""


def _scripts(root: Element) -> Iterator[tuple[Element, str, str]]:
    for script in root.iter("script"):
        if script.text:
            yield script, (script.get("type") or "").partition(";")[0].strip().lower(), script.text


def _json_ld(root: Element) -> Named:
    """Each thing under its type. A reference to another thing is replaced by that thing."""
    things: list[dict[str, Any]] = []
    for _, media_type, text in _scripts(root):
        if media_type == _LINKED_DATA:
            for top in _objects(json_in(text)):
                things += _objects(top.get("@graph", top))
    by_id = {thing["@id"]: thing for thing in things if isinstance(thing.get("@id"), str)}

    def resolved(value: object) -> object:
        if isinstance(value, dict) and len(value) == 1:
            return by_id.get(str(value.get("@id")), value)
        return value

    for thing in things:
        values = {
            key: list(map(resolved, value)) if isinstance(value, list) else resolved(value)
            for key, value in thing.items()
        }
        if pairs := _objects(values.get("additionalProperty")):  # A value needs its own name.
            values["additionalProperty"] = {str(one.get("name")): one.get("value") for one in pairs}
        yield type_name(thing.get("@type")), values


def _objects(value: object) -> list[dict[str, Any]]:
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict)]


def type_name(stated: object) -> str:
    first = stated[0] if isinstance(stated, list) and stated else stated
    return str(first or "").strip().rstrip("/").rpartition("/")[2] or "Thing"


def _microdata(root: Element) -> Named:
    items: dict[Element, dict[str, list[object]]] = {}
    for element in root.xpath("//*[@itemscope or @itemprop]"):
        owner = next((items[one] for one in element.iterancestors() if one in items), None)
        names = (element.get("itemprop") or "").split()
        value: object
        if element.get("itemscope") is None:
            attribute = element.get(_MICRODATA_VALUES.get(element.tag, "content"))
            value = element.get("content") or attribute or Node(element).text
        else:
            value = items[element] = {}
            if owner is None or not names:
                yield type_name(element.get("itemtype")), value
        if owner is not None:
            for name in names:
                owner.setdefault(name, []).append(value)


def _meta_tags(root: Element) -> Named:
    for tag in root.iter("meta", "link"):
        if tag.tag == "meta" and (name := tag.get("property") or tag.get("name")):
            yield name.strip().lower(), tag.get("content")
        elif (tag.get("rel") or "").lower() == "canonical":
            yield "canonical", tag.get("href")
    yield "title", root.findtext("head/title")


def _script_data(root: Element) -> Named:
    """A JSON script goes by its id, and an assignment by its variable."""
    for script, media_type, text in _scripts(root):
        if media_type in _PROGRAMS:
            yield from assignments_in(text)
        elif media_type.endswith("json") and media_type != _LINKED_DATA:
            yield script.get("id") or "json", json_in(text)


SOURCES: dict[str, Callable[[Element], Named]] = {
    "jsonld": _json_ld,
    "microdata": _microdata,
    "meta": _meta_tags,
    "script": _script_data,
}
"""The most trustworthy comes first."""


def read_source(root: Element, source: str) -> dict[str, object]:
    """Return one of the `SOURCES` as a JSON object."""
    found: dict[str, list[object]] = {}
    for name, value in SOURCES[source](root):
        found.setdefault(name, []).append(value)
    return dict(found)
