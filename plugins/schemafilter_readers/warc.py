"""The pages in a WARC file, one at a time."""

from __future__ import annotations

import gzip
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from schemafilter import Limits, PageSource
from schemafilter_readers.responses import (
    GZIP_MAGIC,
    Damaged,
    charset_in,
    is_html,
    tell_left_out,
    unchunked,
    unpacked,
)

_CUT_SHORT = "it is cut short"
_WRONG_LENGTH = "its record is not as long as it says. Was the archive saved again as text?"
_OPENS_AS_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body)", re.IGNORECASE
)


def read_pages(name: str, path: Path, limits: Limits) -> Iterator[PageSource]:
    try:
        with open(path, "rb") as file:
            yield from pages_in(file, name, limits)
    except OSError as error:
        yield PageSource(name, problem=f"cannot read it ({error.strerror})")


def pages_in(file: IO[bytes], name: str, limits: Limits) -> Iterator[PageSource]:
    try:
        from warcio.archiveiterator import WARCIterator
        from warcio.exceptions import ArchiveLoadFailed
    except ImportError:
        yield PageSource(name, problem="WARC files need: pip install 'schemafilter[warc]'")
        return
    passed_over: Counter[str] = Counter()
    try:
        records = WARCIterator(stream := _Unpacked(file))
        for record in records:
            status = record.http_headers.get_statuscode() if record.http_headers else "200"
            source = None
            if record.rec_type == "revisit":
                passed_over["revisits, which repeat an earlier capture"] += 1
            elif record.rec_type == "response" and status != "200":
                passed_over[f"responses with the status {status}"] += 1
            elif record.rec_type in ("response", "resource"):
                source = _page(record, name, limits)
            _read_to_end(record)
            slips = records.err_count
            records.read_to_end()  # It counts a record that is not followed by an empty line.
            if source is not None:
                is_sound = records.err_count == slips
                yield source if is_sound else PageSource(source.name, problem=_WRONG_LENGTH)
        if records.offset < stream.tell():
            raise OSError(_CUT_SHORT)
    except (OSError, zlib.error, ArchiveLoadFailed, AttributeError, ValueError) as error:
        # warcio meets a record without its headers with one of the last two.
        cause = error if isinstance(error, OSError | zlib.error) else "no WARC record is there"
        yield PageSource(name, problem=f"cannot read the archive to its end ({cause})")
    tell_left_out(name, passed_over)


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


def _page(record: Any, archive: str, limits: Limits) -> PageSource | None:
    own = record.rec_headers.get_header
    header = record.http_headers.get_header if record.http_headers else own
    media_type = header("Content-Type") or ""
    if media_type and not is_html(media_type):
        return None
    url = own("WARC-Target-URI")
    name = f"{archive}#{url}"
    # warcio's own decoding takes a body that is cut short, or wrongly packed, for a whole one.
    data = record.raw_stream.read(limits.unpacked_bytes + 1)
    try:
        if len(data) > limits.unpacked_bytes:
            raise Damaged(limits.refusal(name, "unpacked_bytes").reason)
        if own("WARC-Truncated") or own("WARC-Segment-Number"):
            raise Damaged("the archive's record holds only the start of it")
        if "chunked" in (header("Transfer-Encoding") or "").lower():
            data = unchunked(data)
        elif (size := header("Content-Length") or "").isdecimal() and int(size) > len(data):
            raise Damaged(f"its body is cut short, at {len(data):,} of {int(size):,} bytes")
        data = unpacked(data, header("Content-Encoding") or "", name, limits)
    except Damaged as error:
        return PageSource(name, problem=str(error))
    if not media_type and not _OPENS_AS_HTML.match(data):
        return None
    return PageSource(name, data=data, url=url, charset=charset_in(media_type))


def _read_to_end(record: Any) -> None:
    while record.raw_stream.read(1 << 20):
        pass
    if not record.rec_headers.get_header("Content-Length") or record.raw_stream.limit:
        raise OSError(_CUT_SHORT)
