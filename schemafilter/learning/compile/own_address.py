"""Gives a record that is a whole page the page's address, by which it joins to its list."""

from __future__ import annotations

from collections.abc import Sequence

from schemafilter.pages.page import Page
from schemafilter.wrapper.model import Field, Selector, WrapperFile

NAME = "url"


def add_own_address(data: WrapperFile, pages: Sequence[Page]) -> None:
    """Add the field, unless the pages do not tell their addresses or all claim the same one."""
    addresses = [page.address for page in pages if page.address]
    is_told = 2 * len(addresses) >= len(pages) and len(set(addresses)) >= min(2, len(addresses))
    if not is_told or any(field.name == NAME for field in data.fields):
        return
    field = Field(
        name=NAME,
        slot="address",
        kind="link",
        fill=round(len(addresses) / len(pages), 2),
        samples=addresses[:1],
        select=[Selector(address=True)],
    )
    data.fields.insert(int(data.fields[0].name in ("title", "name")), field)
