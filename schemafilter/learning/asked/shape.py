"""Whether the page as a whole answers the asked names, so that no list is looked for."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean

from schemafilter.learning.asked.assignment import Assigned

PLAINLY_A_PAGE = 0.6

_ON_ANY_PAGE = ("title", "link", "image", "prose")
"""A page of a list has a title, an address, a picture and a description too."""


def is_plainly_a_page(assigned: Sequence[Assigned]) -> bool:
    telling = [one.probability for one in assigned if one.asked.form not in _ON_ANY_PAGE]
    return bool(telling) and fmean(telling) > PLAINLY_A_PAGE
