"""The pages in a zip file, and in the WARC files of a WACZ, one at a time."""

from __future__ import annotations

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from schemafilter import Limits, PageSource, pages_among
from schemafilter_readers import mhtml, warc

_CRAWLS = (".warc", ".warc.gz")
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
        for member in pages_among(archive.namelist(), also=(*_CRAWLS, *mhtml.EXTENSIONS)):
            yield from _pages_of(archive, archive.getinfo(member), f"{name}/{member}", limits)


def _pages_of(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str, limits: Limits
) -> Iterator[PageSource]:
    is_crawl = name.lower().endswith(_CRAWLS)  # It is streamed, so it may be of any size.
    if member.file_size > limits.unpacked_bytes and not is_crawl:
        yield PageSource(name, problem=limits.refusal(name, "unpacked_bytes").reason)
        return
    if member.flag_bits & _ENCRYPTED:
        yield PageSource(name, problem="it needs a password. Unpack the archive first")
        return
    try:
        with archive.open(member) as stream:
            if is_crawl:
                yield from warc.pages_in(stream, name, limits)
            elif name.lower().endswith(mhtml.EXTENSIONS):
                yield mhtml.page_in(stream.read(member.file_size + 1), name, limits)
            else:
                yield PageSource(name, data=stream.read(member.file_size + 1))
    except _ZIP_ERRORS as error:
        yield PageSource(name, problem=f"cannot unpack it ({error})")
