"""Remembers, for each shape of record, which of its values the aligner took for which slot.

A selection is filed under the record's shape, and then under the answer to each clue that the
aligner went by, in turn. A record that leads to the same selection would have been aligned in the
same way, so both ways give the same hits. No key holds a value.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

from schemafilter.pages.nodes import Node
from schemafilter.wrapper.apply.aligner import START, Hit, Match
from schemafilter.wrapper.apply.fast.picks import NodesAt, Pick, Picker, Way, texts_pick
from schemafilter.wrapper.apply.fast.questions import Question, questions_for
from schemafilter.wrapper.apply.fast.skeletons import Skeleton, Values, cut
from schemafilter.wrapper.apply.pairing import Pairer
from schemafilter.wrapper.apply.patterns import Pattern, Sibling

ROOM = 100_000
"""Elements, picks and clues. Past this all is forgotten, so that memory stays flat."""
COMMON = 12
"""A shape that has come this often gets a pattern of its own. That finds its values six times as
fast, but costs as much as cutting a hundred records, and many shapes never come again."""
MOST_RIVALS = 12
"""The patterns that are tried on one element. Past this, cutting it is quicker."""
MOST_VALUES = 2000
"""In one pattern. A larger element is a whole list rather than a record."""

_as_hit = partial(tuple.__new__, Hit)
"""A third of the cost of calling ``Hit``."""


class Selection(NamedTuple):
    """The hits of a shape, with picks in the place of their values."""

    slots: list[str]
    attributes: list[str]
    texts: Callable[[Values], list[str]]
    """Gives a value for every hit. Those of addresses are empty."""
    addresses: list[tuple[int, Pick]]
    places: list[list[Way]]
    strays: list[tuple[Sibling, list[Way]]]
    """Each without its nodes."""
    moved: int

    def match(self, top: Node, values: Values, with_nodes: bool = False) -> Match:
        slots, attributes, texts, addresses, places, strays, moved = self
        found = texts(values)
        for at, pick in addresses:
            found[at] = pick(values)
        nodes = [NodesAt(top, ways) for ways in places] if with_nodes else repeat(())
        match = Match(
            list(map(_as_hit, zip(slots, found, nodes, attributes, strict=False))), [], moved
        )
        for one, ways in strays:
            match.strays.append(Sibling(one.tag, NodesAt(top, ways), one.label, _roles=one.roles))
        return match


class _Fork(NamedTuple):
    question: Question
    branches: dict[Hashable, Any]
    """For each answer, a further fork or a selection."""


@dataclass(slots=True, eq=False)
class Shape:
    """The elements that have one skeleton, with the same roles and the same parts hidden."""

    skeleton: Skeleton
    sightings: int = 0
    selections: dict[Hashable, Any] = field(default_factory=dict)
    """By the part of the template that they were matched with."""
    facts: dict[Hashable, Any] = field(default_factory=dict)
    """Whatever else is worth working out only once."""


class Shapes:
    """The shapes that one wrapper has met."""

    def __init__(self) -> None:
        self._skeletons: dict[Hashable, Skeleton] = {}
        self._shapes: dict[Hashable, Shape] = {}
        self._common: dict[Hashable, list[tuple[re.Pattern[str], Shape]]] = {}
        self._contenders: Counter[Hashable] = Counter()
        self._size = 0

    def cut(self, source: str, around: str = "") -> tuple[Shape, Values]:
        """Return the shape and the values of an element that stands inside some tags."""
        tags = source.count("<"), around
        for recogniser, known in self._common.get(tags, ()):
            if found := recogniser.fullmatch(source):
                return known, found.groups()
        text, values = cut(source)
        if (skeleton := self._skeletons.get((text, around))) is None:
            self._make_room(1 + tags[0] + len(text) // 100)
            skeleton = self._skeletons[text, around] = Skeleton(text, around.split())
        key = skeleton, skeleton.shape(values)
        if (shape := self._shapes.get(key)) is None:
            self._make_room(1 + len(key[1]) // 10)
            shape = self._shapes[key] = Shape(skeleton)
        shape.sightings += 1
        if shape.sightings % COMMON == 0 and skeleton.is_valid and len(values) < MOST_VALUES:
            self._contenders[tags] += 1
            if self._contenders[tags] <= MOST_RIVALS:
                self._make_room(tags[0])
                self._common.setdefault(tags, []).append((skeleton.recogniser(text, values), shape))
            elif self._contenders[tags] > 2 * MOST_RIVALS:
                self._common.pop(tags, None)  # Most elements would try them all in vain.
        return shape, values

    def match(
        self,
        pairer: Pairer,
        pattern: Pattern,
        top: Node,
        shape: Shape,
        values: Values,
        align: Callable[[], Match],
        *,
        with_nodes: bool = False,
    ) -> Match:
        """Return an element's match. ``align`` is called unless one like it has been aligned."""
        entry = shape.selections.get(pattern)
        while type(entry) is _Fork:
            (ask, about), branches = entry
            entry = branches.get(ask(about, values, top, pairer))
        if isinstance(entry, Selection):
            return entry.match(top, values, with_nodes)
        pairer.looks.clear()
        match = align()
        if (picker := Picker(top, shape.skeleton, values)).is_valid:
            self._remember(pairer, pattern, shape, picker, match)
        return match

    def _remember(
        self, pairer: Pairer, pattern: Pattern, shape: Shape, picker: Picker, match: Match
    ) -> None:
        """File the match that the aligner has just made, under the clues that it noted."""
        hits, values = match.hits, picker.values
        selection = Selection(
            [hit.slot for hit in hits],
            [hit.attribute for hit in hits],
            texts_pick(["" if hit.attribute else picker.wording(hit.nodes) for hit in hits]),
            [
                (at, picker.address(hit))
                for at, hit in enumerate(hits)
                if hit.attribute not in ("", START)
            ],
            [picker.ways(hit.nodes) for hit in hits],
            [
                (Sibling(one.tag, (), one.label, _roles=one.roles), picker.ways(one.nodes))
                for one in match.strays
            ],
            match.moved,
        )
        questions = questions_for(pairer.looks, picker)
        selected = selection.match(picker.top, values).hits
        if questions is None or selected != [hit._replace(nodes=()) for hit in hits]:
            return
        self._make_room(1 + len(hits) + len(questions))
        branches = shape.selections
        key: Hashable = pattern
        for question in questions:
            fork = branches.setdefault(key, _Fork(question, {}))
            if type(fork) is not _Fork or fork.question != question:
                return  # Only a clue that was not noted can cause this.
            branches, key = fork.branches, question.ask(question.about, values, picker.top, pairer)
        branches[key] = selection

    def _make_room(self, size: int) -> None:
        self._size += size
        if self._size > ROOM:
            self._skeletons.clear()
            self._shapes.clear()
            self._common.clear()
            self._contenders.clear()
            self._size = size
