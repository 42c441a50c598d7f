"""Learns the wrapper that gives exactly the asked fields, from one page or more."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from schemafilter.classify.decisions import Scorer
from schemafilter.errors import InputError
from schemafilter.learning.asked.assignment import Assigned, assign
from schemafilter.learning.asked.names import AskedName
from schemafilter.learning.asked.records import RecordEvidence
from schemafilter.learning.asked.remarks import remark_on
from schemafilter.learning.asked.scoring import DECISION
from schemafilter.learning.asked.shape import NoListError, ShapeJudge
from schemafilter.learning.compile.calibration import LEAST_FIT, MARGIN, note_surroundings
from schemafilter.learning.compile.compiler import SAMPLE_LENGTH, SAMPLES, add_expectations
from schemafilter.learning.study import Choices, Study, collector_paused, study_pages
from schemafilter.pages.page import Page
from schemafilter.plugin.registry import Registry
from schemafilter.schema.source import Source
from schemafilter.schema.types import Instance, Kind, SchemaType
from schemafilter.wrapper.apply.selecting import Scope
from schemafilter.wrapper.model import FORMAT, Field, Learned, Locator, Part, Selector, WrapperFile
from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")

MOST_RECORDS = 24
"""Of a list, this many records are weighed. More rarely change a field's selectors."""


def asked_names(names: Sequence[str], registry: Registry) -> list[AskedName]:
    vocabularies = list(registry.vocabularies.values())
    return [AskedName(name, vocabularies, registry.kinds) for name in names]


def study_asked(pages: Sequence[Page], choices: Choices, registry: Registry) -> Study:
    """A field that is not found stays in the wrapper, and is always null."""
    names = asked_names([one for one in choices.fields if one not in choices.examples], registry)
    fitted = Scorer.load(DECISION)
    if choices.region is not None and choices.records == "page":
        raise InputError("--region picks a list, so it cannot go with --records page")

    def as_list(judge: ShapeJudge) -> Study:
        return study_pages(pages, replace(choices, records="list", chooser=judge.choose), registry)

    with collector_paused():
        if choices.examples:
            return _on_template(study_pages(pages, choices, registry), names, choices, registry)
        if choices.region is not None or choices.records == "list":
            study = as_list(ShapeJudge(names, fitted, choices.region))
            return _on_template(study, names, choices, registry)
        records = [RecordEvidence(Scope(page)) for page in pages]
        assigned = assign(names, records, fitted)
        judge = ShapeJudge(names, fitted, None, assigned, records)
        if choices.records == "auto" and not judge.is_plainly_a_page():
            with suppress(NoListError):
                study = as_list(judge)
                if not (study.wrapper.data.locator.embedded and judge.is_answered):
                    return _on_template(study, names, choices, registry)
        if choices.records == "auto":
            log.info("Each page looks like one record. If it is a list, use --records list.")
        return _on_bare_pages(pages, assigned, records, choices, registry)


def _on_bare_pages(
    pages: Sequence[Page],
    assigned: Sequence[Assigned],
    records: Sequence[RecordEvidence],
    choices: Choices,
    registry: Registry,
) -> Study:
    """Selectors need no template, so one page is enough."""
    fields = fields_for(assigned, records, [])
    found = [one for one in fields if one.select]
    locator = Locator(weights={one.slot: max(0.01, round(one.fill**2, 2)) for one in found})
    note_surroundings(locator, pages, [])
    data = WrapperFile(
        format=FORMAT,
        records="page",
        learned=Learned(base_url=choices.base_url, pages=len(pages), records=len(pages)),
        fields=fields,
        locator=locator,
        template=Part(tag="body"),
    )
    locator.least_fit = 0.0
    poorest = min(Wrapper(data).read(page).fit for page in pages)
    locator.least_fit = round(min(LEAST_FIT / 2, MARGIN * poorest), 2)
    root = SchemaType(Kind.TUPLE, [Instance(page, [page.body]) for page in pages])
    study = Study(Wrapper(data), Source(pages[0].name, root, pages), root, [], {})
    return _finished(study, pages, assigned, records, registry)


def _on_template(
    study: Study, names: Sequence[AskedName], choices: Choices, registry: Registry
) -> Study:
    """The template finds the records, and its own fields are among the candidates."""
    pages = list(study.readings)
    data = study.wrapper.data
    scopes = [
        Scope(reading.page or page, one.nodes, one.match.hits)
        for page, reading in study.readings.items()
        for one in reading.found
    ]
    records = list(map(RecordEvidence, scopes[:: len(scopes) // MOST_RECORDS + 1]))
    if not records:  # They are in the page's embedded data.
        from schemafilter.learning.asked.tables import columns_for

        rows = [one for reading in study.readings.values() for one in reading.records]
        step = columns_for(names, rows, pages[0].name, study.wrapper.labels)
        study.wrapper = study.wrapper.with_steps([step])
        study.readings = {page: study.wrapper.read(page) for page in pages}
        return study
    assigned = assign(names, records, Scorer.load(DECISION))
    given = data.fields if choices.examples else []
    by_name = {
        one.name: one for one in (*given, *fields_for(assigned, records, data.fields, given))
    }
    data.fields = [by_name[name] for name in dict.fromkeys([*choices.fields, *by_name])]
    study.wrapper = Wrapper(data)
    return _finished(study, pages, assigned, records, registry)


def _finished(
    study: Study,
    pages: Sequence[Page],
    assigned: Sequence[Assigned],
    records: Sequence[RecordEvidence],
    registry: Registry,
) -> Study:
    study.wrapper.data.expects = None
    study.readings = {page: study.wrapper.read(page) for page in pages}
    rows = [one for reading in study.readings.values() for one in reading.records]
    for field in study.wrapper.data.fields:
        values = [row[field.name] for row in rows if row.get(field.name)]
        if not field.fields:
            texts = (text for one in values for text in (one if field.many else [one]))
            field.samples = [text[:SAMPLE_LENGTH] for text in dict.fromkeys(texts)][:SAMPLES]
    add_expectations(study.wrapper, study.readings.values(), registry)
    study.wrapper = Wrapper(study.wrapper.data)  # It now vets pages by those.
    for one in assigned:
        remark_on(one, records)
    return study


def fields_for(
    assigned: Sequence[Assigned],
    records: Sequence[RecordEvidence],
    of_template: Sequence[Field],
    kept: Sequence[Field] = (),
) -> list[Field]:
    plain = {one.slot: one for one in of_template if not one.fields and one not in kept}
    fields = []
    for number, one in enumerate(assigned, 1):
        asked, select = (
            one.asked,
            [_with_currency(one, at, records) for at in range(len(one.options))],
        )
        is_list = one.options[0].is_list if one.options else asked.form == "lines"
        field = Field(name=asked.name, slot=f"a{number}", many=is_list, select=select)
        field.fill = round(sum(map(bool, one.answers)) / len(records), 2)
        field.kind = (
            "link" if asked.form == "link" else "image" if asked.form == "image" else "text"
        )
        own = plain.get(select[0].slot) if len(select) == 1 and not asked.term.choices else None
        if own and select == [Selector(slot=own.slot)] and own.many == is_list:
            field = structs.replace(plain.pop(own.slot), name=asked.name)
        elif select:
            field.choices = {value: list(said) for value, said in asked.term.choices.items()}
        fields.append(field)
    return fields


def _with_currency(assigned: Assigned, at: int, records: Sequence[RecordEvidence]) -> Selector:
    """Embedded data states an amount and its currency apart."""
    selector = assigned.options[at].selector
    for record in records if assigned.asked.form == "money" else ():
        if (values := record.scope.read(selector, {})) and values[0].replace(".", "").isdigit():
            for one in record.stated:
                is_code = len(one.value) == 3 and one.value.isalpha() and one.value.isupper()
                if is_code and "currency" in one.key.split() and one.way:
                    below = "//*[@itemprop='priceCurrency']/@content"
                    unit = Selector(xpath=f".{below}") if one.node else one.way
                    if record.scope.read(unit, {}):
                        return structs.replace(selector, unit=unit)
            break
    return selector
