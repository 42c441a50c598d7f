"""What can be told from a single value, in any field of any site."""

from __future__ import annotations

import re

from schemafilter.values.datatypes import DATA_TYPES
from schemafilter.values.finding import spans_of, whole_kind
from schemafilter.values.labels import split_label

MARKUP = re.compile(
    r"""</[a-zA-Z][\w:-]*\s*> | <[a-zA-Z][\w:-]*\s+[\w:-]+\s*= | <(?:br|hr|p|li|b|i|div|span)\s*/?>
      | <!-- | <!\[CDATA | &(?:amp|lt|gt|quot|apos|nbsp|[lr][sd]quo|[mn]dash|hellip|euro|pound
                              |copy|reg|[a-zA-Z](?:acute|grave|uml)|\#\d+|\#x[\da-fA-F]+);
      | \\u[\da-fA-F]{4} | \\x[\da-f]{2} | ^b['"].*['"]$
      | \bfunction\s*\w*\([^()]*\)\s*\{ | \{\s*[a-z-]+\s*:[^{}]{1,80};""",
    re.VERBOSE,
)
"""Tags, entities, escapes, and the text of scripts and styles."""

# How cp1252 or Latin-1 shows the bytes that continue a UTF-8 character.
_TAIL = "[\x80-\xbf" + bytes(range(0x80, 0xA0)).decode("cp1252", "ignore") + "]"
MOJIBAKE = re.compile(
    rf"\ufffd|[\x80-\x9f]|[ÂÃÄÅÎÐÑ×ØÙ]{_TAIL}|[à-ð]{_TAIL}{{2}}|â€|Â(?: |$)|√[©®†°º∂§±≥]|‚Ä"
)
"""UTF-8 that was read in a legacy encoding, or the other way round."""

PLACEHOLDER = re.compile(
    r"""null | none | nil | nan | undefined | n/a | \[object\ \w+\] | \{\{.*\}\} | \$\{.*\}
      | loading\W* | (?:sign|log)\ ?in\b.{0,24}
      | (?:read|see|view|show|learn)\ (?:more|all|details)\W* | click\ here\W*
      | add\ to\ (?:cart|basket|bag)""",
    re.VERBOSE | re.IGNORECASE,
)
"""What a program prints for a missing value, and the text of buttons."""

_CLOCKED = re.compile(rf"\b\d\d?[/:]\d\d?\b|^(?:{DATA_TYPES['year']}|1\d{{9}}(?:\d{{3}})?)$")
"""Beside a date, what changes with the clock: a time, a year, or the seconds since 1970."""


def label_of(text: str) -> str | None:
    """``Price`` for ``Price: $4.50``."""
    return split_label(text)[0] or None


def is_date(text: str) -> bool:
    return len(text) <= 48 and bool(_CLOCKED.search(text) or spans_of("day", text))


def is_amount(text: str) -> bool:
    """A price or a number, with little else than a unit."""
    spans = spans_of("price", text) or spans_of("number", text)
    return len(spans) == 1 and max(spans[0][0], len(text) - spans[0][1]) <= 4


def is_zero_price(text: str) -> bool:
    return not re.search("[1-9]", text) and "0" in text and whole_kind(text) == "price"


def plain(name: str) -> str:
    """A name without its case and punctuation: ``Sale Price`` is ``sale_price``."""
    return "".join(filter(str.isalnum, name.casefold()))
