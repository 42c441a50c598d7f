"""Finds the words that may be labels: the paper's colon rule, held to what a column repeats."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from schemafilter_turbosync.datatypes import type_of

Label = tuple[str, ...]
Cells = Sequence[Sequence[str]]
"""The words of each value of one field."""

LONGEST = 4
"""Words in a label; "Date of first publication:" is about as long as they come."""
USUAL = 0.3
"""The share of values that repeat a label. It is missing wherever its own value is."""
NEARLY_ALL = 0.9
"""The share that must start with a word before it counts as a label without a colon."""
SEEN_OFTEN = 0.1
"""The share of strings that repeat a label, where each has only some of the fields."""
_LABEL_OR_WORD = re.compile(r"[^\s,;|，；、:：]+(?:[:：](?!//))?|[,;|，；、]")


def leading_labels(columns: Sequence[Cells]) -> list[Label]:
    """Return the label that each field's values start with, or ()."""
    endings = {
        word
        for cells in columns
        for word, count in Counter(cell[-1] for cell in cells if len(cell) > 1).items()
        if count >= max(2, USUAL * len(cells))
    }
    # A word that often ends a value, such as a unit, was broken off the field before.
    return [
        () if len(label) == 1 and label[0] in endings else label
        for label in map(_leading_label, columns)
    ]


def _leading_label(cells: Cells) -> Label:
    filled = [cell for cell in cells if cell]
    starts = Counter(_up_to_colon(cell) for cell in filled)
    del starts[()]
    for label, count in starts.most_common(1):
        # If its last word also comes after other words, those are a common value and no label.
        steady = count >= NEARLY_ALL * sum(label[-1] in cell for cell in filled)
        if count >= max(2, USUAL * len(filled)) and steady and _is_wording(label):
            return label
    firsts = Counter(cell[0] for cell in filled if len(cell) > 1)
    for word, count in firsts.most_common(1):
        varied = len({cell[1] for cell in filled if len(cell) > 1}) > 2
        varied |= all(type_of(" ".join(cell[1:])) == "price" for cell in filled)
        wholes = (type_of(" ".join(cell).replace(" ,", ",")) for cell in filled)
        varied &= {"price", "date"}.isdisjoint(wholes)  # As "CHF 5" and "May 4, 2024" are.
        if count >= NEARLY_ALL * len(filled) and varied and word.rstrip(".").isalpha():
            return (word,)
    return ()


def inner_labels(cells: Cells, known: set[Label], share: float = USUAL) -> set[Label]:
    """Return the labels that recur inside the values. ``known`` ones start a field elsewhere."""
    filled = [cell for cell in cells if cell]
    bare = {label[0] for label in known if len(label) == 1}
    counts = Counter(run for cell in filled for run in set(_runs(cell, bare)))
    usual = {run for run, count in counts.items() if count >= max(2, share * len(filled))}
    found = set()
    for last in {run[-1] for run in usual}:
        steady = [r for r in usual if r[-1] == last and counts[r] >= NEARLY_ALL * counts[(last,)]]
        # Fixed words before a label may end the value before it. A label starts with a capital.
        found.add(min(steady, key=lambda r: (r not in known, not r[0][0].isupper(), len(r))))
    return found


def labels_in(texts: Sequence[str]) -> list[str]:
    """Return the labels that recur anywhere in the texts, with or without a space after them.

    >>> labels_in(["Ran,Year:1985", "Year: 1950, Rashomon: a film"])
    ['Year:']
    """
    found = inner_labels([_LABEL_OR_WORD.findall(text) for text in texts], set(), SEEN_OFTEN)
    return sorted(" ".join(label) for label in found if label[0][0].isalpha())


def _up_to_colon(cell: Sequence[str]) -> Label:
    for count, word in enumerate(cell[:LONGEST], 1):
        if word.endswith(":"):
            return tuple(cell[:count])
    return ()


def _runs(cell: Sequence[str], bare: set[str]) -> Iterator[Label]:
    for end, word in enumerate(cell, 1):
        if word.endswith((":", "：")):
            runs = (tuple(cell[start:end]) for start in range(max(0, end - LONGEST), end))
            yield from (run for run in runs if _is_wording(run) or len(run) == 1)
        elif word in bare:
            yield (word,)


def _is_wording(label: Label) -> bool:
    return label[0][0].isalpha() and all(word.rstrip(".").isalpha() for word in label[:-1])
