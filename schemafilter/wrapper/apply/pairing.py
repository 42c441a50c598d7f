"""Pairs one element's children with the parts of the template that they stand for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, partial

from schemafilter.align.siblings import (
    Sibling,
    holder_of,
    labels_along,
    markup_name,
    reads_on,
    siblings_in,
    table_headers,
)
from schemafilter.pages.landmarks import roles_of
from schemafilter.pages.nodes import ROW_CLASS, Node
from schemafilter.pages.page import Page
from schemafilter.wrapper.apply.assignment import NEAR_BEST, assign, is_settled
from schemafilter.wrapper.apply.patterns import KEYED, LISTS, REQUIRED, SURE, Pattern, may_go_on

ALIKE_INSIDE = 0.5
"""With this content score a sibling may stand for a part although its markup differs."""
CONTENT = 0.9 * NEAR_BEST
"""The weight of content among look-alikes. It is below that of any markup or label."""


Pairs = list[tuple[Sibling, Pattern | None]]


class Pairer:
    """Works on one page."""

    def __init__(self, page: Page, expected: frozenset[str]) -> None:
        self.page = page
        self.expected = expected
        self.headers: dict[tuple[Pattern, Node | None], dict[int, str]] = {}
        """The headers above each table whose rows were paired with a part."""
        self._looked_closer = False
        self._headers: dict[Node | None, dict[int, str]] = {}

    @cached_property
    def roles(self) -> set[str]:
        return roles_of(self.page)

    @cached_property
    def is_restyled(self) -> bool:
        """Whether most of the template's class names are gone, as after a new build of the site."""
        return 2 * len(self.expected & self.roles) < len(self.expected)

    def pair_up(self, pattern: Pattern, nodes: Sequence[Node], *, wary: bool = False) -> Pairs:
        """Return each sibling with its part. ``wary`` asks for more than a bare tag in common."""
        may_fold = pattern.takes_text or pattern.folds
        siblings = siblings_in(nodes, partial(self._flows, pattern, nodes) if may_fold else None)
        if pattern.has_labels:
            labels = labels_along([one.nodes for one in siblings], pattern.labels.__contains__)
            for sibling, (label, after) in zip(siblings, labels, strict=True):
                if label:
                    label = label._replace(text=pattern.names.get(label.text, label.text))
                sibling.label, sibling.after = label, pattern.names.get(after, after)
        if pattern.has_columns:
            self._number_columns(pattern, siblings)
        key = (wary, *(pattern.key_of(sibling) for sibling in siblings))
        chosen = pattern.choices.get(key)
        if chosen is None:
            self._looked_closer = False
            chosen = self._choose(pattern, siblings, wary)
            if not self._looked_closer:  # Otherwise it holds for these siblings alone.
                pattern.choices.remember(key, chosen)
        return list(zip(siblings, chosen, strict=True))

    def _choose(
        self, pattern: Pattern, siblings: list[Sibling], wary: bool
    ) -> list[Pattern | None]:
        children = pattern.children
        scores = [self._scores(pattern, sibling, wary) for sibling in siblings]
        if _is_one_to_one(children, scores):
            return list(children)
        if not is_settled(children, scores, CONTENT):
            self._add_content(children, siblings, scores)
        chosen = [None if at is None else children[at] for at in assign(children, scores)]
        for at in range(1, len(chosen)):
            previous = chosen[at - 1]
            if not chosen[at] and previous and _is_one_more(previous, *siblings[at - 1 : at + 1]):
                chosen[at] = previous
        return chosen

    def _add_content(
        self, children: Sequence[Pattern], siblings: list[Sibling], scores: list[dict[int, float]]
    ) -> None:
        wanted = Counter(at for found in scores for at in found if not children[at].part.repeats)
        for sibling, found in zip(siblings, scores, strict=True):
            is_contested = len(found) > 1 or any(wanted[at] > 1 for at in found)
            if is_contested and any(children[at].is_useful for at in found):
                for at in found:
                    found[at] += CONTENT * self._content_score(children[at], sibling)

    def _content_score(self, child: Pattern, sibling: Sibling) -> float:
        self._looked_closer = True
        return child.content_score(sibling)

    def _scores(self, pattern: Pattern, sibling: Sibling, wary: bool) -> dict[int, float]:
        found = {}
        options = pattern.contenders(sibling.tag, sibling.nodes[0])
        is_known = any(markup >= SURE for _, markup in options)
        for at, markup in options:
            child = pattern.children[at]
            keyed = child.label_score(sibling)
            if keyed is None:
                continue
            is_doubtful = keyed < KEYED and (markup < SURE or (wary and markup == SURE))
            if is_doubtful and (
                (is_known and markup < SURE) or not self._may_stand_in(child, sibling, wary)
            ):
                continue
            found[at] = markup + keyed
        return found

    def _may_stand_in(self, child: Pattern, sibling: Sibling, wary: bool) -> bool:
        """Tell a part whose markup changed from a new thing in the place of a missing one."""
        roles, self._looked_closer = sibling.nodes[0].roles, True
        if len(child.inside) > 2 and self._content_score(child, sibling) >= ALIKE_INSIDE:
            return True
        if child.classes and roles and self.is_restyled:
            return not wary or self._content_score(child, sibling) >= ALIKE_INSIDE
        if child.part.share < REQUIRED:
            return not wary and not child.classes and sibling.tag in ("a", "img")
        if roles and child.classes and self.has_classes_of(child):
            return False
        return not wary or self._content_score(child, sibling) >= ALIKE_INSIDE

    def has_classes_of(self, pattern: Pattern) -> bool:
        return pattern.classes <= self.roles

    def _flows(self, pattern: Pattern, nodes: Sequence[Node], at: int) -> bool:
        """Whether an element is markup inside a text, such as a highlight, rather than a part."""
        node = nodes[at]
        if markup_name(node) in pattern.folds:
            return True
        if not node.is_inline or not pattern.takes_text:
            return False
        best = max((score for _, score in pattern.contenders(node.tag, node)), default=0.0)
        if best >= SURE:
            return False
        return not (best and node.roles and self.is_restyled) and reads_on(nodes, at)

    def _number_columns(self, pattern: Pattern, siblings: list[Sibling]) -> None:
        cells = [one for one in siblings if one.tag in ("td", "th")]
        for cell in cells:
            cell.column = cell.nodes[0].column
        if cells and pattern.headers and (row := cells[0].nodes[0].parent):
            headers = self.shifted_headers(pattern, row)
            for cell in cells:
                cell.after = (headers.get(cell.column or 0) or "?") if headers else ""

    def shifted_headers(self, pattern: Pattern, row: Node) -> dict[int, str]:
        """Return the headers above a row, or nothing if its columns are where they were."""
        table = holder_of(row)
        if table not in self._headers:
            self._headers[table] = table_headers(row)
        headers = self._headers[table]
        if self._is_another_table(pattern, row, headers):
            return dict.fromkeys((cell.column or 0 for cell in row.children), "?")
        self.headers[pattern, table] = headers
        # A renamed header leaves its column where it was; a new or moved one does not.
        is_shifted = any(
            name in headers.values() and headers.get(column) != name
            for column, name in pattern.headers.items()
        )
        return headers if is_shifted else {}

    def _is_another_table(self, pattern: Pattern, row: Node, headers: dict[int, str]) -> bool:
        """Its headers are mostly others, or the page also has a table with the very same ones."""
        is_grid = any(name.startswith(ROW_CLASS) for name in pattern.known)
        if not is_grid or not pattern.known.isdisjoint(row.roles):
            return False
        if len(row.children) == 1:
            return True  # A notice across a table that has no rows.
        shared = set(pattern.headers.values()).intersection(headers.values())
        return 2 * len(shared) < len(pattern.headers) or self.has_classes_of(pattern)


def _is_one_to_one(children: Sequence[Pattern], scores: list[dict[int, float]]) -> bool:
    return len(children) == len(scores) and all(
        found.get(at, 0.0) >= max(SURE, *found.values(), 0.0) and not children[at].part.repeats
        for at, found in enumerate(scores)
    )


def _is_one_more(pattern: Pattern, previous: Sibling, sibling: Sibling) -> bool:
    if not may_go_on(pattern.part) or previous.markup != sibling.markup:
        return False
    is_labelled = sibling.label is not None and sibling.label.has_colon
    return previous.tag in LISTS or (sibling.after == previous.after and not is_labelled)
