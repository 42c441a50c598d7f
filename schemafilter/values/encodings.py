"""From bytes to text, for pages and record files alike. w3lib does the decoding."""

from __future__ import annotations

import re

_POUNDS = re.compile(rb"\xa3(?<![\x80-\xff]\xa3) ?\d")
_BRITISH_SITE = "https://example.uk/"


def decode(data: bytes, charset: str | None = None, url: str | None = None) -> tuple[str, str]:
    """Return the encoding that a browser would choose, and the text.

    A browser's guess leans on the site's country. A file has none, and then its "£5" is taken for
    the Polish "Ł5", so an amount in pounds stands in for the address.

    >>> decode("Tea £5".encode("cp1252"))
    ('cp1252', 'Tea £5')
    """
    from w3lib.encoding import html_to_unicode

    header = charset and f"text/html; charset={charset}"
    return html_to_unicode(header, data, url=_BRITISH_SITE if _POUNDS.search(data) else url)


def utf8_share(data: bytes) -> float:
    """Return the share of the characters beyond ASCII that are sound UTF-8.

    >>> utf8_share("été brûlé".encode() + "é".encode("cp1252"))
    0.8
    """
    try:
        data.isascii() or data.decode()
    except UnicodeDecodeError:
        plain = len(data.decode("ascii", "ignore"))
        sound, every = (len(data.decode("utf-8", how)) - plain for how in ("ignore", "replace"))
        return sound / every
    return 1.0
