"""What a field's name says, and what to call a column."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from schemafilter import SourceField, name_words
from schemafilter_turbosync.datatypes import type_of

_ORDINALS = frozenset({"first", "second", "third", "middle", "last"})
"""Names that differ only in these, as first_name and last_name do, may be parts of one field."""


def says_more(name: str, other: str) -> bool:
    """Whether a name marks its field as another thing than the field before it."""
    return not name_words(name) <= name_words(other) | _ORDINALS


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
