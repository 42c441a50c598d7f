"""The fast path. It is the ordinary reader, with two of its steps done by selectors.

The list is cut out of the source rather than looked for in a tree (excerpts.py), and a record of a
known shape is not aligned again (shapes.py). Each hands over whatever it cannot settle.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from frostwork import UnsupportedSelector
from lxml import etree

from schemafilter.pages.load import Markup
from schemafilter.pages.nodes import TEXT, Node, read_class
from schemafilter.pages.page import Page
from schemafilter.wrapper.apply.aligner import Aligner, Match
from schemafilter.wrapper.apply.fast.excerpts import (
    Container,
    Excerpt,
    Excerpter,
    NeedsTreeError,
    Unparsed,
)
from schemafilter.wrapper.apply.fast.picks import Picker, texts_pick
from schemafilter.wrapper.apply.fast.shapes import Shapes
from schemafilter.wrapper.apply.fast.skeletons import as_attribute
from schemafilter.wrapper.apply.locating import Finder
from schemafilter.wrapper.apply.pairing import Pairer
from schemafilter.wrapper.apply.patterns import Pattern
from schemafilter.wrapper.apply.reader import Reader
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.model import Locator, WrapperFile


class Skimmer(Reader):
    """Gives what ``Reader`` gives, except that hits may lack their nodes."""

    def __init__(self, data: WrapperFile) -> None:
        super().__init__(data)
        self.finder = _SelectingFinder(data.locator, self.pattern)
        self._excerpter = Excerpter(data, self.finder.shapes) if data.records == "list" else None

    def skim(self, page: Markup | Page) -> Reading:
        if isinstance(page, Page):
            return self.read(page)
        if self._excerpter:
            with suppress(NeedsTreeError, UnsupportedSelector):
                return self.read(self._excerpter.excerpt(page))
        return self.read(page.parse())

    def pairer_for(self, page: Page) -> Pairer:
        return (_ExcerptPairer if isinstance(page, Excerpt) else Pairer)(page, self.expected)


class _SelectingFinder(Finder):
    def __init__(self, locator: Locator, pattern: Pattern) -> None:
        super().__init__(locator, pattern)
        self.shapes = Shapes()

    def containers(self, page: Page) -> list[Node]:
        return [*page.containers] if isinstance(page, Excerpt) else super().containers(page)

    def further_containers(self, page: Page, known: Sequence[Node]) -> list[Node]:
        return [] if isinstance(page, Excerpt) else super().further_containers(page, known)

    def match(self, matcher: Aligner, pattern: Pattern, nodes: Sequence[Node]) -> Match:
        top, pairer = nodes[0], matcher.pairer
        if len(nodes) > 1 or top.tag == TEXT or pattern.part.tag == TEXT:
            return super().match(matcher, pattern, nodes)
        if isinstance(top, Unparsed):
            shape, values = top.shape, top.values
        else:
            source = etree.tostring(top.element, encoding="unicode", with_tail=False)
            if not pattern.children or "&#xFFFD;" in source:  # That stands for a control character.
                return super().match(matcher, pattern, nodes)
            shape, values = self.shapes.cut(source)
        if match := self.shapes.select(pairer, pattern, top, shape, values):
            return match
        pairer.looks.clear()
        match = super().match(matcher, pattern, nodes)
        if (picker := Picker(top, shape.skeleton, values)).is_valid:
            self.shapes.remember(pairer, pattern, shape, picker, match)
        return match

    def is_unwanted(self, nodes: Sequence[Node]) -> bool:
        suspects = [one for one in nodes if not isinstance(one, Unparsed) or self._may_be(one)]
        return super().is_unwanted(suspects)

    def _may_be(self, item: Unparsed) -> bool:
        """Rule most records in without parsing them."""
        skeleton, facts, unless = item.shape.skeleton, item.shape.facts, self.locator.unless
        if "marks" not in facts:
            classes = map(as_attribute, skeleton.classes(item.values))
            has_role = any(f".{role}" in unless for one in classes for role in read_class(one)[1])
            texts = [text for pair in skeleton.texts for text in pair if text.strip()]
            facts["marks"] = has_role, texts_pick(texts)
        has_role, pick = facts["marks"]
        return bool(has_role or set(unless).intersection(pick(item.values)))


class _ExcerptPairer(Pairer):
    """The roles in the list mostly settle a question about those on the page."""

    page: Excerpt

    @cached_property
    def roles(self) -> set[str]:
        return self.page.all_roles()

    def has_roles(self, roles: frozenset[str], least: float) -> bool:
        return len(roles & self.page.roles_in_list) >= least or super().has_roles(roles, least)

    def has_tall_cells(self, group: Node | None) -> bool:
        return not isinstance(group, Container) or group.has_tall_cells
