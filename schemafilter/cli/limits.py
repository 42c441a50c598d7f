"""The options that set how large a page may be."""

from __future__ import annotations

import re
from functools import wraps
from typing import Any

import click

from schemafilter.cli.options import Command

_AMOUNT = re.compile(r"([0-9][0-9,_]*)\s*([kmg]?)(?:i?b)?", re.IGNORECASE)


def _size(text: str) -> int:
    found = _AMOUNT.fullmatch(text.strip())
    if found is None:
        raise ValueError(f"{text!r} is not a size such as 500000 or 200M")
    return int(re.sub("[,_]", "", found[1])) << 10 * " kmg".index(found[2].lower() or " ")


_LIMITS = {
    "page_bytes": (_size, "SIZE", "Refuse a larger page. Default: 64M."),
    "unpacked_bytes": (_size, "SIZE", "Refuse a page that unpacks to more. Default: 64M."),
    "depth": (int, "N", "Refuse a page that is nested deeper. Default: 512."),
    "elements": (int, "N", "Refuse a page with more elements. Default: 1000000."),
}


def with_limits(command: Command) -> Command:
    """Add the ``--max-...`` options, and pass the command their ``limits``."""

    @wraps(command)
    def gather(**options: Any) -> Any:
        from schemafilter.pages.limits import Limits

        given = {name: options.pop(f"max_{name}") for name in _LIMITS}
        limits = Limits(**{name: value for name, value in given.items() if value is not None})
        return command(limits=limits, **options)

    for name, (kind, metavar, text) in reversed(_LIMITS.items()):
        click.option(f"--max-{name.replace('_', '-')}", type=kind, metavar=metavar, help=text)(
            gather
        )
    return gather
