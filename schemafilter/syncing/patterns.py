"""The pattern language of a rules file, such as ``(Our|List)? Price:`` or ``$<float>``."""

from __future__ import annotations

import re
from collections.abc import Mapping

from schemafilter.errors import unknown_name
from schemafilter.values.datatypes import DATA_TYPES

_PART = re.compile(
    r"<(?P<type>\w+)>|(?P<repeat>[?*+]|\{\d{1,4}(?:,\d{0,4})?\})|(?P<space>\s+)|\\(?P<escaped>.)|.",
    re.DOTALL,
)
_SPACE = r"(?:\s++|(?<!\w)|(?!\w))"
"""A space may be missing beside a mark or an absent optional part, but not between two words."""


class PatternError(ValueError):
    def __init__(self, position: int, problem: str) -> None:
        super().__init__(f"character {position + 1}: {problem}")


def to_regex(pattern: str, types: Mapping[str, str] = DATA_TYPES) -> str:
    """Translate a pattern to a regular expression that captures nothing."""
    if not pattern.strip():
        raise PatternError(0, "the pattern is empty")
    parts: list[str] = []
    groups: list[tuple[int, int]] = []
    """Where each open bracket stands in the pattern, and in ``parts``."""
    endless = False
    """Whether the last part can already be of any length; repeating it could take for ever."""
    for part in _PART.finditer(pattern):
        at, text = part.start(), part[0]
        if part["repeat"]:
            if not parts or parts[-1] in ("(?:", "|", _SPACE):
                raise PatternError(at, f"nothing to repeat. For the mark itself, write \\{text}")
            if endless and text != "?":
                raise PatternError(at, "this part is of any length already, and cannot be repeated")
            low, _, high = text.strip("{}").partition(",")
            if high and int(high) < int(low):
                raise PatternError(at, f"{text} runs backwards")
            parts[-1] = f"(?:{parts[-1]}){text}"
            endless |= text in "*+"
            continue
        endless = text == "<text>"
        if text == "(":
            groups.append((at, len(parts)))
            parts.append("(?:")
        elif text == ")":
            if not groups:
                raise PatternError(at, "this ) closes nothing. For the mark itself, write \\)")
            first = groups.pop()[1]
            endless = any(DATA_TYPES["text"] in inner for inner in parts[first:])
            parts[first:] = ["".join(parts[first:]) + ")"]
        else:
            parts.append(_plain(part, types))
    if groups:
        raise PatternError(groups[-1][0], "this ( is not closed. For the mark itself, write \\(")
    return f"(?:{''.join(parts)})"


def _plain(part: re.Match[str], types: Mapping[str, str]) -> str:
    if name := part["type"]:
        if name not in types:
            raise PatternError(part.start(), str(unknown_name("type", name, types)))
        return f"(?:{types[name]})"
    if part[0] == "<":
        raise PatternError(part.start(), "this < is not closed. For the mark itself, write \\<")
    if part["space"]:
        return _SPACE
    return "|" if part[0] == "|" else re.escape(part["escaped"] or part[0])
