"""A page that is found but not yet parsed, and its bytes."""

from __future__ import annotations

import io
import os
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from schemafilter.errors import PageError
from schemafilter.pages.limits import Limits

GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class PageSource:
    """A page that is found but not yet parsed. It can be sent to a worker."""

    name: str
    path: Path | None = None
    data: bytes | None = None
    url: str | None = None
    """The address that it was fetched from."""
    charset: str | None = None
    """The encoding that its HTTP header named."""
    problem: str | None = None
    """Why it cannot be read, where that was plain on finding it. Loading it raises this."""
    styles: str = ""
    """The text of style sheets that were saved with it, for its boxes."""


@dataclass(frozen=True)
class PageReader:
    """Reads one kind of file that holds pages, such as an archive.

    ``read`` gets the file's name as the user gave it, its path and the limits, and yields a
    ``PageSource`` for each page. A page that is damaged is one with a ``problem``.
    """

    name: str
    read: Callable[[str, Path, Limits], Iterable[PageSource]]
    extensions: tuple[str, ...] = ()
    in_folders: bool = False
    """Such a file is a page's saved form, so it is read as part of a folder too."""


def read_source(source: PageSource, limits: Limits) -> bytes:
    """Return the page's bytes, unpacked if they are gzipped."""
    if source.problem:
        raise PageError(source.name, source.problem)
    data = source.data or b""
    if source.data is None and source.path is not None:
        data = _read_file(source.path, source.name, limits)
    if len(data) > limits.page_bytes:
        raise limits.refusal(source.name, "page_bytes")
    return _gunzip(data, source.name, limits) if data.startswith(GZIP_MAGIC) else data


def _read_file(path: Path, name: str, limits: Limits) -> bytes:
    try:
        with open(path, "rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            if size > limits.page_bytes:
                raise limits.refusal(name, "page_bytes")
            return stream.read(size or limits.page_bytes + 1)  # A pipe has no size.
    except FileNotFoundError:
        raise PageError(name, "there is no such file or folder") from None
    except OSError as error:
        raise PageError(name, f"cannot read it ({error.strerror})") from error


def _gunzip(data: bytes, name: str, limits: Limits) -> bytes:
    import gzip

    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.unpacked_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise PageError(name, f"its gzip data is damaged ({error})") from error
    if len(unpacked) > limits.unpacked_bytes:
        raise limits.refusal(name, "unpacked_bytes")
    return unpacked
