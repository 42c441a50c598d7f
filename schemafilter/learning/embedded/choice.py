"""Decides whether the records are in the embedded data rather than on show, and which they are."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from statistics import fmean

from schemafilter.doubts import doubt
from schemafilter.errors import InputError
from schemafilter.learning.embedded.keys import is_a_main_list, is_aside
from schemafilter.learning.embedded.regions import (
    ENOUGH_FIELDS,
    LONG_VALUE,
    JsonRegion,
    json_regions,
    shown_texts,
)
from schemafilter.pages.embedded.facts import EmbeddedData
from schemafilter.pages.page import Page

log = logging.getLogger("schemafilter")

THIN_PAGE = 1500
"""Characters, counted as for a region. A page that shows more of its own is read as shown."""
OUTWEIGHS = 2
"""Embedded records must hold this many times the text that the page shows."""
LIST_OVER_OBJECT = 3
"""A list must outweigh a titled object by this much, or it is only a part of that object."""
RIVAL = 0.6
"""Another list with this share of the chosen one's weight is a doubt."""


def embedded_choice(
    pages: Sequence[Page],
    records: str,
    number: int | None,
    examples: Mapping[str, str],
    *,
    is_last_resort: bool = False,
) -> JsonRegion | None:
    """Return the region to take the records from, or None to take them from what is shown.

    ``number`` is the user's ``--region``. As a last resort, less will do.
    """
    if not any(page.root.find(".//script") is not None for page in pages):
        return None
    shown = shown_texts(pages)
    size = fmean(sum(min(len(text), LONG_VALUE) for text in texts) for texts in shown)
    if size > THIN_PAGE and not (is_last_resort and examples):
        return None
    regions = [
        one
        for one in json_regions([EmbeddedData(page) for page in pages])
        if one.weight and _holds(one, examples)
    ]
    lists = [one for one in regions if one.is_list and len(one.columns) > 1]
    whole = main_object(regions)
    is_list = records != "page" and bool(lists)
    is_a_guess = is_list and records == "auto" and number is None and not examples
    if is_a_guess and not is_a_main_list(lists[0].address):
        is_list = not _is_beside_a_record(lists[0], whole, shown)
    best = lists[0] if is_list else whole if records != "list" else None
    if best is None:
        return None
    is_clear = best.weight >= OUTWEIGHS * size and not _is_shown(best, pages)
    if not is_list and max(map(len, shown)) > 1:
        is_clear = False  # The page shows a record, and the object's facts will be added to it.
    # One page cannot show that its text is only the frame around a list of results.
    is_likely = len(pages) == 1 and is_list and number is None and is_a_main_list(best.address)
    is_likely = is_likely and best.weight >= size / OUTWEIGHS and not _is_shown(best, pages)
    is_all_there_is = is_last_resort and (examples or is_list or len(pages) > 1)
    if not (is_clear or is_likely or is_all_there_is):
        return None
    if not is_clear and not examples:
        doubt(f"whether {best.address} holds the records. For what is shown, use --example")
    if is_list:
        return _pick(lists, number)
    log.info("Each page is one record, in its embedded data (%s).", best.address)
    return best


def main_object(regions: Sequence[JsonRegion]) -> JsonRegion | None:
    """Return the weightiest object that each page has once, with a title of its own."""
    titled = (one for one in regions if one.title and "." not in one.title.path)
    return next((one for one in titled if not one.is_list and len(one.own_texts) > 1), None)


def _is_beside_a_record(
    region: JsonRegion, whole: JsonRegion | None, shown: Sequence[Sequence[str]]
) -> bool:
    """Whether each page is about one thing, shown or embedded, and the list only goes with it."""
    is_a_record = whole is not None and len(whole.own_texts) >= ENOUGH_FIELDS
    if whole and is_a_record and region.weight <= LIST_OVER_OBJECT * whole.weight:
        return True
    is_wordy = fmean(sum(map(len, texts)) for texts in shown) > THIN_PAGE
    has_own_fields = min(map(len, shown)) >= ENOUGH_FIELDS
    return is_wordy or (has_own_fields and (len(shown) > 1 or is_aside(region.address)))


def _holds(region: JsonRegion, examples: Mapping[str, str]) -> bool:
    texts = {text.casefold() for one in region.columns for text in one.texts} if examples else ()
    return all(value.strip().casefold() in texts for value in examples.values())


def _is_shown(region: JsonRegion, pages: Sequence[Page]) -> bool:
    """Whether the pages show most of the list's records, which are then read as they are shown."""
    if not region.is_list or not region.own_texts:
        return False
    telling = region.title or max(region.own_texts, key=lambda one: len("".join(set(one.texts))))
    text = " ".join(page.body.text for page in pages).casefold()
    return fmean(one[:30].casefold() in text for one in telling.texts[:200]) > 0.5


def _pick(lists: Sequence[JsonRegion], number: int | None) -> JsonRegion:
    offers = [f"--region {at}: {_described(one)}" for at, one in enumerate(lists[:9], 1)]
    if number is not None:
        if not 1 <= number <= len(lists):
            found = "".join(f"\n  {offer}" for offer in offers)
            raise InputError(f"there is no region {number}: the pages have {len(lists)}{found}")
        return lists[number - 1]
    best = lists[0]
    log.info("Records: a list in the embedded data, %s.", _described(best))
    for rival, offer in zip(lists[1:], offers[1:], strict=False):
        is_a_copy = rival.title and best.title and rival.title.texts == best.title.texts
        if rival.weight >= RIVAL * best.weight and not is_a_copy:
            doubt(f"which embedded list holds the records. Took {best.address}; or use {offer}")
            break
    return best


def _described(region: JsonRegion) -> str:
    sample = (region.title or region.columns[0]).texts[0][:50]
    return f'{len(region.objects)} at {region.address}, like "{sample}"'
