"""``export``: a wrapper in a form that other tools use."""

from __future__ import annotations

import logging

from schemafilter.checks.verdict import printable
from schemafilter.doubts import doubt
from schemafilter.errors import unknown_name
from schemafilter.exporting.specimen import selectors_from_template
from schemafilter.exporting.to_frostwork import to_frostwork
from schemafilter.exporting.to_jsonschema import to_jsonschema
from schemafilter.exporting.to_parsel import to_parsel
from schemafilter.exporting.to_selectors import to_selectors
from schemafilter.files import StrPath, write_text
from schemafilter.outputs import Output, guard_outputs
from schemafilter.wrapper.model import Branch, Compiled, WrapperFile
from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")

TARGETS = ("parsel", "frostwork", "css", "xpath", "jsonschema")


def export(wrapper: StrPath | Wrapper, *, to: str, output: StrPath | None = None) -> str:
    """Return a wrapper as "parsel", "frostwork", "css", "xpath" or "jsonschema".

    It is also written to ``output``. A field that the export cannot express raises ``InputError``.
    What it leaves to your code, such as tidying spaces, is logged.
    """
    if to not in TARGETS:
        raise unknown_name("export", to, TARGETS)
    guard_outputs(Output(output, "export"))
    wrapper = wrapper if isinstance(wrapper, Wrapper) else Wrapper.load(wrapper)
    data = wrapper.data
    if to == "jsonschema":
        text, limits = to_jsonschema(data)
    elif to == "parsel":
        text, limits = to_parsel(data, _selectors_of(data), wrapper.registry)
    elif to == "frostwork":
        text, limits = to_frostwork(data, _selectors_of(data))
    else:
        text, limits = to_selectors(data, _selectors_of(data), to)
    if output is not None:
        write_text(output, text)
    for limit in limits:
        log.info("not expressed: %s", printable(limit))
    return text


def _selectors_of(data: WrapperFile) -> Compiled:
    if data.locator.embedded:
        return Compiled(digest="", needs="plain tree", record=Branch())
    if (form := data.selectors()) is None:
        doubt("that the selectors are right: they were tried on no page. Learn the wrapper again")
        return selectors_from_template(data)
    for field in data.fields:
        slots = {inner.slot for inner in field.walk()} | {way.slot for way in field.select}
        if not slots.isdisjoint(form.inexact):
            said = f"of {printable(field.name)}: no selector gave all of its learned values"
            doubt(said, field=field.name)
    return form
