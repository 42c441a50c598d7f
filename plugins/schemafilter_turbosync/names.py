"""What a field's name says, and what to call a column."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from schemafilter import SourceField
from schemafilter_turbosync.datatypes import type_of

_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W\d_]+")
_EMPTY_WORDS = frozenset(
    {"col", "column", "field", "text", "value", "item", "data", "attr", "unnamed", "var", "cell"}
)
"""What programs call a field when they have no name for it."""


def name_words(name: str) -> frozenset[str]:
    """Return the telling words of a name or label, cut short so that plurals meet."""
    words = (word.lower() for word in _WORD.findall(name))
    return frozenset(word.rstrip("s")[:6] for word in words if _is_telling(word))


def column_name(fields: Sequence[SourceField]) -> str:
    """Return the name that most sources use, or else the data type, or else just "text"."""
    votes: Counter[str] = Counter()
    for field in fields:
        if name_words(field.name):
            votes[re.sub(r"_\d$", "", field.name) if len(fields) > 1 else field.name] += 3
        if name_words(field.label):
            # A label without a colon, such as "by", is seldom a noun.
            votes["_".join(re.findall(r"[^\W_]+", field.label.lower()))] += 1 + (":" in field.label)
    if votes:
        return votes.most_common(1)[0][0]
    types = Counter(type_of(value) for field in fields for value in field.values)
    plain = fields[0].name.strip() if len(fields) == 1 else ""
    typed = (name for name, count in types.items() if name and 2 * count > types.total())
    return next(typed, plain or "text")


def _is_telling(word: str) -> bool:
    return (len(word) > 1 or not word.isascii()) and word not in _EMPTY_WORDS
