"""Walks a page and a template side by side, and tolerates what real sites do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from schemafilter.align.evidence import has_words
from schemafilter.align.siblings import (
    columns_of,
    content_of,
    holder_of,
    labels_along,
    markup_name,
    table_headers,
)
from schemafilter.pages.marks import marks_of
from schemafilter.pages.nodes import TEXT, Node
from schemafilter.pages.page import Page
from schemafilter.wrapper.assign import assign
from schemafilter.wrapper.patterns import REQUIRED, SURE, Pattern, Sibling

DETOURS = 2
"""How many wrapping elements may have been added or taken away on the way to one value."""
RIVALS = 6
ALIKE_INSIDE = 0.5
"""With this content score a sibling may stand for a part although its markup differs."""

_EMPHASIS = frozenset({"b", "strong", "em", "i", "mark", "u", "sup", "sub", "wbr", "code"})
_DIVIDERS = "|•·"
_COMES_IN_NUMBERS = frozenset({"a", "li", "p"})


class Hit(NamedTuple):
    """A slot was found: text in ``nodes``, an attribute of them, or the start of a list element."""

    slot: str
    nodes: Sequence[Node]
    attribute: str = ""


START = "#start"
"""The ``attribute`` of the hit that starts an element of a list of objects."""


@dataclass(slots=True)
class Match:
    hits: list[Hit] = field(default_factory=list)
    strays: list[Sibling] = field(default_factory=list)
    """What the template has no place for."""
    moved: int = 0
    """How many parts were found under other markup, or at another depth."""

    def add(self, other: Match) -> None:
        self.hits += other.hits
        self.strays += other.strays
        self.moved += other.moved


class Matcher:
    """Matches one page."""

    def __init__(self, page: Page, expected: frozenset[str]) -> None:
        self.page = page
        self.expected = expected
        self._headers: dict[Node | None, dict[int, str]] = {}

    @cached_property
    def marks(self) -> set[str]:
        return marks_of(self.page)

    @cached_property
    def is_restyled(self) -> bool:
        """Whether most of the template's class names are gone, as after a new build of the site."""
        return 2 * len(self.expected & self.marks) < len(self.expected)

    def match(self, pattern: Pattern, nodes: Sequence[Node], detours: int = DETOURS) -> Match:
        part, found = pattern.part, Match()
        if part.text:
            found.hits.append(Hit(part.text, nodes))
        for attribute, slot in part.attributes.items():
            found.hits.append(Hit(slot, nodes, attribute))
        if pattern.children:
            found.add(self._match_children(pattern, content_of(nodes[0]), detours))
        if part.starts and (found.hits or not pattern.children):
            found.hits[:0] = [Hit(slot, nodes, START) for slot in part.starts]
        return found

    def pair_up(
        self, pattern: Pattern, nodes: Sequence[Node], *, wary: bool = False
    ) -> list[tuple[Sibling, Pattern | None]]:
        """Return each sibling with the part that it stands for."""
        siblings = self._cut(pattern, nodes)
        if pattern.has_labels:
            labels = labels_along([one.nodes for one in siblings], pattern.labels.__contains__)
            for sibling, (label, after) in zip(siblings, labels, strict=True):
                sibling.label, sibling.after = label, after
        if pattern.has_columns:
            self._number_columns(pattern, siblings)
        chosen = assign(pattern.children, self._scores(pattern, siblings, wary))
        for at in range(1, len(chosen)):
            previous = chosen[at - 1]
            if chosen[at] is None and previous is not None:
                if _is_one_more(pattern.children[previous], *siblings[at - 1 : at + 1]):
                    chosen[at] = previous
        return [
            (sibling, None if child is None else pattern.children[child])
            for sibling, child in zip(siblings, chosen, strict=True)
        ]

    def _match_children(
        self, pattern: Pattern, nodes: Sequence[Node], detours: int, *, wary: bool = False
    ) -> Match:
        found, filled, idle = Match(), set(), []
        pairs = self.pair_up(pattern, nodes, wary=wary)
        spare = [sibling for sibling, child in pairs if child is None and sibling.tag != TEXT]
        for sibling, child in pairs:
            if child is not None and not child.is_useful:
                continue
            inner = Match() if child is None else self.match(child, sibling.nodes, detours)
            if spare and child and child.children and not (child.part.repeats or child.part.strict):
                inner = self._best_of(child, sibling, inner, spare)
            if child is not None and inner.hits:
                filled.add(child)
                found.add(inner)
                found.moved += child.classes.isdisjoint(sibling.nodes[0].roles) and bool(
                    child.classes
                )
            elif sibling.tag == TEXT or sibling.nodes[0].children or sibling.tag == "img":
                idle.append(sibling)
        missing = [child for child in pattern.children if child.is_useful and child not in filled]
        if detours and idle and missing:
            rescued = self._rescue(pattern, missing, idle, detours - 1)
            if rescued.hits:
                found.add(rescued)
                found.moved += 1
                found.hits.sort(key=lambda hit: self.page.order.get(hit.nodes[0], 0))
                return found
        found.strays += idle
        return found

    def _best_of(
        self, child: Pattern, chosen: Sibling, found: Match, spare: list[Sibling]
    ) -> Match:
        """Where look-alikes compete for a part, the one that yields most of its fields is it."""
        markup = markup_name(chosen.nodes[0])
        rivals = [one for one in spare if markup_name(one.nodes[0]) == markup][:RIVALS]
        tried = [found, *(self.match(child, one.nodes, 0) for one in rivals)]
        return max(tried, key=lambda one: len({hit.slot for hit in one.hits}))

    def _rescue(
        self, pattern: Pattern, missing: list[Pattern], idle: list[Sibling], detours: int
    ) -> Match:
        """Look for the missing parts one level deeper, and for their children one level higher."""
        unwrapped = [
            node
            for one in idle
            for node in (one.nodes if one.tag == TEXT else content_of(one.nodes[0]))
        ]
        landmarks = [child for child in pattern.children if not child.is_useful]
        wanted = [child for child in pattern.children if child in missing or child in landmarks]
        deeper = Match()
        if any(one.tag != TEXT for one in idle):
            deeper = self._match_children(
                Pattern(pattern.part, wanted), unwrapped, detours, wary=True
            )
        inner = [one for child in missing if not child.part.strict for one in child.children]
        if not inner:
            return deeper
        loose = [node for one in idle for node in one.nodes]
        higher = self._match_children(Pattern(pattern.part, inner), loose, detours, wary=True)
        return max(deeper, higher, key=lambda one: len({hit.slot for hit in one.hits}))

    def _cut(self, pattern: Pattern, nodes: Sequence[Node]) -> list[Sibling]:
        siblings: list[Sibling] = []
        run: list[Node] = []
        for at, node in enumerate(nodes):
            if node.tag == TEXT or (
                (pattern.takes_text or pattern.folds) and self._flows(pattern, nodes, at)
            ):
                run.append(node)
                continue
            if run:
                siblings.append(Sibling(TEXT, run))
                run = []
            if node.tag not in ("br", "hr"):
                siblings.append(Sibling(node.tag, (node,)))
        if run:
            siblings.append(Sibling(TEXT, run))
        if len(siblings) == 1:
            return siblings
        return [one for one in siblings if one.tag != TEXT or has_words(one.text)]

    def _flows(self, pattern: Pattern, nodes: Sequence[Node], at: int) -> bool:
        """Whether an element is markup inside a text, such as a highlight, rather than a part."""
        node = nodes[at]
        if markup_name(node) in pattern.folds:
            return True
        if not node.is_inline or not pattern.takes_text:
            return False
        best = max((score for _, score in pattern.options(node.tag, node)), default=0.0)
        before = nodes[at - 1].text if at and nodes[at - 1].is_text else ""
        after = nodes[at + 1].text if at + 1 < len(nodes) and nodes[at + 1].is_text else ""
        if best >= SURE or (best and node.roles and self.is_restyled):
            return False
        is_label = node.text.endswith(":")
        return not is_label and (
            bool(before.rstrip(_DIVIDERS) == before != "" or after.lstrip(_DIVIDERS) == after != "")
            or node.tag in _EMPHASIS
        )

    def _number_columns(self, pattern: Pattern, siblings: list[Sibling]) -> None:
        cells = [one for one in siblings if one.tag in ("td", "th")]
        row = cells[0].nodes[0].parent if cells else None
        if row is None:
            return
        table = holder_of(row)
        if pattern.headers and table not in self._headers:
            self._headers[table] = table_headers(row)
        headers = self._headers.get(table, {})
        names = set(headers.values())
        # A renamed header leaves its column where it was; a new or moved one does not.
        is_shifted = any(
            child.part.after in names and headers.get(child.part.column) != child.part.after
            for child in pattern.children
            if child.part.column is not None and child.part.after
        )
        for cell, column in zip(cells, columns_of([c.nodes[0] for c in cells]), strict=True):
            cell.column = column
            if pattern.headers:
                cell.after = (headers.get(column) or "?") if is_shifted else ""

    def _scores(
        self, pattern: Pattern, siblings: list[Sibling], wary: bool
    ) -> list[dict[int, float]]:
        children = pattern.children
        has_keys = pattern.has_labels or pattern.has_columns
        scores: list[dict[int, float]] = []
        for sibling in siblings:
            found = {}
            options = pattern.options(sibling.tag, sibling.nodes[0])
            is_known = any(markup >= SURE for _, markup in options)
            for at, markup in options:
                keyed = children[at].label_score(sibling) if has_keys else 0.0
                if keyed is None:
                    continue
                is_plain = wary and markup <= SURE
                if keyed < 2 and (markup < SURE or is_plain):
                    if markup < SURE and is_known and not self.is_restyled:
                        continue
                    if not self._may_stand_in(children[at], sibling, wary):
                        continue
                found[at] = markup + keyed
            scores.append(found)
        wanted = Counter(at for found in scores for at in found if not children[at].part.repeats)
        for sibling, found in zip(siblings, scores, strict=True):
            if len(found) > 1 or any(wanted[at] > 1 for at in found):
                for at in found:
                    found[at] += 0.9 * children[at].content_score(sibling)
        return scores

    def _may_stand_in(self, child: Pattern, sibling: Sibling, wary: bool) -> bool:
        """Tell a part whose markup changed from a new thing in the place of a missing one."""
        roles = sibling.nodes[0].roles
        if len(child.inside) > 2 and child.inside_score(sibling) >= ALIKE_INSIDE:
            return True
        if child.classes and roles and self.is_restyled:
            return not wary or child.content_score(sibling) >= ALIKE_INSIDE
        if child.part.share < REQUIRED:
            return not wary and not child.classes and sibling.tag in ("a", "img")
        if roles and child.classes and {f".{role}" for role in child.classes} <= self.marks:
            return False
        return not wary or child.content_score(sibling) >= ALIKE_INSIDE


def _is_one_more(pattern: Pattern, previous: Sibling, sibling: Sibling) -> bool:
    """A second author where the learned pages always had one joins the first, and is not lost."""
    first, second = previous.nodes[0], sibling.nodes[0]
    return (
        bool(pattern.part.text)
        and not pattern.part.label
        and sibling.after == previous.after
        and (first.tag, first.roles) == (second.tag, second.roles)
        and first.tag in _COMES_IN_NUMBERS
        and not (sibling.label and sibling.label.has_colon)
    )
