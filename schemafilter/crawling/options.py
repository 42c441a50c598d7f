"""Shares out the options of `learn` between a list and its detail pages."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from schemafilter.crawling.table import LIST
from schemafilter.pages.load import PageSource
from schemafilter.values.vocabulary import checked_names


def options_for(
    kind: str, sample: Sequence[PageSource], learning: dict[str, Any]
) -> dict[str, Any]:
    options = {**learning, "records": "list" if kind == LIST else "page"}
    if kind != LIST:
        return options | {"region": None, "examples": None}
    if options.get("fields"):
        options["fields"] = list(dict.fromkeys([*checked_names(options["fields"]), "url"]))
    return options
