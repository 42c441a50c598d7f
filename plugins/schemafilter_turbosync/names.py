"""What a field's name says, and what to call a column."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from schemafilter import SourceField
from schemafilter_turbosync.datatypes import type_of

_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W\d_]+")
_EMPTY_WORDS = frozenset(
    {"col", "column", "field", "text", "value", "item", "data", "attr", "unnamed", "var", "cell"}
)
"""What programs call a field when they have no name for it."""
_ORDINALS = frozenset({"first", "second", "third", "middle", "last"})
"""Names that differ only in these, as first_name and last_name do, may be parts of one field."""
STEM = 3
"""Words that begin with this many equal letters may be akin, as "beds" and "bedrooms" are."""


def name_words(name: str) -> frozenset[str]:
    """Return the telling words of a name or label, cut short so that plurals meet."""
    words = (word.lower() for word in _WORD.findall(name))
    return frozenset(word.rstrip("s")[:6] for word in words if _is_telling(word))


def says_more(name: str, other: str) -> bool:
    """Whether a name marks its field as another thing than the field before it."""
    return not name_words(name) <= name_words(other) | _ORDINALS


def stems(field: SourceField) -> frozenset[str]:
    return frozenset(word[:STEM] for word in name_words(field.name) | name_words(field.label))


def column_name(fields: Sequence[SourceField]) -> str:
    """Return the name that most sources use, or else the data type, or else just "text".

    A recut field counts less, since a name such as "details" may have meant the whole.
    """
    votes: dict[str, float] = defaultdict(float)
    for field in fields:
        if name_words(field.name):
            name = re.sub(r"_\d$", "", field.name) if len(fields) > 1 else field.name
            if field.is_recut and len(fields) > 1:  # "details.phone" was cut from "details".
                name = name.rpartition(".")[2]
            votes[name] += 2.5 if field.is_recut else 3
        if name_words(field.label):
            # A label without a colon, such as "by", is seldom a noun.
            votes["_".join(re.findall(r"[^\W_]+", field.label.lower()))] += 1 + (":" in field.label)
    if votes:
        return max(votes, key=votes.__getitem__)
    types = Counter(type_of(value) for field in fields for value in field.values)
    plain = fields[0].name.strip() if len(fields) == 1 else ""
    typed = (name for name, count in types.items() if name and 2 * count > types.total())
    return next(typed, plain or fields[0].kind or "text")


def _is_telling(word: str) -> bool:
    return (len(word) > 1 or not word.isascii()) and word not in _EMPTY_WORDS
