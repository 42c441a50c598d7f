"""Checks a tree file's content, and builds the types and their instances from it."""

from __future__ import annotations

import json
import logging
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from schemafilter.errors import InputError, PageError, unknown_name
from schemafilter.pages.load import PageSource, load_page
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.schema.source import Source
from schemafilter.schema.types import Instance, Kind, SchemaType, assign_ids
from schemafilter.schema.xpaths import PageIndex, XPathError, run_from

T = TypeVar("T")

_TYPE_KEYS = {"id", "kind", "name", "induced", "instances", "children"}
_FILE_KEYS = {"format", "pages", "root", "changes"}
_INSTANCE_KEYS = ("page", "xpath", "span", "with", "attribute", "text", "parent")
_NOUNS = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "a whole number",
    bool: "true or false",
}

log = logging.getLogger("schemafilter")


def is_implied(instance: Instance) -> bool:
    """Whether it stands in for a type that lists no instances, and so is not written back."""
    return instance.origin == {}


class TreeReader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._indexes: list[PageIndex] = []
        self._places: dict[str, str] = {}
        self._doubts: dict[str, str] = {}
        """Each warning, with the first place that gave cause for it."""

    def read(self, document: dict[str, Any]) -> Source:
        names = self._expect(document.get("pages", []), list, "pages")
        pages = [self._page(name, f"pages[{number}]") for number, name in enumerate(names)]
        self._indexes = [PageIndex(page) for page in pages]
        wholes = [Instance(page, [page.body]) for page in pages] or [Instance()]
        root = self._type(document.get("root"), "root", wholes)
        for instance in root.instances:
            instance.parent = None
        assign_ids(root)
        for key in sorted(document.keys() - _FILE_KEYS):
            log.warning("%s: a tree file has no key %r, so it is left out", self._path, key)
        for doubt, place in self._doubts.items():
            log.warning("%s: %s: %s", self._path, place, doubt)
        return Source(self._path.stem, root, pages)

    def _error(self, place: str, problem: str) -> InputError:
        return InputError(f"{self._path}: {place}: {problem}")

    def _expect(self, value: object, kind: type[T], place: str) -> T:
        if isinstance(value, float) and value.is_integer():
            value = int(value)  # As a data frame writes it.
        if isinstance(value, kind) and (kind is bool or not isinstance(value, bool)):
            return value
        found = "missing" if value is None else json.dumps(value, ensure_ascii=False)[:40]
        raise self._error(place, f"must be {_NOUNS[kind]}, but is {found}")

    def _page(self, name: object, place: str) -> Page:
        given = self._expect(name, str, place)
        path = self._path.parent / given
        try:
            if not path.exists():
                path = self._path.parent / given.replace("\\", "/")  # As written on Windows.
            return load_page(PageSource(str(path), path))
        except (PageError, OSError, ValueError) as error:
            raise self._error(place, f"{error}. Pages are relative to the tree file") from error

    def _type(
        self, given: object, place: str, parents: list[Instance], *, induced: bool = False
    ) -> SchemaType:
        entry = self._expect(given, dict, place)
        for key in sorted(entry.keys() - _TYPE_KEYS):
            self._doubts.setdefault(f"a type has no key {key!r}, so it is left out", place)
        built = SchemaType(
            self._kind(entry.get("kind"), place), id=self._id(entry.get("id"), place)
        )
        built.induced = self._expect(entry.get("induced", induced), bool, f"{place}.induced")
        if entry.get("name") is not None:
            built.name = self._expect(entry["name"], str, f"{place}.name")
        listed = self._expect(entry.get("instances") or [], list, f"{place}.instances")
        children = self._expect(entry.get("children") or [], list, f"{place}.children")
        if children and built.kind is Kind.BASIC:
            raise self._error(place, 'a basic type has no children; make it a "tuple"')
        if children and not listed and built.kind is Kind.SET and len(children) > 1:
            raise self._error(place, 'a set with several children must list its "instances"')

        holders = {node: parent for parent in parents for node in parent.nodes}
        seen: set[object] = set()
        for number, item in enumerate(listed):
            where = f"{place}.instances[{number}]"
            instance = self._instance(self._expect(item, dict, where), where)
            if instance.nodes:
                address = instance.nodes, instance.attribute, instance.text
                if address in seen:
                    self._doubts.setdefault("its type lists this instance twice", where)
                seen.add(address)
            in_step = number if len(listed) == len(parents) else None
            instance.parent = self._parent(instance, parents, holders, in_step, where)
            built.instances.append(instance)
        if children and not listed:
            built.instances = [Instance(p.page, p.nodes, p, origin={}) for p in parents]
        built.children = [
            self._type(child, f"{place}.children[{number}]", built.instances, induced=built.induced)
            for number, child in enumerate(children)
        ]
        if children and not listed:
            _narrow_implied(built, keep_all=place == "root")
        self._sort(built.instances)
        return built

    def _kind(self, given: object, place: str) -> Kind:
        name = self._expect(given, str, f"{place}.kind")
        try:
            return Kind(name.strip().lower())
        except ValueError:
            problem = unknown_name("kind", name, map(str, Kind))
            raise self._error(f"{place}.kind", str(problem)) from None

    def _id(self, given: object, place: str) -> str:
        if given is None or given == "":
            return ""
        name = str(given) if type(given) is int else self._expect(given, str, f"{place}.id")
        if self._places.setdefault(name, place) != place:
            raise self._error(f"{place}.id", f"{name!r} is already the id of {self._places[name]}")
        return name

    def _instance(self, entry: dict[str, Any], place: str) -> Instance:
        # Other keys are the extractor's own and are kept, but a slip would change the meaning.
        for key in sorted(entry.keys() - _INSTANCE_KEYS):
            if (meant := _meant_key(key)) and meant not in entry:
                self._doubts.setdefault(f"{key!r} has no effect. Did you mean {meant!r}?", place)
        text = self._expect(entry["text"], str, f"{place}.text") if "text" in entry else None
        if "xpath" not in entry:
            if text is None:
                raise self._error(place, 'an instance needs a "page" and an "xpath", or a "text"')
            page = self._index(entry, place).page if "page" in entry else None
            return Instance(page, text=text, origin=entry)
        index = self._index(entry, place)
        first, attribute = self._find(index, entry["xpath"], f"{place}.xpath")
        if "attribute" in entry:
            attribute = self._expect(entry["attribute"], str, f"{place}.attribute")
        span = self._expect(entry.get("span", 1), int, f"{place}.span")
        nodes = run_from(first, span) if span > 0 else None
        if nodes is None:
            raise self._error(f"{place}.span", f"there is no run of {span} siblings from this node")
        for number, xpath in enumerate(self._expect(entry.get("with", []), list, f"{place}.with")):
            nodes.append(self._find(index, xpath, f"{place}.with[{number}]")[0])
        return Instance(index.page, nodes, attribute=attribute, text=text, origin=entry)

    def _index(self, entry: dict[str, Any], place: str) -> PageIndex:
        only_page = 0 if len(self._indexes) == 1 else None
        number = self._expect(entry.get("page", only_page), int, f"{place}.page")
        if not 0 <= number < len(self._indexes):
            listed = f'"pages" lists {len(self._indexes)}, counted from 0'
            raise self._error(f"{place}.page", f"there is no page {number}: {listed}")
        return self._indexes[number]

    def _find(self, index: PageIndex, xpath: object, place: str) -> tuple[Node, str | None]:
        try:
            return index.find(self._expect(xpath, str, place))
        except XPathError as error:
            raise self._error(place, f"the XPath {xpath!r} {error}") from error

    def _parent(
        self,
        instance: Instance,
        parents: list[Instance],
        holders: dict[Node, Instance],
        in_step: int | None,
        place: str,
    ) -> Instance:
        """The nearest parent that holds it. Plain text names one, or keeps step with them."""
        if instance.nodes:
            for node in (instance.nodes[0], *instance.nodes[0].ancestors()):
                if node in holders:
                    return holders[node]
            for parent in parents:  # The head of a page counts as part of its body.
                if instance.page and parent.nodes == (instance.page.body,):
                    return parent
            raise self._error(place, "it lies outside every instance of the enclosing type")
        named = (instance.origin or {}).get("parent")
        if named is not None:
            if not 0 <= self._expect(named, int, f"{place}.parent") < len(parents):
                raise self._error(f"{place}.parent", f"the enclosing type has no instance {named}")
            return parents[int(named)]
        on_page = [parent for parent in parents if parent.page is instance.page]
        if instance.page and len(on_page) == 1:
            return on_page[0]
        return parents[in_step] if in_step is not None else (on_page or parents)[0]

    def _sort(self, instances: list[Instance]) -> None:
        numbers = {index.page: number for number, index in enumerate(self._indexes)}

        def position(instance: Instance) -> tuple[int, int]:
            if instance.page is None:
                return -1, -1
            return numbers[instance.page], instance.page.order.get(
                instance.nodes[0], -1
            ) if instance.nodes else -1

        instances.sort(key=position)


@lru_cache(maxsize=64)
def _meant_key(key: str) -> str | None:
    return next(iter(get_close_matches(key.lower(), _INSTANCE_KEYS, 1, 0.75)), None)


def _narrow_implied(schema_type: SchemaType, *, keep_all: bool) -> None:
    """A type that lists no instances occurs wherever its children do."""
    inner = [instance for child in schema_type.children for instance in child.instances]
    if schema_type.kind is Kind.SET:
        schema_type.instances = []
        for part in inner:
            above = part.parent.parent if part.parent else None
            part.parent = Instance(part.page, part.nodes, above, text=part.text, origin={})
            schema_type.instances.append(part.parent)
    elif not keep_all:
        used = {instance.parent for instance in inner}
        schema_type.instances = [instance for instance in schema_type.instances if instance in used]
