"""From what the user named to each source's records."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from schemafilter.errors import InputError, PageError, SchemafilterError
from schemafilter.files import StrPath
from schemafilter.schema.steps import Record
from schemafilter.syncing.spool import Spool
from schemafilter.tables.read import read_records

if TYPE_CHECKING:
    from schemafilter.pages.limits import Limits
    from schemafilter.plugin.registry import Registry
    from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")

TABLE = "table.jsonl"
MOST_REFERENCE_RECORDS = 10_000
"""Enough for a good sample of each source in an earlier table."""
_PAGE_EXTENSIONS = {".html", ".htm", ".xhtml", ".mhtml", ".mht", ".warc", ".har", ".zip", ".tar"}


@dataclass
class Site:
    """One source as it was given."""

    name: str
    records: Spool
    wrapper: Wrapper | None = None
    """For a source of pages."""
    problems: list[SchemafilterError] = field(default_factory=list)


@dataclass(frozen=True)
class Learning:
    """How a source of pages gets its wrapper, and how its pages are loaded."""

    learn: Callable[[StrPath], Wrapper]
    base_url: str | None = None
    limits: Limits | None = None
    registry: Registry | None = None


def name_of(path: StrPath) -> str:
    """A source's name is its folder's name or its file's stem. A glob is named by its folder."""
    whole = Path(os.path.abspath(path))
    while not whole.exists() and set("*?[") & set(whole.name):
        whole = whole.parent
    return whole.name if whole.is_dir() else Path(whole.name.removesuffix(".gz")).stem


def check_names(paths: Sequence[StrPath]) -> None:
    """Each name becomes a file's name, and some file systems ignore case."""
    seen: dict[str, str] = {}
    for path in map(str, paths):
        name = name_of(path)
        if name.casefold() in seen:
            both = f"{seen[name.casefold()]} and {path}"
            raise InputError(f"two sources are called {name!r}: {both}. Rename one")
        seen[name.casefold()] = path


def record_file(path: StrPath) -> StrPath | None:
    """Return the file with a source's records, or None if it is pages."""
    if os.path.isdir(path):
        return Path(path, TABLE) if Path(path, TABLE).is_file() else None
    extension = os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]
    return None if extension in _PAGE_EXTENSIONS else path


def read_site(path: StrPath, learning: Learning) -> Site:
    """Read a file of records, or learn a folder's wrapper with these options and apply it."""
    if file := record_file(path):
        return Site(name_of(path), Spool(read_records(file)))
    from schemafilter.pages.load import load_page
    from schemafilter.plugin.inputs import find_pages

    log.info("%s: learning from its pages", name_of(path))
    wrapper = learning.learn(path)
    base_url, limits = learning.base_url, learning.limits
    problems: list[SchemafilterError] = []

    def records() -> Iterator[Record]:
        for found in find_pages([path], limits, learning.registry):
            try:
                yield from wrapper.extract(load_page(found, base_url=base_url, limits=limits))
            except PageError as error:
                log.warning("%s", error)
                problems.append(error)

    return Site(name_of(path), Spool(records()), wrapper, problems)


def read_references(paths: Sequence[StrPath], learning: Learning) -> list[Site]:
    """An earlier sync's table counts as the several sources that it was made of."""
    sites = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        site = read_site(path, learning)
        if not site.records:
            raise InputError(f"{os.fspath(path)}: this reference has no records")
        parts: dict[str, list[Record]] = {}
        for record in site.records.sample(MOST_REFERENCE_RECORDS):
            parts.setdefault(str(record.get("_source") or site.name), []).append(record)
        sites += [Site(name, Spool(records), site.wrapper) for name, records in parts.items()]
    return sites
