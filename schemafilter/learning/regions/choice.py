"""Chooses the records: the elements of the main list, or each page as a whole."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from schemafilter.doubts import doubt
from schemafilter.errors import InputError, LonePageError
from schemafilter.learning.regions.extent import wanted_records
from schemafilter.learning.regions.shape import outside_lists
from schemafilter.learning.regions.survey import NOTABLE, Survey, place_of
from schemafilter.pages.page import Page
from schemafilter.schema.types import Instance, Kind, SchemaType
from schemafilter.wrapper.model import Decision

log = logging.getLogger("schemafilter")

SURE = 0.8
"""A choice that is less likely than this is announced as a guess."""
SHELL_TEXT = 120
"""A page with scripts and less text than this is a shell that the scripts would fill."""


@dataclass(frozen=True)
class Choice:
    records: SchemaType
    is_list: bool
    fields: Sequence[SchemaType] = ()
    """The named types that the user's example picked, if there was one."""
    decisions: Sequence[Decision] = ()
    """What was left to the classifiers."""


def choose_records(survey: Survey, records: str = "auto", region: int | None = None) -> Choice:
    """Decide, and say so where it is a guess."""
    if records == "page":
        if region is not None:
            raise InputError("--region picks a list, so it cannot go with --records page")
        return Choice(survey.root, is_list=False)
    regions = survey.regions
    if region is not None:
        if not 1 <= region <= len(regions):
            found = "".join(f"\n  {survey.offer(one)}" for one in regions[:9])
            raise InputError(f"there is no region {region}: the pages have {len(regions)}{found}")
        picked = wanted_records(regions[region - 1].type, survey.registry)
        return Choice(survey.main_list if region == 1 else picked, is_list=True)
    if regions and (records == "list" or survey.is_list):
        decisions = [_decide_list(survey, is_guess=records == "auto")]
        decisions += [_decide_shape(survey)] if records == "auto" else []
        return Choice(survey.main_list, is_list=True, decisions=decisions)
    if records == "list" or len(survey.pages) == 1:
        raise _nothing_to_learn(survey)
    hint = f" For a list on them, use {survey.offer(regions[0])}" if regions else ""
    log.info("Each page looks like one record (--records page).%s", hint)
    return Choice(survey.root, is_list=False, decisions=[_decide_shape(survey)] if regions else [])


def records_of_tree(survey: Survey) -> Choice:
    """Choose in another extractor's tree, which may describe no more than the pages' list."""
    is_only_lists = not any(one.kind is Kind.BASIC for one in outside_lists(survey.root))
    if survey.regions and (is_only_lists or survey.is_list):
        return Choice(survey.regions[0].type, is_list=True)
    return Choice(survey.root, is_list=False)


def _decide_list(survey: Survey, *, is_guess: bool) -> Decision:
    records, rival = survey.main_list.instances, next(iter(survey.rivals), None)
    answer = f"a list of {len(records)} ({place_of(records[0])})"
    other = " If each page is one record, use --records page." if is_guess else ""
    log.info("Records: %s. --region N picks another.%s", answer, other)
    offers = [
        survey.offer(one.candidate)
        for one in survey.rivals[:3]
        if one.probability >= NOTABLE
        or (_is_a_table(one.candidate.records) and _is_a_table(records))
    ]
    if rival and survey.confidence < SURE:
        doubt(
            f"which list holds the records: {answer} is {survey.confidence:.0%} likely"
            f" (--region 1). Its rival is {survey.offer(rival.candidate)}"
        )
        offers = offers[1:]
    for offer in offers:
        log.info("  %s", offer)
    return Decision(
        question="which list",
        answer=answer,
        confidence=round(survey.confidence, 2),
        features=survey.ranked[0].reasons(rival),
        rival=survey.offer(rival.candidate) if rival else "",
    )


def _is_a_table(records: Sequence[Instance]) -> bool:
    """A second data table is always worth a mention: its rows are left out."""
    return any(node.is_grid_row for node in records[0].nodes)


def _decide_shape(survey: Survey) -> Decision:
    shape, is_list = survey.shape, survey.is_list
    confidence = shape.probability if is_list else 1 - shape.probability
    answer, rival = "each page has a list", "--records page: one record for each page"
    if not is_list:
        answer, rival = "each page is one record", survey.offer(shape.candidate)
    if confidence < SURE:
        doubt(f"that {answer}: it is {confidence:.0%} likely. Its rival is {rival}")
    return Decision(
        question="list or page",
        answer=answer,
        confidence=round(confidence, 2),
        features=shape.reasons(sign=1 if is_list else -1),
        rival=rival,
    )


def _nothing_to_learn(survey: Survey) -> InputError:
    pages, regions = survey.pages, survey.regions
    if error := shell_error(pages):
        return error
    if len(pages) > 1:
        return InputError("these pages have no list. If each is one record, use --records page")
    hint = f"\nFor a list on it, use {survey.offer(regions[0])}" if regions else ""
    return LonePageError(
        f"{pages[0].name}: this looks like one record, and one page cannot show what is template"
        " and what is data. Add a second page of the same kind, or use --records page to take"
        f" all of its text.{hint}"
    )


def shell_error(pages: Sequence[Page]) -> InputError | None:
    """The error for pages that are empty until their scripts have run."""
    for page in pages:
        if page.root.find(".//script") is None or len(page.body.text) > SHELL_TEXT:
            return None
    return InputError(
        f"{pages[0].name}: the page is an empty shell that its scripts would fill. Save it once"
        " they have run: schemafilter capture URL -o pages/"
    )
