"""Gives each asked name its values, and no value to two names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from statistics import fmean

from schemafilter.classify.decisions import Scorer
from schemafilter.learning.asked.evidence import Weighed, weigh
from schemafilter.learning.asked.names import AskedName
from schemafilter.learning.asked.records import RecordEvidence, comparable
from schemafilter.learning.asked.scoring import Answer, rate, scorer_for
from schemafilter.learning.asked.selectors import Option, answers_by, choose_selectors

MOST_CLAIMS = 3
UNSETTLED = 0.9
"""A name that has not chosen yet may still do without its likeliest value."""
ATTACHED = 0.7
"""How often a date or code at the end of a name is no part of it, if it is asked for by itself."""


@dataclass
class Assigned:
    """How one name is read, and what that gives for each record."""

    asked: AskedName
    options: list[Option]
    answers: list[Answer | None]
    rated: list[dict[str, Answer]]
    """All that each record had to offer."""

    @property
    def probability(self) -> float:
        """The mean over the records, with 0 for a null."""
        return fmean(one.probability if one else 0.0 for one in self.answers)


def assign(
    names: Sequence[AskedName], records: Sequence[RecordEvidence], fitted: Scorer
) -> list[Assigned]:
    """The surest name chooses first, and heeds what the others need.

    The result is in the order of the names.
    """
    weighed = {asked: weigh(asked, records) for asked in names}
    return assign_weighed(weighed, records, fitted)


def assign_weighed(
    weighed: dict[AskedName, list[Weighed]], records: Sequence[RecordEvidence], fitted: Scorer
) -> list[Assigned]:
    scorers = {asked: scorer_for(asked.form, fitted) for asked in weighed}
    first = {asked: [rate(one, scorers[asked]) for one in weighed[asked]] for asked in weighed}

    def sureness(asked: AskedName) -> float:
        best = (next(iter(one.values()), None) for one in first[asked])
        return sum(one.probability + one.is_named / 4 for one in best if one)

    # By name and record, the chance of each text. It becomes 1 once the name has chosen.
    claims = {asked: list(map(_claims, first[asked])) for asked in weighed}
    assigned = {}
    for asked in sorted(weighed, key=lambda one: -sureness(one)):
        others = [(name, some) for name, some in claims.items() if name is not asked]
        rated = [
            rate(one, scorers[asked], partial(_left, asked, [(n, some[at]) for n, some in others]))
            for at, one in enumerate(weighed[asked])
        ]
        options = choose_selectors(asked, records, rated)
        answers = answers_by(options, len(records))
        claims[asked] = [dict.fromkeys(_texts(one), 1.0) if one else {} for one in answers]
        assigned[asked] = Assigned(asked, options, answers, rated)
    return [assigned[asked] for asked in weighed]


def _texts(answer: Answer) -> set[str]:
    return {comparable(one.value, "text") for one in answer.candidates}


def _claims(answers: dict[str, Answer]) -> dict[str, float]:
    likely = islice(answers.values(), MOST_CLAIMS)
    return {text: min(one.probability, UNSETTLED) for one in likely for text in _texts(one)}


def _left(
    asked: AskedName, claims: Sequence[tuple[AskedName, dict[str, float]]], raw: str
) -> float:
    """The chance that a text is no other name's value, and no name with such a value attached."""
    text, chance = comparable(raw, "text"), 1.0
    for other, claimed in claims:
        chance *= 1 - claimed.get(text, 0.0)
        if asked.form in ("title", "name") and other.form in ("date", "code"):
            ends = (p for one, p in claimed.items() if _is_an_end(one, text))
            chance *= 1 - ATTACHED * max(ends, default=0.0)
    return chance


def _is_an_end(part: str, text: str) -> bool:
    return 4 < len(part) < len(text) and (text.startswith(part) or text.endswith(part))
