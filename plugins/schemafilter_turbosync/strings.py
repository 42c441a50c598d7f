"""Finds the fields that are better cut record by record than column by column, and cuts them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from schemafilter import Change, Instance, Kind, SchemaType, Segment, Source
from schemafilter_turbosync.columns import unused
from schemafilter_turbosync.known import KnownFields
from schemafilter_turbosync.layout import crowding
from schemafilter_turbosync.rounds import Turbo
from schemafilter_turbosync.segment_model import KnownField
from schemafilter_turbosync.segmenting import FIRST_REST_ATOM_COST, REST, Cuts, Strings

LEAST_STRINGS = 3
MOST_ATOMS = 200
"""Texts that are longer on average are prose, and no string of fields."""
GLANCE = 24
"""This many strings show whether cutting by record is worth learning."""
LEAST_SEGMENTS = 1.5
"""The mean number of known fields in a string. With fewer, cutting only sorts values by look."""
MANY_SEGMENTS = 2.4
"""From this mean on, as in a source's only field, the string is plainly a record of its own."""
SLIGHT_MARGIN = 0.5
"""Nats a record by which cutting by record must beat the columns, in such a string with marks."""
MARGIN, MARGIN_PER_ATOM = 5.0, 0.3
"""The same without marks; and more in other texts, which hold a likely part by chance."""
CROWD_MARGIN = 8.0
"""More, per unit of crowding."""


class Segmented(NamedTuple):
    source: int
    step: Segment
    columns: dict[str, str]
    """For the new fields that a reference or a rule describes, their columns."""
    evidence: dict[str, float]


def segmentations(
    turbo: Turbo, known: KnownFields, seen_whole: Collection[str]
) -> Iterator[Segmented]:
    """Yield a step for each given field that the columns' decisions explain worse."""
    for source, table in enumerate(turbo.layout.tables):
        taken = {field.name for field in table.fields}
        for at, given in enumerate(() if table.trusted else table.fields):
            texts = [text for text in given.texts if text]
            columns = _columns(turbo, source, at) if given.is_text and _are_strings(texts) else []
            fields = known.beside(source, at) if len(columns) == len(texts) > 0 else []
            if len(fields) < 2 or (gain := _gain(texts, columns, fields, len(table.fields))) <= 0:
                continue
            strings = Strings(texts, fields)
            cuts = strings.learn()
            evidence = {"gain": round(gain, 1), "confidence": round(strings.confidence(cuts), 2)}
            step = _pruned(strings.step(cuts, whole=True), fields, cuts, table.name in seen_whole)
            names = {name: unused(f"{given.name}.{name}", taken) for name in step.into}
            names[REST] = unused(f"{given.name.strip() or 'text'}_rest", taken)
            taken.update(names.values())
            placed = {
                names[field.name]: field.name
                for field in fields
                if field.is_trusted and field.name in names
            }
            yield Segmented(source, _renamed(step, given.name, names), placed, evidence)


def _are_strings(texts: Sequence[str]) -> bool:
    sizes = [len(Segment.atoms(text)) for text in texts[:GLANCE]]
    return len(texts) >= LEAST_STRINGS and 2 <= fmean(sizes) <= MOST_ATOMS


def _columns(turbo: Turbo, source: int, given: int) -> list[tuple[str, ...]]:
    """Return each text as the columns' decisions cut it; none if they joined it to a neighbour."""
    pieces = [
        piece for piece in turbo.decodings[source].pieces if piece.first <= given <= piece.last
    ]
    if any(piece.first != piece.last for piece in pieces):
        return []
    return [row for row in zip(*map(turbo.layout.texts, pieces), strict=True) if any(row)]


def _gain(
    texts: Sequence[str], columns: Sequence[Sequence[str]], fields: Sequence[KnownField], width: int
) -> float:
    """Return by how much cutting by record wins, judged only by what is known from elsewhere."""
    strings = Strings(texts[:: -(-len(texts) // GLANCE)], fields)
    if not strings.texts:
        return 0.0
    by_text = dict(zip(texts, columns, strict=True))
    step = strings.step([], rest_cost=FIRST_REST_ATOM_COST)
    free = strings.cut(step)
    fixed = strings.score_columns(step, [by_text[text] for text in strings.texts])
    known = fmean(sum(span.field != REST for span in spans) for spans in free.cuts)
    size = fmean(map(len, strings.atoms))
    is_record = known >= MANY_SEGMENTS or width == 1
    ends = [piece[-1].joint for some in strings.pieces(free.cuts).values() for piece in some]
    is_punctuated = 2 * sum(map(Segment.is_separator, ends)) > len(ends) - len(free.cuts)
    margin = MARGIN + MARGIN_PER_ATOM * size * (not is_record)
    margin = SLIGHT_MARGIN if is_record and is_punctuated else margin
    gain = (free.score - fixed) / len(free.cuts) - margin - CROWD_MARGIN * crowding(width)
    return gain if known >= LEAST_SEGMENTS else 0.0


def _pruned(step: Segment, fields: Sequence[KnownField], cuts: Cuts, is_whole: bool) -> Segment:
    """Leave out the fields that no string has, unless strings that were not seen may need them."""
    kept = {span.field for spans in cuts for span in spans}
    if not is_whole:
        kept |= {REST, *(field.name for field in fields if field.is_trusted)}
    into = {name: weights for name, weights in step.into.items() if name in kept}
    patterns = {name: pattern for name, pattern in step.patterns.items() if name in kept}
    return Segment(step.field, into, step.rest, step.labels, patterns)


def _renamed(step: Segment, field: str, names: dict[str, str]) -> Segment:
    cues = {f"after {old}": f"after {new}" for old, new in names.items()}
    into = {
        names[name]: {
            cues.get(cue, cue): round(weight, 2)
            for cue, weight in weights.items()
            if abs(weight) > 0.005
        }
        for name, weights in step.into.items()
    }
    patterns = {names[name]: pattern for name, pattern in step.patterns.items()}
    return Segment(field, into, names[REST], step.labels, patterns)


def apply_to(source: Source, found: Segmented) -> Change:
    """Give the source the step, and the new fields in the place of the old one."""
    step, root = found.step, source.root
    old = next(
        child
        for child in root.children
        if (child.id if child.name is None else child.name) == step.field
    )
    rows = [step.apply({step.field: value.text}) for value in old.instances]
    new = [
        SchemaType(
            Kind.BASIC,
            [
                Instance(parent=value.parent, text=row[name])
                for value, row in zip(old.instances, rows, strict=True)
                if row[name]
            ],
            id=f"{old.id}.{number}",
            name=name,
        )
        for number, name in enumerate(step.into, 1)
    ]
    place = root.children.index(old)
    root.children[place : place + 1] = new
    source.steps.append(step)
    usual = Counter(tuple(name for name in row if row[name]) for row in rows).most_common(1)[0][0]
    at = next(
        at for at, row in enumerate(rows) if tuple(name for name in row if row[name]) == usual
    )
    text = old.instances[at].text
    shown = sorted(
        (part for part in new if part.name in usual),
        key=lambda part: text.find(rows[at][part.name or ""]),
    )
    into = [*shown, *(part for part in new if part not in shown)]
    facts = {
        "before": [text],
        "after": [rows[at][part.name or ""] for part in shown],
        **found.evidence,
    }
    names = ", ".join(part.name or "" for part in into if part.instances)
    what = f"cut {step.field} record by record into {names}"
    return Change("segment", (old.id,), tuple(part.id for part in into), what, facts, source.name)
