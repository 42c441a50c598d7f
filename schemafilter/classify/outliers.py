"""Intruders that have a set's markup, and that only their values give away.

Free text varies too much to prove anything by itself. Figures, and text that never changes, do not.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from schemafilter.classify.distance import CONSTANT, Comparer
from schemafilter.classify.values import ValueClassifier, spaced_sample
from schemafilter.schema.types import Instance
from schemafilter.values.labels import LONGEST_LABEL
from schemafilter.values.tokens import shape_of

FIGURE_DIGITS = 0.4
"""A value with this share of digits is a figure: a number, a price or a date, but not "2 eggs"."""

FIGURE_SHARE = 0.4
"""Figures of one shape must make up this much of a set before its words count as intruders."""

LEAST_ROWS = 3
MOST_ROWS = 20
"""A header is judged against this many of the rows below it."""

HEADER_SIGNS = 2
"""One sign is not enough: the first row's price may just be "Free"."""


def words_among_figures(
    comparer: Comparer, instances: Sequence[Instance], company: Sequence[Instance]
) -> set[Instance]:
    """The words in a run of figures, such as "next" in a pager."""
    trees = {one: comparer.semantic_tree(one) for one in instances}
    if any(len(one.shape.paths) > 1 for one in trees.values()):
        return set()
    wordy = {one for one, tree in trees.items() if not _has_digits(tree.text)}
    if len(wordy) in (0, len(instances)):
        return set()
    tags = {one.shape.tags for one in trees.values()}
    pool = {
        one for one in map(comparer.semantic_tree, (*instances, *company)) if one.shape.tags in tags
    }
    figures = sorted(one.text for one in pool if _is_figure(one.text))
    shapes = Counter(map(shape_of, figures))
    if len(set(figures)) < 2 or max(shapes.values()) < FIGURE_SHARE * len(pool):
        return set()
    classifier = ValueClassifier.learn(figures, comparer.features)
    return {one for one in wordy if not classifier.judge(trees[one].text).accepted}


def header_rows(comparer: Comparer, instances: Sequence[Instance]) -> set[Instance]:
    """A row of labels with which every list of the set begins."""
    firsts: dict[object, Instance] = {}
    for one in instances:
        if one.page is None or not one.nodes or one.nodes[0] not in one.page.order:
            return set()
        first = firsts.setdefault(one.parent or one.page, one)
        if one.page.order[one.nodes[0]] < one.page.order.get(first.nodes[0], 0):
            firsts[one.parent or one.page] = one
    heads = set(firsts.values())
    head, *others = map(comparer.semantic_tree, firsts.values())
    are_labels = all(0 < len(line) <= LONGEST_LABEL for line in head.lines)
    if len(head.lines) < 2 or not are_labels or _has_digits(head.text):
        return set()
    below = [comparer.semantic_tree(one) for one in instances if one not in heads]
    if len(below) < LEAST_ROWS or any(one.text != head.text for one in others):
        return set()
    rows = spaced_sample(below, MOST_ROWS)
    columns = zip(*(row.lines for row in rows), strict=False)
    is_fixed = comparer.constancy(head) >= CONSTANT and fmean(map(comparer.constancy, rows)) < 0.5
    signs = {
        "it alone is the same on every page": HEADER_SIGNS * is_fixed,
        "it stands above figures": sum(all(map(_is_figure, column)) for column in columns),
        "its markup is its own": all(row.shape.markup != head.shape.markup for row in rows),
    }
    return heads if sum(signs.values()) >= HEADER_SIGNS else set()


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_figure(text: str) -> bool:
    return sum(map(str.isdigit, text)) >= FIGURE_DIGITS * len(text) > 0
