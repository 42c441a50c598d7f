"""Chooses between rival ways to read a column, such as day first and month first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from schemafilter import Convention

ENOUGH = 0.8
"""The share of a column that must fit: room for the odd "N/A" or "Call us", and no more."""

WORTH_A_WARNING = 0.5
"""If more than this share fits, the user probably expected the column to be typed."""


class Ambiguous(ValueError):
    """The column could be typed, but not without a guess."""


def choose(
    rivals: Sequence[Convention], texts: Sequence[str], usual: Convention | None = None
) -> Convention | None:
    """Return the reading that the values call for; ``usual`` wins where they fit several."""
    results = {one: [one.parse(text) for text in texts] for one in rivals}
    fitting = {one: sum(value is not None for value in results[one]) for one in rivals}
    readable = sum(
        any(value is not None for value in row) for row in zip(*results.values(), strict=True)
    )
    if readable <= WORTH_A_WARNING * len(texts):
        return None
    best = max(rivals, key=lambda one: (fitting[one], one == usual))
    for rival in rivals:
        for text, ours, theirs in zip(texts, results[best], results[rival], strict=True):
            if ours is None and theirs is not None:
                raise Ambiguous(f"it mixes formats: {text!r} is not {best.name}, as others are")
            if ours != theirs and fitting[rival] == fitting[best] and best != usual and theirs:
                raise Ambiguous(f"{text!r} could be {best.name} or {rival.name}")
    if fitting[best] < ENOUGH * len(texts):
        misfit = texts[results[best].index(None)]
        count = len(texts) - fitting[best]
        raise Ambiguous(f"{count} of {len(texts)} values, such as {misfit!r}, are not {best.name}")
    return best


def agreed(name: str, *rivals: Convention) -> Convention:
    """Return the reading that takes only the values on which the rivals do not differ."""

    def parse(text: str) -> Any:
        values = [value for one in rivals if (value := one.parse(text)) is not None]
        return values[0] if values and values.count(values[0]) == len(values) else None

    return Convention(name, parse)
