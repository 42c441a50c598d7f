"""Lets plugins' features choose how names are spelled."""

from __future__ import annotations

from collections.abc import Container, Sequence

from schemafilter.classify.decisions import Scorer, measure
from schemafilter.plugin.parts import Feature

STEP = 0.1
"""In log-odds, how far each spelling is behind the one before it. Any evidence outweighs it."""


def spellings(name: str, label: str = "") -> list[str]:
    """Return the ways to write a name, the usual one first.

    >>> spellings("old_price", "Was:")
    ['old_price', 'oldPrice', 'OldPrice', 'old-price', 'Old price', 'Old Price', 'OLD_PRICE', 'Was']
    """
    first, *rest = words = name.split("_")
    ways = [
        name,
        first + "".join(map(str.capitalize, rest)),
        "".join(map(str.capitalize, words)),
        "-".join(words),
        " ".join(words).capitalize(),
        " ".join(words).title(),
        name.upper(),
        label.strip(" :：_"),
    ]
    return list(dict.fromkeys(filter(None, ways)))


def respelled(name: str, label: str, features: Sequence[Feature], taken: Container[str]) -> str:
    """Return the spelling that the features with ``of="name"`` like best."""
    free = [one for one in spellings(name, label) if one == name or one not in taken]
    rows = [{"unusual": at, **measure(one, features)} for at, one in enumerate(free)]
    return Scorer({"unusual": -STEP}).joined_by(features).rank(free, rows)[0].candidate
