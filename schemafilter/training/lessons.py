"""Turns a labelled site into what each part of the model is fitted on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from schemafilter.classify.forest import Measures
from schemafilter.classify.words import Bags, Floats
from schemafilter.learning.columns.names import OTHER, Name, Names
from schemafilter.learning.columns.scoring import (
    IMPOSSIBLE,
    MATCH_HASHES,
    MATCH_SCALE,
    Pairs,
    can_have,
    matches_of,
)
from schemafilter.learning.records.scoring import ANY_SET, BEST_SET, IS_LIST
from schemafilter.training.descent import Lesson, Question
from schemafilter.training.labelling import FOUND, Labelled
from schemafilter.training.sites import Site

SHARPNESS = 6
"""The power of a candidate's F1 against the best one's. It makes the nearly right count little."""
DERIVED_WORDS = 0.5
"""A generated or cut-down page is mostly there for the trees. Its words count this much less."""
COMMONEST = ("title", "url", "date", "author", "price", "image")
"""The names that nearly every subject has. A column of any other name also teaches ``OTHER``."""

_NAMELESS = re.compile(r"field_\d+")


def usual_spelling(name: str) -> str:
    """A record's main text is its title, whether the examples call it that or its name."""
    return "title" if name == "name" else name


def names_in(labelled: Labelled) -> dict[str, str]:
    """The site's columns that have a name, by its usual spelling."""
    named = [name for name in labelled.column_f1 if not _NAMELESS.fullmatch(name)]
    return {name if "title" in named else usual_spelling(name): name for name in named}


def against_best(f1: Floats) -> Floats:
    best = max(float(f1.max()), 1e-9)
    shares: Floats = np.where(f1 >= best * FOUND, (f1 / best) ** SHARPNESS, 0).astype(np.float32)
    return shares


def has_its_set(labelled: Labelled) -> bool:
    f1 = labelled.set_f1
    return labelled.is_list and f1 is not None and labelled.leaves is not None and bool(f1.max())


def _weight_of_words(site: Site) -> float:
    return site.weight * (DERIVED_WORDS if site.is_derived else 1)


def set_lessons(labelled: Labelled) -> Iterator[Lesson]:
    site = labelled.site
    if labelled.sets and labelled.set_f1 is not None:
        right, weight = against_best(labelled.set_f1), _weight_of_words(site)
        questions = [Question(BEST_SET, right, weight)] * has_its_set(labelled)
        questions += [Question(ANY_SET, right, weight)] * (labelled.leaves is not None)
        yield Lesson(site.group, labelled.sets.words, questions)


def page_lessons(labelled: Labelled) -> Iterator[Lesson]:
    if labelled.sets:
        bags, site = labelled.sets.page_words, labelled.site
        question = Question(
            IS_LIST, np.array([labelled.is_list], np.float32), _weight_of_words(site)
        )
        for hashes in np.split(bags.hashes, bags.starts[1:]):
            yield Lesson(site.group, Bags(hashes, np.zeros(1, np.intp)), [question])


def topic_lessons(labelled: Labelled, usual: Sequence[str]) -> Iterator[Lesson]:
    site, has = labelled.site, names_in(labelled)
    if labelled.leaves and site.names_all:
        answers = ((name, np.array([name in has], np.float32)) for name in usual)
        questions = [Question(["wants", f"wants {n}"], right, site.weight) for n, right in answers]
        yield Lesson(site.group, labelled.leaves.topic, questions)


def leaf_lessons(labelled: Labelled, names: Names, is_usual: set[str]) -> Iterator[Lesson]:
    """``is_usual`` are the meanings that get weights of their own."""
    table, site = labelled.leaves, labelled.site
    if table is None:
        return

    def question(name: Name, right: Floats, weight: float) -> Question:
        is_rare = name.meaning not in is_usual and name.text != OTHER
        offsets = np.where(can_have(table, name), 0, IMPOSSIBLE).astype(np.float32)
        matches = (matches_of(table, name) * MATCH_SCALE).astype(np.float32)
        traits = name.traits(table.is_list) + ["rare"] * is_rare
        return Question(traits, right * (offsets == 0), weight, matches, offsets)

    found = {name: against_best(f1) for name, f1 in labelled.column_f1.items() if f1.max() >= FOUND}
    asked = [
        question(names(n), found[n], site.weight) for n in names_in(labelled).values() if n in found
    ]
    questions = [question for question in asked if question.right.any()]
    nothing = np.zeros(len(table.said), np.float32)
    questions += [question(names(name), nothing, site.weight) for name in labelled.absent]
    others = [right for name, right in found.items() if usual_spelling(name) not in COMMONEST]
    questions += [
        question(names(OTHER), right, site.weight / len(others) ** 0.5) for right in others
    ]
    yield Lesson(site.group, table.words, questions, MATCH_HASHES)


def column_rows(
    labelled: Labelled, pairs: Pairs, names: Names
) -> Iterator[tuple[Measures, Floats]]:
    """Yield the shortlists that learning would weigh, with how right each leaf in them is."""
    site, nothing = labelled.site, np.zeros(len(pairs.table.said), np.float32)
    f1 = {n: f for n, f in labelled.column_f1.items() if f.max() >= FOUND or not site.is_derived}
    right = {name: f * against_best(f) ** (1 / 3) / max(f.max(), 0.85) for name, f in f1.items()}
    has = {spelling: name for spelling, name in names_in(labelled).items() if name in right}
    asked = [(names(name), True, right[name]) for name in has.values()]
    asked += [(names(name), True, nothing) for name in labelled.absent]
    for name in pairs.tried:
        if name.text in has or (site.names_all and name.text not in names_in(labelled)):
            asked.append((name, False, right[has[name.text]] if name.text in has else nothing))
    others = [found for name, found in right.items() if usual_spelling(name) not in COMMONEST]
    if others or site.names_all:
        asked.append((names(OTHER), False, np.max([nothing, *others], axis=0)))
    for name, is_asked, answers in asked:
        if len(leaves := pairs.shortlist(name, is_asked=is_asked)):
            yield pairs.rows(name, leaves, is_asked=is_asked), np.minimum(answers[leaves], 1)
