"""From a page's bytes to UTF-8, as a browser reads them."""

from __future__ import annotations

_ESCAPE_TO_JIS = b"\x1b$"
"""ISO-2022-JP has only seven bits, so it is valid UTF-8 too."""


def to_utf8(data: bytes, charset: str | None = None, url: str | None = None) -> bytes:
    """Return a page as valid UTF-8. ``charset`` is the one that its HTTP header named.

    Bytes that are valid UTF-8 are taken as that whatever they declare: no other text is so by
    chance, and a page that a script saved as UTF-8 keeps its old declaration.
    """
    if _is_utf8(data) and not (b"\x1b" in data and _ESCAPE_TO_JIS in data):
        return data.removeprefix(b"\xef\xbb\xbf")
    from w3lib.encoding import html_to_unicode

    header = charset and f"text/html; charset={charset}"
    return html_to_unicode(header, data, url=url)[1].encode("utf-8", "replace")


def _is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False
