"""Compiles a wrapper to selectors, and checks them against the aligner on the learned pages."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from frostwork import UnsupportedSelector
from msgspec.structs import replace

from schemafilter.learning.compile.branches import Grower
from schemafilter.learning.compile.holders import holders_of
from schemafilter.pages.limits import DEFAULT_LIMITS
from schemafilter.pages.load import Markup
from schemafilter.pages.nesting import is_misnested
from schemafilter.pages.nodes import ROW_CLASS
from schemafilter.pages.page import Page
from schemafilter.pages.parse import read_plainly
from schemafilter.plugin.lifting import SIGNS
from schemafilter.wrapper.apply.reader import Reader
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.model import Branch, Compiled
from schemafilter.wrapper.selectors.running import MISNESTED, Runner
from schemafilter.wrapper.selectors.spelling import with_class
from schemafilter.wrapper.selectors.walking import GuardError
from schemafilter.wrapper.wrapper import Wrapper

MOST_RECORDS = 1000
"""Further pages seldom have another layout, and a guard would catch it."""
LEAST_WEIGHT = 0.1
"""A slot that is no field is read if it counts this much in telling a record from others."""
TELLING_WEIGHT = 2.0
"""That of two texts that every record has."""

Values = dict[str, list[tuple[int, str]]]
"""What a page gives for each slot, with the number of the record."""


def with_selectors(wrapper: Wrapper, pages: Sequence[Page]) -> Wrapper:
    """Return a copy that runs by selectors. ``pages`` are the learned ones, before any lift."""
    data = replace(wrapper.data, compiled=None)
    reader, readings, count = Reader(data, wrapper.registry), dict[Page, Reading](), 0
    for page in () if data.locator.embedded else pages:
        if count < MOST_RECORDS and (reading := reader.read(page)).found and not reading.moved:
            readings[page] = reading
            count += len(reading.found)
    if readings:
        data.compiled = compile_selectors(reader, list(readings.values()))
        _verify(reader, data.compiled, readings)
    return Wrapper(data, wrapper.name, wrapper.registry)


def compile_selectors(reader: Reader, readings: Sequence[Reading]) -> Compiled:
    """Return the selectors that pick what the aligner has found."""
    data = reader.data
    found = [record for reading in readings for record in reading.found]
    look_alikes = [other for reading in readings for other in reading.passed_over]
    slots, weights = data.slots(), data.locator.weights
    # The fields alone tell a record from something else, unless they are rare or have rivals.
    if look_alikes or sum(weights.get(slot, 0) for slot in slots) < TELLING_WEIGHT:
        slots |= {slot for slot, weight in weights.items() if weight >= LEAST_WEIGHT}
    form = Compiled(digest=data.digest(), slots=sorted(slots), record=Branch())
    grower = Grower(slots, found, look_alikes)
    if data.records == "page":
        form.record = grower.for_a_page()
        return form
    selector, holders = holders_of(reader, readings)
    form.holders_xpath, form.holders_css = selector.xpath, selector.css or ""
    form.has_one_holder = all(len(some) == 1 for some in holders)
    if "[class*=" in form.holders_css and not form.has_one_holder:
        form.holders_css = ""  # It is not exact, and no count of lists would show that.
    form.has_siblings = any(len(record.nodes) > 1 for record in found)
    form.holder, form.record = grower.for_a_list(
        data.template,
        [holder for some in holders for holder in some],
        has_siblings=form.has_siblings,
    )
    if name := data.locator.anywhere:  # Rows get their class from a lift, so any table may have it.
        form.marker = "table" if name.startswith(ROW_CLASS) else f"{with_class(name)}::attr(class)"
    return form


def _verify(reader: Reader, form: Compiled, readings: dict[Page, Reading]) -> None:
    """Note the slots that the selectors get wrong, and the least of a page that they need."""
    pages = [reading.page or page for page, reading in readings.items()]
    expected = [_values(reader, reading) for reading in readings.values()]
    selected = _unguarded(reader, form, pages)
    form.inexact = _differing(expected, selected)
    if any(field.samples == [""] for field in reader.data.fields):
        form.is_trusted = False  # No selector is learned for a column that is empty so far.
    for page, wanted, got in zip(pages, expected, selected, strict=True):
        if wanted != got:
            with suppress(GuardError):
                Runner(reader, form).select(page)
                form.is_trusted = False  # No guard has noticed that they are wrong.
    for lift in reader.data.lifts:  # One with signs would matter on a page that had them.
        trial = replace(form, idle_lifts=[*form.idle_lifts, lift])
        with suppress(GuardError):
            runner = Runner(reader, trial)
            if (
                lift not in SIGNS
                and [_values(reader, runner.select(p)) for p in readings] == selected
            ):
                form.idle_lifts = trial.idle_lifts
    sources = [Markup(page.name, page.markup, page.address, DEFAULT_LIMITS) for page in readings]
    form.xpaths, complaints = (
        sorted(reader.data.xpaths()),
        _complaints(page.data for page in sources),
    )
    plain = replace(form, needs="plain tree")
    if _unguarded(reader, plain, sources) == selected:
        form.needs, form.complaints = plain.needs, complaints
        if form.holders_css:
            _try_the_list_alone(reader, form, sources, selected)
    if reader.data.lifts:
        unlifted = Reader(replace(reader.data, lifts=[], lifts_if_met=[]))
        form.lifted = _differing(selected, _unguarded(unlifted, form, list(readings)))


def _try_the_list_alone(
    reader: Reader, form: Compiled, sources: Sequence[Markup], selected: list[Values]
) -> None:
    trial = replace(form, needs="list", spare_markers=sys.maxsize)
    with suppress(UnsupportedSelector):
        excerpts = list(filter(None, map(Runner(reader, trial).excerpt_of, sources)))
        if excerpts and _unguarded(reader, trial, sources) == selected:
            form.needs = "list"
            form.spare_markers = max(excerpt.spare_markers for excerpt in excerpts)
            complaints = _complaints(excerpt.source for excerpt in excerpts)
            form.complaints = sorted({*form.complaints, *complaints})


def _complaints(sources: Iterable[bytes]) -> list[str]:
    found: set[str] = set()
    for root, complaints in map(read_plainly, sources):
        found.update(complaints, [MISNESTED] * (root is not None and is_misnested(root, ())))
    return sorted(found)


def _unguarded(reader: Reader, form: Compiled, pages: Sequence[Page | Markup]) -> list[Values]:
    runner = Runner(reader, form, is_guarded=False)
    return [_values(reader, runner.select(page)) for page in pages]


def _values(reader: Reader, reading: Reading) -> Values:
    slots = reader.data.slots() | {field.slot for field in reader.data.fields}
    values: Values = defaultdict(list)
    for number, record in enumerate(reading.found):
        for hit in record.match.hits:
            if hit.value and hit.slot in slots:
                values[hit.slot].append((number, hit.value))
    return dict(values)


def _differing(left: Sequence[Values], right: Sequence[Values]) -> list[str]:
    pairs = zip(left, right, strict=True)
    return sorted({slot for a, b in pairs for slot in a | b if a.get(slot) != b.get(slot)})
