"""Learns the step of a selector that picks some siblings and leaves the others."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from schemafilter.pages.nodes import LIFTED, ROW_CLASS
from schemafilter.wrapper.apply.patterns import REQUIRED
from schemafilter.wrapper.model import Part, Pick
from schemafilter.wrapper.selectors.traits import BY_LABEL, CLASSLESS, kind_of
from schemafilter.wrapper.selectors.walking import Seen, passing, picked

MOST_TRAITS = 4
"""Of one kind in a step. More would fit the learned pages by chance."""
MOST_ALTERNATING = 4
"""Look-alikes may take turns in a round of so many."""

_PASSING = re.compile(r"^\.(?:is|has|no|non|js|ng)[-_]|lazy|load|^\.(?:null|undefined)$", re.I)
"""Classes that tell of a state or come from a script, so that other records may lack them."""


class Family(NamedTuple):
    """The children of one element, and what the step should make of them."""

    siblings: tuple[Seen, ...]
    wanted: frozenset[int]
    either: frozenset[int]
    """It does no harm to pick these."""


def by_trust(traits: Iterable[str]) -> list[str]:
    """Long names say what an element is, and short ones style it. A lift's are not in the page."""
    return sorted(
        (trait for trait in traits if trait.isprintable() and trait.strip(".#-_")),
        key=lambda trait: (is_shaky(trait), -len(trait), trait),
    )


def is_shaky(trait: str) -> bool:
    return "#" in trait[1:] or ROW_CLASS in trait or LIFTED in trait or bool(_PASSING.search(trait))


def picks_for(part: Part, families: Collection[Family], parent: Part) -> list[Pick]:
    """Return one step if that will do, or else one for each markup, or for each count."""
    families = dict.fromkeys(families)
    labels = {name for child in parent.children for name in (child.label, child.after) if name}
    ways: list[Callable[[Seen], object]] = [
        lambda seen: seen[0],
        lambda seen: (seen[0], frozenset(trait for trait in seen[1] if trait[0] == ".")),
    ]
    fallback: list[Pick] = []
    for may_count in False, True:
        for key_of in ways:
            groups = [_Picker(part, group, labels) for group in _grouped(families, key_of)]
            found = [group.picks(may_count=may_count) for group in groups]
            if all(found):
                return [pick for picks in found for pick in picks]
            fallback = fallback or [group.by_markup for group in groups]
    return fallback


def _grouped(
    families: Collection[Family], key_of: Callable[[Seen], object]
) -> Iterator[list[Family]]:
    """Yield the families once for each kind of wanted sibling. The other kinds do no harm."""
    keys = (key_of(family.siblings[at]) for family in families for at in sorted(family.wanted))
    for key in dict.fromkeys(keys):
        yield [
            Family(
                siblings,
                own := frozenset(at for at in wanted if key_of(siblings[at]) == key),
                either | wanted - own,
            )
            for siblings, wanted, either in families
        ]


class _Picker:
    def __init__(self, part: Part, families: list[Family], labels: Collection[str]) -> None:
        self.part, self.families = part, families
        wanted = [family.siblings[at] for family in families for at in family.wanted]
        self.always = set.intersection(*(set(traits) for _, traits in wanted))
        self.ever = set[str]().union(*(traits for _, traits in wanted))
        self.labels = {f"{kind}:{label}" for kind in BY_LABEL for label in labels}
        pick = Pick(tag=wanted[0][0], has=self._demands())
        if part.column is None:
            pick = self._narrowed(self._narrowed(pick, ".", "#", CLASSLESS), *BY_LABEL)
        self.by_markup = pick

    def _demands(self) -> list[str]:
        """What the aligner asks of the part even where it has no rival."""
        part, is_usual = self.part, self.part.share >= REQUIRED
        named = [f"label:{part.label}", f"under:{part.after}", f"after:{part.after}"]
        named *= part.strict and part.column is None
        roles = by_trust(f".{role}" for role in part.classes if not role.startswith(ROW_CLASS))
        roles.sort(key=lambda trait: (is_shaky(trait), part.classes.index(trait[1:])))
        marks = [f"#{part.id}"] * bool(part.id) + roles
        if part.column is not None or (part.tag == "img" and is_usual):
            marks = []  # Scripts restyle images, and a cell goes by its column.
        elif not is_usual and part.tag not in ("a", "img"):
            marks.append(CLASSLESS)
        kept = ([trait for trait in traits if trait in self.always] for traits in (marks, named))
        return [traits[0] for traits in kept if traits]

    def picks(self, *, may_count: bool) -> list[Pick]:
        """Try the most trusted means first: markup, a fixed position, neighbours, then forms."""
        pick = self.by_markup
        if not self._rivals(pick):
            return [pick]
        placed = self._placed(pick, self.families)
        if placed and placed.counts:
            return [placed]
        by_content = self._narrowed(self._narrowed(pick, ".", "holds"), "follows")
        for narrow in by_content, self._narrowed(by_content, "form"):
            if not self._rivals(narrow):
                return [narrow]
            if placed := placed or self._placed(narrow, self.families):
                return [placed]
        bare = replace(pick, lacks=[])
        if placed := self._placed(bare, self.families):
            return [placed]
        return (self._counted(pick) or self._counted(by_content)) if may_count else []

    def _rivals(self, pick: Pick) -> list[Collection[str]]:
        return [
            siblings[at][1]
            for siblings, wanted, either in self.families
            for at in passing(pick, siblings)
            if at not in wanted and at not in either
        ]

    def _narrowed(self, pick: Pick, *kinds: str) -> Pick:
        """Add the traits of these kinds that rule out the most rivals."""
        for _ in range(MOST_TRAITS):
            rivals = self._rivals(pick)
            theirs = Counter(trait for traits in rivals for trait in traits)
            gains = {trait: len(rivals) - theirs[trait] for trait in self.always}
            gains |= {trait: count for trait, count in theirs.items() if trait not in self.ever}
            useful = [t for t in by_trust(gains) if gains[t] and self._may_ask(t, kinds)]
            if not useful:
                break
            best = max(useful, key=lambda trait: (gains[trait], trait in self.always))
            side = "has" if best in self.always else "lacks"
            pick = replace(pick, **{side: [*getattr(pick, side), best]})
        return pick

    def _may_ask(self, trait: str, kinds: Sequence[str]) -> bool:
        """A label that the template does not know, or an id with a number, may be a value."""
        kind = kind_of(trait)
        if kind in BY_LABEL and trait not in self.labels:
            return False
        return kind in kinds and not (kind == "#" and any(map(str.isdigit, trait)))

    def _placed(self, pick: Pick, families: Sequence[Family]) -> Pick | None:
        """Add the position that is right in all these families, if there is one."""
        alike = [(passing(pick, family.siblings), family) for family in families]
        places, family = max(alike, key=lambda pair: (len(pair[1].wanted), len(pair[0])))
        ranks = [rank for rank, at in enumerate(places) if at in family.wanted]
        for span in _slices(ranks, len(places), repeats=self.part.repeats):
            placed = replace(pick, slice=span)
            if all(
                family.wanted <= set(picked(placed, places)) <= family.wanted | family.either
                for places, family in alike
            ):
                counts = {len(places) for places, _ in alike} - {0}
                is_fixed = len(counts) == 1 and not self.part.repeats
                return replace(placed, counts=sorted(counts) if is_fixed else [])
        return None

    def _counted(self, pick: Pick) -> list[Pick]:
        by_count = defaultdict(list)
        for family in self.families:
            by_count[len(passing(pick, family.siblings))].append(family)
        found = [
            self._placed(replace(pick, among=count), families)
            for count, families in sorted(by_count.items())
            if any(family.wanted for family in families)
        ]
        return [
            replace(step, counts=sorted(by_count.keys() - {0})) for step in found if step
        ] * all(found)


def _slices(
    ranks: list[int], count: int, *, repeats: bool
) -> Iterator[tuple[int, int | None, int]]:
    """The slices that give these ranks among so many: counted from the start, then from the end."""
    first, end = ranks[0], ranks[-1] + 1
    if repeats or len(ranks) > 1:
        yield first, end - count or None, 1
        yield from ((first, None, stride) for stride in range(2, MOST_ALTERNATING + 1))
    yield first, end, 1
    yield first - count, end - count or None, 1
