"""Tries a new wrapper on the pages that it was learned from."""

from __future__ import annotations

from collections.abc import Collection, Container, Sequence
from typing import Any

from schemafilter.doubts import doubt
from schemafilter.pages.nodes import Node
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.model import Field, Selector
from schemafilter.wrapper.wrapper import Wrapper

MISCOUNT = 0.25
"""A wrapper that misses or adds this share of the chosen records has not caught their template."""
LINKED = 0.6
"""With this share of different links, a list's records each lead somewhere."""
URL = "url"

_NO_PAGE = ("#", "javascript:", "mailto:", "tel:")
_FIRST_LINK = ".//a/@href" + "".join(f"[not(starts-with(., '{one}'))]" for one in _NO_PAGE)


def without_empty_fields(wrapper: Wrapper, readings: Collection[Reading]) -> Wrapper | None:
    """Drop the fields that the tree has, but that the wrapper fills on none of the pages.

    It returns None if there are none. A column that is empty under its header stays, for later
    pages to fill.
    """
    records = [record for reading in readings for record in reading.records]
    data = wrapper.data
    count = sum(1 for top in data.fields for _ in top.walk())
    if not data.steps and any(record.get(one.name) for one in data.fields for record in records):
        columns = {
            part.text for part in data.template.walk() if part.column is not None and not part.form
        }
        data.fields = _filled(data.fields, records, columns)
    is_same = count == sum(1 for top in data.fields for _ in top.walk())
    return None if is_same else Wrapper(data, wrapper.name)


def _filled(
    fields: Sequence[Field], records: Sequence[Any], columns: Container[str] = ()
) -> list[Field]:
    kept = [
        one
        for one in fields
        if one.slot in columns or any(record.get(one.name) for record in records)
    ]
    for one in kept:
        if one.fields and one.many:
            objects = [item for record in records for item in record[one.name] or ()]
            one.fields = _filled(one.fields, objects) or one.fields
    return kept


def with_lost_links(wrapper: Wrapper, readings: Collection[Reading]) -> Wrapper | None:
    """Let ``url`` fall back on a record's first link, where the template has no place for most.

    A link that stands somewhere else in each record's text is such. It returns None otherwise.
    """
    data = wrapper.data
    pairs = [pair for one in readings for pair in zip(one.found, one.records, strict=False)]
    if data.records != "list" or data.steps or not pairs:
        return None
    links = [_first_link(found.nodes) for found, _ in pairs]
    own = set(filter(None, links))
    plain = [one for one in data.fields if one.kind == "link" and not one.many]
    held = max((sum(bool(record[one.name]) for _, record in pairs) for one in plain), default=0)
    if len(own) < LINKED * len(pairs) or held >= LINKED * len(own):
        return None
    field = Field(name=URL, slot="first link", kind="link", select=[Selector(xpath=_FIRST_LINK)])
    field.fill, field.samples = round(sum(map(bool, links)) / len(links), 2), sorted(own)[:1]
    names = [one.name for one in data.fields]
    if URL not in names:
        data.fields.insert(int(names[0] in ("title", "name")), field)
    elif (rare := data.fields[names.index(URL)]) in plain:
        field.select.insert(0, Selector(slot=rare.slot))
        data.fields[names.index(URL)] = field
    return Wrapper(data, wrapper.name)


def _first_link(nodes: Sequence[Node]) -> str:
    links = (node.get("href") or "" for top in nodes for node in top.walk() if node.tag == "a")
    return next((one for one in links if one and not one.startswith(_NO_PAGE)), "")


def check_count(wrapper: Wrapper, readings: Collection[Reading]) -> None:
    """Raise a doubt if the wrapper finds other records than those that it was made for."""
    chosen, found = wrapper.data.learned.records, sum(len(one.records) for one in readings)
    is_whole = not any(one.misfit for one in readings)
    if wrapper.data.records == "list" and is_whole and abs(found - chosen) > MISCOUNT * chosen + 1:
        doubt(
            f"that the wrapper takes the right records: the list has {chosen}, and it finds"
            f" {found}. Look at them with --report FILE, or pick another list with --region N"
        )
