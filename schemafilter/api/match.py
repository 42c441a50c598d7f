"""``match``: which types of two schemas correspond."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from schemafilter.classify.candidates import candidates_in_tree, candidates_in_wrapper
from schemafilter.classify.matching import Candidate, assign
from schemafilter.files import StrPath
from schemafilter.plugin.context import Source
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.plugin.running import inducer
from schemafilter.schema.opening import filled_in, open_schema
from schemafilter.schema.outline import draw_rows

if TYPE_CHECKING:
    from schemafilter.wrapper.wrapper import Wrapper

SAMPLE_CHARACTERS = 30


@dataclass(frozen=True)
class Pair:
    left: str
    right: str
    score: float
    """From 0.5 to 1."""
    samples: tuple[str, ...]
    """A value of each; none for groups of fields."""


@dataclass(frozen=True)
class Matching:
    """A wrapper's fields go by their dotted names, a tree's types by their id and name."""

    pairs: list[Pair]
    only_left: dict[str, str]
    """The types that have no counterpart, each with a sample value."""
    only_right: dict[str, str]

    def __str__(self) -> str:
        return self.draw()

    def draw(self, width: int = 100) -> str:
        rows = [("first", "second", "score", "samples")]
        for pair in self.pairs:
            samples = " | ".join(map(_shortened, pair.samples))
            rows.append((pair.left, pair.right, f"{pair.score:.2f}", samples))
        rows += [(title, "-", "", sample) for title, sample in self.only_left.items()]
        rows += [("-", title, "", sample) for title, sample in self.only_right.items()]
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
    return Matching(
        [
            Pair(a.title, b.title, round(score, 3), (a.sample, b.sample) if a.values else ())
            for a, b, score in assigned
        ],
        {one.title: one.sample for one in lefts if one not in paired},
        {one.title: one.sample for one in rights if one not in paired},
    )


def _candidates(schema: Source | Wrapper, registry: Registry) -> list[Candidate]:
    features = list(registry.features.values())
    if not isinstance(schema, Source):
        return candidates_in_wrapper(schema.data, features)
    return candidates_in_tree(filled_in(schema.root, inducer(registry)), features)


def _shortened(text: str) -> str:
    return text if len(text) <= SAMPLE_CHARACTERS else text[: SAMPLE_CHARACTERS - 1] + "…"
