"""From bytes to text, for pages and record files alike. w3lib does the decoding."""

from __future__ import annotations


def decode(data: bytes, charset: str | None = None, url: str | None = None) -> tuple[str, str]:
    """Return the encoding that a browser would choose, and the text.

    Where nothing declares one, its guess leans on the country of the address.

    >>> decode("Tea £5".encode("cp1252"), url="https://tea.example.uk/")
    ('cp1252', 'Tea £5')
    """
    from w3lib.encoding import html_to_unicode

    header = charset and f"text/html; charset={charset}"
    return html_to_unicode(header, data, url=url)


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
