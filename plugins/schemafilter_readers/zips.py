"""The pages in a zip file, and in the WARC files of a WACZ, one at a time."""

from __future__ import annotations

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from schemafilter import Limits, PageSource, pages_among
from schemafilter_readers.warc import pages_in

_ZIP_ERRORS = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)
_ENCRYPTED = 0x1
"""The zip flag of a member that needs a password."""


def read_pages(name: str, path: Path, limits: Limits) -> Iterator[PageSource]:
    try:
        archive = zipfile.ZipFile(path)
    except _ZIP_ERRORS as error:
        yield PageSource(name, problem=f"cannot read it as a zip file ({error})")
        return
    with archive:
        for member in pages_among(archive.namelist()):
            yield _unzip(archive, archive.getinfo(member), f"{name}/{member}", limits)
        for member in sorted(archive.namelist()):
            if member.lower().endswith((".warc", ".warc.gz")):
                try:
                    with archive.open(member) as crawl:
                        yield from pages_in(crawl, f"{name}/{member}", limits)
                except _ZIP_ERRORS as error:
                    yield PageSource(f"{name}/{member}", problem=f"cannot unpack it ({error})")


def _unzip(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str, limits: Limits
) -> PageSource:
    if member.file_size > limits.unpacked_bytes:
        return PageSource(name, problem=limits.refusal(name, "unpacked_bytes").reason)
    if member.flag_bits & _ENCRYPTED:
        return PageSource(name, problem="it needs a password. Unpack the archive first")
    try:
        with archive.open(member) as stream:
            return PageSource(name, data=stream.read(member.file_size + 1))
    except _ZIP_ERRORS as error:
        return PageSource(name, problem=f"cannot unpack it ({error})")
