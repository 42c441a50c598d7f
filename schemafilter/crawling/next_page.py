"""The fitted decision of which link or button leads to more of a list."""

from __future__ import annotations

from functools import cache, lru_cache
from math import exp
from pathlib import Path
from typing import TYPE_CHECKING

from schemafilter.crawling.features import Bag, Control, describe_controls, hashed
from schemafilter.files import read_document
from schemafilter.pages.page import Page

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

FORMAT = "schemafilter-next-page/1"
MODEL = Path(__file__).with_name("next_page.json")
"""A logistic model, which ``benchmarks/fit_next_page.py`` makes."""

LIKELY = 0.3
"""Below a half, because a wrong guess costs one request and a missed page loses its records."""
POSSIBLE = 0.15
"""A list that ends at a control with this probability may not be whole."""


def rank_controls(
    page: Page, registry: Registry, words: str | None = None
) -> list[tuple[float, Control]]:
    """Return the controls that possibly lead on, each with its probability, the likeliest first.

    ``words`` is the user's own answer: the text of the control.
    """
    controls = describe_controls(page, registry)
    if words is not None:
        return [(1.0, item) for item in controls if item.text.casefold() == words.casefold()]
    scores = (sum(map(_score, control.bags)) for control in controls)
    ranked = zip((1 / (1 + exp(-score)) for score in scores), controls, strict=True)
    return sorted((pair for pair in ranked if pair[0] >= POSSIBLE), key=lambda pair: -pair[0])


@lru_cache(maxsize=10_000)  # The pages of a list repeat most of their links.
def _score(bag: Bag) -> float:
    weights = _weights()
    return sum(weights[bucket] * value for bucket, value in hashed(bag).items())


@cache
def _weights() -> list[float]:
    return [hundredths / 100 for hundredths in read_document(MODEL, FORMAT)["weights"]]
