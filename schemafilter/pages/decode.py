"""From a page's bytes to UTF-8, as a browser reads them."""

from __future__ import annotations

from schemafilter.doubts import doubt
from schemafilter.values.encodings import decode, utf8_share

SURELY_UTF8 = 0.8
"""Text in a legacy encoding is sound UTF-8 by chance for about a quarter of its characters, while
a site that cuts a teaser in the middle of a letter breaks only a few."""

_ESCAPE_TO_JIS = b"\x1b$"
"""ISO-2022-JP has only seven bits, so it is valid UTF-8 too."""


def to_utf8(
    data: bytes, charset: str | None = None, url: str | None = None, name: str = "the page"
) -> bytes:
    """Return a page as valid UTF-8. ``charset`` is the one that its HTTP header named.

    UTF-8 is taken as that whatever it declares, because a page that a script saved as UTF-8 keeps
    its old declaration.
    """
    share = utf8_share(data)
    if share == 1 and not (b"\x1b" in data and _ESCAPE_TO_JIS in data):
        return data.removeprefix(b"\xef\xbb\xbf")
    is_utf8 = SURELY_UTF8 <= share < 1
    encoding, text = decode(data, "utf-8" if is_utf8 else charset, url)
    if "\ufffd" in text and not is_utf8:
        doubt(f"of the letters in {name}: some are not {encoding}, and are lost", page=name)
    elif not (is_utf8 or charset or encoding == "cp1252" or _is_declared(data)):
        doubt(f"that {name} is in {encoding}: it declares no encoding", page=name)
    return text.encode("utf-8", "replace")


def _is_declared(data: bytes) -> bool:
    from w3lib.encoding import html_body_declared_encoding, read_bom

    return bool(read_bom(data)[0] or html_body_declared_encoding(data))
