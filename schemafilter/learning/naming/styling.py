"""Tells the classes that style an element from those that name it, by how the page uses them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable

from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page

OWN = 0.7
"""A class that names a field has this share of its uses on that field."""
MANY_CLASSES = 3
"""From this many on one element, most classes are utilities, and only the first may be a name."""

_STEP_OF_A_SCALE = re.compile(r"([A-Za-z]+)-(?:[a-z]*\d[\d.]*|x*[sl]|sm|md|lg)")


class ClassUsage:
    """How some pages use their classes.

    A styling class is shared by things that have nothing else in common (``teal``), belongs to a
    scale (``leading-none`` beside ``leading-5``), or is one of a heap on its element.
    """

    def __init__(self, pages: Iterable[Page]) -> None:
        self._uses = Counter(name for page in pages for node in page.order for name in node.classes)
        steps = map(_STEP_OF_A_SCALE.fullmatch, self._uses)
        self._scales = {step[1] for step in steps if step}

    def styling(self, elements: Collection[Node]) -> set[str]:
        """Return the styling classes among those of one field's elements."""
        here = Counter(name for node in elements for name in node.classes)
        found = {
            name
            for name, count in here.items()
            if count < OWN * self._uses[name] or name.partition("-")[0] in self._scales
        }
        shared = frozenset(found)
        for classes in {node.classes for node in elements}:
            if len(classes) >= MANY_CLASSES and 2 * len(shared.intersection(classes)) >= len(
                classes
            ):
                found.update(classes[1:])
        return found
