"""The encoding of a record file, which has no way to declare one but a byte order mark."""

from __future__ import annotations

import logging
import re
from typing import IO

from schemafilter.errors import InputError
from schemafilter.values.encodings import decode, utf8_share

log = logging.getLogger("schemafilter")

_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_SAMPLE_BYTES = 1 << 20
_PARTLY_UTF8 = 0.5
"""No legacy encoding gives this share of sound UTF-8 by chance, so the file holds two."""


def encoding_of(stream: IO[bytes], name: str) -> str:
    """Look through a seekable stream, and leave it at its start."""
    try:
        head = stream.read(_SAMPLE_BYTES)
        stream.seek(0)
        sample = _first_other_than_utf8(stream, name)
    finally:
        stream.seek(0)
    encoding = "utf-8-sig"
    if sample:
        encoding = decode(sample.replace(b"<", b" "))[0]  # Markup in a cell declares nothing.
        if encoding.startswith("utf-16"):
            encoding = "utf-16"  # This codec takes the mark off.
        elif encoding == "cp1250" and re.search(rb"\xa3 ?\d", sample):
            encoding = "cp1252"  # Excel's "£5" is also the Polish "Ł5", which means nothing.
        elif encoding != "cp1252":
            log.warning("%s: not UTF-8; read as %s, which is a guess", name, encoding)
    if len(_CONTROL.findall(text := head[:4096].decode(encoding, "replace"))) > len(text) / 50:
        raise InputError(f"{name}: a binary file, not records. Save it as UTF-8 CSV, JSON or XLSX")
    return encoding


def _first_other_than_utf8(stream: IO[bytes], name: str) -> bytes:
    lines, has_utf8 = 1, False
    while chunk := stream.read(_SAMPLE_BYTES) + stream.readline():
        try:
            has_utf8 |= not chunk.decode("utf-8").isascii()
        except UnicodeDecodeError as error:
            if has_utf8 or utf8_share(chunk) >= _PARTLY_UTF8:
                line = lines + chunk.count(b"\n", 0, error.start)
                raise InputError(
                    f"{name}: line {line} is not UTF-8, though other lines are. "
                    "Save the whole file in one encoding"
                ) from error
            return chunk
        lines += chunk.count(b"\n")
    return b""
