"""Gives each asked name its values, and no value to two names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from schemafilter.classify.decisions import Scorer
from schemafilter.learning.asked.evidence import Weighed, weigh
from schemafilter.learning.asked.names import AskedName
from schemafilter.learning.asked.records import RecordEvidence, comparable
from schemafilter.learning.asked.scoring import Answer, rate, scorer_for
from schemafilter.learning.asked.selectors import Option, answers_by, choose_selectors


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
    """The surest name chooses first. The result is in the order of the names."""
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

    taken: list[list[str]] = [[] for _ in records]
    assigned = {}
    for asked in sorted(weighed, key=lambda one: -sureness(one)):
        rated = [
            rate(one, scorers[asked], gone) if any(map(before.get, gone)) else before
            for one, before, gone in zip(weighed[asked], first[asked], taken, strict=True)
        ]
        options = choose_selectors(asked, records, rated)
        answers = answers_by(options, len(records))
        for gone, answer in zip(taken, answers, strict=True):
            if answer:  # Another form spells the same text in another way.
                texts = {one.value for one in answer.candidates}
                gone += [answer.value, *(comparable(text, "text") for text in sorted(texts))]
        assigned[asked] = Assigned(asked, options, answers, rated)
    return [assigned[asked] for asked in weighed]
