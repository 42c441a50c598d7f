"""Reads a page by a wrapper's selectors. A page that trips a guard goes to the aligner."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from schemafilter.align.siblings import Sibling, content_of
from schemafilter.pages.load import Markup
from schemafilter.pages.nesting import is_misnested
from schemafilter.pages.page import Page
from schemafilter.pages.parse import USUAL_DEPTH, read_plainly
from schemafilter.wrapper.apply.aligner import Match
from schemafilter.wrapper.apply.locating import Found
from schemafilter.wrapper.apply.reader import Reader
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.apply.selecting import compiled
from schemafilter.wrapper.apply.unloaded import Margins
from schemafilter.wrapper.model import RECORD, Branch, Compiled, WrapperFile
from schemafilter.wrapper.selectors.excerpts import Excerpt, Excerpter
from schemafilter.wrapper.selectors.walking import COMMON, GuardError, Walker

MISNESTED = "misnested"
"""Among the complaints, it stands for markup that libxml2 nests wrongly without any."""

_GUARDS = ("unread", "empty")
"""The aligner may find what these remarks say is lost."""


def as_selected(data: WrapperFile, form: Compiled) -> WrapperFile:
    """The wrapper without the slots and the lifts that its selectors do without."""
    locator, kept = data.locator, {*form.slots, *(field.slot for field in data.fields)}
    weights = {slot: weight for slot, weight in locator.weights.items() if slot in kept}
    common = {slot for slot, weight in weights.items() if weight >= COMMON**2}
    classes = {slot: role for slot, role in locator.own_classes.items() if slot in common}
    lifts = [lift for lift in data.lifts if lift not in form.idle_lifts]
    return replace(
        data, lifts=lifts, locator=replace(locator, weights=weights, own_classes=classes)
    )


class Runner:
    def __init__(self, reader: Reader, form: Compiled | None, *, is_guarded: bool = True) -> None:
        self._aligning, self._is_guarded, data = reader, is_guarded, reader.data
        self._form = form = form or Compiled(digest="", is_trusted=False, record=Branch())
        self._reader = Reader(as_selected(data, form), reader.registry)
        guarded = {RECORD, *data.slots()} if is_guarded else set()
        self._record = Walker(form.record, guarded)
        self._holder = Walker(form.holder, guarded) if form.holder else None
        tops = self._record.children
        self._tags = {tag for top in tops for part in (top, *top.children) for tag in part.tags}
        self._roles = {f".{role}" for role in self._record.roles}
        is_tried = data.xpaths() <= set(form.xpaths)
        self._trusts_libxml2 = is_tried and form.needs in ("list", "plain tree")
        needs_no_more = form.needs == "list" and not data.has_facts()
        self._excerpter = Excerpter(form) if needs_no_more else None

    def read(self, given: Markup | Page) -> Reading:
        guard = "the wrapper has no selectors"
        if self._form.is_trusted:
            try:
                return self.select(given)
            except GuardError as error:
                guard = str(error)
        if isinstance(given, Markup):
            given = self._aligning.lifted(given.parse(), in_place=True)
        reading = self._aligning.read(given)
        reading.guard = guard
        return reading

    def select(self, given: Markup | Page) -> Reading:
        """Read a page by the selectors alone, or raise ``GuardError``."""
        reader = self._reader
        page, margins = (given, None) if isinstance(given, Page) else self._least_of(given)
        page = reader.lifted(page, in_place=page is not given)
        if self._holder is None:
            found = reader.completed(page, self._read([Sibling("body", [page.body])]))
            self._trip(bool(found.match.moved), "a field has left its place")
            reading = reader.vetter.whole_page(page, found)
        else:
            records = self._records_on(page, self._holder, is_excerpt=margins is not None)
            self._trip(not records, "the selectors find no records")
            reading = reader.vetter.list_in_place(page, records) if records else Reading()
        self._trip(not reading.found, "the page does not look like the learned ones")
        for remark in reader.finish(page, reading, margins or ("", "")).remarks:
            self._trip(remark.kind in _GUARDS, remark.text)
        return reading

    def _least_of(self, markup: Markup) -> tuple[Page, Margins | None]:
        """Parse the list alone if that will do, or else the page, with no needless repair."""
        if self._trusts_libxml2 and markup.limits.depth >= USUAL_DEPTH:
            excerpt = self.excerpt_of(markup)
            if excerpt and (page := self._parsed(markup, excerpt.source)):
                return page, excerpt.margins
            if page := self._parsed(markup, markup.data):
                return page, None
        return markup.parse(), None

    def excerpt_of(self, markup: Markup) -> Excerpt | None:
        """A page that does not look like the site's at a glance needs a closer look at it all."""
        if self._excerpter and self._reader.vetter.surroundings.are_in(markup.data):
            return self._excerpter.cut(markup.data)
        return None

    def _parsed(self, markup: Markup, source: bytes) -> Page | None:
        root, complaints = read_plainly(source)
        if root is None:
            return None
        if self._is_guarded:
            known = self._form.complaints
            is_new = not set(complaints) <= set(known)
            if is_new or (self._holder and MISNESTED not in known and is_misnested(root, ())):
                return None
        return markup.parse(root)

    def _records_on(self, page: Page, holder: Walker, *, is_excerpt: bool) -> list[Found]:
        finder = self._reader.finder
        if is_excerpt:
            holders = page.body.children
        else:
            holders = list(map(page.node_of, compiled(self._form.holders_xpath)(page.root)))
            self._trip(bool(finder.further_containers(page, holders)), "a record is off the path")
        self._trip(
            self._form.has_one_holder and len(holders) > 1, "there are more lists than usual"
        )
        found = [
            self._read(siblings)
            for node in holders
            for siblings in self._split(holder, holder.cut_up(content_of(node)))
        ]
        if len(holders) > 1 and not is_excerpt:  # One list may be inside another.
            order = {element: at for at, element in enumerate(page.root.iter())}
            found.sort(key=lambda record: order[record.nodes[0].element])
        return [record for record in found if record.nodes and finder.accepts(record)]

    def _split(self, holder: Walker, siblings: list[Sibling]) -> Iterator[list[Sibling]]:
        """Yield the siblings of each record."""
        beside = Match()
        starts = [at for at, _ in holder.choose(siblings, beside)[0]]
        for stray in beside.strays:
            # It may be a record under other markup, or the inside of one that has lost its own.
            is_alike = stray.tag in self._tags or not stray.inside.isdisjoint(self._roles)
            self._trip(is_alike and bool(stray.text), f"a new {stray.markup} is in the list")
        for start, end in pairwise([*starts, len(siblings)]):
            yield siblings[start : end if self._form.has_siblings else start + 1]

    def _read(self, siblings: list[Sibling]) -> Found:
        found = Found([], Match())
        tops = self._record.children
        is_sole = len(tops) == len(siblings) == 1 and not self._form.has_siblings
        taken = [(0, tops[0])] if is_sole else self._record.choose(siblings, found.match)[0]
        for at, walker in taken:
            found.nodes += siblings[at].nodes
            walker.read_sibling(siblings[at], found.match)
        found.fit = self._reader.finder.fit(found.match.hits)
        return found

    def _trip(self, is_tripped: bool, reason: str) -> None:
        if is_tripped and self._is_guarded:
            raise GuardError(reason)
