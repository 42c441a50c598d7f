"""A group of instances as a few of its members, and all that sets two groups apart."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import log, log1p

from rapidfuzz.distance import LCSseq

from schemafilter.classify.distance import Comparer
from schemafilter.classify.labels import label_in
from schemafilter.classify.sameness import SURE
from schemafilter.classify.semantic_trees import BAGS, SemanticTree
from schemafilter.classify.values import spaced_sample
from schemafilter.pages.nodes import Node

MEMBERS = 8
"""A group is known by this many members, since real records vary too much for one."""

WHEREABOUTS = ("place", "foreign_place", "other_parent", "climb", "depth", "first", "last")
"""The differences that come from where instances stand, and not from what they are."""

_DIRECTION = re.compile("^(?:foreign|more|less)_")


class Sample:
    def __init__(self, comparer: Comparer, trees: Sequence[SemanticTree], count: int = 0) -> None:
        """``count`` is the size of the group, if ``trees`` are only some of it."""
        self.comparer = comparer
        self.count = count or len(trees)
        self.members = spaced_sample(by_length(trees), MEMBERS)
        self.typical = self.members[len(self.members) // 2]

    @cached_property
    def counts(self) -> list[Counter[str]]:
        """For each of the ``BAGS``, how many members have each token."""
        bags = zip(*(tree.bags for tree in self.members), strict=True)
        return [Counter(chain.from_iterable(column)) for column in bags]

    @cached_property
    def squares(self) -> list[int]:
        return [sum([n * n for n in counts.values()]) for counts in self.counts]

    @cached_property
    def tops(self) -> list[Node]:
        return [tree.instance.nodes[0] for tree in self.members if tree.instance.nodes]

    @cached_property
    def label(self) -> str | None:
        return label_in(self.members)

    @cached_property
    def means(self) -> dict[str, float]:
        rows = [
            (
                log1p(tree.length),
                log1p(len(tree.shape.paths)),
                tree.has_digits,
                self.comparer.constancy(tree),
            )
            for tree in self.members
        ]
        names = ("length", "parts", "digits", "constancy")
        return {name: sum(row[i] for row in rows) / len(rows) for i, name in enumerate(names)}

    @cached_property
    def traits(self) -> dict[str, float]:
        """What the group is like by itself. A difference means less where members differ too."""
        size = len(self.members)
        variety = {
            f"varied_{name}": 1 - squares / (size * counts.total()) if counts else 0.0
            for name, counts, squares in zip(BAGS, self.counts, self.squares, strict=True)
        }
        return variety | {
            "count": log(self.count),
            "markup_size": log1p(len(self.typical.markup)),
            "own_values": self.comparer.lines_distance(self.typical, self.members[size // 4]),
            **{f"own_{name}": mean for name, mean in self.means.items()},
        }

    @cached_property
    def ends(self) -> dict[str, float]:
        """The shares of its members that open and that close a longer row of siblings."""
        rows = [(top, top.parent.children) for top in self.tops if top.parent]
        rows = [(top, row) for top, row in rows if len(row) > 2]
        return {
            "first": sum(top is row[0] for top, row in rows) / len(self.members),
            "last": sum(top is row[-1] for top, row in rows) / len(self.members),
        }


@dataclass(frozen=True)
class Comparison:
    """How a group differs from the larger one, ``main``."""

    main: Sample
    other: Sample
    is_placed: bool = True
    """Whether it counts where the instances stand."""

    @cached_property
    def differences(self) -> dict[str, float]:
        """By name. Each is 0 where the two agree."""
        main, other = self.main, self.other
        comparer, ours, theirs = main.comparer, main.typical, other.typical
        found = _bag_differences(main, other) | comparer.statistics_gaps(ours, theirs)
        gaps = {name: other.means[name] - mean for name, mean in main.means.items()}
        found |= {
            "markup": min(dice_distance(tree.markup, theirs.markup) for tree in main.members),
            "path_order": min(_path_distance(tree, theirs) for tree in main.members),
            "values": comparer.lines_distance(ours, theirs),
            "text": comparer.text_distance(ours.text, theirs.text),
            "label": (main.label != other.label) * (bool(main.label) + bool(other.label)),
            **{f"more_{name}": max(gap, 0.0) for name, gap in gaps.items()},
            **{f"less_{name}": max(-gap, 0.0) for name, gap in gaps.items()},
            **other.ends,
            **_separation(main.tops, other.tops),
        }
        return found if self.is_placed else found | dict.fromkeys(WHEREABOUTS, 0.0)

    @cached_property
    def setting(self) -> dict[str, float]:
        """What the model needs to know to weigh the differences."""
        return self.main.traits | {
            "other_count": log(self.other.count),
            "shared_markup": log1p(len(self.main.typical.markup & self.other.typical.markup)),
            "shared_classes": len(
                self.main.typical.shape.classes & self.other.typical.shape.classes
            ),
        }

    @cached_property
    def declared(self) -> dict[str, float]:
        instances = self.main.typical.instance, self.other.typical.instance
        return self.main.comparer.declared_costs(*instances)

    @cached_property
    def log_odds(self) -> float:
        """For the two being of one type."""
        fitted = self.main.comparer.model.log_odds(self.setting | self.differences)
        return min(fitted, SURE) - sum(self.declared.values())

    def costs(self) -> dict[str, float]:
        """In log-odds, what each difference would say against one type if it were the only one."""
        log_odds = self.main.comparer.model.log_odds
        alike = log_odds(self.setting)
        costs: dict[str, float] = defaultdict(float, self.declared)
        for name, number in self.differences.items():
            if number:
                costs[_DIRECTION.sub("", name)] += alike - log_odds(self.setting | {name: number})
        return costs


def compare(a: Sample, b: Sample, *, is_placed: bool = True) -> Comparison:
    """The result is the same whichever comes first."""
    other, main = sorted((a, b), key=lambda sample: (sample.count, _size(sample.typical)))
    return Comparison(main, other, is_placed)


def by_length(trees: Sequence[SemanticTree]) -> list[SemanticTree]:
    return sorted(trees, key=_size)


def _size(tree: SemanticTree) -> tuple[object, ...]:
    return tree.length, tree.pieces, tree.shape.paths


def dice_distance(a: Set[str], b: Set[str]) -> float:
    return 1 - 2 * len(a & b) / (len(a) + len(b)) if a or b else 0.0


def _path_distance(a: SemanticTree, b: SemanticTree) -> float:
    """One minus the paper's Semantic_Sim: the most paths that match in order (section 3.1)."""
    ours, theirs = a.shape.paths, b.shape.paths
    total = len(ours) + len(theirs)
    return 1 - 2 * LCSseq.similarity(ours, theirs) / total if total else 0.0


def _bag_differences(main: Sample, other: Sample) -> dict[str, float]:
    """For each bag, how much of the usual the other lacks, and how much of its own is foreign.

    A token counts by the square of its share, so lacking an optional part costs little.
    """
    found = {}
    scale = len(main.members) / len(other.members)
    for name, ours, theirs, squares in zip(
        BAGS, main.counts, other.counts, main.squares, strict=True
    ):
        shared = ours.keys() & theirs.keys()
        held = sum(
            [ours[token] * min(ours[token], theirs[token] * scale) for token in sorted(shared)]
        )
        found[name] = 1 - held / squares if squares else 0.0
        known = sum([theirs[token] for token in shared])
        found[f"foreign_{name}"] = 1 - known / theirs.total() if theirs else 0.0
    return found


def _separation(ours: Sequence[Node], theirs: Sequence[Node]) -> Mapping[str, float]:
    """How far apart in their page's tree the two groups stand, where they are nearest."""
    climbs: dict[Node, int] = {}
    for parent in {top.parent for top in ours if top.parent}:
        for climb, node in enumerate((parent, *parent.ancestors())):
            climbs[node] = min(climb, climbs.get(node, climb))
    meetings = [
        next(
            ((climb, climbs[node]) for climb, node in enumerate(top.ancestors()) if node in climbs),
            None,
        )
        for top in theirs
    ]
    up, down = min(filter(None, meetings), default=(0, 0))
    return {"other_parent": float(up + down > 0), "climb": max(up, down), "depth": abs(up - down)}
