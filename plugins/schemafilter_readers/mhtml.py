"""A page that a browser saved as one MHTML file."""

from __future__ import annotations

import email
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from schemafilter import Limits, PageSource


def read_pages(name: str, path: Path, limits: Limits) -> Iterator[PageSource]:
    try:
        if path.stat().st_size > limits.page_bytes:
            raise limits.refusal(name, "page_bytes")
        message = email.message_from_bytes(path.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip())
    except OSError as error:
        yield PageSource(name, problem=f"cannot read it ({error.strerror})")
        return
    parts = list(message.walk())
    page = next((one for one in parts if "html" in one.get_content_subtype()), None)
    if page is None or (message.defects and page is parts[-1]):
        yield PageSource(name, problem="it holds no whole HTML page, so it is not sound MHTML")
        return
    sheets = [one for one in parts if one.get_content_type() == "text/css"]
    styles = b"\n".join(cast("bytes", one.get_payload(decode=True)) for one in sheets)
    address = "".join(str(page.get("Content-Location", "")).split())
    yield PageSource(
        name,
        data=cast("bytes", page.get_payload(decode=True)),
        url=address if address.startswith(("http://", "https://")) else None,
        charset=page.get_content_charset(),
        styles=styles.decode("utf-8", "replace"),
    )
