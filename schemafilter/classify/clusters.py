"""Divides a set's elements into the kinds of thing that it holds (the paper's Figure 8)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from schemafilter.classify.distance import Comparer
from schemafilter.classify.samples import MEMBERS, Comparison, Sample, by_length, dice_distance
from schemafilter.classify.semantic_trees import SemanticTree, Skeleton
from schemafilter.classify.values import spaced_sample
from schemafilter.schema.types import Instance

SPLIT_ODDS = -0.5
"""In log-odds. A split needs more than a merge does, so that the two never undo each other."""

CONSTANT = 0.99
"""From this constancy up, an element is the template's own text, such as a header row."""

VARIANT_DISTANCE = 0.15
"""Elements whose markup differs by less are one variant. That spares most comparisons, and hides
about one intruder in a hundred."""

CORE_DISTANCE = 0.5
"""Elements that share half of the most typical one's markup show what the set is about."""

MOST_CLUSTERS = 4
"""Beyond this many kinds, the rest of a set is left as one."""

Variant = list[SemanticTree]
"""Instances that differ in little but their texts, and so stay together."""


def cluster(comparer: Comparer, instances: Sequence[Instance]) -> list[list[Instance]]:
    """Group instances by kind, the largest group first. Their order makes no difference.

    Figure 8 takes them in page order, and opens a cluster for each that does not fit. Here the most
    typical kind is taken out first, and then the most typical of the rest.
    """
    rest = variants(comparer, instances)
    kinds: dict[SemanticTree, int] = {}
    for number in range(MOST_CLUSTERS):
        kept, rest = _main_kind(comparer, rest) if number < MOST_CLUSTERS - 1 else (rest, [])
        kinds.update((tree, number) for variant in kept for tree in variant)
    groups: dict[int, list[Instance]] = defaultdict(list)
    for instance in instances:
        groups[kinds[comparer.semantic_tree(instance)]].append(instance)
    return sorted((groups[number] for number in sorted(groups)), key=len, reverse=True)


def variants(comparer: Comparer, instances: Sequence[Instance]) -> list[Variant]:
    """Group the instances that need not be compared. The most common variant comes first."""
    alike: dict[tuple[Skeleton, object], Variant] = defaultdict(list)
    for instance in instances:
        tree = comparer.semantic_tree(instance)
        is_constant = comparer.constancy(tree) >= CONSTANT
        alike[tree.shape, (tree.has_digits, is_constant, comparer.marks(instance))].append(tree)
    ranked = sorted(
        ((by_length(trees), key) for key, trees in alike.items()), key=lambda pair: _rank(pair[0])
    )
    found: dict[object, list[Variant]] = defaultdict(list)
    for trees, (shape, signs) in ranked:
        rivals = found[shape.tags, shape.classes, signs]
        for rival in rivals[:MEMBERS]:
            if dice_distance(rival[0].markup, trees[0].markup) <= VARIANT_DISTANCE:
                rival += trees
                break
        else:
            rivals.append(trees)
    return sorted(chain.from_iterable(found.values()), key=_rank)


def _rank(trees: Variant) -> tuple[object, ...]:
    return -len(trees), -trees[0].length, trees[0].pieces, sorted(trees[0].markup)


def trials(comparer: Comparer, found: Sequence[Variant]) -> Iterator[tuple[Variant, Comparison]]:
    """Compare each variant but the most typical with the other elements of the set's core."""
    elements = [(number, tree) for number, variant in enumerate(found) for tree in variant]
    voters = spaced_sample(elements, 2 * MEMBERS)

    def remoteness(number: int) -> float:
        return sum([dice_distance(found[number][0].markup, tree.markup) for _, tree in voters])

    seed = min(dict.fromkeys(number for number, _ in voters), key=remoteness)
    markup = found[seed][0].markup
    near = {
        n
        for n, trees in enumerate(found)
        if dice_distance(markup, trees[0].markup) <= CORE_DISTANCE
    }
    count = sum(len(found[number]) for number in near)
    core = [(number, tree) for number, tree in voters if number in near]
    whole = Sample(comparer, [tree for _, tree in core], count)
    for number, variant in enumerate(found):
        if number != seed:
            others = [tree for owner, tree in core if owner != number]
            is_in_core = len(others) < len(core)
            main = Sample(comparer, others, count - len(variant)) if is_in_core else whole
            yield variant, Comparison(main, Sample(comparer, variant))


def _main_kind(comparer: Comparer, found: list[Variant]) -> tuple[list[Variant], list[Variant]]:
    """Take out intruders until none is left: each one that goes makes the others plainer."""
    kept = found
    while len(kept) > 1:
        odd = {
            variant[0] for variant, trial in trials(comparer, kept) if trial.log_odds < SPLIT_ODDS
        }
        if not odd:
            break
        kept = [variant for variant in kept if variant[0] not in odd]
    firsts = {variant[0] for variant in kept}
    return kept, [variant for variant in found if variant[0] not in firsts]
