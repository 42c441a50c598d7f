"""A template made ready for matching, and the score of a sibling against each of its parts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from schemafilter.align.evidence import Label, form_of
from schemafilter.align.siblings import inside_of
from schemafilter.pages.nodes import TEXT, Node, text_of
from schemafilter.wrapper.model import Part

REQUIRED = 0.9
"""A part that this share of the instances had is expected, even under other class names."""
SURE = 1.0
"""Markup scores at least this when nothing in it speaks against the match."""

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})


@dataclass(slots=True)
class Sibling:
    """An element or a run of text on the page."""

    tag: str
    nodes: Sequence[Node]
    label: Label | None = None
    after: str = ""
    column: int | None = None

    @property
    def text(self) -> str:
        return text_of(self.nodes)


class Pattern:
    """A part, with what matching needs worked out once."""

    def __init__(self, part: Part, children: Sequence[Pattern] | None = None) -> None:
        self.part = part
        self.children = [Pattern(one) for one in part.children] if children is None else children
        self.classes = frozenset(part.classes)
        self.known = self.classes.union(part.also)
        self.inside = frozenset(part.inside.split())
        self.folds = frozenset(part.folds)
        self.is_useful = bool(part.text or part.attributes or self.children or part.starts)
        parts = [child.part for child in self.children]
        self.takes_text = any(one.tag == TEXT and one.text for one in parts)
        self.has_labels = any(one.label or one.after for one in parts)
        self.labels = frozenset(one.label for one in parts if one.label)
        self.has_columns = any(one.column is not None for one in parts)
        self.has_ids = any(one.id for one in parts)
        self._options: dict[tuple[str, frozenset[str], str], list[tuple[int, float]]] = {}

    @cached_property
    def headers(self) -> frozenset[str]:
        parts = (child.part for child in self.children)
        named = frozenset(one.after for one in parts if one.column is not None and one.after)
        return named - self.labels

    def options(self, tag: str, node: Node) -> list[tuple[int, float]]:
        """The children that a sibling could be by its markup alone, each with a score."""
        roles = frozenset() if tag == TEXT else node.roles
        name = (node.get("id") or "") if self.has_ids else ""
        key = tag, roles, name
        if key not in self._options:
            if len(self._options) > 1000:
                self._options.clear()  # Ids and classes that are unique to a page must not pile up.
            scores = (child.markup_score(*key) for child in self.children)
            self._options[key] = [(at, score) for at, score in enumerate(scores) if score > 0]
        return self._options[key]

    def markup_score(self, tag: str, roles: frozenset[str], name: str) -> float:
        part = self.part
        telling = (roles - self.known) | (roles & self.classes)
        overlap = len(roles & self.classes) / (len(telling | self.classes) or 1)
        same_id = bool(part.id) and part.id == name
        if tag != part.tag:
            if TEXT in (tag, part.tag) or "img" in (tag, part.tag):
                return 0.0
            if overlap == 1 or same_id:
                return SURE
            return 0.4 * (tag in _HEADINGS and part.tag in _HEADINGS)
        if same_id:
            return 2.5 + overlap
        if part.id and name:
            return 0.3
        if overlap >= 0.5 or (overlap and (self.classes <= roles or roles <= self.classes)):
            return SURE + overlap
        if roles <= self.known and (roles or not self.classes):
            return SURE
        return 0.3 + overlap if roles and self.classes else 0.5

    def label_score(self, sibling: Sibling) -> float | None:
        """What labels and columns add to the score, or None if they rule the match out."""
        part = self.part
        has_label = bool(part.label) and sibling.label is not None
        is_named = has_label and sibling.label is not None and sibling.label.text == part.label
        is_under = bool(part.after) and sibling.after == part.after
        if part.column is not None and sibling.column is not None:
            if part.after and sibling.after:
                return 2.0 if is_under else None
            return 2.0 if sibling.column == part.column else None
        if part.strict and not (is_named if part.label else is_under):
            return None
        return 2.0 * is_named + (2.0 if part.strict else 0.5) * is_under

    def content_score(self, sibling: Sibling) -> float:
        """From 0 to 1: how like the part's instances the sibling is inside."""
        if len(self.inside) > 2 or not self.part.form:
            return self.inside_score(sibling)
        return 0.6 * (form_of(sibling.text) == self.part.form) + 0.4 * self.inside_score(sibling)

    def inside_score(self, sibling: Sibling) -> float:
        found = inside_of(sibling.nodes[0]) if self.inside else set()
        return 2 * len(found & self.inside) / (len(found) + len(self.inside)) if found else 0.0
