"""From what the user named to the pages that it stands for."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Protocol

from schemafilter.doubts import doubt
from schemafilter.files import StrPath
from schemafilter.pages.base_url import is_web_address
from schemafilter.pages.filenames import (
    has_its_page,
    in_natural_order,
    is_asset_folder,
    is_page_name,
)
from schemafilter.pages.limits import Limits
from schemafilter.pages.sources import PageReader, PageSource

Inputs = StrPath | Iterable[StrPath | PageSource]

STANDARD_INPUT = "-"

_MARKUP = re.compile(r"<[a-zA-Z!/][^>]*>")
_WILDCARD = re.compile(r"[*?[]")
_WHOLE_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)", re.IGNORECASE)
_MOST_NAMED = 20
_QUOTED_MARKUP = 40
"""How many characters of markup a message shows, to say which argument it means."""


class Openers(Protocol):
    """What gives pages other than those in HTML files. It is asked only when there is one."""

    @property
    def readers(self) -> Iterable[PageReader]: ...

    def fetch(self, urls: Iterable[str]) -> Iterator[PageSource]: ...


@dataclass(frozen=True)
class PageFinder:
    """Nothing is raised for a bad input. It yields a source that raises when it is loaded."""

    limits: Limits
    openers: Openers
    passed_over: list[str] = field(default_factory=list)
    """What looks like pages in the folders but is not read."""

    def pages(self, inputs: Inputs) -> Iterator[PageSource]:
        for source in self.files(inputs):
            if source.path is not None and (reader := self._reader_of(source.name)):
                inside = iter(reader.read(source.name, source.path, self.limits))
                yield from _or_problem(
                    inside, source.name, "there are no HTML pages in this archive"
                )
            else:
                yield source

    def files(self, inputs: Inputs) -> Iterator[PageSource]:
        """Do as `pages` does, but leave archives closed."""
        named, passed_over = set(), list[str]()
        finder = replace(self, passed_over=passed_over)
        for given in self.read_once(inputs):
            if isinstance(given, PageSource):
                yield given
            else:
                named.add(os.path.abspath(given))
                yield from finder._named(os.fspath(given))
        if new := [path for path in passed_over if os.path.abspath(path) not in named]:
            doubt(
                f"that all pages are read: {len(new):,} more files or folders seem to hold some, "
                f"such as {new[0]}. They are read only if they are named",
                remedy=shlex.join(new) if len(new) <= _MOST_NAMED else None,
            )

    def is_archive(self, source: PageSource) -> bool:
        reader = source.path and self._reader_of(source.name)
        return isinstance(reader, PageReader) and not reader.in_folders

    def count(self, names: Iterable[str]) -> int | None:
        """Return the number of pages, unless finding it out means reading them."""
        count = 0
        for source in (source for name in names for source in self._named(name)):
            if self.is_archive(source):
                return None
            count += 1
        return count

    def read_once(self, inputs: Inputs) -> Iterator[StrPath | PageSource]:
        """Replace what cannot be read twice, ``-`` and web addresses, by its pages."""
        if isinstance(inputs, str | bytes | os.PathLike):
            inputs = [inputs]
        runs = groupby(inputs, lambda given: isinstance(given, str) and is_web_address(given))
        for is_live, run in runs:
            if is_live:
                yield from self.openers.fetch(map(str, run))
                continue
            for given in run:
                if given == STANDARD_INPUT:
                    data = sys.stdin.buffer.read(self.limits.page_bytes + 1)
                    yield PageSource(STANDARD_INPUT, data=data)
                elif not _came_with_its_page(given, inputs):
                    yield given.decode(errors="replace") if isinstance(given, bytes) else given

    def _reader_of(self, name: str) -> PageReader | None:
        readers = () if is_page_name(name) else self.openers.readers
        return next(
            (reader for reader in readers if name.lower().endswith(tuple(reader.extensions))), None
        )

    def _named(self, name: str) -> Iterator[PageSource]:
        if os.path.isfile(name):
            yield PageSource(name, Path(name))
        elif os.path.isdir(name):
            problem = (
                "there are no HTML files in this folder. Name any other file or archive itself"
            )
            yield from _or_problem(self._in_folder(name), name, problem)
        elif os.path.exists(name):  # A pipe or a device.
            yield PageSource(name, Path(name))
        elif _MARKUP.search(name):
            yield PageSource(
                " ".join(name.split())[:_QUOTED_MARKUP] + "...",
                problem="this is markup, where a path belongs. Save it to a file, pipe it to '-', "
                "or in Python use wrapper.extract(html=...) or parse_page(...)",
            )
        elif _WILDCARD.search(name):
            yield from _or_problem(self._matching(name), name, "no file matches this pattern")
        else:
            yield PageSource(name, problem="there is no such file or folder")

    def _matching(self, pattern: str) -> Iterator[PageSource]:
        from glob import glob

        for name in in_natural_order(glob(os.path.expanduser(pattern), recursive=True)):
            if any(
                is_asset_folder(str(up)) for up in Path(name).parents if _is_guessed(up, pattern)
            ):
                continue
            if not os.path.isdir(name):
                yield PageSource(name, Path(name))
            elif not pattern.endswith("**") and not is_asset_folder(name):
                yield from self._in_folder(name)

    def _in_folder(self, folder: str, above: tuple[str, ...] = ()) -> Iterator[PageSource]:
        real = os.path.realpath(folder)
        if real in above:  # A link back up the tree.
            return
        try:
            names = in_natural_order(os.listdir(folder))
        except OSError as error:
            yield PageSource(folder, problem=f"cannot read this folder ({error.strerror})")
            return
        for name in names:
            path = os.path.join(folder, name)
            if name.startswith("."):
                continue
            if not os.path.isdir(path):
                if is_page_name(name) or getattr(self._reader_of(name), "in_folders", False):
                    yield PageSource(path, Path(path))
                elif self._reader_of(name) or _opens_as_a_page(path):
                    self.passed_over.append(path)
            elif not is_asset_folder(path):
                yield from self._in_folder(path, (*above, real))
            elif not has_its_page(path) and any(map(is_page_name, _names_in(path))):
                self.passed_over.append(path)


def _opens_as_a_page(path: str) -> bool:
    """Crawlers keep the names that a site gave, such as ``list.php`` or ``index.html?page=2``."""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return _WHOLE_PAGE.match(file.read(256)) is not None
    return False


def _names_in(folder: str) -> list[str]:
    with suppress(OSError):
        return os.listdir(folder)
    return []


def _came_with_its_page(given: object, inputs: Iterable[object]) -> bool:
    """A shell turns ``saved/*`` into the pages and the folders that a browser put beside them."""
    if not (isinstance(given, str) and given.endswith("_files") and isinstance(inputs, Sequence)):
        return False
    return any(given.removesuffix("_files") + end in inputs for end in (".html", ".htm"))


def _or_problem(sources: Iterator[PageSource], name: str, problem: str) -> Iterator[PageSource]:
    yield next(sources, None) or PageSource(name, problem=problem)
    yield from sources


def _is_guessed(folder: Path, pattern: str) -> bool:
    """Tell a folder that a wildcard found from one that the user named."""
    return folder.name not in Path(pattern).parts
