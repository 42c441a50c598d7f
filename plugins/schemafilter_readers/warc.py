"""The pages in a WARC file, one at a time."""

from __future__ import annotations

import gzip
import logging
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from schemafilter import Limits, PageSource

log = logging.getLogger("schemafilter")

_HTML_TYPE = re.compile(r"\s*(?:text/html|application/xhtml)", re.IGNORECASE)
_OPENS_AS_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body)", re.IGNORECASE
)
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_CUT_SHORT = "it is cut short"
GZIP_MAGIC = b"\x1f\x8b"
MEGABYTE = 1 << 20


def read_pages(name: str, path: Path, limits: Limits) -> Iterator[PageSource]:
    try:
        from warcio.archiveiterator import WARCIterator
        from warcio.exceptions import ArchiveLoadFailed
    except ImportError:
        yield PageSource(name, problem="WARC files need: pip install 'schemafilter[warc]'")
        return
    unsuccessful = 0
    try:
        with open(path, "rb") as file:
            records = WARCIterator(stream := _Unpacked(file))
            for record in records:
                is_answer = record.rec_type in ("response", "resource")
                succeeded = not record.http_headers or record.http_headers.get_statuscode() == "200"
                source = _warc_page(record, name, limits) if is_answer and succeeded else None
                _read_to_end(record)
                unsuccessful += is_answer and not succeeded
                if source is not None:
                    yield source
            if records.offset < stream.tell():
                raise OSError(_CUT_SHORT)
    except (OSError, zlib.error, ArchiveLoadFailed, AttributeError, ValueError) as error:
        # warcio meets a record without its headers with one of the last two.
        cause = error if isinstance(error, OSError | zlib.error) else "no WARC record is there"
        yield PageSource(name, problem=f"cannot read the archive to its end ({cause})")
    if unsuccessful:
        log.info("%s: left out %d responses whose HTTP status is not 200.", name, unsuccessful)


class _Unpacked:
    """A file, gzipped or not. warcio alone would take one that is cut short as complete."""

    def __init__(self, file: IO[bytes]) -> None:
        is_packed = file.read(len(GZIP_MAGIC)) == GZIP_MAGIC
        file.seek(0)
        self._read = gzip.GzipFile(fileobj=file).read1 if is_packed else file.read
        self._position = 0

    def tell(self) -> int:
        return self._position

    def read(self, size: int = -1) -> bytes:
        try:
            data = self._read(size)
        except EOFError:
            raise OSError(_CUT_SHORT) from None
        self._position += len(data)
        return data


def _warc_page(record: Any, archive: str, limits: Limits) -> PageSource | None:
    media_type = (record.http_headers or record.rec_headers).get_header("Content-Type") or ""
    if media_type and not _HTML_TYPE.match(media_type):
        return None
    url = record.rec_headers.get_header("WARC-Target-URI")
    name = f"{archive}#{url}"
    data = _payload(record).read(limits.unpacked_bytes + 1)
    if not media_type and not _OPENS_AS_HTML.match(data):
        return None
    if len(data) > limits.unpacked_bytes:
        return PageSource(name, problem=limits.refusal(name, "unpacked_bytes").reason)
    if record.rec_headers.get_header("WARC-Truncated"):
        return PageSource(name, problem="the archive holds only the start of it")
    charset = _CHARSET.search(media_type)
    return PageSource(name, data=data, url=url, charset=charset[1] if charset else None)


def _read_to_end(record: Any) -> None:
    while record.raw_stream.read(MEGABYTE):
        pass
    if not record.rec_headers.get_header("Content-Length") or record.raw_stream.limit:
        raise OSError(_CUT_SHORT)


def _payload(record: Any) -> Any:
    """Leave a gzipped body packed: loading it checks that it is whole, and warcio does not."""
    headers = record.http_headers
    if headers and "gzip" in (headers.get_header("Content-Encoding") or "").lower():
        headers.remove_header("Content-Encoding")
    return record.content_stream()
