"""The one guard on what a command writes, so that a slip after ``-o`` costs nothing."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from schemafilter.errors import InputError
from schemafilter.files import StrPath, read_json

REPORT_OPENING = "<!doctype html>\n<!-- schemafilter report -->\n"

_OWN_KINDS = ("wrapper", "tree", "baseline", "report", "JUnit file")
"""An output of one of these kinds replaces only its like, and no other output replaces one."""
_FORMAT = re.compile(r"schemafilter-(wrapper|tree|baseline)/")
_OPENS_WITH_FORMAT = re.compile(r'\s*\{\s*"format"\s*:\s*"([^"]*)"')
_SNIFFED_BYTES = 4096
_LARGEST_DOCUMENT = 1 << 26
"""Bytes. A larger file is judged by its opening alone, since it may be gigabytes of records."""


class Output(NamedTuple):
    path: StrPath | None
    kind: str
    """Such as "wrapper" or "records"."""
    flag: str = "-o"


def guard_outputs(*outputs: Output, inputs: Iterable[StrPath | None] = ()) -> None:
    """Raise InputError if an output would replace an input, another output or a foreign file."""
    taken: dict[str, Output] = {}
    for output in outputs:
        if output.path is None or (output.path == "-" and output.kind not in _OWN_KINDS):
            continue
        name, advice = os.fspath(output.path), f"Give {output.flag} another name"
        if name == "-":
            raise InputError(f"a {output.kind} is a file, not standard output. {advice} than -")
        if taken.setdefault(os.path.realpath(name), output) is not output:
            raise InputError(f"{name}: it is named twice. {advice}")
        if os.path.isdir(name):
            raise InputError(f"{name}: this is a folder, and the {output.kind} is one file")
    existing = [one for path, one in taken.items() if os.path.isfile(path)]
    for given in filter(None, inputs) if existing else ():
        for output in existing:
            if os.path.isfile(given) and os.path.samefile(given, output.path or ""):
                raise _refusal(output, "one of the inputs")
    for output in existing:
        found = kind_of_file(output.path or "")
        if found not in (output.kind, "empty") and (found or output.kind in _OWN_KINDS):
            raise _refusal(output, f"no {output.kind}" + (f" but a {found}" if found else ""))


def kind_of_file(path: StrPath) -> str | None:
    """Return "empty", or the kind of a file that the project wrote, even if an edit broke it."""
    try:
        with open(path, "rb") as stream:
            head = stream.read(_SNIFFED_BYTES)
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: cannot read it ({error.strerror})") from error
    start = re.sub("[\0\r]", "", head.decode("ascii", "ignore"))  # Whatever editor saved it.
    if not head.strip():
        return "empty"
    if start.startswith(REPORT_OPENING):
        return "report"
    if start.startswith("<") and "<testsuite" in start:
        return "JUnit file"
    found = _FORMAT.match(_format_of(path, start))
    return found[1] if found else None


def _format_of(path: StrPath, start: str) -> str:
    if opening := _OPENS_WITH_FORMAT.match(start):
        return opening[1]
    # A tool that sorts keys puts the format anywhere.
    is_one_object = start.lstrip().startswith("{") and "}\n{" not in start
    if is_one_object and os.path.getsize(path) <= _LARGEST_DOCUMENT:
        with suppress(InputError):
            return str(read_json(path).get("format"))
    return ""


def _refusal(output: Output, what: str) -> InputError:
    return InputError(
        f"{os.fspath(output.path or '')}: the {output.kind} would overwrite this file, which is "
        f"{what}. Give {output.flag} another name"
    )


def is_folder(output: StrPath | None) -> bool:
    """Whether ``-o`` names a folder, as ``out/`` does even before it exists."""
    return output is not None and (
        os.fspath(output).endswith(("/", os.sep)) or os.path.isdir(output)
    )
