"""Lets the asked names help to choose the list, and between a list and the page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt
from statistics import fmean

from schemafilter.classify.decisions import Scorer
from schemafilter.doubts import doubt
from schemafilter.learning.asked.assignment import Assigned
from schemafilter.learning.asked.evidence import weigh
from schemafilter.learning.asked.names import AskedName
from schemafilter.learning.asked.records import RecordEvidence
from schemafilter.learning.asked.scoring import Answer, rate, scorer_for
from schemafilter.learning.regions.choice import SURE, Choice, choose_records
from schemafilter.learning.regions.region import Region
from schemafilter.learning.regions.survey import Survey
from schemafilter.pages.furniture import Furniture
from schemafilter.schema.types import Instance
from schemafilter.values.vocabulary import plain_words
from schemafilter.wrapper.apply.selecting import Scope

LISTS_TRIED = 5
RECORDS_TRIED = 4
NAME_WORTH = 8.0
"""The log-odds that a list, or the page, gains for a name that it answers and its rival does not.
It is enough to overturn a choice that was all but certain without the names."""
ANSWERED = 0.6
"""A page whose answers are this likely needs no list to be looked for, if it is about one thing."""

_ON_ANY_PAGE = ("title", "link", "image", "prose")
"""A page of a list has a title, an address, a picture and a description too."""
_ABOUT_THE_SITE = (
    "Page",
    "Site",
    "List",
    "Organization",
    "Person",
    "Object",
    "Element",
    "Thing",
    "Store",
    "Business",
)
"""How the names of those schema.org types end that a page of any kind may have."""


class NoListError(Exception):
    """Ends the search for a list, since each page is one record."""


class ShapeJudge:
    """``assigned`` is what the names find on the ``pages`` if each is one record.

    Both are empty if the user has ruled that out.
    """

    def __init__(
        self,
        names: Sequence[AskedName],
        fitted: Scorer,
        region: int | None,
        assigned: Sequence[Assigned] = (),
        pages: Sequence[RecordEvidence] = (),
    ) -> None:
        self._names, self._fitted, self._region = names, fitted, region
        self._assigned, self._pages = assigned, pages
        self._answered: dict[object, list[float]] = {}

    @property
    def is_answered(self) -> bool:
        return bool(self._assigned) and fmean(one.probability for one in self._assigned) > ANSWERED

    def is_plainly_a_page(self) -> bool:
        """Finding the lists takes longer than all the rest, so it is left out where it can be."""
        telling = [one for one in self._assigned if one.asked.form not in _ON_ANY_PAGE]
        if any(one.asked.form == "lines" and one.probability > SURE for one in telling):
            return self.is_answered
        if all(map(_declares_one_thing, self._pages)):
            return self.is_answered
        return len(telling) > 1 and all(one.probability > SURE for one in telling)

    def choose(self, survey: Survey) -> Choice:
        likeliest = {one.type for one in survey.regions[:LISTS_TRIED]}

        def evidence(region: Region) -> float:
            if region.type not in likeliest:
                return 0.0
            pairs = zip(self._names, self._answers_in(region.records), strict=True)
            return NAME_WORTH * sum(
                p * (0.25 if one.form in _ON_ANY_PAGE else 1) for one, p in pairs
            )

        if self._region is None and len(likeliest) > 1:
            survey = replace(survey, evidence=evidence)
        if self._assigned:
            if not survey.regions:
                raise NoListError
            survey = replace(survey, lean=self._lean(survey.main_list.instances))
            chance = survey.shape.probability
            if not survey.is_list and 1 - chance < SURE:
                offer = survey.offer(survey.regions[0])
                doubt(f"that each page is one record. Its rival is a list: {offer}")
            if not survey.is_list:
                raise NoListError
            if chance < SURE:
                doubt(f"that each page has a list: it is {chance:.0%} likely. Try --records page")
        return choose_records(survey, "list", self._region)

    def _lean(self, records: Sequence[Instance]) -> float:
        """What the names say for a list. It gains only where the page has no answer of its own."""
        said, leads = [one.text for one in records], []
        for one, in_list in zip(self._assigned, self._answers_in(records), strict=True):
            if one.asked.form not in _ON_ANY_PAGE:
                lenders = said if in_list > 0.5 else []  # One row of a table of facts is no list.
                pairs = zip(one.answers, self._pages, strict=True)
                own = fmean(_own_probability(answer, page, lenders) for answer, page in pairs)
                own /= 2 if one.asked.form == "date" else 1  # Many a list says when it was updated.
                leads.append(in_list * (1 - own) - own * (1 - in_list / 3))
        declared = all(map(_declares_one_thing, self._pages))
        # A list of related things is no rival to a page that has an answer of its own.
        aside = 1 - Furniture().worth(records[0].nodes[0])
        aside *= max(one.probability for one in self._assigned)
        return NAME_WORTH * (sum(leads) / sqrt(len(leads) or 1) - declared / 4 - aside)

    def _answers_in(self, instances: Sequence[Instance]) -> list[float]:
        """For each name, how likely its best value is in these records."""
        some = [one for one in instances[:: len(instances) // RECORDS_TRIED + 1] if one.nodes]
        if (key := tuple(one.nodes[0] for one in some)) not in self._answered:
            records = [RecordEvidence(Scope(one.page, one.nodes)) for one in some if one.page]
            worth = Furniture().worth(key[0]) if key else 0.0
            self._answered[key] = [worth * self._answer(asked, records) for asked in self._names]
        return self._answered[key]

    def _answer(self, asked: AskedName, records: Sequence[RecordEvidence]) -> float:
        scorer = scorer_for(asked.form, self._fitted)
        rated = (rate(weighed, scorer).values() for weighed in weigh(asked, records))
        best = [max((one.probability for one in answers), default=0.0) for answers in rated]
        return fmean(best or [0.0])


def _own_probability(answer: Answer | None, page: RecordEvidence, records: Sequence[str]) -> float:
    """It is 0 for an answer that the page only borrows from one of the list's records."""
    if answer is None:
        return 0.0
    top = answer.candidates[0]
    if records and top.node and not top.items and page.place(top.node).features["look-alikes"]:
        shown = [one for one in answer.candidates if one.node and one.source == "text"]
        if all(any(one.node and one.node.text in text for text in records) for one in shown):
            return 0.0
    return answer.probability


def _declares_one_thing(page: RecordEvidence) -> bool:
    """Whether its JSON-LD or microdata has just one product or the like, which its title names."""
    data = page.scope.embedded
    for source in ("jsonld", "microdata"):
        things = [
            {str(one.get("name") or one.get("headline")) for one in some if isinstance(one, dict)}
            for kind, some in data.source(source).items()
            if not kind.endswith(_ABOUT_THE_SITE)
        ]
        if things:
            return all(len(names) == 1 for names in things) and any(
                2 * len(words & page.title_words) > len(words)
                for (name,) in things
                if (words := set(plain_words(name).split()))
            )
    return False
