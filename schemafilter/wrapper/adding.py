"""Adds a field that the user's own selector reads, or points an old field at one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from copy import deepcopy

from msgspec.structs import replace

from schemafilter.errors import InputError
from schemafilter.schema.steps import Columns
from schemafilter.wrapper.columns import sources_of
from schemafilter.wrapper.editing import check_name
from schemafilter.wrapper.model import Field, Selector
from schemafilter.wrapper.validation import fault_in_selector
from schemafilter.wrapper.wrapper import Wrapper

_PSEUDO = re.compile(r"(.*?)(?:::attr\(\s*([\w:.-]+)\s*\)|::(text))?", re.DOTALL)
_XPATH = re.compile(r"\.{0,2}/|\.{1,2}$|[@(]|[\w-]+::(?!attr|text\b)|[a-z-]+\(")
_KINDS = {"href": "link", "src": "image"}


def with_fields(wrapper: Wrapper, selectors: Mapping[str, str]) -> tuple[Wrapper, list[str]]:
    """Return the changed copy, and the names under which it reads the fields, before any step."""
    data, read_as = deepcopy(wrapper.data), []
    if data.locator.embedded:
        raise InputError("these records are JSON objects, in which a selector finds nothing")
    for name, given in selectors.items():
        check_name(name)
        selector = Selector(xpath=to_xpath(given, is_list=data.records == "list"))
        if fault_in_selector(selector):
            raise InputError(f"--add {name}: {given!r} is neither CSS nor XPath")
        own = name
        while data.steps and own in [field.name for field in data.fields]:
            own += "_added"  # The steps still need the field of that name.
        attribute = selector.xpath.rpartition("@")[2]
        new = Field(name=own, slot=f"added:{own}", select=[selector])
        new = replace(new, kind=_KINDS.get(attribute, "text"))
        if data.steps:
            columns: dict[str, str | None] = {one: one for one in sources_of(data)}
            for at, step in enumerate(data.steps):  # Each of these drops what it does not name.
                if isinstance(step, Columns):
                    data.steps[at] = Columns({**step.columns, own: own})
            data.steps.append(Columns({**columns, name: own}))
        old = next((field for field in data.fields if field.name == own), None)
        new.many = old is not None and old.many and not old.fields
        data.fields = [new if field is old else field for field in data.fields] + [new] * (not old)
        read_as.append(own)
    data.learned.is_edited = True
    return Wrapper(data, wrapper.name, wrapper.registry), read_as


def to_xpath(selector: str, *, is_list: bool) -> str:
    """Translate CSS or XPath into what a wrapper keeps. In a list, it starts above the record.

    >>> to_xpath("a::attr(href)", is_list=True), to_xpath("@data-id", is_list=True)
    ('descendant::a/@href', '*/@data-id')
    """
    from cssselect import HTMLTranslator, SelectorError

    parts = _PSEUDO.fullmatch(selector.strip())
    assert parts is not None
    path, attribute, is_text = parts.groups()
    try:
        is_css = path and not _XPATH.match(path)
        xpath = HTMLTranslator().css_to_xpath(path, prefix="descendant::") if is_css else ""
    except SelectorError:
        xpath = ""
    if not xpath:
        xpath = path or "."
        if is_list and xpath.startswith("//"):
            xpath = f".{xpath}"
        elif not re.match(r"[/(]|(?!text\()[a-z-]+\(", xpath):
            xpath = f"*/{xpath}" if is_list else f"body/{xpath}"
    ending = f"/@{attribute}" if attribute else "/text()" if is_text else ""
    return f"({xpath}){ending}" if "|" in xpath and ending else xpath + ending
