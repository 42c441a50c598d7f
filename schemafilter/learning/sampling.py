"""Gathers the pages to learn from: readable, distinct, of one template, and not too many."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator
from hashlib import md5
from heapq import nsmallest
from pathlib import PurePath
from typing import TypeVar

from schemafilter.errors import InputError, PageError
from schemafilter.files import StrPath
from schemafilter.learning.templates import group_by_template
from schemafilter.pages.furniture import FURNITURE, Furniture
from schemafilter.pages.load import Limits, PageSource, load_page
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.plugin.inputs import find_pages
from schemafilter.plugin.registry import Registry

log = logging.getLogger("schemafilter")

Pages = StrPath | Page | Iterable[StrPath | Page | PageSource]

Source = TypeVar("Source", bound=Page | PageSource)

MOST_PAGES = 16
"""More pages than this teach little more about one template, and cost time and memory."""


class OtherTemplateError(PageError):
    """A page was left out of learning, because most of the others follow another template."""

    stranger: Page


def gather(
    given: Pages, base_url: str | None, limits: Limits | None, registry: Registry
) -> tuple[list[Page], list[PageError]]:
    """Return the pages to learn from, and what is wrong with those left out."""
    pages: list[Page] = []
    problems = []
    for source in sample_of(_sources(given, limits, registry)):
        try:
            if isinstance(source, PageSource):
                source = load_page(source, base_url=base_url, limits=limits)
            pages.append(source)
        except PageError as error:
            problems.append(error)
    if not pages:
        if len(problems) == 1:
            raise problems[0]
        reasons = "".join(f"\n  {problem}" for problem in problems)
        raise InputError(f"no page could be read{':' if reasons else ''}{reasons}")
    main, *others = group_by_template((page, page) for page in _distinct(pages))
    for page in (page for group in others for page in group):
        reason = f"it follows another template than {main[0].name}. With -o DIR/, each gets a file"
        problems.append(other := OtherTemplateError(page.name, reason))
        other.stranger = page
    return main, problems


def _sources(
    given: Pages, limits: Limits | None, registry: Registry
) -> Iterator[Page | PageSource]:
    inputs = [given] if isinstance(given, str | os.PathLike | Page) else list(given)
    yield from (one for one in inputs if isinstance(one, Page))
    yield from find_pages([one for one in inputs if not isinstance(one, Page)], limits, registry)


def sample_of(sources: Iterable[Source]) -> list[Source]:
    """Draw pages by a hash of their names, so that no order or rhythm among them counts."""
    counted = enumerate(sources, 1)
    total = 0

    def lot(entry: tuple[int, Source]) -> tuple[bytes, int]:
        nonlocal total
        total, source = entry
        return md5(
            "/".join(PurePath(source.name).parts[-2:]).encode(errors="replace"),
            usedforsecurity=False,
        ).digest(), total

    drawn = [source for _, source in nsmallest(MOST_PAGES, counted, key=lot)]
    if len(drawn) < total:
        log.info("Learning from %d of the %d pages.", len(drawn), total)
    return sorted(drawn, key=lambda source: source.name)


def _distinct(pages: list[Page]) -> list[Page]:
    """A page given twice, even with a new time in its footer, would make its data look fixed."""
    furniture = Furniture()
    kept: dict[Page, dict[str, Node]] = {}
    for page in pages:
        texts = {node.raw: node for node in page.body.walk() if node.is_text}
        if not any(_say_the_same(texts, other, furniture) for other in kept.values()):
            kept[page] = texts
    return list(kept)


def _say_the_same(a: dict[str, Node], b: dict[str, Node], furniture: Furniture) -> bool:
    differing = (a.get(text) or b[text] for text in a.keys() ^ b.keys())
    return all(furniture.worth(node) <= FURNITURE for node in differing)
