"""``schemafilter repair``."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from schemafilter.api.learn import learn
from schemafilter.checks.pages import check_pages, expectations, load_pages
from schemafilter.checks.verdict import printable
from schemafilter.doubts import doubt
from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.outputs import Output, guard_outputs
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.repairing.doubts import LOSSES, doubts_about
from schemafilter.repairing.outcome import Repair
from schemafilter.repairing.restore import Mender
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from schemafilter.pages.limits import Limits
    from schemafilter.pages.page import Page

log = logging.getLogger("schemafilter")

# After a redesign the records may no longer be the page's best list, but they are near the top.
REGIONS_TRIED = 3
# A list that has this share of the old fields is the one.
CONVINCING = 0.8


def repair(
    pages: StrPath | Iterable[StrPath | Page],
    wrapper: StrPath | Wrapper,
    output: StrPath | None = None,
    *,
    fields: Mapping[str, str] | None = None,
    region: int | None = None,
    accept: bool = False,
    overwrite: bool = False,
    visual: str | None = None,
    passes: Sequence[str] | None = None,
    extractor: str | None = None,
    records: str = "auto",
    limits: Limits | None = None,
    registry: Registry | None = None,
) -> Repair:
    """Learn changed pages afresh, and give the result the old wrapper's names, order and steps.

    ``fields`` says which new field an old one is, where the evidence does not decide. With
    ``accept``, the new wrapper also expects values like those on these pages. The options for
    learning default to those of the old wrapper.
    """
    registry = registry or load_plugins()
    old = wrapper if isinstance(wrapper, Wrapper) else Wrapper.load(wrapper)
    if output is not None and not overwrite and _is_same_file(output, old.name):
        raise InputError(
            f"{os.fspath(output)} is the old wrapper. Give -o another name, or add --overwrite"
        )
    guard_outputs(Output(output, "wrapper"))
    loaded = list(load_pages(pages, limits, registry))
    mender = Mender(old, expectations(old, registry), loaded)
    attempts = []
    learned = old.data.learned
    learning: dict[str, Any] = {
        "extractor": extractor or learned.extractor,
        "passes": learned.passes if passes is None else passes,
        "visual": visual or ("auto" if learned.boxes else "off"),
        "records": old.data.records if records == "auto" else records,
        "base_url": learned.base_url,
        "registry": registry,
    }
    for fresh in _learned_afresh(loaded, region, learning):
        attempts.append(mender.attempt(fresh.data))
        if sum(bool(one.found) for one in attempts[-1].places.values()) >= CONVINCING * len(
            mender.olds
        ):
            break
    # The old template knows rare fields that these pages cannot teach, so it stays if it is better.
    verdict = check_pages(loaded, old, allow_empty=False, registry=registry)
    is_restyled = any(one.kind == "drift" for one in verdict.notes)
    rival = max(attempts, key=lambda attempt: attempt.score) if is_restyled else None
    if (
        not (fields or region)
        and verdict.passed
        and not any(one.kind in LOSSES for one in verdict.notes)
    ):
        attempts.append(mender.unchanged())
    best = max(attempts, key=lambda attempt: attempt.score)
    best = mender.told(best, fields) if fields else best
    result = mender.mend(best)
    data = result.wrapper.data
    if accept:
        data.expects = mender.expected.updated([mender.records(data)]).to_json()
    verdict = check_pages(loaded, result.wrapper, allow_empty=True, registry=registry)
    found = verdict.failures if accept else doubts_about(mender, best, rival, verdict)
    doubts = tuple(
        one
        for one in found
        if one.field not in result.unplaced
        and not (one.kind == "guess" and one.field in (fields or ()))
    )
    result = replace(result, doubts=doubts)
    if doubts:
        names = ", ".join(dict.fromkeys(one.field or "which are the records" for one in doubts))
        doubt(f"of the repair: {printable(names)}. --field OLD=NEW and --region N correct it")
    if result.unplaced and learning["records"] != old.data.records:
        log.warning("the old wrapper has --records %s. Try without --records", old.data.records)
    elif result.unplaced and data.records == "page" and len(loaded) == 1:
        log.warning("one page cannot show which of its texts are values. Give two or more")
    if output is not None and len(result.unplaced) < len(result.moves):
        result.wrapper.save(output)
    return result


def _is_same_file(a: StrPath, b: StrPath) -> bool:
    return os.path.exists(a) and os.path.exists(b) and os.path.samefile(a, b)


def _learned_afresh(
    pages: Sequence[Page], region: int | None, learning: dict[str, Any]
) -> Iterator[Wrapper]:
    """A wrapper for each likely list, with every field kept."""
    others = range(2, REGIONS_TRIED + 1) if learning["records"] == "list" and not region else ()
    for number in (region, *others):
        try:
            yield learn(pages, region=number, all_fields=True, **learning)
        except InputError:
            if number == region:
                raise
            return  # The pages have no further list.
