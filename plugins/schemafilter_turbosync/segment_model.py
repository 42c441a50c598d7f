"""The weights by which a string is cut into fields: log-odds of each cue under each field.

A field is known by examples from elsewhere, and then also by the source's own segments. A cue's
weight compares its chance in the field (Witten-Bell) with its chance anywhere.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import exp, log
from typing import Any

from schemafilter import Segment

WORD_VIEWS = {"word": 1.0, "first_word": 0.4, "last_word": 0.4}
FORM_VIEWS = {
    "shape": 0.4,
    "case": 0.3,
    "link": 0.2,
    "holds": 1.0,
    "first_shape": 0.4,
    "last_shape": 0.3,
}
"""How far each view is trusted. They overlap, so most count only in part."""
LENGTH_TRUST = 0.7
NOVELTY = 1.5
"""The weight of "anywhere" for each different cue that a field has shown."""
STRAY = {"holds": 0.02, **dict.fromkeys(WORD_VIEWS, 0.1)}
USUAL_STRAY = 0.05
"""More, for each sighting: however long a reference is, another source has other habits."""
OUTSIDE_VALUES = 15
"""The examples count as this many values for a field's form, so the source's own form wins."""
OWN_WORD = 0.5
"""What a word counts for in each further value of the source. Its first would confirm errors."""
MOST_WORDS = 1000
"""Of the words that the source's sample lacks, a wrapper keeps this many for each field."""
LENGTH_SPREAD = 0.35
"""How far the logarithm of a value's length strays from those seen."""
SEGMENT_ODDS = 0.5
"""Nats for each segment. Views that count in part otherwise favour few and long ones."""
LONGEST = 48
"""The last length that a ``Segment`` step tells apart."""
_PER_ATOM, _PER_JOINT = ("word", "shape", "case"), ("link", "holds")

Atoms = Sequence[Any]
"""Some of what ``Segment.atoms`` returns."""
Tally = dict[str, Counter[str]]
"""By view, which is a cue's first word, how often each cue was seen."""


def tally_of(segments: Iterable[Atoms]) -> Tally:
    tally: Tally = defaultdict(Counter)
    for cue, count in Counter(cue for atoms in segments for cue in Segment.cues(atoms)).items():
        tally[cue.partition(" ")[0]][cue] = count
    return tally


@dataclass(frozen=True, eq=False)
class KnownField:
    """A field as the references, the rules or the other sources have it."""

    name: str
    values: Sequence[str]
    pattern: str = ""
    """A regular expression that many of its values match."""
    labels: Sequence[str] = ()
    is_trusted: bool = False
    """A reference or a rule describes it, and so it is a column of that name."""

    @cached_property
    def tally(self) -> Tally:
        return tally_of(filter(None, map(Segment.atoms, self.values)))

    @cached_property
    def totals(self) -> Counter[str]:
        return Counter({view: counts.total() for view, counts in self.tally.items()})


class Background:
    """Each cue's chance anywhere: half in the source's strings, and half in the known fields."""

    def __init__(self, strings: Sequence[Atoms], fields: Sequence[KnownField]) -> None:
        self._fields = fields
        self.own = tally_of(strings)
        for view, counts in tally_of([atom] for atoms in strings for atom in atoms).items():
            if view.startswith(("first", "last")):  # Any atom might start or end a value.
                self.own[view] = counts
        self._totals = {view: self.own[view].total() for view in (*WORD_VIEWS, *FORM_VIEWS)}
        self.chance = cache(self._chance)

    def _chance(self, view: str, cue: str) -> float:
        known = sum(field.tally[view][cue] / (field.totals[view] or 1) for field in self._fields)
        return (self.own[view][cue] / (self._totals[view] or 1) + known / len(self._fields)) / 2


def field_weights(
    field: KnownField,
    own: Sequence[Atoms],
    usual: Background,
    *,
    forms: float = 1.0,
    whole: bool = False,
) -> dict[str, float]:
    """Return the weights of a field's words, forms and lengths. ``own`` are the source's segments.

    ``forms`` scales the trust in forms. Only the ``whole`` model has words that the strings lack.
    """
    weights: dict[str, float] = {}
    seen, scale = tally_of(own), min(1, OUTSIDE_VALUES / max(len(field.values), 1))
    distinct = tally_of(different(own))
    unseen: dict[str, float] = {}
    for view, trust in (WORD_VIEWS | FORM_VIEWS).items() if field.values else ():
        known = field.tally[view]
        if view in WORD_VIEWS:
            added = {cue: OWN_WORD * (count - 1) for cue, count in distinct[view].items()}
            cues = [*usual.own[view], *dict(known.most_common(MOST_WORDS) if whole else ())]
            counts = {cue: n for cue in cues if (n := known[cue] + added.get(cue, 0))}
            total, variety = field.totals[view] + sum(added.values()), float(len(known))
        else:
            # Whether a source writes in capitals says nothing about the field.
            counts = {cue: count * scale for cue, count in known.items() if view != "case"}
            counts |= {cue: counts.get(cue, 0) + count for cue, count in seen[view].items()}
            total, variety = sum(counts.values()), sum(min(count, 1) for count in counts.values())
            trust *= forms
        spare = NOVELTY * max(variety, 1) + STRAY.get(view, USUAL_STRAY) * total
        for cue, count in counts.items():
            weights[cue] = trust * log(1 + count / (spare * usual.chance(view, cue)))
        unseen[view] = trust * log(spare / (total + spare))
    # What an unseen cue costs is charged to every atom or segment, and a seen cue earns it back.
    per_joint = sum(unseen.pop(view, 0) for view in _PER_JOINT)
    weights["any"] = per_joint + sum(unseen.pop(view, 0) for view in _PER_ATOM)
    per_segment = SEGMENT_ODDS + sum(unseen.values()) - per_joint
    lengths = {cue: count * scale for cue, count in field.tally["length"].items()}
    lengths |= {cue: lengths.get(cue, 0) + count for cue, count in seen["length"].items()}
    for size, chance in enumerate(_length_chances(lengths), 1):
        weights[f"length {size}"] = per_segment + LENGTH_TRUST * log(chance)
    return weights


def different(segments: Iterable[Atoms]) -> list[Atoms]:
    return list({tuple(atom.word for atom in segment): segment for segment in segments}.values())


def _length_chances(lengths: Mapping[str, float]) -> list[float]:
    chances = [(size * (size + 1)) ** -0.75 for size in range(1, LONGEST + 1)]
    for cue, count in lengths.items():
        near = _near(int(cue.split()[1]))
        chances = [old + count * new for old, new in zip(chances, near, strict=True)]
    total = sum(chances)
    return [chance / total for chance in chances]


@cache
def _near(size: int) -> list[float]:
    near = [exp(-0.5 * (log(n / size) / LENGTH_SPREAD) ** 2) / n for n in range(1, LONGEST + 1)]
    total = sum(near)
    return [weight / total for weight in near]
