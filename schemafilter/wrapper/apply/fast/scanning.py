"""Follows a wrapper's path through the source of a page, with frostwork."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from frostwork import Page as Scanner

from schemafilter.pages.nodes import read_class
from schemafilter.wrapper.model import Ancestor
from schemafilter.wrapper.selectors.css import exact_paths, step_to

START_TAG = re.compile(r"""<[^\s/>]++(?:[^>="']++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+>""")

MOST_TABLES = 3
"""In one selector. Each doubles its length, since a ``tbody`` may be written or left out."""


def scan(selectors: tuple[str, ...], source: str | bytes) -> list[list[str]]:
    """Return the matches of each selector. An element is given as its source."""
    found = _scanner(selectors).extract(source, "utf-8")
    return [found.get_all(str(at)) for at in range(len(selectors))]


@lru_cache(maxsize=256)
def _scanner(selectors: tuple[str, ...]) -> Scanner:
    scanner = Scanner()
    for at, selector in enumerate(selectors):
        scanner.field_all(str(at), selector.encode(errors="replace").decode())
    return scanner


def class_of(element: str) -> str | None:
    """Return the ``class`` attribute of an element that is given as its source."""
    start = START_TAG.match(element)
    return _class_in(start[0] if start else element)


@lru_cache(maxsize=256)
def _class_in(start_tag: str) -> str | None:
    return next(iter(scan(("body > *::attr(class)",), start_tag)[0]), None)


class Route:
    """A path from the body to the holder of the records.

    CSS cannot say all that a step can. It has no "third of these look-alikes", and it takes
    ``col-wide`` for ``col-#``. Where that matters the path is followed in legs: each ends at such a
    step, its matches are sifted here, and the next leg scans only those that are left.
    """

    def __init__(self, path: Sequence[Ancestor]) -> None:
        self.path = path
        last = path[-1].tag if len(path) > 1 else "div"
        self.around = " ".join([*(one.tag for one in path[1:-1] if one.tag != "div"), last])
        """The tags that may bear on how a record is nested."""
        self._numbered = [at for at in range(1, len(path)) if _is_numbered(path[at])]
        counted = [at for at in range(1, len(path)) if path[at].nth is not None]
        rows = [at for at, step in enumerate(path) if step.tag == "tr"][MOST_TABLES::MOST_TABLES]
        self._stops = {len(path) - 1, *counted, *(at - 1 for at in (*counted, *rows) if at > 1)}
        end = min(self._stops)
        self._stops.update(at for at in self._numbered if at > end)
        self._doubts = [at for at in self._numbered if at < end]
        self._selectors = (
            exact_paths(path[: end + 1]),
            *(exact_paths(path[: at + 1], "::attr(class)") for at in self._doubts),
        )
        self._at_any_depth = " ".join(["body", *map(step_to, path[1:])])

    def selectors(self, *, counts: bool) -> tuple[str, ...]:
        """What to ask of the page. ``counts`` also asks for look-alikes that are nested deeper."""
        return (*self._selectors, self._at_any_depth) if counts else self._selectors

    def follow(self, answers: Sequence[list[str]], page: bytes) -> list[str] | None:
        """Return the holders. None means that a tag left open may have hidden one of them."""
        found = answers[0]
        doubts = zip(self._doubts, answers[1:], strict=False)
        if all(_has_roles(one, self.path[at]) for at, classes in doubts for one in classes):
            holders = self._onward(found, sorted(self._stops))
        else:
            stops = sorted(self._stops.union(self._numbered))
            holders = self._onward(scan((exact_paths(self.path[: stops[0] + 1]),), page)[0], stops)
        if len(answers) > len(self._selectors) and len(self._stops) == 1:
            # libxml2 nests all that follows an unclosed tag one level deeper than a browser does.
            others = set(answers[-1]).difference(found)
            if any(not any(one in holder for holder in found) for one in others):
                return None
        return holders

    def _onward(self, found: list[str], stops: Sequence[int]) -> list[str]:
        found = self._sifted(found, stops[0])
        for start, end in pairwise(stops):
            leg = (exact_paths(self.path[start : end + 1], start="body > *"),)
            found = [one for outer in found for one in self._sifted(scan(leg, outer)[0], end)]
        return found

    def _sifted(self, elements: list[str], at: int) -> list[str]:
        step = self.path[at]
        if at in self._numbered:
            elements = [one for one in elements if _has_roles(class_of(one), step)]
        return elements if step.nth is None else elements[step.nth : step.nth + 1]


def _is_numbered(step: Ancestor) -> bool:
    return not step.id and any("#" in role for role in step.classes)


def _has_roles(attribute: str | None, step: Ancestor) -> bool:
    return read_class(attribute)[1].issuperset(step.classes)
