"""What a file's name says about it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

_PAGE = re.compile(r"\.(?:[xs]?html?|xht)(?:\.gz)?$", re.IGNORECASE)
_ASSET_FOLDER = re.compile(r"_files$", re.IGNORECASE)
_TRANSLATED_ASSET_FOLDER = re.compile(
    r"(.+)[_.-](?:files|dateien|fichiers|archivos|arquivos|ficheiros|file|bestanden|pliki|filer"
    r"|soubory|tiedostot|dosyalar|elemei)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"0*([0-9]+)")


def is_page_name(name: str) -> bool:
    return _PAGE.search(name) is not None


def is_asset_folder(path: str, exists: Callable[[str], bool] = os.path.isfile) -> bool:
    """Tell the folder that "Save page as" puts beside a page, in the browser's language."""
    return _ASSET_FOLDER.search(path) is not None or has_its_page(path, exists)


def has_its_page(path: str, exists: Callable[[str], bool] = os.path.isfile) -> bool:
    """Whether a folder is named after a page beside it."""
    found = _TRANSLATED_ASSET_FOLDER.fullmatch(path)
    return found is not None and any(exists(found[1] + end) for end in (".html", ".htm"))


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Sort ``page2`` before ``page10``."""
    ordered = sorted(names)  # This settles ties, such as "01" and "1".
    ordered.sort(key=lambda name: _NUMBER.sub(lambda n: f"{len(n[1]):03}{n[1]}", name))
    return ordered


def pages_among(names: Iterable[str], also: tuple[str, ...] = ()) -> list[str]:
    """Choose the pages among an archive's members as in a folder, and put them in order.

    ``also`` holds further extensions to take, beside those of HTML files.

    >>> pages_among(["10.html", "2.html", "2_files/ad.html", ".hidden/1.html", "logo.png"])
    ['2.html', '10.html']
    """
    known = set(names)

    def is_saved_page(path: PurePosixPath) -> bool:
        is_hidden = any(part.startswith(".") and part != ".." for part in path.parts)
        is_asset = any(is_asset_folder(str(up), known.__contains__) for up in path.parents)
        is_wanted = is_page_name(path.name) or path.name.lower().endswith(also)
        return is_wanted and not is_hidden and not is_asset

    return [name for name in in_natural_order(known) if is_saved_page(PurePosixPath(name))]
