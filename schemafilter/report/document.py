"""What all reports share: one file, with its style and script inside, and page text as text."""

from __future__ import annotations

import logging
import os
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from schemafilter.checks.verdict import counted
from schemafilter.files import StrPath, write_text
from schemafilter.outputs import REPORT_OPENING, Output, guard_outputs
from schemafilter.values.controls import without_controls

log = logging.getLogger("schemafilter")

COLOURS = 12
"""How many colours report.css has. More than this could not be told apart."""
LONGEST_TEXT = 600
"""Characters of one value. It is enough to judge the value, and keeps the file small."""


def write_report(path: StrPath, template: str, **content: Any) -> None:
    guard_outputs(Output(path, "report", "--report"))
    write_text(path, REPORT_OPENING + _templates().get_template(template).render(content))
    log.info("Wrote the report to %s", os.fspath(path))


def colour(number: int) -> str:
    """Return the CSS class of the nth colour."""
    return f"c{number % COLOURS}"


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("schemafilter.report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_legible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style, script = _asset("report.css"), _asset("report.js") + _asset("correct.js")
    # Escaping is the first fence. With this policy, markup that got past it could still do nothing.
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(style)}; "
        f"script-src {_digest(script)}; base-uri 'none'; form-action 'none'"
    )
    environment.globals.update(style=style, script=script, policy=policy, colour=colour)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(counted=counted, percent=_percent)
    return environment


def _asset(name: str) -> Markup:
    return Markup(files("schemafilter.report").joinpath("templates", name).read_text("utf-8"))


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _legible(value: object) -> object:
    """Cut a long text, and show control characters rather than let them hide or reorder it."""
    if not isinstance(value, str) or isinstance(value, Markup):
        return value
    text = value if len(value) <= LONGEST_TEXT else value[: LONGEST_TEXT - 1] + "…"
    return without_controls(text)


def _percent(share: float) -> str:
    """Rounding must not turn "nearly all" into "all", nor "a few" into "none"."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"
