"""From what the user named to the pages that it stands for."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from schemafilter.files import StrPath
from schemafilter.pages.limits import DEFAULT_LIMITS, Limits
from schemafilter.pages.sources import PageSource

STANDARD_INPUT = "-"

_PAGE_NAME = re.compile(r"\.(?:[xs]?html?|xht)(?:\.gz)?$", re.IGNORECASE)
_ASSET_FOLDER = re.compile(r"_files$", re.IGNORECASE)
_TRANSLATED_ASSET_FOLDER = re.compile(
    r"(.+)[_.-](?:files|dateien|fichiers|archivos|arquivos|ficheiros|file|bestanden|pliki|filer"
    r"|soubory|tiedostot|dosyalar|elemei)",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"<[a-zA-Z!/][^>]*>")
_WILDCARD = re.compile(r"[*?[]")
_DIGITS = re.compile(r"([0-9]+)")
_QUOTED_MARKUP = 40
"""How many characters of markup a message shows, to say which argument it means."""


def find_pages(inputs: Iterable[StrPath], limits: Limits | None = None) -> Iterator[PageSource]:
    """Yield the pages in files, folders, globs and ``-``, in order.

    Nothing is raised for a bad input. It yields a source that raises when it is loaded.
    """
    limits = limits or DEFAULT_LIMITS
    for given in [inputs] if isinstance(inputs, str | os.PathLike) else inputs:
        name = os.fspath(given)
        if name == STANDARD_INPUT:
            yield PageSource(name, data=sys.stdin.buffer.read(limits.page_bytes + 1))
        else:
            yield from _named(name)


def is_page_name(name: str) -> bool:
    return _PAGE_NAME.search(name) is not None


def natural_order(name: str) -> tuple[list[str | int], str]:
    """Sort ``page2`` before ``page10``."""
    parts = _DIGITS.split(name)
    return [int(part) if odd % 2 else part for odd, part in enumerate(parts)], name


def _named(name: str) -> Iterator[PageSource]:
    if os.path.isdir(name):
        yield from _or_problem(_in_folder(name), name, "there are no HTML files in this folder")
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

    for name in sorted(glob(os.path.expanduser(pattern), recursive=True), key=natural_order):
        if not os.path.isdir(name):
            yield PageSource(name, Path(name))
        elif "**" not in pattern and not _is_asset_folder(name):
            yield from _in_folder(name)


def _in_folder(folder: str, above: tuple[str, ...] = ()) -> Iterator[PageSource]:
    real = os.path.realpath(folder)
    if real in above:  # A link back up the tree.
        return
    try:
        names = sorted(os.listdir(folder), key=natural_order)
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
        elif not _is_asset_folder(path):
            yield from _in_folder(path, (*above, real))


def _is_asset_folder(path: str) -> bool:
    """Tell the folder that "Save page as" puts beside a page, in the browser's language."""
    if _ASSET_FOLDER.search(path):
        return True
    found = _TRANSLATED_ASSET_FOLDER.fullmatch(path)
    return found is not None and any(os.path.isfile(found[1] + end) for end in (".html", ".htm"))
