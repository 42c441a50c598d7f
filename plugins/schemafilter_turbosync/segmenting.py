"""Learns to cut a source's strings record by record: the paper's alternation, with a free order.

At first the fields are known only by their examples from elsewhere. Each round cuts the strings,
and learns from those cuts which field follows which, what parts them, and how this source writes
each of them.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import log, sqrt
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import expit

from schemafilter import Segment, name_words
from schemafilter_turbosync.labels import labels_in
from schemafilter_turbosync.layout import Floats
from schemafilter_turbosync.segment_model import (
    Atoms,
    Background,
    KnownField,
    different,
    field_weights,
)

REST = "the rest"
START, END = "the start", "the end"
ROUNDS = 6
SEPARATOR_ODDS, GLUED_ODDS = 12.0, 0.1
"""How much likelier than at a space a cut is at a separator, and at a mark without a space."""
BOLDNESS = 3.0
"""Nats for a cut at a separator, in the first round of a second try. Rounds seldom add a cut."""
REST_COST, REST_ATOM_COST = 2.0, 0.55
"""Nats against text that fits no field, and more for each atom of it."""
FIRST_REST_ATOM_COST = 1.6
"""The same while the fields do not yet know this source's forms, and so fit everything badly."""
PATTERN_ODDS, LABEL_ODDS = 4.0, 6.0
"""Nats for a value that meets its field's pattern, and for one after the field's own label."""
ENDS_PRIOR, ORDER_PRIOR = 5.0, 3.0
"""The sightings after which a field's own separators and neighbours outweigh the usual ones."""
FORMS_IN_RELABELLING = 0.3
REPEAT_COST = 3.0
"""Nats for each unit of log difference in how often values repeat. Towns do, and names do not."""
SHAKES, SHAKE = 3, 0.35
"""Confidence comes from cutting this often again, with this much noise on each weight."""
LEAD_ODDS = 2.0
"""Log-odds that a column is named rightly, for each nat a value by which its field leads."""
NEVER = -1e9

Cuts = list[list[Any]]
"""For each string, its segments: a field, its first atom, and the atom that it stops at."""


class Learnt(NamedTuple):
    cuts: Cuts
    score: float


class Strings:
    """A sample of one field's texts, and the known fields that they may hold."""

    def __init__(self, texts: Sequence[str], fields: Sequence[KnownField]) -> None:
        self.fields = fields
        self._names = [*(field.name for field in fields), REST]
        printed = (label for field in fields for label in field.labels if _is_a_label(label, texts))
        self.labels = tuple(sorted({*labels_in(texts), *printed}))
        parsed = [(text, atoms) for text in texts if (atoms := Segment.atoms(text, self.labels))]
        self.texts, self.atoms = [pair[0] for pair in parsed], [pair[1] for pair in parsed]
        self._usual = Background(self.atoms, fields)
        joints = Counter(atom.joint for atoms in self.atoms for atom in atoms[:-1])
        self._joints = {joint: count / joints.total() for joint, count in joints.items()}
        odds = {joint: share * _cut_odds(joint) for joint, share in self._joints.items()}
        self._cut_prior = {joint: odd / sum(odds.values()) for joint, odd in odds.items()}

    def learn(self) -> Cuts:
        """Alternate from several starts, and return the cuts that explain the strings best."""
        starts = [(0.0, FIRST_REST_ATOM_COST)]
        if any(map(Segment.is_separator, self._joints)):
            starts += [(BOLDNESS, FIRST_REST_ATOM_COST), (BOLDNESS, REST_ATOM_COST)]
        return max(
            (self._alternate(*start) for start in starts), key=lambda learnt: learnt.score
        ).cuts

    def cut(self, step: Segment) -> Learnt:
        """Model to segmentation."""
        found = list(map(step.segmenter.best, self.texts, self.atoms))
        return Learnt([best[0] for best in found], sum(best[1] for best in found))

    def score_columns(self, step: Segment, columns: Sequence[Sequence[str]]) -> float:
        """Return what the strings earn if cut into these columns, each in its best field."""
        parts: list[dict[int, tuple[int, int]]] = []
        for atoms, row in zip(self.atoms, columns, strict=True):
            sizes = [len(Segment.atoms(text, self.labels)) for text in row]
            edges = [min(edge, len(atoms)) for edge in accumulate(sizes, initial=0)]
            edges[max(at for at, size in enumerate(sizes) if size or not at) + 1 :] = [len(atoms)]
            parts.append({at: edge for at, edge in enumerate(pairwise(edges)) if edge[0] < edge[1]})
        names = [*step.into, *[REST] * len(columns[0])]
        table = np.zeros((len(columns[0]), len(names)))
        for text, atoms, some in zip(self.texts, self.atoms, parts, strict=True):
            for at, (first, stop) in some.items():
                earned = step.segmenter.earnings(text, atoms, first, stop)
                table[at] += [earned[name] for name in names]
        return (
            float(table[linear_sum_assignment(table, maximize=True)].sum())
            + len(parts) * step.into[REST]["last"]
        )

    def confidence(self, cuts: Cuts) -> float:
        """Return the share of strings that are cut the same when the weights are shaken.

        It is less where two columns could as well change places.
        """
        step, noise, stayed = self.step(cuts), Random(0), []
        for _ in range(SHAKES):
            into = {
                name: {
                    cue: weight + noise.gauss(0, SHAKE) * (cue != "any")
                    for cue, weight in weights.items()
                }
                for name, weights in step.into.items()
            }
            again = self.cut(Segment("", into, REST, step.labels, step.patterns)).cuts
            stayed += [old == new for old, new in zip(cuts, again, strict=True)]
        return fmean(stayed) * self._chance_of_names(cuts)

    def _alternate(self, boldness: float, rest_cost: float) -> Learnt:
        now = self.cut(self.step([], boldness, rest_cost))
        for number in range(ROUNDS):
            before = self._relabelled(now.cuts) if number == 1 else now.cuts
            now = self.cut(self.step(before, 0.0, REST_ATOM_COST if number else rest_cost))
            if now.cuts == before and number:
                break
        return now

    def pieces(self, cuts: Cuts) -> dict[str, list[Atoms]]:
        pieces: dict[str, list[Atoms]] = defaultdict(list)
        for atoms, spans in zip(self.atoms, cuts, strict=False):
            for field, first, stop in spans:
                pieces[field].append(atoms[first:stop])
        return pieces

    def _relabelled(self, cuts: Cuts) -> Cuts:
        """Give each column of segments the field that fits it as a whole.

        Two fields of one form may have changed places, and the rounds would only confirm that.
        """
        pieces = self.pieces(cuts)
        _, chosen = linear_sum_assignment(self._fits(pieces), maximize=True)
        new = {old: self._names[at] for old, at in zip(pieces, chosen, strict=True)}
        return [[span._replace(field=new[span.field]) for span in spans] for spans in cuts]

    def _fits(self, pieces: dict[str, list[Atoms]]) -> Floats:
        """By column and field, what the evidence from elsewhere says for the pair, in nats."""
        models = [
            field_weights(field, (), self._usual, forms=FORMS_IN_RELABELLING)
            for field in self.fields
        ]
        rest = field_weights(KnownField(REST, ()), (), self._usual) | {"any": -FIRST_REST_ATOM_COST}
        table = [
            [
                *(
                    _column_fit(some, weights) + len(some) * _column_odds(some, field, name)
                    for field, weights in zip(self.fields, models, strict=True)
                ),
                _column_fit(some, rest) if name == REST else NEVER,
            ]
            for name, some in pieces.items()
        ]
        return np.array(table)

    def _chance_of_names(self, cuts: Cuts) -> float:
        """Return the chance that the most doubtful column is its field, and not another."""
        pieces = self.pieces(cuts)
        table, chance = self._fits(pieces), 1.0
        own = [self._names.index(name) for name in pieces]
        for row, (name, some) in enumerate(pieces.items()):
            if name != REST and len(self.fields) > 1:
                others = table.copy()
                others[row, own[row]] = NEVER
                best = others[linear_sum_assignment(others, maximize=True)].sum()
                lead = (table[range(len(own)), own].sum() - best) / len(some)
                weight = min(2 * len(some) / len(cuts), 1)  # A rare field spoils few records.
                chance = min(chance, 1 - weight * expit(-LEAD_ODDS * lead))
        return float(chance)

    def step(
        self,
        cuts: Cuts,
        boldness: float = 0.0,
        rest_cost: float = REST_ATOM_COST,
        *,
        whole: bool = False,
    ) -> Segment:
        """Segmentation to model. Without cuts, it holds only what is known from elsewhere."""
        pieces = self.pieces(cuts)
        order: dict[str, Counter[str]] = defaultdict(Counter)
        for spans in cuts:
            names = [span.field for span in spans]
            for before, after in zip([START, *names], [*names, END], strict=True):
                order[before][after] += 1
        every = [piece for some in pieces.values() for piece in some]
        any_end = _ends(every, self._cut_prior)
        labels = Counter(piece[0].label for piece in every)
        fields = [*self.fields, KnownField(REST, ())]

        def follows(before: str, after: str) -> float:
            seen = order[before][after] + ORDER_PRIOR / (len(fields) + 1)
            return log(seen / (order[before].total() + ORDER_PRIOR))

        into = {}
        for field in fields:
            own = pieces[field.name]
            into[field.name] = weights = field_weights(field, own, self._usual, whole=whole)
            for joint, chance in _ends(own, any_end).items():
                weights[f"ends_at {joint}"] = log(chance / self._joints[joint])
                weights[f"ends_at {joint}"] += boldness * Segment.is_separator(joint)
            for label in self.labels:
                seen = sum(piece[0].label == label for piece in own)
                weights[f"label {label}"] = log((seen + 1) / (labels[label] / len(fields) + 1))
                weights[f"label {label}"] += LABEL_ODDS * _announces(label, field)
            for before in (START, *(other.name for other in fields)):
                weights[f"after {before}"] = follows(before, field.name) - REST_COST * (
                    not field.values
                )
            weights["last"] = follows(field.name, END)
            weights["pattern"] = PATTERN_ODDS * bool(field.pattern)
            weights["holds_label"] = -LABEL_ODDS
        into[REST]["any"] = -rest_cost
        patterns = {known.name: known.pattern for known in self.fields if known.pattern}
        return Segment("", into, REST, self.labels, patterns)


def _column_fit(segments: Sequence[Atoms], weights: dict[str, float]) -> float:
    """A value that repeats is no further evidence, so each counts once in the mean."""
    some = different(segments)
    return len(segments) * fmean(
        sum(weights.get(cue, 0) for cue in Segment.cues(segment)) for segment in some
    )


def _column_odds(segments: Sequence[Atoms], field: KnownField, was: str) -> float:
    """Nats a value for what only a whole column shows: how its values repeat, and its label."""
    size = min(len(segments), len(field.values))
    ours = len(different(segments[at * len(segments) // size] for at in range(size)))
    theirs = len({field.values[at * len(field.values) // size] for at in range(size)})
    labelled = fmean(_announces(segment[0].label, field) for segment in segments)
    is_held = field.name == was and bool(field.pattern)
    return LABEL_ODDS * (labelled + is_held) - REPEAT_COST * abs(log(ours / theirs))


def _is_a_label(label: str, texts: Sequence[str]) -> bool:
    """Without a colon, as "Tel." is, another source's label must be in most of the texts."""
    return label.endswith(":") or 2 * sum(label in text.split() for text in texts) > len(texts)


def _announces(label: str, field: KnownField) -> bool:
    return label in field.labels or bool(name_words(label) & name_words(field.name))


def _ends(segments: Sequence[Atoms], prior: dict[str, float]) -> dict[str, float]:
    """Return each joint's chance to follow such a segment."""
    seen = Counter(segment[-1].joint for segment in segments if segment[-1].joint != END)
    total = seen.total() + ENDS_PRIOR
    return {joint: (seen[joint] + ENDS_PRIOR * chance) / total for joint, chance in prior.items()}


def _cut_odds(joint: str) -> float:
    """How much likelier a cut is here than at a space, before anything is known."""
    if Segment.is_separator(joint):
        return SEPARATOR_ODDS
    if joint in (" ", "no space"):
        return 1.0
    return sqrt(SEPARATOR_ODDS) if " " in joint else GLUED_ODDS if joint else GLUED_ODDS**2
