"""Finds pages with the plugins' readers and with a browser, loading each only when it is needed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from schemafilter.pages.find import Inputs, PageFinder
from schemafilter.pages.limits import DEFAULT_LIMITS, Limits
from schemafilter.pages.sources import PageReader, PageSource

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry


class _Openers:
    def __init__(self, registry: Registry | None) -> None:
        self._registry = registry

    @cached_property
    def readers(self) -> Iterable[PageReader]:
        from schemafilter.plugin.registry import load_plugins

        return (self._registry or load_plugins()).readers.values()

    def fetch(self, urls: Iterable[str]) -> Iterator[PageSource]:
        from schemafilter.browser.fetcher import fetch_pages

        return fetch_pages(urls)


def page_finder(limits: Limits | None = None, registry: Registry | None = None) -> PageFinder:
    return PageFinder(limits or DEFAULT_LIMITS, _Openers(registry))


def find_pages(
    inputs: Inputs, limits: Limits | None = None, registry: Registry | None = None
) -> Iterator[PageSource]:
    """Yield the pages in files, folders, globs, archives, web addresses and ``-``, in order."""
    return page_finder(limits, registry).pages(inputs)
