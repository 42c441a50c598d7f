"""The list on a page, found by selectors in one scan of the source, with no tree of the page."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from schemafilter.pages.base_url import SELECTORS, base_address_from
from schemafilter.pages.landmarks import roles_of
from schemafilter.pages.load import Markup
from schemafilter.pages.nodes import UNREAD_TAGS, Node, loose_text, read_class
from schemafilter.pages.page import Page
from schemafilter.pages.parse import USUAL_DEPTH, is_xml, parse_alone
from schemafilter.plugin.lifting import SIGNS
from schemafilter.wrapper.apply.fast.lifting import lifted_list
from schemafilter.wrapper.apply.fast.picks import NodesAt, Pick, Picker, text_pick
from schemafilter.wrapper.apply.fast.scanning import START_TAG, Route, class_of, scan
from schemafilter.wrapper.apply.fast.shapes import Shapes
from schemafilter.wrapper.apply.fast.skeletons import CLASSES, as_attribute, as_text
from schemafilter.wrapper.model import WrapperFile
from schemafilter.wrapper.selectors.css import with_class

_PLAIN_COMMENT = re.compile(r"<!--(?!-?>)(?:(?!--!?>).)*+-->", re.DOTALL)
_OPENING = 200
"""Characters. A search for a short text needs less preparation."""
_CDATA = "<![CDATA["
_CHILDREN = ("body > * > *",)
_HINTS = "html > * > base, html > * > link[rel$=anonical], html > * > meta[property='og:url']"
"""Whole elements: to ask for their ``href`` would have frostwork decode that of every link."""
_SIGNS = ", ".join(dict.fromkeys(sum(SIGNS.values(), ())))
_CLASSES = ("body::attr(class)", "body *::attr(class)")
_IN_A_TABLE = frozenset({"thead", "tbody", "tfoot", "tr"})

_TABLE_PARTS = _IN_A_TABLE | {"caption", "td", "th"}

Fact = TypeVar("Fact")


class NeedsTreeError(Exception):
    """The excerpt does not settle it, so the whole page must be parsed."""


class Unparsed(Node):
    """An element of the list. It is parsed when more is asked of it than its start tag tells."""

    __slots__ = ("around", "shape", "source", "values")

    def __init__(
        self, source: str, parent: Node, around: str, shapes: Shapes, spaced: bool
    ) -> None:
        self.shape, self.values = shape, values = shapes.cut(source, around)
        skeleton = shape.skeleton
        if not skeleton.is_sound:
            raise NeedsTreeError
        self.source, self.around, self.parent, self.spaced = source, around, parent, spaced
        self.tag = skeleton.outline[0][0]
        at = skeleton.attributes[0].get("class")
        self.classes, self.roles, _ = CLASSES['""' if at is None else values[at]]

    def get(self, attribute: str) -> str | None:
        at = self.shape.skeleton.attributes[0].get(attribute)
        return None if at is None else as_attribute(self.values[at])

    @property
    def text(self) -> str:
        pick: Pick = self.fact(_text_pick)
        return pick(self.values)

    def text_at(self, nodes: NodesAt) -> str:
        """Return what some nodes inside it say."""
        facts = self.shape.facts
        if (key := tuple(nodes.ways)) not in facts:
            facts[key] = text_pick(Picker(self, self.shape.skeleton, self.values).wording(nodes))
        pick: Pick = facts[key]
        return pick(self.values)

    def fact(self, work_out: Callable[[Unparsed], Fact]) -> Fact:
        """Return something that is the same for all elements of this shape."""
        facts = self.shape.facts
        if work_out not in facts:
            facts[work_out] = work_out(self)
        fact: Fact = facts[work_out]
        return fact

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            element = parse_alone(self.source, self.around.split(), check=False)[0]
            Node.__init__(self, element, self.parent, spaced=self.spaced)
            return object.__getattribute__(self, name)


def _text_pick(item: Unparsed) -> Pick:
    return text_pick(Picker(item, item.shape.skeleton, item.values).wording([item]))


def _spans_rows(item: Unparsed) -> bool:
    return any("rowspan" in one for one in item.shape.skeleton.attributes)


def _roles_in(item: Unparsed) -> frozenset[str]:
    return frozenset(roles_of(Page("", item.element)))


class Container(Node):
    """An element that holds records. Only its children are known."""

    __slots__ = ("source",)

    def __init__(self, source: str, tag: str, parent: Node | None = None) -> None:
        self.source, self.tag, self.parent, self.spaced = source, tag, parent, False

    def has_tall_cells(self) -> bool:
        return self.tag in ("table", "tbody") and any(one.fact(_spans_rows) for one in self.items())

    def open(self, around: str, shapes: Shapes) -> None:
        source, end_tag = self.source, f"</{self.tag}>"
        start_tag = START_TAG.match(source)
        if not start_tag or source[-len(end_tag) :].lower() != end_tag:
            raise NeedsTreeError  # The page is cut short, or something else has closed the list.
        self._children = []
        is_tabular = self.tag == "table" or self.tag in _IN_A_TABLE
        done, spaced = start_tag.end(), False
        for child in scan(_CHILDREN, source)[0]:
            # A search for all of a long text spends most of its time in preparing.
            if not source.startswith(child, start := source.find("<", done)):
                start = source.find(child, done)
            if start > done:
                spaced = (gap := source[done:start]).isspace() or self._add_text(gap, spaced)
            done = start + len(child)
            node: Node
            if self.tag == "table" and child[:6].lower() == "<tbody":
                node = Container(child, "tbody", self)
                node.open(f"{around} tbody", shapes)
            else:
                node = Unparsed(child, self, around, shapes, spaced)
            if node.tag not in UNREAD_TAGS:
                if is_tabular and node.tag not in _TABLE_PARTS:
                    raise NeedsTreeError  # A browser moves it out of the table.
                self._children.append(node)
                spaced = False
        self._add_text(source[done : -len(end_tag)], spaced)

    def _add_text(self, source: str, spaced: bool) -> bool:
        """Add what stands between two children, and return whether the next node is spaced."""
        if "<" in source and "<" in (source := _PLAIN_COMMENT.sub("", source)):
            raise NeedsTreeError
        text = as_text(source)
        if not text or text.isspace():
            return spaced or bool(text)
        if self.tag == "table" or self.tag in _IN_A_TABLE:
            raise NeedsTreeError  # A browser moves it out of the table.
        self.children.append(loose_text(text, self, spaced=spaced))
        return False

    def items(self) -> Iterator[Unparsed]:
        for child in self.children:
            if isinstance(child, Unparsed):
                yield child
            elif isinstance(child, Container):
                yield from child.items()

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            raise NeedsTreeError


class Excerpt(Page):
    """A page of which only the list is known. To ask for its tree raises ``NeedsTreeError``."""

    is_lifted = True  # The lifts have run on the source of the list.

    def __init__(self, markup: Markup, url: str | None, containers: list[Container]) -> None:
        self.name, self.url, self.path = markup.name, url, markup.path
        self.markup, self.containers = markup.data, containers

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            raise NeedsTreeError

    @cached_property
    def order(self) -> dict[Node, int]:
        """Where each element of the list starts in the source."""
        starts: dict[Node, int] = {}
        if len({one.source for one in self.containers}) < len(self.containers):
            raise NeedsTreeError
        # frostwork gives each line's end as one character.
        page = self.markup.replace(b"\r\n", b"\n") if b"\r" in self.markup else self.markup
        for container in self.containers:
            source = container.source.encode()
            if (done := page.find(source[:_OPENING])) < 0 or not page.startswith(source, done):
                done = page.find(source)
            if done < 0:
                raise NeedsTreeError
            for item in container.items():
                starts[item] = done = page.find(item.source[:_OPENING].encode(), done + 1)
                done += len(item.source.encode()) - 1
        return starts

    @cached_property
    def roles_in_list(self) -> set[str]:
        items = (item for container in self.containers for item in container.items())
        return set[str]().union(*{item.fact(_roles_in) for item in items})

    def all_roles(self) -> set[str]:
        classes = set[str]().union(*scan(_CLASSES, self.markup))
        return set[str]().union(*[read_class(one)[1] for one in classes])


class Excerpter:
    """Cuts the list out of the pages of one wrapper."""

    def __init__(self, data: WrapperFile, shapes: Shapes) -> None:
        self._data, self.shapes = data, shapes
        self.routes = [Route(path) for path in data.locator.paths]
        self.own_class = data.locator.anywhere
        self._marked = (f"{with_class(self.own_class)}::attr(class)",) if self.own_class else ()
        ends = {path[-1].tag for path in data.locator.paths}
        has_columns = any(part.column is not None for part in data.template.walk())
        self._is_in_a_table = has_columns and not ends.isdisjoint(_IN_A_TABLE)

    def excerpt(self, markup: Markup) -> Excerpt:
        """Raise ``NeedsTreeError`` unless the selectors find all that the wrapper's paths would."""
        if self._is_in_a_table or markup.limits.depth < USUAL_DEPTH or b"\0" in markup.data:
            raise NeedsTreeError
        wanted = [route.selectors(counts=not self.own_class) for route in self.routes]
        answers = iter(scan((_HINTS, _SIGNS, *self._marked, *sum(wanted, ())), markup.data))
        hints, needs_lifts = "".join(next(answers)), bool(next(answers) or self._data.lifts)
        marked = len(next(answers)) if self._marked else 0
        containers: list[Container] = []
        for route, selectors in zip(self.routes, wanted, strict=True):
            sources = route.follow([next(answers) for _ in selectors], markup.data)
            if sources is None:
                raise NeedsTreeError
            containers += self._open(sources, route, containers, is_xml(markup.data), needs_lifts)
        if not containers or (self._marked and self._count_marked(containers, marked) != marked):
            raise NeedsTreeError
        found = scan(SELECTORS, hints) if hints else [[] for _ in SELECTORS]
        return Excerpt(markup, base_address_from(found, markup.data, markup.url), containers)

    def _open(
        self,
        sources: Sequence[str],
        route: Route,
        known: Sequence[Container],
        is_xhtml: bool,
        needs_lifts: bool,
    ) -> list[Container]:
        found = []
        for source in sources:
            # Two paths may lead to one element, and XHTML has its own way to write a text.
            if any(source == one.source for one in known) or (is_xhtml and _CDATA in source):
                raise NeedsTreeError
            lifted = lifted_list(source, route.around, self._data) if needs_lifts else source
            if lifted is None:
                raise NeedsTreeError
            container = Container(lifted, route.path[-1].tag)
            if not self.own_class or self.own_class not in (class_of(source) or "").split():
                container.open(route.around, self.shapes)
                found.append(container)
        return found

    def _count_marked(self, containers: Sequence[Container], at_most: int) -> int:
        """Count the elements with the records' own class that are records, or are inside one."""
        items = (item for container in containers for item in container.items())
        records = [item.source for item in items if self.own_class in item.classes]
        if len(records) == at_most:
            return at_most
        return len(scan(self._marked, "".join(records))[0])
