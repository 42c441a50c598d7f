"""The tree file, in which any extractor can hand over its schema."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from schemafilter.errors import InputError
from schemafilter.files import StrPath, read_document, write_json
from schemafilter.pages.nodes import text_of
from schemafilter.pages.page import Page
from schemafilter.schema.source import Change, Source
from schemafilter.schema.tree_reader import TreeReader, is_implied
from schemafilter.schema.types import Instance, SchemaType, assign_ids
from schemafilter.schema.xpaths import PageIndex, run_from

FORMAT = "schemafilter-tree/1"

log = logging.getLogger("schemafilter")


def read_tree(path: StrPath) -> Source:
    """Read a tree file and its pages. An error names the place in the file."""
    document = read_document(path, FORMAT)
    try:
        return TreeReader(Path(path)).read(document)
    except RecursionError:
        raise InputError(f"{os.fspath(path)}: its types are nested too deeply") from None


def write_tree(source: Source, path: StrPath, changes: Iterable[Change] = ()) -> None:
    """Write a source's tree. An instance that came from a tree file is written as it was given."""
    assign_ids(source.root)
    folder = Path(path).absolute().parent.resolve()
    document = {
        "format": FORMAT,
        "pages": [_page_path(page, folder) for page in source.pages],
        "root": _Writer(source.pages).type(source.root, {}),
        "changes": [
            {k: v for k, v in asdict(change).items() if k != "source"} for change in changes
        ],
    }
    write_json(path, document)


def _page_path(page: Page, folder: Path) -> str:
    if page.path is None:
        log.warning("%s is no file of its own; save it beside the tree to read the tree", page.name)
        return page.name
    path = page.path.absolute().parent.resolve() / page.path.name
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # On another drive.
        return path.as_posix()


class _Writer:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = {page: (number, PageIndex(page)) for number, page in enumerate(pages)}

    def type(
        self, schema_type: SchemaType, above: dict[Instance, int], *, induced: bool = False
    ) -> dict[str, Any]:
        entry: dict[str, Any] = {"id": schema_type.id, "kind": str(schema_type.kind)}
        if schema_type.name:
            entry["name"] = schema_type.name
        if schema_type.induced != induced:
            entry["induced"] = schema_type.induced
        listed = [instance for instance in schema_type.instances if not is_implied(instance)]
        if listed:
            entry["instances"] = [self._instance(instance, above) for instance in listed]
        if schema_type.children:
            numbers = {instance: number for number, instance in enumerate(listed)}
            entry["children"] = [
                self.type(child, numbers, induced=schema_type.induced)
                for child in schema_type.children
            ]
        return entry

    def _instance(self, instance: Instance, above: dict[Instance, int]) -> dict[str, Any]:
        entry = dict(instance.origin or self._address(instance))
        entry.pop("parent", None)
        if "xpath" not in entry and instance.parent in above:
            entry["parent"] = above[instance.parent]
        return entry

    def _address(self, instance: Instance) -> dict[str, Any]:
        if instance.page is None:
            return {"text": instance.text}
        number, index = self._pages[instance.page]
        if not instance.nodes:
            return {"page": number, "text": instance.text}
        first, *others = instance.nodes
        entry: dict[str, Any] = {"page": number, "xpath": index.xpath(first, instance.attribute)}
        if instance.attribute:
            if first.get(instance.attribute) is None:  # A lazy image keeps its address elsewhere.
                entry.update(xpath=index.xpath(first), attribute=instance.attribute)
            return entry
        span = 1 + sum(not node.is_text for node in others)
        if run_from(first, span) != [first, *others]:
            entry["with"] = [index.xpath(node) for node in others]
        elif others:
            entry["span"] = span
        if instance.text != text_of(instance.nodes):
            entry["text"] = instance.text
        return entry
