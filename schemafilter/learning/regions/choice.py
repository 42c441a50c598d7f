"""Chooses the records: the elements of the main list, or each page as a whole."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from schemafilter.errors import InputError, LonePageError
from schemafilter.learning.regions.extent import whole_list
from schemafilter.learning.regions.ranking import Region, novel_text, rank_regions
from schemafilter.pages.furniture import Furniture
from schemafilter.pages.nodes import TEXT, Node
from schemafilter.pages.page import Page
from schemafilter.schema.types import Instance, Kind, SchemaType

log = logging.getLogger("schemafilter")

RIVAL = 0.25
"""Another list is worth a mention from this share of the chosen one's score."""
SHELL_TEXT = 120
"""A page with scripts and less text than this is a shell that the scripts would fill."""

_LINES = {"p": 2.5, TEXT: 3.5}
"""How much it speaks against a list that its elements are paragraphs, or loose lines."""


@dataclass(frozen=True)
class Choice:
    records: SchemaType
    is_list: bool
    fields: Sequence[SchemaType] = ()
    """The named types that the user's example picked, if there was one."""


def choose_records(
    root: SchemaType, pages: Sequence[Page], records: str = "auto", region: int | None = None
) -> Choice:
    """Decide, and say so where it is a guess."""
    if records == "page":
        if region is not None:
            raise InputError("--region picks a list, so it cannot go with --records page")
        return Choice(root, is_list=False)
    regions = rank_regions(root, pages)
    if region is not None:
        if not 1 <= region <= len(regions):
            found = "".join(f"\n  {_offer(n, one)}" for n, one in enumerate(regions[:9], 1))
            raise InputError(f"there is no region {region}: the pages have {len(regions)}{found}")
        return Choice(regions[region - 1].type, is_list=True)
    if regions and (records == "list" or sum(list_evidence(root, pages, regions).values()) > 0):
        chosen = whole_list(regions[0], regions)
        _announce_list(chosen, regions, is_guess=records == "auto")
        return Choice(chosen, is_list=True)
    if records == "list" or len(pages) == 1:
        raise _nothing_to_learn(pages, regions)
    hint = f" For a list on them, use {_offer(1, regions[0])}" if regions else ""
    log.info("Each page looks like one record (--records page).%s", hint)
    return Choice(root, is_list=False)


def records_of_tree(root: SchemaType, pages: Sequence[Page]) -> Choice:
    """Choose in another extractor's tree, which may describe no more than the pages' list."""
    regions = rank_regions(root, pages)
    if regions and sum(list_evidence(root, pages, regions).values()) > 0:
        return Choice(regions[0].type, is_list=True)
    if regions and not any(one.kind is Kind.BASIC for one in _outside_lists(root)):
        return Choice(regions[0].type, is_list=True)
    return Choice(root, is_list=False)


def _outside_lists(root: SchemaType) -> list[SchemaType]:
    listed = {inner for one in root.walk() if one.kind is Kind.SET for inner in one.walk()}
    return [one for one in root.walk() if one not in listed]


def list_evidence(
    root: SchemaType, pages: Sequence[Page], regions: Sequence[Region]
) -> dict[str, float]:
    """Terms above zero speak for a list of records; terms below, for one record per page."""
    best, furniture = regions[0], Furniture()
    alike = [one for one in regions if _looks(one) == _looks(best)]
    inside = {inner for one in alike for inner in one.type.walk()}
    singles = set(_outside_lists(root))
    outside, single_fields = 0.0, 0.0
    for one, texts in novel_text(root, len(pages)).items():
        if one in inside or not one.instances[0].nodes:
            continue
        worth = furniture.worth(one.instances[0].nodes[0]) ** 2
        outside += worth * sum(weight for _, weight in texts)
        if (
            one in singles
            and not one.instances[0].attribute
            and len(one.instances) >= 0.8 * len(pages)
        ):
            single_fields += worth
    content = sum(one.content * one.terms["main"] for one in alike)
    share = content / (content + outside)
    per_page = sum(len(one.type.instances) for one in alike) / len(pages)
    first = best.type.instances[0].nodes[0]
    terms = {
        "share of the text": 6.0 * (share - 0.45),
        "records have fields": min(1.0, best.terms["fields"] - 1.5),
        "called results": 3.0 * (best.terms["called results"] - 1.0),
        "in the main part": 3.0 * (best.terms["main"] - 1.0),
        "enough records": 0.15 * (min(per_page, 12) - 4) + 0.02 * min(per_page, 60),
        "hardly any records": -0.6 * max(0.0, 3 - per_page) * (len(pages) > 1),
        "only lines": -_LINES.get(first.tag, 1.2) * _are_plain_lines(best),
    }
    if len(pages) > 1:
        terms["fields outside"] = -0.25 * min(max(0.0, single_fields - 3), 12)
        terms["a heading of its own"] = -0.7 * _have_own_headings(pages, best)
    else:
        terms["nothing to compare with"] = 1.0
    return terms


def _are_plain_lines(region: Region) -> bool:
    """One text each, and no link: the steps of a recipe, or the points of a job advert."""
    records = region.type.instances
    links = (one for one in region.type.walk() if one.instances and one.instances[0].attribute)
    is_linked = any(2 * len(one.instances) > len(records) for one in links)
    is_prose = records[0].nodes[0].tag in _LINES
    return region.terms["fields"] < 1.5 and (is_prose or not is_linked)


def _have_own_headings(pages: Sequence[Page], region: Region) -> bool:
    """Pages of one list share their heading, but for a number or the words searched for."""
    if any(one.nodes[0].element.find(".//h1") is not None for one in region.type.instances[:1]):
        return False
    headings = [page.root.find(".//h1") for page in pages]
    words = [set(Node(one).text.lower().split()) for one in headings if one is not None]
    return len(words) == len(pages) and 2 * len(set.intersection(*words)) < min(map(len, words))


def _looks(region: Region) -> object:
    """Lists with the same named markup are sections of one list, as in an index."""
    node = region.type.instances[0].nodes[0]
    around = node.parent.roles if node.parent else frozenset()
    return (node.tag, node.roles, around) if node.roles or around else region.type


def _announce_list(chosen: SchemaType, regions: Sequence[Region], *, is_guess: bool) -> None:
    count, place = len(chosen.instances), _place(chosen.instances[0])
    other = " If each page is one record, use --records page." if is_guess else ""
    log.info("Records: a list of %d (%s). --region N picks another.%s", count, place, other)
    taken = {instance for one in chosen.walk() for instance in one.instances[:50]}
    for number, rival in enumerate(regions[1:4], 2):
        if rival.score >= RIVAL * regions[0].score and rival.type.instances[0] not in taken:
            log.info("  %s", _offer(number, rival))


def _offer(number: int, region: Region) -> str:
    first = region.type.instances[0]
    sample = first.text if len(first.text) <= 50 else first.text[:49] + "…"
    return f'--region {number}: {len(region.type.instances)} of {_place(first)}, like "{sample}"'


def _place(instance: Instance) -> str:
    node = instance.nodes[0]
    line = [node.parent, node] if node.parent and not node.classes else [node]
    return " > ".join(".".join((one.tag, *one.classes[:1])) for one in line)


def _nothing_to_learn(pages: Sequence[Page], regions: Sequence[Region]) -> InputError:
    if error := shell_error(pages):
        return error
    if len(pages) > 1:
        return InputError("these pages have no list. If each is one record, use --records page")
    hint = f"\nFor a list on it, use {_offer(1, regions[0])}" if regions else ""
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
