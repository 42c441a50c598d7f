"""Save live pages after their scripts have run."""

from __future__ import annotations

import hashlib
import logging
import re
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from schemafilter.errors import InputError, PageError
from schemafilter.files import StrPath, replacing

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

log = logging.getLogger("schemafilter")

_NAME_LENGTH = 60
"""Enough of an address to know the file by, and far below any file system's limit."""


@dataclass
class Capture:
    """What `capture` did."""

    saved: dict[str, Path] = field(default_factory=dict)
    """Each page's file, by its address."""
    failures: list[PageError] = field(default_factory=list)


def capture(
    urls: str | Iterable[str],
    output: StrPath,
    *,
    wait_for: str | None = None,
    scroll: bool = False,
    follow_next: int = 0,
    delay: float = 1.0,
    timeout: float = 30.0,
    registry: Registry | None = None,
) -> Capture:
    """Save each address in the folder ``output``, as one file with its address and styles.

    ``wait_for`` is a CSS selector that must appear first. ``scroll`` scrolls until the page stops
    growing. ``follow_next`` also saves up to that many next pages of each list. ``delay`` is the
    pause between two pages of a site and ``timeout`` the wait for one, in seconds.

    An address that fails is logged and listed in the result. If all do, InputError is raised.
    """
    from schemafilter.browser.tab import Patience
    from schemafilter.browser.visit import Visitor
    from schemafilter.crawling.following import follow

    if Path(output).exists() and not Path(output).is_dir():
        raise InputError(f"{output}: it is a file, and pages are saved in a folder")
    result = Capture()
    with closing(Visitor(Patience(wait_for, scroll, delay, timeout))) as visitor:
        for url in dict.fromkeys([urls] if isinstance(urls, str) else urls):
            if url in result.saved:  # An earlier list led here.
                continue
            for number, source in enumerate(follow(visitor, url, follow_next, registry), 1):
                if source.problem:
                    result.failures.append(PageError(source.name, source.problem))
                    log.warning("%s", result.failures[-1])
                    continue
                if source.name not in result.saved:
                    path = result.saved[source.name] = Path(output, _file_name(url, number))
                    with replacing(path) as stream:
                        stream.write(source.data or b"")
                    log.info("Saved %s as %s", source.name, path)
            _warn_of_older_pages(url, output, result)
    if not result.saved:
        raise InputError("no page could be captured")
    return result


def _warn_of_older_pages(url: str, output: StrPath, result: Capture) -> None:
    """A list that has got shorter would be read with the end of its earlier capture."""
    if url not in result.saved:
        return
    files = Path(output).glob(_file_name(url, "*"))
    if older := sorted(set(files) - set(result.saved.values())):
        note = "%s: an earlier capture left %d more of its pages, such as %s. They may be outdated."
        log.warning(note, url, len(older), older[0])


def _file_name(url: str, number: int | str) -> str:
    """The pages of a list sort in order, and no two addresses share a name."""
    words = "-".join(re.findall(r"[a-z0-9]+", re.sub(r"^.*?://([^/]*@)?", "", url.lower())))
    digest = hashlib.sha256(url.encode(errors="replace")).hexdigest()[:8]
    return f"{words[:_NAME_LENGTH]}-{digest}-{number}.html"
