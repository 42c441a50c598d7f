"""``export``: a wrapper in a form that other tools use."""

from __future__ import annotations

import logging

from schemafilter.checks.verdict import printable
from schemafilter.errors import unknown_name
from schemafilter.exporting.to_frostwork import to_frostwork
from schemafilter.exporting.to_jsonschema import to_jsonschema
from schemafilter.exporting.to_parsel import to_parsel
from schemafilter.exporting.to_selectors import to_css, to_xpath
from schemafilter.files import StrPath, write_text
from schemafilter.outputs import Output, guard_outputs
from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")

TARGETS = {
    "parsel": to_parsel,
    "frostwork": to_frostwork,
    "css": to_css,
    "xpath": to_xpath,
    "jsonschema": to_jsonschema,
}


def export(
    wrapper: StrPath | Wrapper,
    *,
    to: str,
    output: StrPath | None = None,
) -> str:
    """Return a wrapper as "parsel", "frostwork", "css", "xpath" or "jsonschema".

    It is also written to ``output``. What the export does not express is logged.
    """
    if to not in TARGETS:
        raise unknown_name("export", to, TARGETS)
    guard_outputs(Output(output, "export"))
    wrapper = wrapper if isinstance(wrapper, Wrapper) else Wrapper.load(wrapper)
    text, limits = TARGETS[to](wrapper.data)
    if output is not None:
        write_text(output, text)
    for limit in limits:
        log.info("not expressed: %s", printable(limit))
    return text
