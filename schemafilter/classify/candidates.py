"""Pairs the types of two schemas: fields by the matcher, and groups by the fields in them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from schemafilter.classify.labels import heading_before
from schemafilter.classify.matching import best_pairs, odds_between, probability
from schemafilter.plugin.registry import Registry
from schemafilter.plugin.sync_parts import SourceField
from schemafilter.schema.outline import is_template
from schemafilter.schema.types import Kind, SchemaType

CONTEXT_ODDS = 0.5
"""For two fields whose groups correspond in full. It decides between equals."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A type that can be matched: a field, or a group of fields."""

    title: str
    """A type's id, or a field's dotted name."""
    name: str = ""
    field: SourceField | None = None
    members: tuple[Candidate, ...] = ()
    """All the fields below a group."""


def assign(
    lefts: Sequence[Candidate], rights: Sequence[Candidate]
) -> list[tuple[Candidate, Candidate, float]]:
    """Pair the types one to one, each pair with its score from 0.5 to 1."""
    rows, columns = ([at for at, side in enumerate(s) if side.field] for s in (lefts, rights))
    sources = [
        [replace(candidate.field, source=name) for candidate in side if candidate.field]
        for name, side in (("first", lefts), ("second", rights))
    ]
    odds = np.full((len(lefts), len(rights)), -np.inf)
    odds[np.ix_(rows, columns)] = odds_between(*sources)
    scores, context = probability(odds), np.zeros_like(odds)
    for i, ours in _groups(lefts):
        for j, theirs in _groups(rights):
            block = np.ix_(ours, theirs)
            # Halfway between Dice's measure and containment, as sites differ in their extra fields.
            size = (min(len(ours), len(theirs)) + (len(ours) + len(theirs)) / 2) / 2
            scores[i, j] = len(best_pairs(odds[block])[0]) / size
            odds[i, j] = scores[i, j] - 0.5
            context[block] = np.maximum(context[block], scores[i, j])
    partners = best_pairs(odds + CONTEXT_ODDS * context * (odds > 0))[0]
    return [(lefts[i], rights[j], float(scores[i, j])) for i, j in partners.items()]


def _groups(candidates: Sequence[Candidate]) -> list[tuple[int, list[int]]]:
    places = {candidate: place for place, candidate in enumerate(candidates)}
    groups = (candidate for candidate in candidates if candidate.members)
    return [(places[group], [places[member] for member in group.members]) for group in groups]


def candidates_in_tree(parent: SchemaType, registry: Registry) -> list[Candidate]:
    """Parents first. A type that only wraps another is passed over, as is a page's template."""
    name = parent.name or ""
    if parent.kind is Kind.BASIC:
        values = list(filter(None, parent.values))
        if not values or (parent.induced and is_template(parent)):
            return []
        label = heading_before(parent.instances) or ""
        return [Candidate(parent.id, name, SourceField("", name, values, label).measured(registry))]
    parts = [some for child in parent.children if (some := candidates_in_tree(child, registry))]
    below = [candidate for part in parts for candidate in part]
    if len(below) == 1 and parent.children[0].id.startswith(f"{parent.id}."):
        # The one value that was worked out from a type's instances is that type, to the reader.
        return [Candidate(parent.id, name, below[0].field and replace(below[0].field, name=name))]
    if len(parts) == 1 and (parent.kind is not Kind.SET or len(below) == 1):
        return below
    if len(parts) == 1 and not any(child.kind is Kind.SET for child in parent.children):
        below = below[1:]  # The set stands for the tuple that is its element.
    return with_group(parent.id, below, name)


def with_group(title: str, below: list[Candidate], name: str = "") -> list[Candidate]:
    members = tuple(candidate for candidate in below if candidate.field)
    return [Candidate(title, name, members=members), *below] if members else []
