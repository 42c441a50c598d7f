"""``match``: which types of two schemas correspond."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import TYPE_CHECKING

from schemafilter.api.opening import open_schema
from schemafilter.classify.candidates import candidates_in_tree
from schemafilter.classify.matching import Candidate, assign
from schemafilter.files import StrPath
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.plugin.running import inducer
from schemafilter.schema.induction import filled_in
from schemafilter.schema.outline import draw_rows
from schemafilter.schema.source import Source
from schemafilter.wrapper.candidates import candidates_in_wrapper

if TYPE_CHECKING:
    from schemafilter.wrapper.wrapper import Wrapper

SAMPLE_CHARACTERS = 30

FEW_VALUES = 5
"""With fewer values than this, any two fields of short words look alike."""

log = logging.getLogger("schemafilter")


@dataclass(frozen=True)
class Entry:
    """A type of a tree, or a field of a wrapper."""

    id: str
    """A type's id, or a field's dotted name."""
    name: str
    """A type's name, if it has one."""
    sample: str
    """One of its values. A group of fields has none."""

    def __str__(self) -> str:
        return f"{self.id} {self.name}".strip()


@dataclass(frozen=True)
class Pair:
    first: Entry
    second: Entry
    score: float
    """From 0.5 to 1."""


@dataclass(frozen=True)
class Matching:
    """What ``match`` found. ``str`` draws it."""

    pairs: list[Pair]
    only_first: list[Entry]
    """The types that have no counterpart."""
    only_second: list[Entry]

    def __str__(self) -> str:
        return self.draw()

    def draw(self, width: int = 100) -> str:
        rows = [("first", "second", "score", "samples")]
        for pair in self.pairs:
            samples = (_shortened(one.sample) for one in (pair.first, pair.second) if one.sample)
            rows.append(
                (str(pair.first), str(pair.second), f"{pair.score:.2f}", " | ".join(samples))
            )
        rows += [(str(one), "-", "", one.sample) for one in self.only_first]
        rows += [("-", str(one), "", one.sample) for one in self.only_second]
        return draw_rows(rows, width, right=(2,)) if rows[1:] else "Neither schema holds any data."


def match(
    first: StrPath | Source | Wrapper,
    second: StrPath | Source | Wrapper,
    *,
    registry: Registry | None = None,
) -> Matching:
    """Pair the types of two wrappers or tree files one to one, at any level."""
    registry = registry or load_plugins()
    lefts, rights = (_candidates(open_schema(one), registry) for one in (first, second))
    assigned = assign(lefts, rights)
    paired = {one for left, right, _ in assigned for one in (left, right)}
    fields = [(a.values, b.values) for a, b, _ in assigned if a.values and b.values]
    if thin := sum(min(a.count, b.count) < FEW_VALUES for a, b in fields):
        note = "%d of the %d pairs of fields rest on fewer than %d values, so check them."
        log.info(note, thin, len(fields), FEW_VALUES)
    return Matching(
        [Pair(_entry(a), _entry(b), round(score, 3)) for a, b, score in assigned],
        [_entry(one) for one in lefts if one not in paired],
        [_entry(one) for one in rights if one not in paired],
    )


def _entry(one: Candidate) -> Entry:
    return Entry(one.title, one.name, one.sample)


def _candidates(schema: Source | Wrapper, registry: Registry) -> list[Candidate]:
    features = list(registry.features.values())
    if not isinstance(schema, Source):
        return candidates_in_wrapper(schema.data, features)
    return candidates_in_tree(filled_in(schema.root, inducer(registry)), features)


def _shortened(text: str) -> str:
    return text if len(text) <= SAMPLE_CHARACTERS else text[: SAMPLE_CHARACTERS - 1] + "…"
