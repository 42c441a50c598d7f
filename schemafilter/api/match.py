"""``match``: which types of two schemas correspond."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import TYPE_CHECKING

from schemafilter.api.opening import open_schema
from schemafilter.checks.pages import remembered_fields
from schemafilter.classify.candidates import Candidate, assign, candidates_in_tree, with_group
from schemafilter.files import StrPath
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.plugin.running import inducer
from schemafilter.plugin.sync_parts import SourceField
from schemafilter.schema.induction import filled_in
from schemafilter.schema.outline import draw_rows
from schemafilter.schema.source import Source
from schemafilter.wrapper.columns import shown_fields, sources_of

if TYPE_CHECKING:
    from schemafilter.wrapper.model import Field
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
            samples = (_shortened(end.sample) for end in (pair.first, pair.second) if end.sample)
            rows.append(
                (str(pair.first), str(pair.second), f"{pair.score:.2f}", " | ".join(samples))
            )
        rows += [(str(entry), "-", "", entry.sample) for entry in self.only_first]
        rows += [("-", str(entry), "", entry.sample) for entry in self.only_second]
        return draw_rows(rows, width, right=(2,)) if rows[1:] else "Neither schema holds any data."


def match(
    first: StrPath | Source | Wrapper,
    second: StrPath | Source | Wrapper,
    *,
    registry: Registry | None = None,
) -> Matching:
    """Pair the types of two wrappers or tree files one to one, at any level."""
    registry = registry or load_plugins()
    lefts, rights = (_candidates(open_schema(given), registry) for given in (first, second))
    assigned = assign(lefts, rights)
    paired = {candidate for left, right, _ in assigned for candidate in (left, right)}
    fields = [(a.field.values, b.field.values) for a, b, _ in assigned if a.field and b.field]
    if thin := sum(min(map(len, pair)) < FEW_VALUES for pair in fields):
        note = "%d of the %d pairs of fields rest on fewer than %d values, so check them."
        log.info(note, thin, len(fields), FEW_VALUES)
    return Matching(
        [Pair(_entry(a), _entry(b), round(score, 3)) for a, b, score in assigned],
        [_entry(left) for left in lefts if left not in paired],
        [_entry(right) for right in rights if right not in paired],
    )


def _entry(candidate: Candidate) -> Entry:
    sample = candidate.field.values[0] if candidate.field else ""
    return Entry(candidate.title, candidate.name, sample)


def _candidates(schema: Source | Wrapper, registry: Registry) -> list[Candidate]:
    if isinstance(schema, Source):
        return candidates_in_tree(filled_in(schema.root, inducer(registry)), registry)
    data = schema.data
    as_read, origins = remembered_fields(data, registry), sources_of(data)

    def of_field(field: Field, path: str, read_as: str) -> list[Candidate]:
        if field.fields:
            inner = (of_field(f, f"{path}.{f.name}", f"{read_as}[].{f.name}") for f in field.fields)
            return with_group(path, [candidate for some in inner for candidate in some])
        # More is remembered of a field than its samples, unless a step has changed its values.
        is_as_read = not data.steps or any(field.samples == read.samples for read in data.fields)
        values = as_read[read_as].values if is_as_read and read_as in as_read else field.samples
        known = SourceField("", field.name, values, field.label, fill=field.fill)
        return [Candidate(path, field=known.measured(registry) if values else None)]

    columns = (of_field(f, f.name, "".join(origins[f.name])) for f in shown_fields(data))
    return with_group("records", [candidate for some in columns for candidate in some])


def _shortened(text: str) -> str:
    return text if len(text) <= SAMPLE_CHARACTERS else text[: SAMPLE_CHARACTERS - 1] + "…"
