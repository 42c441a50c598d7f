"""``schemafilter repair``."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from schemafilter.api.learn import learn
from schemafilter.checks.mending import Mender, Repair
from schemafilter.checks.pages import expectations, load_pages
from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from schemafilter.pages.page import Page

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
    overwrite: bool = False,
    visual: Any = None,
    registry: Registry | None = None,
) -> Repair:
    """Learn changed pages afresh, and give the result the old wrapper's names, order and steps.

    ``fields`` says which new field an old one is, where the evidence does not decide.
    """
    registry = registry or load_plugins()
    old = wrapper if isinstance(wrapper, Wrapper) else Wrapper.load(wrapper)
    if output is not None and not overwrite and _is_same_file(output, old.name):
        raise InputError(
            f"{os.fspath(output)} is the old wrapper. Give -o another name, or add --overwrite"
        )
    loaded = list(load_pages(pages))
    mender = Mender(old, expectations(old, registry), loaded)
    tried = []
    for fresh in _learned_afresh(loaded, old, region, visual, registry):
        news = mender.candidates(fresh)
        places = mender.places(news, {})
        tried.append((sum(one.score for one in places.values()), fresh, news))
        if sum(bool(one.found) for one in places.values()) >= CONVINCING * len(places):
            break
    _, fresh, news = max(tried, key=lambda one: one[0])
    result = mender.mend(fresh, news, mender.places(news, fields or {}))
    if output is not None and len(result.unplaced) < len(result.moves):
        result.wrapper.save(output)
    return result


def _is_same_file(a: StrPath, b: StrPath) -> bool:
    return os.path.exists(a) and os.path.exists(b) and os.path.samefile(a, b)


def _learned_afresh(
    pages: Sequence[Page], old: Wrapper, region: int | None, visual: Any, registry: Registry
) -> Iterator[Wrapper]:
    """A wrapper for each likely list, learned as the old one was but with every field kept."""
    learned = old.data.learned
    others = range(2, REGIONS_TRIED + 1) if old.data.records == "list" and not region else ()
    for number in (region, *others):
        try:
            yield learn(
                pages,
                extractor=learned.extractor,
                passes=learned.passes,
                visual=visual or ("auto" if learned.boxes else "off"),
                records=old.data.records,
                region=number,
                all_fields=True,
                base_url=learned.base_url,
                registry=registry,
            )
        except InputError:
            if number == region:
                raise
            return  # The pages have no further list.
