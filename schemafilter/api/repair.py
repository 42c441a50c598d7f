"""``schemafilter repair``."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from schemafilter.api.learn import learn
from schemafilter.checks.pages import check_pages, columns_of, expectations, load_pages
from schemafilter.checks.verdict import Verdict, printable
from schemafilter.doubts import doubt, doubts_held
from schemafilter.errors import InputError, unknown_name
from schemafilter.files import StrPath
from schemafilter.learning.compile.selectors import with_selectors
from schemafilter.outputs import Output, guard_outputs
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.repairing.doubts import about_the_fields, about_the_records
from schemafilter.repairing.examples import OLD_EXAMPLE, examples_for
from schemafilter.repairing.outcome import Repair, moves_of
from schemafilter.repairing.placement import Placement, Reading, place
from schemafilter.repairing.rebuilding import rebuilt, with_other_ways
from schemafilter.values.quoting import shortened
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from schemafilter.pages.limits import Limits
    from schemafilter.pages.page import Page

log = logging.getLogger("schemafilter")

REGIONS_TRIED = 3
"""After a redesign the records may no longer be the page's best list, but they are near the top."""
CONVINCING = 0.5
"""A list that has more than this share of the old fields is the one."""
LOSSES = ("incomplete", "incorrect", "gone")
"""The notes of a check that tell of records or fields which are lost or mixed up."""

Places = dict[str, Placement]


def repair(
    pages: StrPath | Iterable[StrPath | Page],
    wrapper: StrPath | Wrapper,
    output: StrPath | None = None,
    *,
    fields: Mapping[str, str] | None = None,
    examples: Any = None,
    region: int | None = None,
    accept: bool = False,
    overwrite: bool = False,
    visual: str | None = None,
    passes: Sequence[str] | None = None,
    extractor: str | None = None,
    records: str = "auto",
    model: StrPath | None = None,
    limits: Limits | None = None,
    registry: Registry | None = None,
) -> Repair:
    """Learn changed pages afresh, and give the result the old wrapper's names, order and steps.

    ``fields`` says which new field an old one is, and ``examples`` what its value is on these
    pages. With ``accept``, the new wrapper also expects values like those on these pages. The
    options for learning default to those of the old wrapper.
    """
    registry = registry or load_plugins()
    given = wrapper if isinstance(wrapper, Wrapper) else Wrapper.load(wrapper, registry)
    if output is not None and not overwrite and _is_same_file(output, given.name):
        raise InputError(
            f"{os.fspath(output)} is the old wrapper. Give -o another name, or add --overwrite"
        )
    guard_outputs(Output(output, "wrapper"))
    loaded = list(load_pages(pages, limits, registry))
    old, shown, learned = (
        Reading(given.data, loaded, registry),
        columns_of(given),
        given.data.learned,
    )
    learning: dict[str, Any] = {
        "extractor": extractor or learned.extractor,
        "passes": learned.passes if passes is None else passes,
        "visual": visual or ("auto" if learned.boxes else "off"),
        "records": old.data.records if records == "auto" else records,
        "base_url": learned.base_url,
        "examples": examples_for(old.data, shown, examples, loaded),
        "model": model,
    }
    new, places = _best_attempt(old, loaded, region, learning, fields or {}, shown, registry)
    verdict = _checked(loaded, given, registry)
    is_sound = bool(old.records and old.data.expects and verdict.passed)
    is_sound &= not (fields or examples or region or any(n.kind in LOSSES for n in verdict.notes))
    is_restyled = any(note.kind == "drift" for note in verdict.notes)
    # The old template knows rare fields that these pages cannot teach, so it stays if it is better.
    is_kept = is_sound and not (is_restyled and all(places[name].found for name in shown))
    found = list(
        about_the_fields(old, new, places, is_kept=is_kept) if is_restyled or not is_kept else ()
    )
    if is_kept:
        new, places, data = old, {name: Placement(name) for name in places}, deepcopy(old.data)
    else:
        found += about_the_records(old, new, len(loaded))
        data = with_selectors(Wrapper(rebuilt(old, new, places), registry=registry), loaded).data
    if accept and data.expects:
        run = Reading(data, loaded, registry).records
        data.expects = expectations(given, registry).updated([run]).to_json()
    taken = {place.found for place in places.values()}
    result = Repair(
        Wrapper(data, registry=registry),
        tuple(moves_of(old, new, places, data, shown)),
        tuple((name, shortened(new.texts(name)[0])) for name in new.columns if name not in taken),
    )
    verdict = _checked(loaded, result.wrapper, registry)
    found = [replace(f, field=shown.get(f.field or "")) for f in found if f.field in (None, *shown)]
    found += [note for note in verdict.notes if note.kind in LOSSES and note.field is None]
    found = verdict.failures + ([] if accept else found)
    result = replace(result, doubts=tuple(f for f in found if f.field not in result.unplaced))
    _advise(result, old, len(loaded), accept)
    if output is not None and len(result.unplaced) < len(result.moves):
        result.wrapper.save(output)
    return result


def _is_same_file(a: StrPath, b: StrPath) -> bool:
    return os.path.exists(a) and os.path.exists(b) and os.path.samefile(a, b)


def _checked(pages: Sequence[Page], wrapper: Wrapper, registry: Registry) -> Verdict:
    """A wrapper that an earlier release learned with ``--fields`` expects nothing."""
    return check_pages(pages, wrapper, registry) if wrapper.data.expects else Verdict(0)


def _best_attempt(
    old: Reading,
    pages: Sequence[Page],
    region: int | None,
    learning: dict[str, Any],
    fields: Mapping[str, str],
    shown: Mapping[str, str],
    registry: Registry,
) -> tuple[Reading, Places]:
    """Learn with every field kept, and let the matcher find the old ones."""
    known = zip(learning["examples"].rows, learning["examples"].places, strict=True)
    taught = [name for row, origin in known if origin != OLD_EXAMPLE for name in row]
    attempts = []
    for fresh in _learned_afresh(pages, region, {**learning, "registry": registry}):
        offered = with_other_ways(Reading(fresh.data, pages, registry), old.data, pages)
        new = Reading(offered, pages, registry)
        told = {name: name for name in taught if name in new.columns}
        attempts.append((new, told, places := place(old, new, told, registry)))
        if sum(bool(place.found) for place in places.values()) > CONVINCING * len(places):
            break
    new, told, places = max(
        attempts, key=lambda tried: sum(p.probability for p in tried[2].values())
    )
    read_as = {column: name for name, column in shown.items()}
    for column, found in fields.items():
        if column not in read_as:
            raise unknown_name("field of the old wrapper", column, read_as)
        if found not in new.columns:
            raise unknown_name("field on the changed pages", found, new.columns)
        told[read_as[column]] = found
    if len(set(told.values())) < len(told):
        raise InputError("--field gives one new field for two old ones")
    return new, place(old, new, told, registry) if fields else places


def _learned_afresh(
    pages: Sequence[Page], region: int | None, learning: dict[str, Any]
) -> Iterator[Wrapper]:
    """A wrapper for each likely list. Of learning's doubts, only those about an example matter."""
    with doubts_held() as doubts:
        fresh = learn(pages, region=region, all_fields=True, **learning)
    for held in doubts:
        if any(origin in held.message for origin in {*learning["examples"].places} - {OLD_EXAMPLE}):
            doubt(held.message, page=held.page, field=held.field)
    yield fresh
    for number in (
        range(2, REGIONS_TRIED + 1) if learning["records"] == "list" and not region else ()
    ):
        with suppress(InputError):  # The pages have no further list.
            with doubts_held():
                fresh = learn(pages, region=number, all_fields=True, **learning)
            yield fresh


def _advise(result: Repair, old: Reading, pages: int, accept: bool) -> None:
    if result.doubts:
        names = ", ".join(dict.fromkeys(f.field or "which are the records" for f in result.doubts))
        advice = "--example NAME=VALUE corrects a field, unless the values listed are right"
        doubt(f"of the repair: {printable(names)}. {advice}", remedy=None if accept else "--accept")
    if result.unplaced and result.wrapper.data.records != old.data.records:
        log.warning("the old wrapper has --records %s. Try without --records", old.data.records)
    elif result.unplaced and old.data.records == "page" and pages == 1:
        log.warning("one page cannot show which of its texts are values. Give two or more")
