"""Shares out the options of `learn` between a list and its detail pages."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from schemafilter.crawling.table import DETAILS, LIST
from schemafilter.pages.base_url import is_web_address
from schemafilter.pages.load import PageSource, load_page
from schemafilter.tables.examples import Example, Examples

log = logging.getLogger("schemafilter")

_MOST_EXAMPLE_PAGES = 30
"""They are fetched for learning, and again in their turn."""


def example_pages(examples: Examples) -> dict[str, list[str]]:
    """A corrected row of an earlier crawl says which pages show it, however late they come."""
    found = {}
    for kind, column in ((LIST, "_page"), (DETAILS, "url")):
        addresses = dict.fromkeys(str(row.get(column)) for row in examples.rows)
        found[kind] = list(filter(is_web_address, addresses))[:_MOST_EXAMPLE_PAGES]
    return found


def shared_out(
    examples: Examples, fields: Sequence[str], lists: Sequence[PageSource]
) -> dict[str, dict[str, Any]]:
    """A column of the examples is the list's if the list shows most of its values."""
    text = " ".join(load_page(source).body.text for source in lists).casefold()
    markup = b"".join(source.data or b"" for source in lists)

    def is_listed(column: str) -> bool:
        values = [row[column] for row in examples.rows if column in row]
        firsts = (value if isinstance(value, str) else value[0] for value in values)
        shown = (
            value.split("/", 3)[-1].encode() in markup
            if is_web_address(value)
            else " ".join(value.casefold().split()) in text
            for value in firsts
        )
        return column == "url" or 2 * sum(shown) > len(values)

    listed = [column for column in examples.columns if is_listed(column)]
    others = [column for column in examples.columns if column not in listed]
    return {
        LIST: {
            "records": "list",
            "fields": list(dict.fromkeys([*fields, "url"])) if fields else None,
            "examples": _only(examples, ["_page", *listed, "url"]) if listed else None,
        },
        DETAILS: {
            "records": "page",
            "region": None,
            "examples": _only(examples, others) if others else None,
        },
    }


def _only(examples: Examples, columns: Sequence[str]) -> Example | list[Example]:
    if examples.is_whole:
        return [{name: row.get(name, "") for name in columns} for row in examples.rows]
    return {name: value for row in examples.rows for name, value in row.items() if name in columns}


@contextmanager
def silent_on_absence() -> Iterator[None]:
    """A column that one kind of page lacks is no news, because the other kind may have it."""

    def is_other_news(record: logging.LogRecord) -> bool:
        return "is not found" not in str(record.msg)

    log.addFilter(is_other_news)
    try:
        yield
    finally:
        log.removeFilter(is_other_news)
