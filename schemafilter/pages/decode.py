"""From a page's bytes to UTF-8, as a browser reads them."""

from __future__ import annotations

from schemafilter.values.encodings import decode, utf8_share

SURELY_UTF8 = 0.8
"""Text in a legacy encoding is sound UTF-8 by chance for about a quarter of its characters, while
a site that cuts a teaser in the middle of a letter breaks only a few."""

_ESCAPE_TO_JIS = b"\x1b$"
"""ISO-2022-JP has only seven bits, so it is valid UTF-8 too."""


def to_utf8(data: bytes, charset: str | None = None, url: str | None = None) -> bytes:
    """Return a page as valid UTF-8. ``charset`` is the one that its HTTP header named.

    UTF-8 is taken as that whatever it declares, because a page that a script saved as UTF-8 keeps
    its old declaration.
    """
    share = utf8_share(data)
    if share == 1 and not (b"\x1b" in data and _ESCAPE_TO_JIS in data):
        return data.removeprefix(b"\xef\xbb\xbf")
    text = decode(data, "utf-8" if SURELY_UTF8 <= share < 1 else charset, url)[1]
    return text.encode("utf-8", "replace")
