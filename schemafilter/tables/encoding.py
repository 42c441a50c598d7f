"""The encoding of a record file, which has no way to declare one but a byte order mark."""

from __future__ import annotations

import codecs
import logging
import re
from typing import IO

from schemafilter.errors import InputError

log = logging.getLogger("schemafilter")

CHUNK_BYTES = 1 << 20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")


def encoding_of(stream: IO[bytes], name: str) -> str:
    """Look through a seekable stream, and leave it at its start."""
    try:
        head = stream.read(4096)
        for mark, encoding in _MARKS:
            if head.startswith(mark):
                return encoding
        # In UTF-16, every delimiter and digit has a zero byte, always on the same side.
        even, odd = head[0::2].count(0), head[1::2].count(0)
        if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 8:
            return "utf-16-le" if odd > even else "utf-16-be"
        if len(_CONTROL.findall(head)) > len(head) / 50:
            raise InputError(f"{name}: a binary file, not records. Save it as CSV, JSON or XLSX")
        stream.seek(0)
        return _utf8_or_legacy(stream, name)
    finally:
        stream.seek(0)


def _utf8_or_legacy(stream: IO[bytes], name: str) -> str:
    lines, seen_utf8 = 1, False
    while chunk := stream.read(CHUNK_BYTES) + stream.readline():
        try:
            seen_utf8 |= not chunk.decode("utf-8").isascii()
        except UnicodeDecodeError as error:
            text = chunk.decode("utf-8", "replace")
            damaged = text.count("\ufffd")
            sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
            if seen_utf8 or sound >= damaged:
                line = lines + chunk.count(b"\n", 0, error.start)
                raise InputError(
                    f"{name}: line {line} is not UTF-8, though other lines are. "
                    "Save the whole file in one encoding"
                ) from error
            return _legacy(chunk, name)
        lines += chunk.count(b"\n")
    return "utf-8"


def _legacy(sample: bytes, name: str) -> str:
    # Western text has an accent here and there. In other scripts, whole words are high bytes.
    runs = re.findall(rb"[\x80-\xff]+", sample)
    in_words = sum(len(run) for run in runs if len(run) > 2)
    if in_words < sum(map(len, runs)) / 4 and not re.search(rb"[\x81\x8d\x8f\x90\x9d]", sample):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(sample).best()
    if best is None:
        raise InputError(f"{name}: not text in any known encoding. Save it as UTF-8")
    log.warning("%s: not UTF-8; read as %s, which is a guess", name, best.encoding)
    return best.encoding
