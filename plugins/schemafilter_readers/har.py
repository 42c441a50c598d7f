"""The pages in a HAR file, which a browser's network panel exports."""

from __future__ import annotations

import json
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from schemafilter import Limits, PageSource
from schemafilter_readers.responses import charset_in, is_html, tell_left_out

_SHOWN = ("200", "304")
"""For "Not Modified", a browser records the page from its cache."""


def read_pages(name: str, path: Path, limits: Limits) -> Iterator[PageSource]:
    passed_over: Counter[str] = Counter()
    try:
        for entry in json.loads(path.read_bytes())["log"]["entries"]:
            response = entry["response"]
            content = response.get("content") or {}
            if not is_html(content.get("mimeType") or ""):
                continue
            if (status := str(response["status"])) in _SHOWN:
                yield _page(name, entry["request"]["url"], content, path.parent, limits)
            else:
                passed_over[f"responses with the status {status}"] += 1
    except OSError as error:
        yield PageSource(name, problem=f"cannot read it ({error.strerror})")
    except KeyError as error:
        yield PageSource(name, problem=f"it is not a sound HAR file: {error} is missing")
    except (TypeError, ValueError, AttributeError, RecursionError) as error:
        yield PageSource(name, problem=f"it is not a sound HAR file: {error}")
    tell_left_out(name, passed_over)


def _page(
    archive: str, url: str, content: dict[str, Any], folder: Path, limits: Limits
) -> PageSource:
    name, text = f"{archive}#{url}", content.get("text")
    charset = charset_in(content["mimeType"])
    if not text and (attached := content.get("_file")):  # Playwright saves the bodies beside it.
        if not (file := (folder / attached).resolve()).is_relative_to(folder.resolve()):
            return PageSource(name, problem=f"its body, {attached}, is not in the HAR's folder")
        try:
            with open(file, "rb") as stream:
                data = stream.read(min(file.stat().st_size, limits.page_bytes) + 1)
        except OSError as error:
            return PageSource(name, problem=f"cannot read its body, {attached} ({error.strerror})")
        return PageSource(name, data=data, url=url, charset=charset)
    if not text:
        return PageSource(name, problem="the HAR file was saved without its content")
    if content.get("encoding") != "base64":
        return PageSource(name, data=text.encode("utf-8", "replace"), url=url)
    try:
        data = b64decode(text)
    except ValueError as error:
        return PageSource(name, problem=f"its base64 data is damaged ({error})")
    return PageSource(name, data=data, url=url, charset=charset)
