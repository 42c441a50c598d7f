"""Applies a wrapper to one page by aligning the two. It needs no browser."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from schemafilter.pages.landmarks import roles_of
from schemafilter.pages.nodes import DOUBT
from schemafilter.pages.page import Page
from schemafilter.plugin.lifting import lifted
from schemafilter.schema.steps import apply_steps
from schemafilter.wrapper.apply.aligner import Aligner, Hit
from schemafilter.wrapper.apply.assembly import Assembler
from schemafilter.wrapper.apply.by_label import hits_by_label
from schemafilter.wrapper.apply.embedded import embedded_records, fact_hits
from schemafilter.wrapper.apply.locating import Finder, Found
from schemafilter.wrapper.apply.pairing import Pairer
from schemafilter.wrapper.apply.patterns import REQUIRED, Pattern
from schemafilter.wrapper.apply.reading import Reading, Remark
from schemafilter.wrapper.apply.selecting import selected_hits
from schemafilter.wrapper.apply.unloaded import Margins, unloaded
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
        self._facts = (
            [] if data.locator.embedded else [field for field in data.fields if field.fact]
        )
        self._selected = [field for field in data.fields if field.select]
        self._replaced = data.template.slots() & {field.slot for field in self._selected}
        self.expected = frozenset(
            role for part in data.template.walk() if part.share >= REQUIRED for role in part.classes
        )
        self.vetter = Vetter(data)

    def lifted(self, page: Page, *, in_place: bool = False) -> Page:
        data = self.data
        return lifted(page, data.lifts, data.lifts_if_met, self.registry, in_place=in_place)

    def aligner_for(self, page: Page) -> Aligner:
        return Aligner(Pairer(page, self.expected))

    def read(self, page: Page) -> Reading:
        if self.data.locator.embedded:
            return self._read_embedded(page)
        aligner = self.aligner_for(self.lifted(page))
        reading = (self._read_list if self.data.records == "list" else self._read_page)(aligner)
        reading.remarks += self.vetter.changed_columns(aligner.pairer) if reading.found else ()
        return self.finish(aligner.page, reading)

    def finish(self, page: Page, reading: Reading, margins: Margins = ("", "")) -> Reading:
        """Make records of what was found and vetted. ``margins`` is the source around ``page``."""
        reading.page, found = page, reading.found
        if not found:
            return reading
        if self.data.records == "list":
            for record in found if self._selected else ():
                self._add_selected(page, record)
            noted = (record.nodes[0].get(DOUBT) for record in found if self.data.lifts)
            reading.remarks += [Remark("guessed", note) for note in filter(None, noted)][:1]
            if notice := unloaded(found[0].nodes[0], found[-1].nodes[-1], len(found), margins):
                reading.remarks.append(Remark("unloaded", notice))
        reading.fit = sum(record.fit for record in found) / len(found)
        return self._with_records(page, reading, (record.match.hits for record in found))

    def _add_selected(self, page: Page, found: Found) -> None:
        hits = found.match.hits
        kept = [hit for hit in hits if hit.slot not in self._replaced] if self._replaced else hits
        found.match.hits = kept + selected_hits(page, found.nodes, hits, self._selected)

    def _with_records(self, page: Page, reading: Reading, found: Iterable[list[Hit]]) -> Reading:
        base, steps = page.url or self.data.learned.base_url, self.data.steps
        if self._facts:
            facts = fact_hits(page, self._facts)
            found = (hits + facts for hits in found)
        records = [{"_page": page.name, **self.assembler.record(hits, base)} for hits in found]
        reading.remarks += self.vetter.emptied_fields(records)
        reading.records = [apply_steps(record, steps) for record in records] if steps else records
        return reading

    def _read_embedded(self, page: Page) -> Reading:
        found = embedded_records(page, self.data)
        if isinstance(found, str):
            return self.vetter.misfit(page, f"no records fit this wrapper ({found})")
        fit = sum(fit for _, fit in found) / len(found) if found else NO_RESULTS_FIT
        for hits, _ in found if self._selected and self.data.records == "page" else ():
            hits += selected_hits(page, [page.body], hits, self._selected)
        return self._with_records(page, Reading(fit=fit), (hits for hits, _ in found))

    def unvetted(self, aligner: Aligner) -> list[Found]:
        """Return all that follows the template, whether or not the page can be believed."""
        if self.data.records == "page":
            return [self._match_page(aligner)]
        return self.finder.on_path(aligner)[0] or self.finder.elsewhere(aligner)

    def _match_page(self, aligner: Aligner) -> Found:
        body = [aligner.page.body]
        return self.completed(aligner.page, Found(body, aligner.match(self.pattern, body)))

    def completed(self, page: Page, found: Found) -> Found:
        """Add to a page's record what labels, the fields' own selectors and classes find."""
        by_label = hits_by_label(page.body, self.data.fields, found.match.hits)
        found.match.hits += by_label
        found.match.moved += len(by_label)
        self._add_selected(page, found)
        found.fit = self.finder.fit(found.match.hits)
        if found.fit >= self.data.locator.least_fit:
            missing = self.finder.by_class.missing(found.match.hits)
            if missing and not roles_of(page).isdisjoint(missing):  # That spares a walk.
                self.finder.by_class.complete(page.body, found.match)
            found.fit = self.finder.fit(found.match.hits)
        return found

    def _read_page(self, aligner: Aligner) -> Reading:
        found = self._match_page(aligner)
        reading = self.vetter.whole_page(aligner.page, found)
        reading.passed_over = [] if reading.found else [found]
        return reading

    def _read_list(self, aligner: Aligner) -> Reading:
        found, others = self.finder.on_path(aligner)
        if found:
            reading = self.vetter.list_in_place(aligner.page, found)
        else:
            reading = self.vetter.list_not_in_place(
                aligner.page, lambda: self.finder.elsewhere(aligner)
            )
        reading.passed_over = others
        return reading
