"""The fixed words that name a type. "Height: 20 cm" and "Spread: 31 cm" differ in nothing else."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from schemafilter.classify.semantic_trees import SemanticTree
from schemafilter.classify.values import spaced_sample
from schemafilter.pages.nodes import Node, tidy
from schemafilter.schema.types import Instance
from schemafilter.values.labels import LONGEST_LABEL, split_label

AGREEMENT = 0.8
"""The share of instances that must show a label; the others may be in its plural, say."""

LABEL_TAGS = frozenset({"b", "dt", "label", "strong", "th"})
"""With one instance nothing is seen to be fixed, so a label must look like one."""

MOST_HEADINGS = 30

MOST_CLIMBS = 3
"""A heading stands before a value, its list or the list's box, not further out."""

_AFTER_FIGURE = re.compile(r"[\d.,]+ ?(\D+)")
_NUMBERS = re.compile(r"[\d#]+")
_NAMED_BY_NUMBER = re.compile(r"[A-Z]{2,}(?:-\d+| ?\d\d+)")


def label_in(trees: Sequence[SemanticTree]) -> str | None:
    """The fixed words before the instances' values, or after their figures, as in "5 Replies"."""
    labelled = [_opening(tree, alone=len(trees) == 1) for tree in trees]
    return _agreed(labelled)


def has_label(tree: SemanticTree, label: str) -> bool:
    return label in _unnumbered(tree.text)


def heading_before(instances: Sequence[Instance]) -> str | None:
    """The fixed words that stand just before the instances, or before each list of them."""
    own = {node for instance in instances for node in instance.nodes}
    firsts = {each.parent or each.page: each for each in reversed(instances) if each.nodes}
    chosen = spaced_sample(list(firsts.values()), MOST_HEADINGS)
    before = [_text_before(first.nodes[0], own) for first in chosen]
    return _agreed([text for text in before if text is not None])


def _opening(tree: SemanticTree, *, alone: bool) -> str:
    if label := split_label(tree.text)[0]:
        return label
    if not alone and (found := _AFTER_FIGURE.fullmatch(tree.text)):
        return found[1]
    if len(tree.pieces) < 2 or (alone and not _opens_with_label_tag(tree.instance)):
        return ""
    return tidy(tree.pieces[0])


def _opens_with_label_tag(instance: Instance) -> bool:
    for node in instance.nodes[0].walk():
        if node.is_text:
            break
        # Two cells of a row, the first in plain words, are a label and its value.
        is_pair = node.tag == "tr" and len(node.children) == 2
        if is_pair or node.tag in LABEL_TAGS or any("label" in name for name in node.classes):
            return True
    return False


def _text_before(start: Node, own: set[Node]) -> str | None:
    """None if another of the type's own instances comes just before."""
    node = start
    for _ in range(MOST_CLIMBS):
        if node.parent is None:
            break
        siblings = node.parent.children
        for sibling in reversed(siblings[: siblings.index(node)] if node in siblings else []):
            if sibling in own:
                return None
            if any(map(str.isalnum, sibling.text)):
                return sibling.text
        node = node.parent
    return ""


def _agreed(texts: Sequence[str]) -> str | None:
    words = [_unnumbered(text).strip(" :：.") for text in texts]
    for text, count in Counter(words).most_common(1):
        is_label = len(text) <= LONGEST_LABEL and any(map(str.isalpha, text))
        if is_label and count >= AGREEMENT * len(words):
            return text
    return None


def _unnumbered(text: str) -> str:
    """Steps 1 and 2 are the same kind of thing, but "ISBN-10" and "ISBN-13" are not."""
    name, colon, rest = text.partition(":")
    if _NAMED_BY_NUMBER.fullmatch(name):
        return name + colon + tidy(_NUMBERS.sub("", rest))
    return tidy(_NUMBERS.sub("", text))
