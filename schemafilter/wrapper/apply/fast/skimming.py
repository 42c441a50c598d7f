"""The fast path. It is the ordinary reader, with two of its steps done by selectors.

The list is cut out of the source rather than looked for in a tree (excerpts.py), and a record of a
known shape is not aligned again (shapes.py). Each hands over whatever it cannot settle.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from frostwork import UnsupportedSelector

from schemafilter.align.siblings import inside_of
from schemafilter.pages.attributes import INNER
from schemafilter.pages.embedded.scripts import only_scripts
from schemafilter.pages.load import Markup
from schemafilter.pages.nodes import TEXT, Node
from schemafilter.pages.page import Page
from schemafilter.plugin.lifting import lifted
from schemafilter.wrapper.apply.aligner import Aligner, Match
from schemafilter.wrapper.apply.fast.blocks import Blocks
from schemafilter.wrapper.apply.fast.excerpts import (
    Container,
    Excerpt,
    Excerpter,
    NeedsTreeError,
    Unparsed,
)
from schemafilter.wrapper.apply.fast.lifting import LOCAL, source_of
from schemafilter.wrapper.apply.fast.picks import NodesAt, Picker, texts_pick
from schemafilter.wrapper.apply.fast.shapes import Shapes
from schemafilter.wrapper.apply.fast.skeletons import Values
from schemafilter.wrapper.apply.leftovers import Leftovers
from schemafilter.wrapper.apply.locating import SHORT_TEXT, Finder, Found, marks_in
from schemafilter.wrapper.apply.pairing import Pairer
from schemafilter.wrapper.apply.patterns import Memo, Pattern, Sibling
from schemafilter.wrapper.apply.reader import Reader
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.model import Locator, WrapperFile


class Skimmer(Reader):
    """Gives what ``Reader`` gives, except that hits may lack their nodes."""

    def __init__(self, data: WrapperFile) -> None:
        super().__init__(data)
        self._excerpter = self._blocks = None
        if any(name.startswith(INNER) for one in data.template.walk() for name in one.attributes):
            return  # A selector reads an attribute from its own element only.
        self.finder = _SelectingFinder(data.locator, self.pattern)
        self.vetter.leftovers = _RememberingLeftovers(data, self.vetter.values)
        if data.records == "page":
            self._blocks = Blocks(self.pattern, self.finder.shapes)
        needs_elements = any(one.xpath for f in data.fields for one in f.select)
        if data.locator.paths and LOCAL.issuperset(data.lifts) and not needs_elements:
            self._excerpter = Excerpter(data, self.finder.shapes)

    def skim(self, page: Markup | Page) -> Reading:
        if isinstance(page, Page):
            return self.read(page)
        if self.data.locator.embedded.startswith(("script:", "jsonld:")) and not self._selected:
            reading = self.read(replace(page, data=only_scripts(page.data)).parse())
            if reading.records:
                return reading
        if self._excerpter:
            with suppress(NeedsTreeError, UnsupportedSelector):
                return self.read(self._excerpter.excerpt(page))
        if self.data.locator.embedded:
            return self.read(page.parse())
        lifts = self.data.lifts, self.data.lifts_if_met
        return self.read(lifted(page.parse(), *lifts, in_place=True))

    def aligner_for(self, page: Page) -> Aligner:
        pairer = (_ExcerptPairer if isinstance(page, Excerpt) else Pairer)(page, self.expected)
        return self._blocks.aligner(pairer) if self._blocks else Aligner(pairer)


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
            if not pattern.children or (source := source_of(top.element)) is None:
                return super().match(matcher, pattern, nodes)
            shape, values = self.shapes.cut(source)
        align = partial(super().match, matcher, pattern, nodes)
        return self.shapes.match(pairer, pattern, top, shape, values, align)

    def only_wraps(self, element: Node) -> bool:
        # An excerpt has the records' own class nowhere but on records and inside them.
        return not isinstance(element, Unparsed) and super().only_wraps(element)

    def is_unwanted(self, nodes: Sequence[Node]) -> bool:
        for node in nodes:
            if isinstance(node, Unparsed):
                roles, texts = node.fact(_marks)
                marks = roles.union(text for text in texts(node.values) if len(text) <= SHORT_TEXT)
            else:
                marks = marks_in([node])
            if not marks.isdisjoint(self.locator.unless):
                return True
        return False


def _marks(item: Unparsed) -> tuple[set[str], Callable[[Values], list[str]]]:
    picker, nodes = Picker(item, item.shape.skeleton, item.values), list(item.walk())
    roles = {f".{role}" for node in nodes for role in node.roles}
    return roles, texts_pick([picker.raw(node) for node in nodes if node.is_text])


class _RememberingLeftovers(Leftovers):
    """What stands beside the records is mostly ruled out by its shape, or the same on each page."""

    @cached_property
    def _verdicts(self) -> Memo[bool]:
        return Memo()

    def text_of(self, stray: Sibling, record: Found) -> str:
        top, nodes = record.nodes[0], stray.nodes
        if len(record.nodes) == 1 and isinstance(top, Unparsed) and isinstance(nodes, NodesAt):
            return top.text_at(nodes)
        return stray.text

    def is_record_like(self, node: Node) -> bool:
        if not isinstance(node, Unparsed):
            return super().is_record_like(node)
        if not node.fact(self.has_room_for_a_record):
            return False
        if (verdict := self._verdicts.get(node.source)) is None:
            self._verdicts.remember(node.source, verdict := super().is_record_like(node))
        return verdict


class _ExcerptPairer(Pairer):
    """The roles in the list mostly settle a question about those on the page."""

    page: Excerpt

    @cached_property
    def roles(self) -> set[str]:
        return self.page.all_roles()

    def has_roles(self, roles: frozenset[str], least: float) -> bool:
        if len(known := roles & self.page.roles_in_list) >= least:
            return True
        named = sum(role.split("#")[0].encode() in self.page.markup for role in roles - known)
        return len(known) + named >= least and super().has_roles(roles, least)

    def _content_score(self, child: Pattern, sibling: Sibling) -> float:
        if isinstance(item := sibling.nodes[0], Unparsed):
            sibling._inside = item.fact(inside_of)
        return super()._content_score(child, sibling)

    def has_tall_cells(self, group: Node | None) -> bool:
        if group not in self._tall:
            self._tall[group] = not isinstance(group, Container) or group.has_tall_cells()
        return self._tall[group]
