"""The words beside a value that say what it is: a label before it, or a unit after it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

LONGEST_LABEL = 40
"""Characters. Longer constant text is a sentence, not the name of a value."""

LABEL = re.compile(rf"[\W_]*([^\W\d_][^:：]{{0,{LONGEST_LABEL}}}?)\s*[:：](?!//|\d\d\b)")
"""Words up to a colon, unless that is an address's or a clock's. The group is the words."""

_COUNT = re.compile(r"\(?[\d.,]+[km+]? ([^\W\d]{3,}?)(?:s|\(s\))?\)?", re.IGNORECASE)


def split_label(text: str) -> tuple[str, str]:
    """Return a text's label, which may be empty, and its value.

    >>> split_label("Price:$4"), split_label("Opens 10:30")
    (('Price', '$4'), ('', 'Opens 10:30'))
    """
    found = LABEL.match(text)
    value = text[found.end() :].strip() if found else ""
    return (found[1], value) if found and value else ("", text)


def unit_of(values: Sequence[str]) -> str:
    """What most of the values count, in the singular: "review" for "12 reviews"."""
    units = Counter(found[1].lower() for value in values if (found := _COUNT.fullmatch(value)))
    return next((unit for unit, count in units.most_common(1) if 2 * count > len(values)), "")
