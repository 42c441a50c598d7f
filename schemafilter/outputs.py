"""An output replaces only a file of its own kind, so that a slip after ``-o`` costs nothing."""

from __future__ import annotations

import os
import re

from schemafilter.errors import InputError
from schemafilter.files import StrPath, read_bytes, read_json

_OPENING = re.compile(rb'\W*"format":\s*"([^"]*)"')


def refuse_to_replace(path: StrPath | None, kind: str) -> None:
    """Raise InputError if ``path`` holds anything but a ``kind``, such as "baseline"."""
    if path is None or not os.path.isfile(path) or not read_bytes(path).strip():
        return
    if not _format_of(path).startswith(f"schemafilter-{kind}/"):
        raise InputError(
            f"{os.fspath(path)}: the {kind} would overwrite this file, which is no {kind}. "
            "Give -o another name"
        )


def _format_of(path: StrPath) -> str:
    try:
        document = read_json(path)
    except InputError:
        # A file that an edit has broken still says what it was, and can be made afresh.
        opening = _OPENING.match(read_bytes(path))
        return opening[1].decode(errors="replace") if opening else ""
    return str(document.get("format")) if isinstance(document, dict) else ""
