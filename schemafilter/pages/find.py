"""From what the user named to the pages that it stands for."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from schemafilter.files import StrPath
from schemafilter.pages.base_url import is_web_address
from schemafilter.pages.filenames import (
    in_natural_order,
    is_archive_name,
    is_asset_folder,
    is_page_name,
)
from schemafilter.pages.limits import DEFAULT_LIMITS, Limits
from schemafilter.pages.sources import PageSource

Inputs = StrPath | Iterable[StrPath | PageSource]

STANDARD_INPUT = "-"

_MARKUP = re.compile(r"<[a-zA-Z!/][^>]*>")
_WILDCARD = re.compile(r"[*?[]")
_QUOTED_MARKUP = 40
"""How many characters of markup a message shows, to say which argument it means."""


def find_pages(inputs: Inputs, limits: Limits | None = None) -> Iterator[PageSource]:
    """Yield the pages in files, folders, globs, archives, web addresses and ``-``, in order.

    Nothing is raised for a bad input. It yields a source that raises when it is loaded.
    """
    limits = limits or DEFAULT_LIMITS
    for source in find_files(inputs, limits):
        if source.path is not None and is_archive_name(source.name):
            from schemafilter.pages.archives import archive_pages

            yield from archive_pages(source.name, source.path, limits)
        else:
            yield source


def find_files(inputs: Inputs, limits: Limits) -> Iterator[PageSource]:
    """Do as `find_pages` does, but leave archives closed."""
    for given in read_once(inputs, limits):
        if isinstance(given, PageSource):
            yield given
        else:
            yield from _named(os.fspath(given))


def count_pages(names: Iterable[str]) -> int | None:
    """Return the number of pages, unless finding it out means reading them."""
    count = 0
    for name in names:
        for source in _named(name):
            if is_archive_name(source.name):
                return None
            count += 1
    return count


def read_once(inputs: Inputs, limits: Limits) -> Iterator[StrPath | PageSource]:
    """Replace the inputs that cannot be read twice, ``-`` and web addresses, by their pages."""
    if isinstance(inputs, str | bytes | os.PathLike):
        inputs = [inputs]
    for is_live, run in groupby(inputs, lambda one: isinstance(one, str) and is_web_address(one)):
        if is_live:
            from schemafilter.live.visit import fetch_pages

            yield from fetch_pages(map(str, run))
            continue
        for given in run:
            if given == STANDARD_INPUT:
                yield PageSource(STANDARD_INPUT, data=sys.stdin.buffer.read(limits.page_bytes + 1))
            elif not _came_with_its_page(given, inputs):
                yield given.decode(errors="replace") if isinstance(given, bytes) else given


def _came_with_its_page(given: object, inputs: Iterable[object]) -> bool:
    """A shell turns ``saved/*`` into the pages and the folders that a browser put beside them."""
    if not (isinstance(given, str) and given.endswith("_files") and isinstance(inputs, Sequence)):
        return False
    return any(given.removesuffix("_files") + end in inputs for end in (".html", ".htm"))


def _named(name: str) -> Iterator[PageSource]:
    if os.path.isdir(name):
        problem = "there are no HTML files in this folder. Name any other file or archive itself"
        yield from _or_problem(_in_folder(name), name, problem)
    elif os.path.exists(name):
        yield PageSource(name, Path(name))
    elif _MARKUP.search(name):
        yield PageSource(
            " ".join(name.split())[:_QUOTED_MARKUP] + "...",
            problem="this is markup, where a path belongs. Save it to a file, pipe it to '-', or "
            "in Python use wrapper.extract(html=...) or parse_page(...)",
        )
    elif _WILDCARD.search(name):
        yield from _or_problem(_matching(name), name, "no file matches this pattern")
    else:
        yield PageSource(name, problem="there is no such file or folder")


def _or_problem(sources: Iterator[PageSource], name: str, problem: str) -> Iterator[PageSource]:
    yield next(sources, None) or PageSource(name, problem=problem)
    yield from sources


def _matching(pattern: str) -> Iterator[PageSource]:
    from glob import glob

    for name in in_natural_order(glob(os.path.expanduser(pattern), recursive=True)):
        if any(is_asset_folder(str(up)) for up in Path(name).parents if _is_guessed(up, pattern)):
            continue
        if not os.path.isdir(name):
            yield PageSource(name, Path(name))
        elif not pattern.endswith("**") and not is_asset_folder(name):
            yield from _in_folder(name)


def _is_guessed(folder: Path, pattern: str) -> bool:
    """Tell a folder that a wildcard found from one that the user named."""
    return folder.name not in Path(pattern).parts


def _in_folder(folder: str, above: tuple[str, ...] = ()) -> Iterator[PageSource]:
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
            if is_page_name(name):
                yield PageSource(path, Path(path))
        elif not is_asset_folder(path):
            yield from _in_folder(path, (*above, real))
