"""Applies a wrapper to one page. It calls no plugin and needs no browser."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from schemafilter.pages.landmarks import marks_of
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.schema.steps import apply_steps
from schemafilter.wrapper.apply.aligner import Aligner, BareHit
from schemafilter.wrapper.apply.assembly import Assembler, Record
from schemafilter.wrapper.apply.by_label import hits_by_label
from schemafilter.wrapper.apply.embedded import embedded_records, fact_hits
from schemafilter.wrapper.apply.emptiness import has_no_results, last_known, says_it_is_empty
from schemafilter.wrapper.apply.locating import Finder, Found
from schemafilter.wrapper.apply.pairing import Pairer
from schemafilter.wrapper.apply.patterns import REQUIRED, Pattern
from schemafilter.wrapper.model import Ancestor, WrapperFile


@dataclass
class Reading:
    """What a wrapper made of one page."""

    records: list[Record] = field(default_factory=list)
    fit: float = 0.0
    """From 0 to 1: the share of their usual fields that the records have."""
    misfit: str | None = None
    """Why the page does not follow the template. Then there are no records."""
    found: list[Found] = field(default_factory=list)
    """Each record's nodes, with its hits and with what the template had no place for."""
    passed_over: list[Found] = field(default_factory=list)
    """Siblings that look like records but have too few of the fields, or a mark of an advert."""
    moved: bool = False
    """The list was not at its learned path."""


NO_RESULTS_FIT = 0.25
"""An empty page fits, but less well than it would fit a wrapper that finds records on it."""


class Reader:
    def __init__(self, data: WrapperFile) -> None:
        self.data = data
        self.pattern = Pattern(data.template)
        self.assembler = Assembler(data.fields)
        self.finder = Finder(data.locator, self.pattern)
        self._facts = [] if data.locator.embedded else [one for one in data.fields if one.fact]
        self.expected = frozenset(
            role for part in data.template.walk() if part.share >= REQUIRED for role in part.classes
        )

    def pairer_for(self, page: Page) -> Pairer:
        return Pairer(page, self.expected)

    def read(self, page: Page) -> Reading:
        if self.data.locator.embedded:
            return self._read_embedded(page)
        matcher = Aligner(self.pairer_for(page))
        reading = (
            self._read_list(matcher) if self.data.records == "list" else self._read_page(matcher)
        )
        reading.records = self._records(page, (one.match.hits for one in reading.found))
        if reading.found:
            reading.fit = sum(one.fit for one in reading.found) / len(reading.found)
        return reading

    def _records(self, page: Page, found: Iterable[Iterable[BareHit]]) -> list[Record]:
        base, steps = page.url or self.data.learned.base_url, self.data.steps
        if self._facts:
            facts = fact_hits(page, self._facts)
            found = ([*hits, *facts] for hits in found)
        records = [{"_page": page.name, **self.assembler.record(hits, base)} for hits in found]
        return [apply_steps(record, steps) for record in records] if steps else records

    def _read_embedded(self, page: Page) -> Reading:
        locator = self.data.locator
        objects = embedded_records(page, self.data)
        fitting = [hits for hits in objects or () if self.finder.fit(hits) >= locator.least_fit]
        if objects is None or 2 * len(fitting) < len(objects):
            state = "is gone" if objects is None else "has changed"
            return Reading(misfit=f"no records fit this wrapper ({locator.embedded} {state})")
        if not fitting:
            return Reading(fit=NO_RESULTS_FIT)
        fit = sum(map(self.finder.fit, fitting)) / len(fitting)
        return Reading(self._records(page, fitting), fit)

    def _read_page(self, matcher: Aligner) -> Reading:
        body: list[Node] = [matcher.page.body]
        found = Found(body, matcher.match(self.pattern, body))
        by_label = hits_by_label(body[0], self.data.fields, found.match.hits)
        found.match.hits += by_label
        found.match.moved += len(by_label)
        found.fit = self.finder.fit(found.match.hits)
        if found.fit >= self.data.locator.least_fit:
            self.finder.by_class.complete(body[0], found.match)
            found.fit = self.finder.fit(found.match.hits)
            return Reading(found=[found])
        reason = f"the page does not fit this wrapper (it has {found.fit:.0%} of the usual fields)"
        return Reading(misfit=reason, passed_over=[found])

    def _read_list(self, matcher: Aligner) -> Reading:
        locator, page = self.data.locator, matcher.page
        found, others = self.finder.on_path(matcher)
        if found:
            return Reading(found=found, passed_over=others)
        is_empty = has_no_results(locator, page, marks_of(page))
        if is_empty and says_it_is_empty(locator, page):
            return Reading(fit=NO_RESULTS_FIT)
        if found := self.finder.elsewhere(matcher):
            return Reading(found=found, moved=True)
        if is_empty:
            return Reading(fit=NO_RESULTS_FIT)
        path = locator.paths[0]
        state = "has changed" if last_known(path, page)[1] is path[-1] else "is gone"
        reason = f"no records fit this wrapper (the list under {_selector(path)} {state})"
        return Reading(misfit=reason, passed_over=others)


def _selector(path: list[Ancestor]) -> str:
    step = next((one for one in reversed(path) if one.id or one.classes), path[-1])
    return f"{step.tag}#{step.id}" if step.id else ".".join((step.tag, *step.classes[:2]))
