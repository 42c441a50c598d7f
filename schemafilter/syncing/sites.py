"""From what the user named to each source's records."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from schemafilter.errors import InputError, PageError, SchemafilterError
from schemafilter.files import StrPath
from schemafilter.schema.steps import Record
from schemafilter.syncing.spool import Spool
from schemafilter.tables.read import is_frame, records_in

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
    own_names: Sequence[str] = ()
    """The fields that the user has named. They name their columns."""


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


def named_sources(given: Any) -> dict[str, Any]:
    """Each name becomes a file's name, and some file systems ignore case."""
    if isinstance(given, Mapping):
        pairs = [(str(name), source) for name, source in given.items()]
    else:
        pairs = [
            (name_of(source) if _is_path(source) else f"records_{number}", source)
            for number, source in enumerate(listed(given), 1)
        ]
    seen: dict[str, Any] = {}
    for name, source in pairs:
        if not name or name != os.path.basename(name):
            raise InputError(f"{name!r} cannot name a source, since it cannot name a file")
        if name.casefold() in seen:
            both = f": {seen[name.casefold()]} and {source}" if _is_path(source) else ""
            raise InputError(f"two sources are called {name!r}{both}. Rename one")
        seen[name.casefold()] = source
    return dict(pairs)


def listed(given: Any) -> list[Any]:
    """One source may stand for a list of them."""
    return [given] if _is_path(given) or is_frame(given) else list(given)


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def is_pages(source: Any) -> bool:
    return _is_path(source) and record_file(source) is None


def record_file(path: StrPath) -> StrPath | None:
    """Return the file with a source's records, or None if it is pages."""
    if os.path.isdir(path):
        return Path(path, TABLE) if Path(path, TABLE).is_file() else None
    extension = os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]
    return None if extension in _PAGE_EXTENSIONS else path


def read_site(name: str, source: Any, learning: Learning, wrapper: Wrapper | None = None) -> Site:
    """Read records, or else pages, with a wrapper that is learned unless one is given."""
    if not is_pages(source):
        rows = records_in(record_file(source) if _is_path(source) else source)
        return Site(name, Spool(map(dict, rows)))
    from schemafilter.pages.load import load_page
    from schemafilter.plugin.inputs import find_pages

    if wrapper is None:
        log.info("%s: learning from its pages", name)
    reader = wrapper or learning.learn(source)
    base_url, limits = learning.base_url, learning.limits
    problems: list[SchemafilterError] = []

    def records() -> Iterator[Record]:
        for found in find_pages([source], limits, learning.registry):
            try:
                yield from reader.extract(load_page(found, base_url=base_url, limits=limits))
            except PageError as error:
                log.warning("%s", error)
                problems.append(error)

    return Site(name, Spool(records()), reader, problems)


def read_references(given: Any, learning: Learning) -> list[Site]:
    """An earlier sync's table counts as the several sources that it was made of."""
    sites = []
    for source in listed(given):
        site = read_site(name_of(source) if _is_path(source) else "reference", source, learning)
        if not site.records:
            raise InputError(
                f"{source if _is_path(source) else 'a list'}: this reference has no records"
            )
        parts: dict[str, list[Record]] = {}
        for record in site.records.sample(MOST_REFERENCE_RECORDS):
            parts.setdefault(str(record.get("_source") or site.name), []).append(record)
        sites += [Site(name, Spool(records), site.wrapper) for name, records in parts.items()]
    return sites
