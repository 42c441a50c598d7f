"""Save live pages after their scripts have run."""

from __future__ import annotations

import hashlib
import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from schemafilter.doubts import doubt
from schemafilter.errors import InputError, PageError
from schemafilter.files import StrPath, replacing

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

log = logging.getLogger("schemafilter")

_MOST_LOADS = 50
"""An endless feed has to stop somewhere."""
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
    cookies: StrPath | None = None,
    allow_hosts: Sequence[str] = (),
    registry: Registry | None = None,
) -> Capture:
    """Save each address in the folder ``output``, as one file with its address and styles.

    ``wait_for`` is a CSS selector that must appear first. ``scroll`` scrolls and presses "Load
    more" until the page stops growing. ``follow_next`` also saves up to that many next pages of
    each list. The other options are those of `crawl`.

    An address that fails is logged and listed in the result. If all do, InputError is raised.
    """
    from schemafilter.browser.chromium import require_chromium
    from schemafilter.browser.fetcher import Browsing, Manners, fetching, has_note, tell_notes
    from schemafilter.crawling.cookies import read_cookies
    from schemafilter.crawling.lists import Follower
    from schemafilter.plugin.registry import load_plugins

    if Path(output).exists() and not Path(output).is_dir():
        raise InputError(f"{output}: it is a file, and pages are saved in a folder")
    require_chromium()
    manners = Manners(delay, timeout, timeout, allow_hosts, read_cookies(cookies))
    result, browsing = Capture(), Browsing(wait_for, _MOST_LOADS * scroll)
    with fetching(manners) as fetch:
        follower = Follower(fetch, manners, registry or load_plugins())
        for url in dict.fromkeys([urls] if isinstance(urls, str) else urls):
            if url in result.saved:  # An earlier list led here.
                continue
            pages = islice(follower.pages(url, browsing), follow_next + 1)
            for number, source in enumerate((future.result() for future in pages), 1):
                tell_notes(source)
                if has_note(source, "unfinished"):
                    doubt(f"that {source.name} is whole: it still grew after {_MOST_LOADS} loads")
                if source.problem:
                    result.failures.append(PageError(source.name, source.problem))
                    log.warning("%s", result.failures[-1])
                elif source.name not in result.saved and not follower.has_seen(source):
                    path = result.saved[source.name] = Path(output, _file_name(url, number))
                    with replacing(path) as stream:
                        stream.write(source.data or b"")
                    log.info("Saved %s as %s", source.name, path)
            follower.tell_ending()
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
