"""Plans: what the tolerant matcher did with an element, kept for the others that are like it.

A plan is filed under the markup of the element's children, and then under the answer to each clue
that the matcher looked at, in turn. An element that leads to the same plan would have been paired
up the same way, so planned and tolerant reading give the same records. No key holds a value.

A record whose whole shape keeps coming gets a stencil, filed in the same way: one flat list of the
places of its values.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from schemafilter.align.siblings import content_of
from schemafilter.pages.nodes import TEXT
from schemafilter.wrapper.apply.aligner import START, Aligner, BareHit, Hit, rivals_of
from schemafilter.wrapper.apply.fast.guards import CHECKS, IN_THE_SHAPE, Check, Inspector
from schemafilter.wrapper.apply.fast.positions import Spot, Spotter
from schemafilter.wrapper.apply.locating import Finder
from schemafilter.wrapper.apply.pairing import Look, Pairs
from schemafilter.wrapper.apply.patterns import Memo, Pattern

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

ROOM = 20_000
"""The plans of a wrapper cover this many siblings and clues at most, so that memory stays flat."""
SIGHTINGS = 3
"""A shape gets a stencil when it has come this often. Most shapes of a varied site never do."""

Find = tuple[str, str, int, str, Spot]
"""A hit without its value: slot, attribute, the spot's ``at`` and ``plain``, and the spot."""
Barren = tuple[tuple[int, bool], ...]
"""The moves that found nothing, each with whether its element held something else."""


class Move(NamedTuple):
    """What to read from one sibling. It repeats its part, since a tuple unpacks in one step."""

    at: int
    """The same as in ``spot``, or -1 if the sibling is a run of text."""
    starts: tuple[BareHit, ...]
    text: str
    attributes: tuple[tuple[str, str], ...]
    has_children: bool
    pattern: Pattern
    spot: Spot
    rivals: tuple[int, ...] = ()
    number: int = 0
    """Its place among the pairs."""


class Fork(NamedTuple):
    check: Check
    spot: Spot
    pattern: Pattern
    branches: dict[Hashable, Any]
    """For each answer, a further fork or what was filed."""


@dataclass(slots=True)
class Plan:
    moves: list[Move]
    """One for each sibling that fills a slot."""
    paired: list[Move]
    """One for each sibling that stands for a part."""
    has_spares: bool
    """Some siblings stand for no part."""
    lacks_parts: bool
    searches: dict[Hashable, Any] = field(default_factory=dict)


class Search(NamedTuple):
    """How the search for an element's missing parts among its spare siblings ends."""

    finds: list[Find]
    has_strays: bool


def move_to(pattern: Pattern, spot: Spot, *, is_run: bool = False) -> Move:
    part = pattern.part
    starts = tuple((slot, "", (), START) for slot in part.starts)
    attributes = tuple(part.attributes.items())
    at = -1 if is_run else spot.at
    return Move(at, starts, part.text, attributes, bool(pattern.children), pattern, spot)


class Planner:
    """Makes and keeps the plans of one wrapper."""

    def __init__(self, finder: Finder) -> None:
        self.finder = finder
        self.plans: dict[Pattern, dict[Hashable, Any]] = defaultdict(dict)
        self.stencils: dict[Pattern, dict[Hashable, Any]] = defaultdict(dict)
        self._sightings: Memo[int] = Memo()
        self._size = 0

    def plan(
        self, inspector: Inspector, pattern: Pattern, key: Hashable, children: list[Element]
    ) -> Plan:
        looks, spotter = inspector.pairer.looks, Spotter(children)
        looks.clear()
        pairs = _pair_up(inspector, pattern, children)
        paired = []
        has_spares = any(child is None for _, child in pairs)
        for number, (sibling, child) in enumerate(pairs):
            if child is not None:
                rivals = rivals_of(sibling, child, pairs) if has_spares else []
                move = move_to(child, spotter.spot(sibling.nodes), is_run=sibling.tag == TEXT)
                places = tuple(spotter.spot(one.nodes).at for one in rivals)
                paired.append(move._replace(rivals=places, number=number))
        moves = [move for move in paired if move.pattern.is_useful]
        lacks_parts = not {move.pattern for move in moves}.issuperset(pattern.useful)
        plan = Plan(moves, paired, has_spares, lacks_parts)
        self._make_room(len(children) + len(looks))
        _file(self.plans[pattern], key, _forks(looks, spotter, pattern), inspector, children, plan)
        return plan

    def search(
        self,
        inspector: Inspector,
        pattern: Pattern,
        plan: Plan,
        key: tuple[int, Barren],
        children: list[Element],
    ) -> Search:
        """Take the matcher's detours, from where the plan's own moves left off."""
        matcher, looks = Aligner(inspector.pairer), inspector.pairer.looks
        pairs = _pair_up(inspector, pattern, children)
        looks.clear()
        detours, barren = key[0], dict(key[1])
        filled = {move.pattern for move in plan.moves if move.number not in barren}
        missing = [child for child in pattern.useful if child not in filled]
        idle = [
            sibling
            for number, (sibling, child) in enumerate(pairs)
            if (matcher.has_content(sibling) if child is None else barren.get(number))
        ]
        is_worth_it = detours and idle and missing
        hits = matcher.rescue(pattern, missing, idle, detours - 1).hits if is_worth_it else []
        spotter = Spotter(children)
        finds = _finds(hits, spotter)
        search = Search(finds, has_strays=bool(idle))
        self._make_room(1 + len(finds) + len(looks))
        _file(plan.searches, key, _forks(looks, spotter, pattern), inspector, children, search)
        return search

    def stencil(
        self, inspector: Inspector, pattern: Pattern, key: Hashable, elements: list[Element]
    ) -> list[Find] | None:
        """Return nothing while the shape is rare."""
        seen = self._sightings.get(mark := hash(key), 0) + 1
        self._sightings.remember(mark, seen % SIGHTINGS)
        if seen < SIGHTINGS:
            return None
        pairer, spotter = inspector.pairer, Spotter(elements, knows_shape=True)
        pairer.looks.clear()
        hits = self.finder.match(Aligner(pairer), pattern, (pairer.page.node_of(elements[0]),)).hits
        looks = [look for look in pairer.looks if look.clue not in IN_THE_SHAPE]
        finds = _finds(hits, spotter)
        self._make_room(len(elements) + len(looks))
        forks = _forks(looks, spotter, pattern)
        _file(self.stencils[pattern], key, forks, inspector, elements, finds)
        return finds

    def _make_room(self, size: int) -> None:
        self._size += size
        if self._size > ROOM:
            self.plans.clear()
            self.stencils.clear()
            self._size = size


def _pair_up(inspector: Inspector, pattern: Pattern, children: list[Element]) -> Pairs:
    return inspector.pairer.pair_up(pattern, content_of(inspector.page.node_of(children[-1])))


def _finds(hits: Sequence[Hit], spotter: Spotter) -> list[Find]:
    spots = ((hit, spotter.spot(hit.nodes)) for hit in hits)
    return [(hit.slot, hit.attribute, spot.at, spot.plain, spot) for hit, spot in spots]


def _forks(looks: Sequence[Look], spotter: Spotter, pattern: Pattern) -> list[Fork]:
    asked = dict.fromkeys(
        (CHECKS[clue], spotter.spot(nodes) if nodes else Spot(-1), about or pattern)
        for clue, nodes, about in looks
    )
    return [Fork(*question, {}) for question in asked]


def _file(
    branches: dict[Hashable, Any],
    key: Hashable,
    forks: list[Fork],
    inspector: Inspector,
    children: list[Element],
    outcome: Plan | Search | list[Find],
) -> None:
    for fork in forks:
        known = branches.setdefault(key, fork)
        if type(known) is not Fork or known[:3] != fork[:3]:
            return  # Only a clue that was not noted can cause this. Then nothing is kept.
        branches, key = known.branches, fork.check(inspector, fork.spot, children, fork.pattern)
    branches[key] = outcome
