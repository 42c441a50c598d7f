"""Keeps a spreadsheet from running a cell of a CSV file as a formula."""

from __future__ import annotations

import re

_OPENS_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")

# Dashes, signed amounts and phone numbers can name no function and no other cell.
_HARMLESS = re.compile(
    r"""[+-]+
      | [+-]\ ?[($€£¥.,]?\ ?\d [\d\ \xa0().,/-]*
        (?: [%$€£¥°] | [eE][+-]?\d+ | \ (?:x|ext\.?)\ ?\d+ )?
        (?: \ ?°?[^\W\d_]{1,8} )?""",
    re.VERBOSE,
)


def guard(text: str) -> str:
    """Put an apostrophe before text that would run: ``=1+1`` becomes ``'=1+1``."""
    if _OPENS_FORMULA.match(text) and not _HARMLESS.fullmatch(text):
        return "'" + text
    return text


def unguard(text: str) -> str:
    """Undo ``guard``."""
    return text[1:] if text.startswith("'") and guard(text[1:]) == text else text
