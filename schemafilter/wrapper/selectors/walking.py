"""Runs selectors, and the guards on each of their steps.

Selectors that begin alike share those steps, so an element's children are looked at once. What the
steps pick depends only on the children's tags and traits, and is remembered by those.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from operator import itemgetter
from typing import NamedTuple

from lxml.etree import _Element as Element

from schemafilter.align.evidence import form_of, has_words, spellings_of
from schemafilter.align.siblings import Sibling, content_of, link_in, markup_name, table_headers
from schemafilter.pages.addresses import address_in
from schemafilter.pages.nodes import TEXT, Node, tidy
from schemafilter.wrapper.apply.aligner import START, Hit, Match
from schemafilter.wrapper.apply.locating import is_like
from schemafilter.wrapper.apply.patterns import REQUIRED, Memo
from schemafilter.wrapper.apply.texts import run_text, text_in
from schemafilter.wrapper.model import Branch, Pick
from schemafilter.wrapper.selectors.traits import BY_LABEL, cut_up, is_stop, kind_of, traits_of

COMMON = 0.5
"""Only a field that this share of the records had is worth aligning a page for, on a suspicion."""

Seen = tuple[str, Collection[str]]
"""A sibling's tag and traits."""


class GuardError(Exception):
    """The page differs from the learned ones in a way that only the aligner can judge."""


def passing(pick: Pick, siblings: Sequence[Seen]) -> list[int]:
    """Return the places of the siblings with the right tag and traits."""
    return [
        at
        for at, (tag, traits) in enumerate(siblings)
        if tag == pick.tag
        and all(trait in traits for trait in pick.has)
        and not any(trait in traits for trait in pick.lacks)
    ]


def picked(pick: Pick, places: list[int]) -> list[int]:
    """Return those of the passing siblings that stand in the right positions."""
    if pick.among not in (None, len(places)):
        return []
    return places[slice(*pick.slice)] if pick.slice else places


class _Plan(NamedTuple):
    taken: list[tuple[int, Walker]]
    """In page order."""
    spare: list[int]
    missing: list[Walker]
    doubled: list[tuple[Walker, list[int]]]
    """The matches of each branch that should have only one."""
    has_shifted: bool


_Shortcut = list[tuple[int, int | None, "Walker"]]
"""For each branch its child, or the children that its run of text starts before and stops at."""


class Walker:
    """Runs one branch, and guards some of its slots. With none it does what an export does."""

    def __init__(self, branch: Branch, guarded: Collection[str], above: float = 1.0) -> None:
        self.branch, self.share = branch, above * branch.share
        self.children = [Walker(child, guarded, self.share) for child in branch.children]
        self.is_guarded: bool = any(child.is_guarded for child in self.children) or any(
            slot in guarded for slot in (branch.text, *branch.attributes.values(), *branch.starts)
        )
        self.is_common = self.is_guarded and self.share >= COMMON
        self.tags = {pick.tag for pick in branch.picks}
        self.asked = {trait for pick in branch.picks for trait in (*pick.has, *pick.lacks)}
        self.has_label = not set(map(kind_of, self.asked)).isdisjoint(BY_LABEL)
        self.roles: set[str] = {trait[1:] for pick in branch.picks for trait in pick.has}.union(
            *(child.roles for child in self.children)
        )
        self._text, self._attributes = branch.text, list(branch.attributes.items())
        self._starts = [Hit(slot, "", (), START) for slot in branch.starts]
        self._wanted = set[str]().union(*(child.asked for child in self.children))
        self._kinds = set(map(kind_of, self._wanted))
        self._labelled = {tag for child in self.children if child.has_label for tag in child.tags}
        self._has_shortcuts = self._kinds.isdisjoint(("holds", "form")) and not any(
            child.branch.headers or (TEXT in child.tags and child.branch.attributes)
            for child in self.children
        )
        self._has_ids, self._has_labels = "#" in self._kinds, bool(self._labelled)
        self._reads_text = bool(self._labelled or "follows" in self._kinds or branch.stops)
        named = (trait for trait in (*self._wanted, *branch.passed) if kind_of(trait) in BY_LABEL)
        self._labels = {spelt for name in named for spelt in _spellings(name.partition(":")[2])}
        self._plans: Memo[_Plan] = Memo()
        self._shortcuts: Memo[_Shortcut] = Memo()

    def read(self, element: Element, match: Match) -> None:
        """Add the hits of an element that this branch has picked."""
        hits = match.hits
        start = len(hits)
        if self._text:
            hits.append(Hit(self._text, text_in(element)))
        for name, slot in self._attributes:
            hits.append(Hit(slot, address_in(element, name) or "", (), name))
        if self.children:
            self._descend(element, match)
        if self._starts and (len(hits) > start or not self.children):
            hits[start:start] = self._starts

    def read_sibling(self, sibling: Sibling, match: Match) -> None:
        if sibling.tag != TEXT:
            self.read(sibling.nodes[0].element, match)
            return
        self.add_text(sibling.text, match)
        for name, slot in self._attributes:
            if link := link_in(sibling.nodes):
                match.hits.append(Hit(slot, address_in(link.element, name) or "", (), name))

    def add_text(self, text: str, match: Match) -> None:
        match.hits += self._starts
        if self._text:
            match.hits.append(Hit(self._text, text))

    def _descend(self, element: Element, match: Match) -> None:
        """Most elements have children as an earlier one had, and need no nodes."""
        key, children = None, element[:]
        if self._has_shortcuts:
            if element.tag == "table":
                children = [row for c in children for row in (c if c.tag == "tbody" else [c])]
            key = self._key_of(element, children)
            if (shortcut := self._shortcuts.get(key)) is not None:
                for start, stop, walker in shortcut:
                    if stop is None:
                        walker.read(children[start], match)
                    else:
                        opening = children[start - 1].tail if start else element.text
                        walker.add_text(run_text(opening, children[start:stop]), match)
                return
        siblings = self.cut_up(content_of(Node(element)))
        taken, is_plain = self.choose(siblings, match)
        if key and is_plain and all(map(self._shows_in_the_key, siblings)):
            places = {child: at for at, child in enumerate(children)}
            spans = [(*_span_of(siblings[at], places), walker) for at, walker in taken]
            self._shortcuts.remember(key, spans)
        for at, walker in taken:
            walker.read_sibling(siblings[at], match)

    def _key_of(self, element: Element, children: list[Element]) -> Hashable:
        """All that the branches can tell some children by."""
        key: list[Hashable]
        if self._reads_text:
            key = [(c.tag, c.get("class"), c.tail and self._clue(c.tail)) for c in children]
            key.append(element.text and self._clue(element.text))
        else:
            key = [(c.tag, c.get("class"), (tail := c.tail) and tail.isspace()) for c in children]
            key.append((text := element.text) and text.isspace())
        if self._has_ids:
            key += [child.get("id") for child in children]
        if self._has_labels:
            key += [self._clue(_first_words(child)) for child in children]
        return tuple(key)

    def _clue(self, text: str) -> Hashable:
        if not has_words(text):
            return text.strip()
        if not self._has_labels:
            return True
        label, colon, rest = text.replace("：", ":").partition(":")
        return (label := tidy(label)) in self._labels and label, colon, bool(rest.strip())

    def _shows_in_the_key(self, sibling: Sibling) -> bool:
        """Whether its label, and all that makes it one run, would be the same for the same key."""
        inline = [node for node in sibling.nodes if not node.is_text]
        if sibling.tag == TEXT:
            return all(markup_name(node) in self.branch.folds for node in inline)
        if self.branch.stops and inline[0].is_inline and not is_stop(inline[0], self.branch.stops):
            return False
        label = sibling.label.text if sibling.label else ""
        return label not in self._labels or tidy(_first_words(inline[0].element)).startswith(label)

    def cut_up(self, nodes: Sequence[Node]) -> list[Sibling]:
        return cut_up(nodes, self.branch.folds, self.branch.stops)

    def choose(
        self, siblings: Sequence[Sibling], match: Match
    ) -> tuple[list[tuple[int, Walker]], bool]:
        """Return the place of what each branch picks, and whether no guard needed a closer look.

        What is new and does no harm is added to the match's strays.
        """
        seen = tuple(
            (sibling.tag, frozenset(self._wanted & traits))
            for sibling, traits in zip(siblings, traits_of(siblings, self._kinds), strict=True)
        )
        if (plan := self._plans.get(seen)) is None:
            self._plans.remember(seen, plan := self._plan(seen))
        if plan.has_shifted:
            raise GuardError("there are more or fewer look-alikes than usual")
        taken, is_plain = plan.taken, not plan.doubled
        for walker, places in plan.doubled:
            full = [at for at in places if siblings[at].has_content] or places
            first, *others = sorted(full, key=lambda at: bool(siblings[at].nodes[0].classes))
            if walker.is_common and any(_differ(siblings[first], siblings[at]) for at in others):
                raise GuardError(f"a field could be in either of two {siblings[first].tag}")
            taken = [(at, taker) for at, taker in taken if taker is not walker or at not in others]
        self._mind_the_headers(siblings, taken)
        for sibling in map(siblings.__getitem__, plan.spare):
            is_new = sibling.markup not in self.branch.passed
            is_stray = is_new or self._has_new_label(sibling)
            is_plain = is_plain and not is_stray
            if is_stray and sibling.has_content:
                match.strays.append(sibling)
                emptied = [walker for at, walker in taken if not siblings[at].has_content]
                if is_new and any(walker.could_be(sibling) for walker in (*plan.missing, *emptied)):
                    raise GuardError(f"a new {sibling.markup} stands where a field is missing")
        return taken, is_plain

    def _has_new_label(self, sibling: Sibling) -> bool:
        label = sibling.label if sibling.tag in self._labelled else None
        return label is not None and f"label:{label.text}" not in self.branch.passed

    def could_be(self, sibling: Sibling) -> bool:
        """Whether a new sibling may be this missing branch under other markup, or hold it."""
        is_another = sibling.label is not None and any(
            trait.startswith("label:") and trait != f"label:{sibling.label.text}"
            for pick in self.branch.picks
            for trait in pick.has
        )
        if self.is_common and self.branch.share >= REQUIRED and not is_another:
            return True
        inside = (node for top in sibling.nodes for node in top.walk())
        return self.is_guarded and any(node.roles & self.roles for node in inside)

    def _plan(self, seen: Sequence[Seen]) -> _Plan:
        taken, missing, doubled, has_shifted = [], [], [], False
        for walker in self.children:
            picks = [(pick, passing(pick, seen)) for pick in walker.branch.picks]
            places = sorted({at for pick, alike in picks for at in picked(pick, alike)})
            has_shifted |= walker.is_common and any(
                alike and pick.counts and len(alike) not in pick.counts for pick, alike in picks
            )
            taken += [(at, walker) for at in places]
            missing += [walker] * (not places)
            doubled += [(walker, places)] * (len(places) > 1 and not walker.branch.repeats)
        spare = sorted(set(range(len(seen))).difference(at for at, _ in taken))
        return _Plan(sorted(taken, key=itemgetter(0)), spare, missing, doubled, has_shifted)

    def _mind_the_headers(
        self, siblings: Sequence[Sibling], taken: list[tuple[int, Walker]]
    ) -> None:
        for walker in (child for child in self.children if child.branch.headers):
            rows = (siblings[at].nodes[0] for at, taker in taken if taker is walker)
            row = next(rows, None) if walker.is_guarded else None
            if row and headers_above(row) not in walker.branch.headers:
                raise GuardError("the table has other headers")


def _spellings(label: str) -> tuple[str, ...]:
    return label, *spellings_of(label)


def _first_words(element: Element) -> str:
    if (text := element.text) and has_words(text):
        return text
    return next(filter(has_words, element.itertext()), "") if len(element) else ""


def _span_of(sibling: Sibling, places: dict[Element, int]) -> tuple[int, int | None]:
    first, last = sibling.nodes[0], sibling.nodes[-1]
    if sibling.tag != TEXT:
        return places[first.element], None
    return places.get(first.element, 0) + first.is_tail, places.get(last.element, -1) + 1


def _differ(first: Sibling, second: Sibling) -> bool:
    return first.markup != second.markup or not is_like(form_of(first.text), form_of(second.text))


def headers_above(row: Node) -> list[str]:
    table = next(row.element.iterancestors("table"), None)
    return [] if table is None else list(table_headers(Node(row.element, Node(table))).values())
