"""The pages in a HAR file, which a browser's network panel exports."""

from __future__ import annotations

import logging
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ijson

from schemafilter import Limits, PageSource
from schemafilter_readers.responses import charset_in, is_html

log = logging.getLogger("schemafilter")


def read_pages(name: str, path: Path, limits: Limits) -> Iterator[PageSource]:
    passed_over: Counter[int] = Counter()
    try:
        with open(path, "rb") as file:
            file.seek(3 if file.read(3) == b"\xef\xbb\xbf" else 0)
            for entry in ijson.items(file, "log.entries.item"):
                response = entry["response"]
                if not is_html(response["content"].get("mimeType") or ""):
                    continue
                if response["status"] in (200, 304):
                    yield _page(name, entry["request"]["url"], response["content"])
                else:
                    passed_over[response["status"]] += 1
    except OSError as error:
        yield PageSource(name, problem=f"cannot read it ({error.strerror})")
    except (ijson.JSONError, KeyError, TypeError, ValueError, AttributeError) as error:
        cause = str(error).partition("\n")[0]
        yield PageSource(name, problem=f"cannot read it to its end as a HAR file ({cause})")
    for status, count in passed_over.items():
        log.warning("%s: left out responses with the status %s: %d", name, status, count)


def _page(archive: str, url: str, content: dict[str, Any]) -> PageSource:
    name, text = f"{archive}#{url}", content.get("text")
    if not text:
        return PageSource(name, problem="the HAR file was saved without its content")
    if content.get("encoding") == "base64":
        return PageSource(
            name, data=b64decode(text), url=url, charset=charset_in(content["mimeType"])
        )
    return PageSource(name, data=text.encode("utf-8", "replace"), url=url)
