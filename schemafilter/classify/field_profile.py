"""What the matcher sees of one field: bags of its values' words, shapes and kinds, and its name."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import log, log2
from statistics import fmean, median, pstdev
from typing import NamedTuple

from schemafilter.values.finding import spans_in
from schemafilter.values.tokens import tokens_of

MOST_VALUES = 40
"""More values change a profile little."""
HEAD = 200
"""Nor does more of a long text. A baseline keeps this much of it."""
HABIT = 0.4
"""The share of a field's values that hold a word of habit, such as "v." or "mpg"."""
TELLING = 4
"""Shorter values, such as "2" or "yes", turn up in two fields by chance."""
LONGEST_TYPED = 50
"""A longer text is more than a price or a date."""

_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W\d_]+")
_NO_NAMES = frozenset(
    {"col", "column", "field", "text", "value", "item", "data", "attr", "unnamed", "var", "cell"}
)
"""What programs call a field when they have no name for it."""
_LINK = re.compile(
    r"(?:https?|data|mailto|javascript):|\.\.?/|/\S+$|[^\s/]+/\S+\.[a-z]{3,4}$"
    r"|\S+\.(?:pdf|html?|docx?|jpe?g|png)$|\S+\?\w+=\S*$"
)
_KINDS = ("price", "date", "day", "time", "phone", "email", "rating", "availability", "code")
"""A value that is of several counts as the first."""


class FieldProfile(NamedTuple):
    bags: dict[str, Counter[str]]
    values: int
    variety: float
    """The share of different values."""
    size: float
    """The logarithm of the usual length."""
    spread: float
    """How much the lengths vary, on the same scale. Titles vary more than names do."""
    digits: float
    """The share of values that have a digit."""
    kinds: dict[str, float]
    """The share of values that are mostly a price, a date, a link or such."""


def name_words(name: str) -> frozenset[str]:
    """Return the telling words of a name or label, cut short so that plurals meet.

    >>> sorted(name_words("reviewCounts")), name_words("field_2")
    (['count', 'review'], frozenset())
    """
    words = {word.lower() for word in _WORD.findall(name)} - _NO_NAMES
    return frozenset(word.rstrip("s")[:6] for word in words if len(word) > 1 or not word.isascii())


def profile_of(values: Sequence[str]) -> FieldProfile:
    return _profile(tuple(value[:HEAD] for value in values[:MOST_VALUES]))


@lru_cache(maxsize=1 << 11)
def _profile(values: tuple[str, ...]) -> FieldProfile:
    views: dict[str, list[str]] = defaultdict(list)
    for value in values:
        tokens = tokens_of(value)
        shapes = [token.shape for token in tokens] or [""]
        for token in tokens:
            if token.kind == "a":
                views["grams"] += (token.word[:3], f"{token.word[-2:]}$")
            elif token.kind == "9":
                views["grams"].append(f"{token.word[0]}:{len(token.word)}")
        views["words"] += [token.word for token in tokens if token.kind != "."]
        views["habits"] += sorted({token.word for token in tokens if token.kind == "a"})
        views["shapes"] += [*shapes, *map(" ".join, pairwise(shapes))]
        views["edges"] += (f"^{shapes[0]}", f"{shapes[-1]}$")
        length = round(2 * log2(len(value) or 1))
        views["lengths"] += (str(length), str(length + 1))
    bags = defaultdict(Counter, {view: Counter(keys) for view, keys in views.items()})
    usual = max(HABIT * len(values), 1)
    bags["habits"] = Counter(word for word, count in bags["habits"].items() if count > usual)
    bags["texts"] = Counter(sorted({text.casefold() for text in values if len(text) >= TELLING}))
    kinds = Counter(filter(None, map(kind_of_text, values)))
    kinds["date"] += kinds["year"] // 2  # A year alone may be a short date.
    sizes = [log(len(value) + 1) for value in values]
    return FieldProfile(
        bags,
        len(values),
        len(set(values)) / max(len(values), 3),
        median(sizes),
        pstdev(sizes),
        fmean(any(map(str.isdigit, value)) for value in values),
        {kind: count / len(values) for kind, count in kinds.items() if count},
    )


def kind_of_text(text: str) -> str:
    """Return the kind of value that makes up most of a text, or "".

    >>> [kind_of_text(text) for text in ("from $4.50", "/b/7", "1854", "Walden")]
    ['price', 'link', 'year', '']
    """
    if _LINK.match(text):
        return "link"
    if [token.shape for token in tokens_of(text)] == ["year"]:
        return "year"
    found = spans_in(text) if len(text) <= LONGEST_TYPED else {}
    for kind in (kind for kind in _KINDS if kind in found):
        if 2 * sum(end - start for start, end in found[kind]) >= len(text):
            return "date" if kind == "day" else kind
    return ""
