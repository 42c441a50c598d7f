"""Opens a tree file or a wrapper, for the commands that take either."""

from __future__ import annotations

import os

from schemafilter.errors import InputError
from schemafilter.files import StrPath, read_json
from schemafilter.schema.source import Source
from schemafilter.schema.treefile import read_tree
from schemafilter.wrapper.wrapper import Wrapper


def open_schema(given: StrPath | Source | Wrapper) -> Source | Wrapper:
    if not isinstance(given, str | os.PathLike):
        return given
    document = read_json(given)
    found = str(document.get("format")) if isinstance(document, dict) else ""
    if found.startswith("schemafilter-tree/"):
        return read_tree(given)
    if found.startswith("schemafilter-wrapper/"):
        return Wrapper.load(given)
    raise InputError(
        f"{os.fspath(given)}: neither a wrapper nor a tree file. "
        "Make one with: schemafilter learn PAGES -o wrapper.json --tree tree.json"
    )
