"""Tells apart the pages of different templates."""

from __future__ import annotations

from collections.abc import Sequence

from schemafilter.pages.landmarks import marks_of
from schemafilter.pages.page import Page

SAME_TEMPLATE = 0.4
"""Pages of one template share at least this much of the smaller one's markup."""


def group_by_template(pages: Sequence[Page]) -> list[list[Page]]:
    """Return the groups, largest first."""
    groups: list[list[tuple[Page, set[str]]]] = []
    for page in pages:
        marks = _markup(page)
        scores = [max(_overlap(marks, other) for _, other in group[:5]) for group in groups]
        if scores and max(scores) >= SAME_TEMPLATE:
            groups[scores.index(max(scores))].append((page, marks))
        else:
            groups.append([(page, marks)])
    return sorted(([page for page, _ in group] for group in groups), key=len, reverse=True)


def _markup(page: Page) -> set[str]:
    """Names and nesting count alike, so that neither renamed classes nor a lack of any mislead."""
    nesting = {f"{node.tag}>{child.tag}" for node in page.body.walk() for child in node.children}
    return marks_of(page) | {pair for pair in nesting if not pair.endswith("#text")}


def _overlap(a: set[str], b: set[str]) -> float:
    return len(a & b) / min(len(a), len(b)) if a and b else 1.0
