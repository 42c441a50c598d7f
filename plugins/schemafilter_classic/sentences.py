"""Tells markup inside a sentence from markup that belongs to the template."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from schemafilter import Instance, Node

_Style = tuple[object, ...]


class Sentences:
    """Learns which inline elements float in running text, as a search highlight does.

    The template puts ``by <a>Ann</a> on`` between the same words every time. A highlight has
    different words on both of its sides from one record to the next.
    """

    def __init__(self, samples: Sequence[Instance]) -> None:
        before: dict[_Style, set[str]] = defaultdict(set)
        after: dict[_Style, set[str]] = defaultdict(set)
        runs = [list(sample.nodes) for sample in samples]
        while runs:
            siblings = runs.pop()
            runs += [node.children for node in siblings if node.children]
            for left, right in pairwise(siblings):
                if _has_words(left) and _may_float(right) and not _is_label(left):
                    before[_style(right)].add(left.text)
                if _has_words(right) and _may_float(left):
                    after[_style(left)].add(right.text)
        self._floating = {
            style for style, texts in before.items() if len(texts) > 1 and len(after[style]) > 1
        }

    def is_text(self, node: Node) -> bool:
        if node.is_text or node.tag == "wbr":
            return True
        return _style(node) in self._floating and _may_float(node)


def _style(node: Node) -> _Style:
    within = node.parent or node
    return (node.tag, node.classes, within.tag, within.classes[:1])


def _may_float(node: Node) -> bool:
    return not node.is_text and all(each.is_inline for each in node.walk()) and not _is_label(node)


def _is_label(node: Node) -> bool:
    return node.text.endswith((":", "："))


def _has_words(node: Node) -> bool:
    return node.is_text and any(map(str.isalnum, node.raw))
