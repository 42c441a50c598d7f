"""The words that every page puts around a value, as in "Reviews of Walden | Bookshop"."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import takewhile

from schemafilter.learning.asked.candidates import SHORT, Candidate
from schemafilter.learning.asked.cuts import cut_by

FEWEST_VALUES = 3
"""Fewer different values may well begin or end alike by chance."""


def with_affixes_cut(
    by_record: Sequence[Sequence[Candidate]], spot_of: Callable[[int, Candidate], Hashable]
) -> list[list[Candidate]]:
    """Mark the candidates that have fixed words around them, and add each without those."""
    by_spot: dict[Hashable, dict[int, Candidate]] = defaultdict(dict)
    for number, candidates in enumerate(by_record):
        for one in candidates:
            if not (one.items or (one.way and one.way.cut)) and len(one.value) <= SHORT:
                by_spot[spot_of(number, one)].setdefault(number, one)
    result = [list(candidates) for candidates in by_record]
    for found in by_spot.values():
        if len(found) == len(by_record) and (pattern := _pattern([*found.values()])):
            for number, one in found.items():
                if cut := cut_by(one, pattern):
                    one.has_affix, cut.is_core, cut.kept = True, True, one.kept
                    result[number].append(cut)
    return result


def _pattern(candidates: Sequence[Candidate]) -> str:
    values = [text.split(" ") for text in {one.value for one in candidates}]
    if len(values) < FEWEST_VALUES:
        return ""
    before, after = _shared(values), _shared([words[::-1] for words in values])[::-1]
    # A number that all share, such as a year, is a part of the value.
    before, after = (words * any(map(_is_wording, words)) for words in (before, after))
    if not (before or after) or len(before) + len(after) >= min(map(len, values)):
        return ""
    opening, ending = re.escape(" ".join(before)), re.escape(" ".join(after))
    return rf"^{opening}\s*(.+?)[\s,]*{ending}$"


def _is_wording(word: str) -> bool:
    return not any(map(str.isdigit, word))


def _shared(values: Sequence[Sequence[str]]) -> list[str]:
    columns = zip(*values, strict=False)
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns)]
