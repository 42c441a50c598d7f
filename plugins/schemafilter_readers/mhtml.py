"""A page that a browser saved as one MHTML file."""

from __future__ import annotations

import codecs
import email
import re
from collections.abc import Iterator
from email.message import Message
from pathlib import Path
from typing import cast
from urllib.parse import urljoin

from schemafilter import Limits, PageError, PageSource, parse_page

EXTENSIONS = (".mhtml", ".mht")
DEEPEST_IMPORT = 20
"""Real style sheets import each other only a few levels deep."""

_IMPORT = re.compile(r"""@import\s*(?:url\(\s*)?["']?([^"')\s]+)["']?\s*\)?([^;]*);""")


def read_pages(name: str, path: Path, limits: Limits) -> Iterator[PageSource]:
    try:
        with open(path, "rb") as file:
            data = file.read(min(path.stat().st_size, limits.page_bytes) + 1)
    except OSError as error:
        yield PageSource(name, problem=f"cannot read it ({error.strerror})")
    else:
        yield page_in(data, name, limits)


def page_in(data: bytes, name: str, limits: Limits) -> PageSource:
    if len(data) > limits.page_bytes:
        return PageSource(name, problem=limits.refusal(name, "page_bytes").reason)
    # MIME allows spaces at the end of any line, and Python's parser does not.
    lines = data.removeprefix(codecs.BOM_UTF8).lstrip().splitlines()
    try:
        message = email.message_from_bytes(b"\n".join(line.rstrip(b" \t") for line in lines))
        parts = list(message.walk())
    except RecursionError:
        return PageSource(name, problem="its parts are nested too deeply to be sound MHTML")
    start = str(message.get_param("start", "")).strip("<> ")
    # The parameter "start" names the part with the page. Without it, that comes first.
    roots = [part for part in parts if start and _id_of(part) == start] or [message]
    page = next((part for part in roots[0].walk() if "html" in part.get_content_subtype()), None)
    if page is None or (message.defects and page is parts[-1]):
        return PageSource(name, problem="it holds no whole HTML page, so it is not sound MHTML")
    address, charset = _address(page), page.get_content_charset()
    sheets = {_address(part): part for part in parts if part.get_content_type() == "text/css"}
    try:
        styles = _linked_styles(page, sheets, limits) if sheets else ""
    except PageError as error:
        return PageSource(name, problem=error.reason)
    url = address if address.startswith(("http://", "https://")) else None
    return PageSource(name, data=_content(page), url=url, charset=charset, styles=styles)


def _id_of(part: Message) -> str:
    return "".join(str(part.get("Content-ID", "")).split()).strip("<>")


def _address(part: Message) -> str:
    """A long header is folded over several lines."""
    known = part.get("Content-Location") or f"cid:{_id_of(part)}"
    return "".join(str(known).split())


def _content(part: Message) -> bytes:
    return cast("bytes", part.get_payload(decode=True))


def _linked_styles(page: Message, sheets: dict[str, Message], limits: Limits) -> str:
    """Join the sheets as the page links them. Those of a frame or for print would misplace it."""

    def included(base: str, link: str, media: str, depth: int = 0) -> str:
        try:
            address = urljoin(base, link.strip())
        except ValueError:
            return ""
        # Each is taken once, so sheets that import each other come to an end.
        if depth > DEEPEST_IMPORT or (sheet := sheets.pop(address, None)) is None:
            return ""
        text = _content(sheet).decode("utf-8-sig", "replace")
        text = _IMPORT.sub(lambda found: included(address, found[1], found[2], depth + 1), text)
        return f"@media {media} {{\n{text}\n}}\n" if media.strip() else f"{text}\n"

    parsed = parse_page(_content(page), url=_address(page), limits=limits)
    return "".join(
        included(parsed.url or "", link.get("href", ""), link.get("media", ""))
        for link in parsed.root.iter("link")
        if link.get("rel", "").lower().split() == ["stylesheet"]
    )
