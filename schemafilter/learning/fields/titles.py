"""Decides which field a person would call the record's title, and which link is its own."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from statistics import fmean
from typing import TYPE_CHECKING

from schemafilter.classify.decisions import Scorer, measure
from schemafilter.learning.fields.evidence import field_rows
from schemafilter.learning.fields.leaves import Leaf
from schemafilter.pages.nodes import HEADINGS
from schemafilter.values.vocabulary import plain_words

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

LEAST_LIKELY = 0.1
"""Below this even the likeliest field is no title, and the record has none."""
USUALLY = 0.4
"""A title is in this share of the records. So is their own link, which differs in as many."""
AS_FULL = 0.6
"""A title is at least this often there, against the text that most records have."""
LONG_TITLE = 5
"""Words. No name of a person, place or product is usually this long."""
INDEX_FIELDS = 4
"""An index gives each document a title and little more, such as a date and a size."""

_BYLINES = frozenset({"author", "username", "user"})
_DOCUMENT = re.compile(r"\.(?:pdf|docx?|odt|rtf)\b", re.IGNORECASE)


def title_candidates(leaves: Sequence[Leaf]) -> list[Leaf]:
    texts = (leaf for leaf in leaves if leaf.kind == "text" and not leaf.is_label)
    texts = (leaf for leaf in texts if leaf.fill >= USUALLY and not leaf.instances[0].attribute)
    worded = [
        leaf
        for leaf in texts
        if leaf.value_kind() in (None, "year") and any(map(str.isalpha, "".join(leaf.values[:3])))
    ]
    fullest = max((leaf.fill for leaf in worded), default=0.0)
    return [leaf for leaf in worded if leaf.fill >= AS_FULL * fullest]


def title_among(leaves: Sequence[Leaf], registry: Registry, *, is_list: bool) -> Leaf | None:
    candidates, declared = title_candidates(leaves), registry.features_of("title")
    scorer = Scorer.load("title" if is_list else "page_title").joined_by(declared)
    rows = field_rows(candidates, registry)
    rated = (
        scorer.judge(leaf, row | measure(leaf, declared))
        for leaf, row in zip(candidates, rows, strict=True)
    )
    best = max(rated, key=lambda one: one.score, default=None)
    if best is None or best.probability < LEAST_LIKELY:
        return None
    is_asked_for = any(best.terms.get(one.name, 0) > 0 for one in declared)
    return best.candidate if is_asked_for or not _is_a_comment(candidates, best.candidate) else None


def _is_a_comment(texts: Sequence[Leaf], likeliest: Leaf) -> bool:
    """A comment opens with who wrote it, and has no title: what follows is no heading or link."""
    bylines = [one for one in texts if not _BYLINES.isdisjoint(one.element.classes)]
    return likeliest in bylines or (texts[0] in bylines and not is_set_off(likeliest))


def is_set_off(text: Leaf) -> bool:
    """Whether it is a heading or a link."""
    line = (text.element, *islice(text.element.ancestors(), 2))
    return any(one.tag in (*HEADINGS, "a") for one in line)


def own_link_among(leaves: Sequence[Leaf]) -> Leaf | None:
    """For a title that is no link: the first that leads somewhere else in each record."""

    def merit(leaf: Leaf) -> float:
        return round(leaf.fill * len(set(leaf.values)) / len(leaf.values), 1)

    links = (one for one in leaves if one.kind == "link" and not is_contact(one))
    best = max(links, key=merit, default=None)
    return best if best and merit(best) >= USUALLY**2 else None


def is_contact(link: Leaf) -> bool:
    return link.values[0].startswith(("tel:", "mailto:"))


def is_called_title(stated: str, title: Leaf, link: Leaf, registry: Registry, texts: int) -> bool:
    """Whether the page's own name for a linked record's title only says that it is the title.

    "Título" does, and so does "Name of the act" over long values. So does any name over the long
    values in an index of documents, whose records have few ``texts``.
    """
    if stated == "name":
        return False
    is_long = fmean(len(value.split()) for value in title.values) >= LONG_TITLE
    if is_long and texts <= INDEX_FIELDS and all(map(_DOCUMENT.search, link.values[:3])):
        return True
    terms = (term for vocabulary in registry.vocabularies.values() for term in vocabulary.terms)
    labels = (word for term in terms if term.name == "name" for word in term.labels)
    known, said = {"name", "title", *map(plain_words, labels)}, plain_words(stated)
    return said in known or (is_long and not known.isdisjoint(said.split()))
