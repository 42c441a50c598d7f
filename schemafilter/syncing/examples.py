"""Gives each source of pages the examples that are about it, so that none steers another site."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from schemafilter.errors import InputError
from schemafilter.learning.examples.owners import share_out
from schemafilter.tables.examples import Example, Examples

if TYPE_CHECKING:
    from schemafilter.learning.options import Choices
    from schemafilter.pages.page import Page
    from schemafilter.plugin.registry import Registry
    from schemafilter.wrapper.wrapper import Wrapper


def examples_by_site(
    choices: Choices,
    sites: Mapping[str, Sequence[Page]],
    earlier: Mapping[str, Wrapper],
    registry: Registry,
) -> dict[str, Examples]:
    """A site that gets new examples also keeps those of its earlier wrapper, for other columns."""
    if not sites:
        raise InputError("examples correct how pages are read, and no source is pages")
    known = choices.known
    if not known.is_whole:  # Each --example may be from another site's line of doubt.
        cells: list[Example] = [{name: cell} for name, cell in known.rows[0].items()]
        known = replace(known, rows=cells, places=known.places * len(cells))
    shared = share_out(replace(choices, fields=choices.columns, examples=known), sites, registry)
    found = {}
    for name, own in ((name, own) for name, own in shared.items() if own.rows):
        rows, places = list(own.rows), list(own.places)
        if not known.is_whole:
            rows, places = [{key: row[key] for row in rows for key in row}], places[:1]
        settled = {key for row in rows for key in row} - {"_page"}
        for row in earlier[name].data.learned.examples if name in earlier else ():
            if (rest := {key: row[key] for key in row if key not in settled}).keys() - {"_page"}:
                rows.append(rest)
                places.append(f"an example in {earlier[name].name}")
        columns = dict.fromkeys(key for row in rows for key in row if key != "_page")
        found[name] = Examples(list(columns), rows, places, is_whole=False)
    return found
