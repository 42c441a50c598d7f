"""Follows a list's pager from page to page."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from urllib.parse import urldefrag, urljoin

from schemafilter.browser.politeness import site_of
from schemafilter.browser.visit import Visitor, is_openable
from schemafilter.classify.pager import find_next_page
from schemafilter.errors import PageError
from schemafilter.pages.load import PageSource, load_page
from schemafilter.plugin.registry import Registry, load_plugins

log = logging.getLogger("schemafilter")


def follow(
    visitor: Visitor, url: str, more: int, registry: Registry | None
) -> Iterator[PageSource]:
    """Yield the page, and up to ``more`` pages that its pager leads on to."""
    source = visitor.fetch(url)
    yield source
    seen: set[str | None] = set()
    for _ in range(more):
        seen |= {source.name, source.url}
        following = None if source.problem else _next_address(source, registry)
        if following is None or following in seen:
            return
        source = visitor.fetch(following)
        if source.url in seen:  # Past its end, a list may redirect to its start.
            return
        yield source


def _next_address(source: PageSource, registry: Registry | None) -> str | None:
    here = source.url or source.name
    try:
        link = find_next_page(load_page(source), registry or load_plugins())
        address = urldefrag(urljoin(here, link)).url if link else None
    except (PageError, ValueError) as error:
        log.warning("%s: cannot look for its next page (%s).", source.name, error)
        return None
    if address is None:
        log.info("%s: it links to no next page.", source.name)
    elif not is_openable(address) or site_of(address) != site_of(here):
        log.warning("%s: its next page is on another site, so it ends here: %s", here, address)
        return None
    return address
