"""A template made ready for matching, and the score of a sibling against each of its parts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from schemafilter.align.evidence import form_of, spellings_of
from schemafilter.align.siblings import Sibling
from schemafilter.pages.nodes import HEADINGS, TEXT, Node
from schemafilter.wrapper.model import Part

REQUIRED = 0.9
"""A part that this share of the instances had is expected, even under other class names."""
SURE = 1.0
"""Markup scores at least this when nothing in it speaks against the match."""
KEYED = 2.0
"""What the right label or column adds; with it, the markup may be anything."""
MEMO_SIZE = 256
LISTS = ("ul", "ol")

Answer = TypeVar("Answer")
Marks = tuple[str, frozenset[str], str]
"""A tag, its roles and its id."""


def may_go_on(part: Part) -> bool:
    """Whether a look-alike after it joins it, as a second author or a list's second column does."""
    if part.tag in LISTS:
        items = [
            child for child in part.children if child.text or child.attributes or child.children
        ]
        is_bare = not (part.label or part.after or part.id)
        return is_bare and bool(items) and all(item.repeats for item in items)
    # A bare paragraph goes on with prose; after a price, it is a new field.
    is_paragraph = part.tag == "p" and (bool(part.classes) or part.form == "prose")
    return bool(part.text) and not part.label and (is_paragraph or part.tag in ("a", "li"))


class Memo(dict[Hashable, Answer]):
    """Forgets everything when it is full, so that memory stays flat over any number of pages."""

    def remember(self, key: Hashable, answer: Answer) -> None:
        if len(self) >= MEMO_SIZE:
            self.clear()
        self[key] = answer


class Pattern:
    """A part, with what matching needs worked out once."""

    def __init__(self, part: Part, children: Sequence[Pattern] | None = None) -> None:
        self.part = part
        self.children: Sequence[Pattern] = (
            [Pattern(one) for one in part.children] if children is None else children
        )
        self.classes = frozenset(part.classes)
        self.known = self.classes.union(part.also)
        self.inside = frozenset(part.inside.split())
        self.folds = frozenset(part.folds)
        self.is_useful: bool = bool(part.text or part.attributes or self.children or part.starts)
        self.useful = [child for child in self.children if child.is_useful]
        self.goes_by_form = bool(part.form) and len(self.inside) <= 2
        parts = [child.part for child in self.children]
        self.has_lists: bool = any(one.part.repeats or one.has_lists for one in self.useful)
        self.takes_text = any(one.tag == TEXT and one.text for one in parts)
        self.has_labels = any(one.label or (one.after and one.column is None) for one in parts)
        names = {name for one in parts for name in (one.label, one.after) if name}
        self.names = {one: name for name in sorted(names) for one in spellings_of(name)}
        self.names.update(zip(names, names, strict=True))
        """The template's labels, by each of their spellings."""
        own = {one.label for one in parts}
        self.labels = frozenset(one for one, name in self.names.items() if name in own)
        self.has_columns = any(one.column is not None for one in parts)
        self.headers = {
            one.column: one.after
            for one in parts
            if one.column is not None and one.after and one.after not in self.labels
        }
        self.ids = frozenset(one.id for one in parts if one.id)
        self.choices: Memo[list[Pattern | None]] = Memo()
        self._options: Memo[list[tuple[int, float]]] = Memo()
        self._contenders: Memo[list[tuple[int, float]]] = Memo()
        self._variants: Memo[Pattern] = Memo()

    def only(self, children: Sequence[Pattern]) -> Pattern:
        """The same part with other children."""
        key = tuple(children)
        if key not in self._variants:
            self._variants.remember(key, Pattern(self.part, children))
        return self._variants[key]

    def id_key(self, name: str | None) -> str:
        """All ids that the template does not know count the same."""
        return "" if not name or not self.ids else name if name in self.ids else "?"

    def key_of(self, sibling: Sibling) -> Hashable:
        """All that decides a sibling's part, short of a closer look."""
        if sibling.tag == TEXT:
            markup: Hashable = TEXT
        else:
            node = sibling.nodes[0]
            markup = node.tag, node.roles, self.id_key(node.get("id")) if self.ids else ""
        if not self.has_labels and not self.has_columns:
            return markup
        label = sibling.label
        named = label and (label.text if label.text in self.labels else "", label.has_colon)
        return markup, named, sibling.after, sibling.column

    def options(self, tag: str, node: Node) -> list[tuple[int, float]]:
        """The children that a sibling could be by its markup alone, each with a score."""
        key = self._markup_of(tag, node)
        if key not in self._options:
            self._options.remember(key, self._scored(range(len(self.children)), key))
        return self._options[key]

    def contenders(self, tag: str, node: Node) -> list[tuple[int, float]]:
        """The options that can win: beside a sure one, only those with a label or a column.

        They are found by their marks, so that a record of many fields takes linear time.
        """
        key = self._markup_of(tag, node)
        if key not in self._contenders:
            kin = {at for mark in (*key[1], f"#{key[2]}", "") for at in self._kin.get(mark, ())}
            found = self._scored(sorted(kin), key)
            is_sure = key[1] and any(score >= SURE for _, score in found)
            self._contenders.remember(key, found if is_sure else self.options(tag, node))
        return self._contenders[key]

    def _markup_of(self, tag: str, node: Node) -> Marks:
        if tag == TEXT:
            return tag, frozenset(), ""
        return tag, node.roles, self.id_key(node.get("id"))

    def _scored(self, children: Iterable[int], markup: Marks) -> list[tuple[int, float]]:
        scores = ((at, self.children[at].markup_score(*markup)) for at in children)
        return [(at, score) for at, score in scores if score > 0]

    @cached_property
    def _kin(self) -> dict[str, list[int]]:
        """The children by role and by ``#id``, and under "" those with a label or a column."""
        kin = defaultdict(list)
        for at, child in enumerate(self.children):
            part = child.part
            is_keyed = part.label or part.after or part.column is not None
            for mark in (*child.known, *[f"#{part.id}"] * bool(part.id), *[""] * bool(is_keyed)):
                kin[mark].append(at)
        return kin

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
            return 0.4 * (tag in HEADINGS and part.tag in HEADINGS)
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
        is_named = sibling.label is not None and sibling.label.text == part.label
        is_under = bool(part.after) and sibling.after == part.after
        if part.column is not None and sibling.column is not None:
            if part.after and sibling.after:
                return KEYED if is_under else None
            return KEYED if sibling.column == part.column else None
        if part.strict and not (is_named if part.label else is_under):
            return None
        return KEYED * is_named + (KEYED if part.strict else 0.5) * is_under

    def content_score(self, sibling: Sibling) -> float:
        """From 0 to 1: how like the part's instances the sibling is inside."""
        if not self.goes_by_form:
            return self.inside_score(sibling)
        return 0.6 * (form_of(sibling.text) == self.part.form) + 0.4 * self.inside_score(sibling)

    def inside_score(self, sibling: Sibling) -> float:
        found = sibling.inside if self.inside else set()
        return 2 * len(found & self.inside) / (len(found) + len(self.inside)) if found else 0.0
