"""Applies a wrapper to one page. It needs no browser, and a sound page needs no plugin."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.plugin.lifting import lifted
from schemafilter.schema.steps import apply_steps
from schemafilter.wrapper.apply.aligner import Aligner, BareHit
from schemafilter.wrapper.apply.assembly import Assembler, Record
from schemafilter.wrapper.apply.by_label import hits_by_label
from schemafilter.wrapper.apply.embedded import embedded_records, fact_hits
from schemafilter.wrapper.apply.locating import Finder, Found
from schemafilter.wrapper.apply.pairing import Pairer
from schemafilter.wrapper.apply.patterns import REQUIRED, Pattern
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.apply.selecting import selected_hits
from schemafilter.wrapper.apply.vetting import NO_RESULTS_FIT, Vetter
from schemafilter.wrapper.model import WrapperFile

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry


class Reader:
    def __init__(self, data: WrapperFile, registry: Registry | None = None) -> None:
        self.data, self.registry = data, registry
        self.pattern = Pattern(data.template)
        self.assembler = Assembler(data.fields)
        self.finder = Finder(data.locator, self.pattern)
        self._facts = [] if data.locator.embedded else [one for one in data.fields if one.fact]
        self._selected = [one for one in data.fields if one.select]
        self.expected = frozenset(
            role for part in data.template.walk() if part.share >= REQUIRED for role in part.classes
        )
        self.vetter = Vetter(data)

    def aligner_for(self, page: Page) -> Aligner:
        return Aligner(Pairer(page, self.expected))

    def read(self, page: Page) -> Reading:
        if self.data.locator.embedded:
            return self._read_embedded(page)
        page = lifted(page, self.data.lifts, self.data.lifts_if_met, self.registry)
        matcher = self.aligner_for(page)
        reading = (
            self._read_list(matcher) if self.data.records == "list" else self._read_page(matcher)
        )
        for one in reading.found if self._selected and self.data.records == "list" else ():
            self._add_selected(page, one)
        reading.page = page
        reading.records = self._records(page, (one.match.hits for one in reading.found))
        if reading.found:
            reading.fit = sum(one.fit for one in reading.found) / len(reading.found)
        return reading

    def _add_selected(self, page: Page, found: Found) -> None:
        hits = found.match.hits
        found.match.hits = [*hits, *selected_hits(page, found.nodes, hits, self._selected)]

    def _records(self, page: Page, found: Iterable[Iterable[BareHit]]) -> list[Record]:
        base, steps = page.url or self.data.learned.base_url, self.data.steps
        if self._facts:
            facts = fact_hits(page, self._facts)
            found = ([*hits, *facts] for hits in found)
        records = [{"_page": page.name, **self.assembler.record(hits, base)} for hits in found]
        return [apply_steps(record, steps) for record in records] if steps else records

    def _read_embedded(self, page: Page) -> Reading:
        found = embedded_records(page, self.data)
        if isinstance(found, str):
            return self.vetter.misfit(page, f"no records fit this wrapper ({found})")
        fit = sum(fit for _, fit in found) / len(found) if found else NO_RESULTS_FIT
        for hits, _ in found if self._selected and self.data.records == "page" else ():
            hits += selected_hits(page, [page.body], hits, self._selected)
        return Reading(self._records(page, (hits for hits, _ in found)), fit)

    def unvetted(self, page: Page) -> list[Found]:
        """Return all that follows the template, whether or not the page can be believed."""
        matcher = self.aligner_for(page)
        if self.data.records == "page":
            return [self._match_page(matcher)]
        return self.finder.on_path(matcher)[0] or self.finder.elsewhere(matcher)

    def _match_page(self, matcher: Aligner) -> Found:
        body: list[Node] = [matcher.page.body]
        found = Found(body, matcher.match(self.pattern, body))
        by_label = hits_by_label(body[0], self.data.fields, found.match.hits)
        found.match.hits += by_label
        found.match.moved += len(by_label)
        self._add_selected(matcher.page, found)
        found.fit = self.finder.fit(found.match.hits)
        if found.fit >= self.data.locator.least_fit:
            missing = self.finder.by_class.missing(found.match.hits)
            if missing and not matcher.pairer.roles.isdisjoint(missing):  # That spares a walk.
                self.finder.by_class.complete(body[0], found.match)
            found.fit = self.finder.fit(found.match.hits)
        return found

    def _read_page(self, matcher: Aligner) -> Reading:
        found = self._match_page(matcher)
        reading = self.vetter.whole_page(matcher.page, found)
        reading.passed_over = [] if reading.found else [found]
        return reading

    def _read_list(self, matcher: Aligner) -> Reading:
        found, others = self.finder.on_path(matcher)
        if found:
            reading = self.vetter.list_in_place(matcher.page, found)
        else:
            reading = self.vetter.list_not_in_place(
                matcher.page, lambda: self.finder.elsewhere(matcher)
            )
        reading.passed_over = others
        return reading
