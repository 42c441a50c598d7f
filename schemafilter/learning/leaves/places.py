"""The leaves that the extractor has no type for: any element, line or attribute of the records.

An element of many parts is read as one text, and each of a page's look-alikes by itself. The
values of different records are one leaf if they have the same path, class, label or link text.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from schemafilter.classify.words import words_in
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.page_index import PageIndex, index_of
from schemafilter.learning.xpaths import roles_of, section_under, step_for
from schemafilter.pages.attributes import LARGEST_SOURCE, LINK_ATTRIBUTES, SCRIPT_LINK
from schemafilter.pages.nodes import BODY, HEADINGS, LIFTED, Node
from schemafilter.schema.types import Instance
from schemafilter.wrapper.apply.by_label import labelled_in
from schemafilter.wrapper.apply.selecting import lines_in
from schemafilter.wrapper.model import Selector

SHORT = 300
"""Characters. A longer text is prose."""
LONGEST = 6000
"""Characters. On a whole page, a larger element is a part of the layout and no value."""
LIST_REACH = 6
"""A list's items may be spread over sections this many levels deep."""
RARE = 0.1
"""A place that fewer of the records have is left to the extractor."""
LONGEST_CODE = 40

_ITEMS = frozenset({"li", "p", "tr", "a", "dd"})
_TELLING_TAGS = frozenset({*HEADINGS, "time", "a", "img", "p", "b", "strong", "del", "ins"})
_OPENING = frozenset({"onclick", *LINK_ATTRIBUTES})
_STATING = frozenset({"datetime", "content", "title", "aria-label", "alt", "value"})
_DATA_VALUE = re.compile(rf"(?=.*\d)[^{{}}<>/]{{1,{LONGEST_CODE}}}")


class _Place(NamedTuple):
    """How the values of one leaf are read."""

    key: Hashable
    source: str
    xpath: str = ""
    attribute: str = ""
    lines: bool = False
    nth: int | None = None
    label: str = ""


class _Found(NamedTuple):
    anchor: Node
    runs: Sequence[Sequence[Node]]


def placed_leaves(records: Sequence[Instance]) -> list[Leaf]:
    """Return the leaves, the innermost first. Many have the same values as another."""
    places: dict[_Place, dict[Instance, _Found]] = defaultdict(dict)
    paths: dict[Hashable, int] = {}
    for record in records:
        for place, found in _Walk(record, paths, is_alone=len(records) == 1).places():
            if found.runs:
                places[place].setdefault(record, found)
    leaves, seen = [], set()
    for place, by_record in places.items():
        runs = [found.runs for found in by_record.values()]
        mark = (place.attribute, place.label, *((run[0][0], run[-1][-1], len(run)) for run in runs))
        is_list_of_one = place.source == "list" and max(map(len, runs)) < 2
        if mark in seen or is_list_of_one or len(by_record) < RARE * len(records):
            continue
        seen.add(mark)
        if leaf := _leaf(place, by_record, len(records)):
            leaves.append(leaf)
    return leaves


def _leaf(place: _Place, found: dict[Instance, _Found], total: int) -> Leaf | None:
    by_record = {}
    for record, (_, runs) in found.items():
        values = (record.child(*run, attribute=place.attribute or None) for run in runs)
        if filled := [value for value in values if value.text]:
            by_record[record] = filled
    if not by_record:
        return None
    leaf = Leaf.of(by_record, total, place.source)
    leaf.anchors = {record: found[record].anchor for record in by_record}
    leaf.way = Selector(xpath=place.xpath, attribute=place.attribute, lines=place.lines)
    leaf.way.nth, leaf.label = place.nth, place.label
    if place.label:  # The label may be in the same text, and a colon after it.
        shown = leaf.instances[0].text
        leaf.prefix = re.match(rf"(?:\W*{re.escape(place.label)})?\s*[:：]?", shown)[0]  # type: ignore[index]
    return leaf


class _Walk:
    """One record's places. ``paths`` numbers the paths, in the same way for all the records."""

    def __init__(self, record: Instance, paths: dict[Hashable, int], *, is_alone: bool) -> None:
        self.tops, self.paths, self.is_alone = record.nodes, paths, is_alone
        self.index: PageIndex = index_of(record.page)
        self.is_page = record.nodes[0].tag == "body"
        self.keys: dict[Node, list[Hashable]] = {}
        self._number(self.tops, -1)
        self.nodes = [node for top in self.tops for node in top.walk()]
        for node in self.nodes:
            self._number(node.children, self.keys[node][0])

    def _number(self, siblings: Sequence[Node], above: Hashable) -> None:
        seen: Counter[Hashable] = Counter()
        for node in siblings:
            roles = roles_of(node)
            step = (
                node.tag,
                node.column if node.tag in ("td", "th") else roles[:1] * (above != -1),
            )
            seen[step] += 1
            keys = self.keys[node] = [
                self.paths.setdefault((above, step, seen[step]), len(self.paths))
            ]
            if not self.is_alone:
                keys += [(node.tag, role) for role in (*roles[:2], *roles[-1:])]
                keys += [node.tag] * (node.tag in _TELLING_TAGS)

    def places(self) -> Iterator[tuple[_Place, _Found]]:
        singles = [list(self._in(node)) for node in self.nodes]
        # Of several with one key the first counts, but an inner leaf must come before an outer.
        firsts: dict[_Place, _Found] = {}
        for place, found in (pair for pairs in singles for pair in pairs):
            firsts.setdefault(place, found)
        yield from reversed(firsts.items())
        yield from self._labelled()
        yield from self._lists()

    def _in(self, node: Node) -> Iterator[tuple[_Place, _Found]]:
        keys, itself = self.keys[node], _Found(node, [[node]])
        if node.is_text:
            is_loose = node in self.tops or (node.parent and len(node.parent.children) > 1)
            if is_loose and self.index.size(node):
                yield _Place(keys[0], "text"), itself
            return
        if self._is_a_value(node):
            yield from ((_Place(key, "element"), itself) for key in keys)
        if node.tag == "a" and not self.is_alone:  # "Agenda" finds its link in any position.
            keys = [*keys, *(("said", word) for word in words_in(node.text[:LONGEST_CODE])[:4])]
        for attribute in _attributes_of(node):
            yield from ((_Place(key, "attribute", attribute=attribute), itself) for key in keys)
        if self.index.size(node) <= LONGEST and _has_lines(node):
            lines = [line for line in lines_in(node.children) if any(n.text for n in line)]
            for nth, line in enumerate(lines):
                if line[0].parent is node and (len(line) > 1 or not self.is_alone):
                    yield _Place(keys[0], "line", lines=True, nth=nth), _Found(node, [line])
            if any(child.tag == "br" for child in node.children):
                yield _Place(keys[0], "list", lines=True), _Found(node, lines)

    def _is_a_value(self, node: Node) -> bool:
        size = self.index.size(node)
        if not size or node.tag == "body" or (self.is_page and size > LONGEST):
            return False
        if self.is_page and size > SHORT:
            linked = self.index.linked_chars(*self.index.span([node]))
            if 2 * linked > size:
                return False
        inner = (child for child in node.children if not child.is_text)
        return not (self.is_alone and any(self.index.size(child) == size for child in inner))

    def _labelled(self) -> Iterator[tuple[_Place, _Found]]:
        for label, value in labelled_in(self.tops).items():
            is_inside = all(node in self.keys for node in value.nodes)
            if value.is_marked and is_inside and len(value.text) <= LONGEST:
                yield _Place(label, "labelled", label=label), _Found(value.nodes[0], [value.nodes])

    def _lists(self) -> Iterator[tuple[_Place, _Found]]:
        """Look-alikes under one element, the nearest first, and the lines under a heading."""
        groups: dict[tuple[int, Node, str, str], list[Node]] = defaultdict(list)
        for node in self.nodes:
            if node.is_text or not 0 < self.index.size(node) <= LONGEST:
                continue
            for role in ("",) * (node.tag in _ITEMS) + roles_of(node)[:2]:
                above = node.parent
                for _ in range(LIST_REACH):
                    if above is None or above not in self.keys:
                        break
                    groups[self.index.size(above), above, node.tag, role].append(node)
                    above = above.parent
            if node.tag in HEADINGS[1:] and node.parent in self.keys and node.parent:
                xpath, blocks = section_under(node)
                if len(blocks) > 1:
                    lines = [line for block in blocks for line in lines_in(block.children)]
                    yield _Place(node.text, "list", xpath, lines=True), _Found(node.parent, lines)
        for (_, above, tag, role), items in sorted(groups.items(), key=lambda group: group[0][0]):
            if len(items) > 1 or not self.is_alone:
                xpath, found = f"//{step_for(tag, role)}", _Found(above, [[item] for item in items])
                yield from ((_Place(key, "list", xpath), found) for key in self.keys[above][:2])


def _has_lines(node: Node) -> bool:
    inline = sum(child.is_inline for child in node.children)
    return 1 < inline < len(node.children)


def _attributes_of(node: Node) -> Iterator[str]:
    yield from {"a": ["href"], "img": [LARGEST_SOURCE]}.get(node.tag, ())
    for name, value in node.element.items():
        if name in _OPENING or (name == "href" and value.startswith("javascript:")):
            yield SCRIPT_LINK
        if name.startswith(LIFTED):
            yield from [name] * (name == BODY)
        elif name in _STATING:
            yield from [name] * (len(value) <= SHORT and (name == "alt" or value != node.text))
        elif name.startswith("data-") and name.replace("-", "_").isidentifier():
            yield from [name] * bool(_DATA_VALUE.fullmatch(value))
