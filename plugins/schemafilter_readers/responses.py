"""The body of an archived HTTP response."""

from __future__ import annotations

import gzip
import http.client
import io
import logging
import re
import sys
import zlib
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from schemafilter import Limits, doubt

GZIP_MAGIC = b"\x1f\x8b"

_HTML_TYPE = re.compile(r"\s*(?:text/html|application/xhtml)", re.IGNORECASE)
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_IS_PLAIN = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]")
"""Some crawlers store the decoded body under the headers that it came with."""
_PACKINGS = ("gzip", "x-gzip", "deflate", "br", "zstd")
"""A browser ignores any other Content-Encoding, such as "utf-8"."""


class Damaged(Exception):
    """Says why a body cannot be used."""


def is_html(media_type: str) -> bool:
    return _HTML_TYPE.match(media_type) is not None


def charset_in(media_type: str) -> str | None:
    found = _CHARSET.search(media_type)
    return found[1] if found else None


def tell_left_out(archive: str, counts: Mapping[str, int]) -> None:
    """A redirect or a dead link loses nothing. A refusal or a server's error stood for a page."""
    for what, count in sorted(counts.items()):
        if re.search(r" (?:40[138]|429|5\d\d)$", what):
            doubt(f"that {archive} has all its pages: left out {what}: {count}", page=archive)
        else:
            logging.getLogger("schemafilter").warning("%s: left out %s: %d", archive, what, count)


def unchunked(body: bytes) -> bytes:
    """Join the chunks of a body, unless the crawler has done so already."""
    if not re.match(rb"[0-9a-fA-F]+[ ;\r\n]", body):
        return body
    message = io.BytesIO(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + body)
    recording: Any = SimpleNamespace(makefile=lambda mode: message)
    with http.client.HTTPResponse(recording) as response:
        response.begin()
        try:
            return response.read()
        except (http.client.HTTPException, OverflowError, MemoryError):
            raise Damaged("its body is cut short") from None


def unpacked(body: bytes, encodings: str, name: str, limits: Limits) -> bytes:
    for encoding in reversed(encodings.lower().replace(",", " ").split()):
        if encoding not in _PACKINGS or _IS_PLAIN.match(body):
            continue
        try:
            body, is_whole = _unpack(body, encoding, limits.unpacked_bytes + 1)
        except ImportError:
            raise Damaged(f"its {encoding} body needs: pip install 'schemafilter[warc]'") from None
        except Exception as error:  # Each library has an error class of its own.
            raise Damaged(f"its {encoding} data is damaged ({error})") from error
        if len(body) > limits.unpacked_bytes:
            raise Damaged(limits.refusal(name, "unpacked_bytes").reason)
        if not is_whole:
            raise Damaged(f"its {encoding} data is damaged (it is cut short)")
    return body


def _unpack(body: bytes, encoding: str, most: int) -> tuple[bytes, bool]:
    """Return at most about ``most`` bytes, and whether the packed data came to its proper end."""
    if encoding == "br":
        import brotli

        unpacker = brotli.Decompressor()
        return unpacker.process(body, output_buffer_limit=most), unpacker.is_finished()
    if encoding == "zstd":
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        return zstd.ZstdFile(io.BytesIO(body)).read(most), True  # It raises if it is cut short.
    if body.startswith(GZIP_MAGIC):
        return gzip.GzipFile(fileobj=io.BytesIO(body)).read(most), True
    # Servers send deflate with and without its zlib header.
    inflater = zlib.decompressobj(zlib.MAX_WBITS if body[:1] == b"\x78" else -zlib.MAX_WBITS)
    return inflater.decompress(body, most), inflater.eof
