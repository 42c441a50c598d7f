"""Divides a set's elements into the kinds of thing that it holds (the paper's Figure 8)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from schemafilter.classify.distance import CONSTANT, Comparer
from schemafilter.classify.outliers import header_rows, words_among_figures
from schemafilter.classify.semantic_trees import SemanticTree
from schemafilter.classify.values import spaced_sample
from schemafilter.schema.types import Instance

EXEMPLARS = 5
"""A cluster is represented by this many members, since real records vary too much for one."""

NEAREST = 2
"""The distance to a cluster is the mean over this many exemplars: one alone may be a fluke."""

SPLIT_DISTANCE = 1.05
"""As a share of the limit. Most sets are sound, so a split needs better than even odds."""

UNMIXED_DISTANCE = 1.7
"""Kinds that never share a list are more likely two looks of one list than a list and intruders."""

MOST_CLUSTERS = 12
"""A set of more kinds than this is no list with intruders, so the rest stay with their nearest."""


def cluster(
    comparer: Comparer, instances: Sequence[Instance], company: Sequence[Instance] = ()
) -> list[list[Instance]]:
    """Group instances by structure, then by value. The largest group comes first.

    The result does not depend on their order, and no group would be divided again. ``company`` are
    the elements of neighbouring sets, which show what a short set's values should look like.
    """
    groups = _by_structure(comparer, instances)
    if len(groups) == 1:
        odd = words_among_figures(comparer, instances, company) or header_rows(comparer, instances)
        if 0 < len(odd) < len(instances):
            groups = [[one for one in instances if (one in odd) == side] for side in (False, True)]
    if len(groups) == 1:
        return groups
    finer = [part for group in groups for part in cluster(comparer, group, [*instances, *company])]
    return sorted(finer, key=lambda group: (-len(group), min(one.text for one in group)))


def nearness(comparer: Comparer, tree: SemanticTree, exemplars: Sequence[SemanticTree]) -> float:
    return fmean(sorted(comparer.distance(tree, one) for one in exemplars)[:NEAREST])


def variants(comparer: Comparer, instances: Sequence[Instance]) -> list[list[Instance]]:
    """Group the instances that differ only in their texts. The most common variant comes first."""
    alike: dict[object, list[Instance]] = defaultdict(list)
    for instance in instances:
        tree = comparer.semantic_tree(instance)
        is_constant = comparer.constancy(tree) >= CONSTANT
        alike[tree.shape, tree.place, is_constant, comparer.marks(instance)].append(instance)

    def rank(group: list[Instance]) -> tuple[object, ...]:
        tree = typical(comparer, group)
        return (
            -len(group),
            tree.shape.paths,
            tree.text,
            sorted(tree.shape.markup),
        )

    return sorted(alike.values(), key=rank) if len(alike) > 1 else list(alike.values())


def by_length(comparer: Comparer, instances: Sequence[Instance]) -> list[SemanticTree]:
    trees = map(comparer.semantic_tree, instances)
    return sorted(trees, key=lambda one: (sum(map(len, one.pieces)), one.pieces))


def typical(comparer: Comparer, variant: Sequence[Instance]) -> SemanticTree:
    return by_length(comparer, variant)[len(variant) // 2]


def _by_structure(comparer: Comparer, instances: Sequence[Instance]) -> list[list[Instance]]:
    found = variants(comparer, instances)
    if len(found) < 2:
        return [list(instances)]
    members = {typical(comparer, variant): variant for variant in found}
    clusters: list[list[SemanticTree]] = []
    for tree in members:
        # As printed, Figure 8 opens a cluster for each that does not fit; one must fit, not all.
        home = next((one for one in clusters if comparer.distance(tree, one[0]) < 0.5), None)
        if home is None and clusters:
            nearest = min(clusters, key=lambda one: _apart(comparer, [tree], one))
            if (
                _apart(comparer, [tree], nearest) <= SPLIT_DISTANCE
                or len(clusters) == MOST_CLUSTERS
            ):
                home = nearest
        if home is None:
            clusters.append([tree])
        else:
            home.append(tree)
    _join_close(comparer, clusters, members)
    numbers = {one: n for n, some in enumerate(clusters) for key in some for one in members[key]}
    return [[one for one in instances if numbers[one] == n] for n in range(len(clusters))]


def _apart(comparer: Comparer, few: Sequence[SemanticTree], many: Sequence[SemanticTree]) -> float:
    exemplars = spaced_sample(many, EXEMPLARS)
    return fmean(nearness(comparer, one, exemplars) for one in spaced_sample(few, EXEMPLARS))


def _join_close(
    comparer: Comparer,
    clusters: list[list[SemanticTree]],
    members: Mapping[SemanticTree, list[Instance]],
) -> None:
    """A cluster that was opened early may fit another once both have grown."""

    def lists_of(kind: list[SemanticTree]) -> set[object]:
        return {one.parent or one.page for key in kind for one in members[key]}

    for late in reversed(clusters[1:]):
        others = [one for one in clusters if one is not late]
        nearest = min(others, key=lambda one: _apart(comparer, late, one))
        are_mixed = lists_of(late) & lists_of(nearest)
        if _apart(comparer, late, nearest) <= (SPLIT_DISTANCE if are_mixed else UNMIXED_DISTANCE):
            nearest.extend(late)
            clusters[:] = others
