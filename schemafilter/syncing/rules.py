"""Reads a rules file: the fields that the user can describe (the paper's reference model)."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from schemafilter.errors import InputError, unknown_name
from schemafilter.files import StrPath, read_bytes
from schemafilter.syncing.patterns import PatternError, to_regex
from schemafilter.values.datatypes import DATA_TYPES
from schemafilter.values.kinds import ValueKind

FORMAT = "schemafilter-rules/1"
_EXAMPLE = 'Write [fields.price], and under it value = "$<float>"'


@dataclass(frozen=True, eq=False)
class Rule:
    """One field of a rules file."""

    name: str
    pattern: re.Pattern[str]
    """Matches a whole text. Its only group is the label, which may be missing."""
    labels: tuple[str, ...] = ()
    """As they are written."""
    value: str = ""
    """The regular expression of the value alone."""

    def label_in(self, text: str) -> str | None:
        """Return the label of a text that meets the rule ("" if it has none), or else None."""
        match = self.pattern.fullmatch(text)
        return match and (match[1] or "").strip()


def read_rules(path: StrPath, kinds: Iterable[ValueKind] = ()) -> list[Rule]:
    name = os.fspath(path)
    try:
        document = tomllib.loads(_decoded(read_bytes(path)))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"{name}: not valid TOML: {error}") from error
    if (found := document.pop("format", FORMAT)) != FORMAT:
        raise InputError(f"{name}: this release reads the format {FORMAT}, not {found!r}")
    fields = document.pop("fields", None)
    for key in document:
        raise InputError(f"{name}: {key!r} is outside [fields]. {_EXAMPLE}")
    if not fields or not isinstance(fields, dict):
        raise InputError(f"{name}: there are no rules. {_EXAMPLE}")
    types = {**{kind.name: kind.pattern for kind in kinds}, **DATA_TYPES}
    return [_rule(key, entry, types, f"{name}: rule {key!r}") for key, entry in fields.items()]


def _decoded(data: bytes) -> str:
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252")
    return re.sub("\r\n?", "\n", text)


def _rule(name: str, entry: Any, types: Mapping[str, str], where: str) -> Rule:
    if not name or name.startswith("_"):
        raise InputError(f"{where}: a column's name cannot be empty or start with _")
    for key in entry if isinstance(entry, dict) else ():
        if key not in ("label", "value"):
            raise InputError(f"{where}: {unknown_name('key', key, ('label', 'value'))}")
    if not isinstance(entry, dict) or not entry.get("value"):
        raise InputError(f"{where}: it has no value. {_EXAMPLE}")
    label = _either(entry.get("label", []), types, f"{where}, label") or "(?!)"
    value = _either(entry["value"], types, f"{where}, value")
    labelled = rf"(?:({label})(?:\s+|(?<!\w)))?"
    labels = tuple(given) if isinstance(given := entry.get("label", []), list) else (given,)
    return Rule(name, re.compile(f"{labelled}(?:{value})", re.IGNORECASE), labels, value)


def _either(given: Any, types: Mapping[str, str], where: str) -> str:
    choices = []
    for pattern in given if isinstance(given, list) else [given]:
        if not isinstance(pattern, str):
            raise InputError(f"{where}: {pattern!r} is not a pattern. Put it in quotes")
        try:
            choices.append(to_regex(pattern, types))
        except PatternError as error:
            raise InputError(f"{where} {pattern!r}, {error}") from error
    return "|".join(choices)
