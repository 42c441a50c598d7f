"""Adds to a page's record the facts that the page states only in its embedded data."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from schemafilter.learning.embedded.agreement import Statements
from schemafilter.learning.embedded.columns import (
    JsonColumn,
    columns_of,
    embedded_slots,
    field_of,
    name_columns,
    type_of,
)
from schemafilter.learning.embedded.keys import is_aside, names_for, steps_of
from schemafilter.learning.embedded.records import is_telling
from schemafilter.learning.embedded.regions import JsonRegion, is_of_the_site, json_regions
from schemafilter.pages.embedded.facts import EmbeddedData, facts_of
from schemafilter.pages.embedded.paths import texts_by_path
from schemafilter.pages.page import Page
from schemafilter.schema.types import SchemaType, assign_ids
from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")

MOST_FACTS = 10
"""So that the facts do not drown what the page shows. The most trustworthy sources come first."""
USUAL = 0.5
"""A fact must be on more than this share of the pages, and agree on more than this share."""

Fact = tuple[str, JsonColumn]
"""The start of an address, and the column whose path completes it."""

_ABOUT_THE_PAGE = re.compile(
    r"(?:og:)?(?:title|description|image)|author|date"
    r"|(?:article|product|book|music|video|place|og:price):.+|og:availability"
    r"|(?:citation|dc|dcterms)_.+"
)
"""The meta tags that describe a page's subject. Most others instruct browsers and crawlers."""
_TITLES = frozenset({"title", "name"})
_THE_PAGE_ITSELF = frozenset({"url", "canonical", "slug", "path", "permalink", "link"})
_INTERNAL = re.compile(r"_(?:ids?|key|path|slug|uuid|url|index)$")
_BESIDE_THE_SUBJECT = re.compile(r"(?:^|\.)(?:review|comment|itemListElement|video|hasPart)\.")
_ONE_OF_SEVERAL = re.compile(r"(?:^|\.)(?:offers|image)\b")
"""Of the offers of a product's variants, and of a picture's sizes, the first stands for all."""


def add_facts(wrapper: Wrapper, records: SchemaType, pages: Sequence[Page]) -> Wrapper:
    """Return the wrapper with a field for each such fact, which also gets a type in the tree."""
    data = wrapper.data
    embedded = [EmbeddedData(page) for page in pages]
    shown = [Statements(wrapper.read(page).records) for page in pages]
    facts = _new_facts(list(_candidates(embedded, shown)), shown, wrapper.columns)
    if data.learned.all_fields:
        facts += _other_facts(embedded, facts)
    elif len(facts) > MOST_FACTS:
        log.info("Kept %d of %d embedded facts. --all-fields keeps more.", MOST_FACTS, len(facts))
        del facts[MOST_FACTS:]
    name_columns([column for _, column in facts], wrapper.columns)
    return with_facts(wrapper, records, facts)


def facts_by_example(pages: Sequence[Page], examples: Mapping[str, str]) -> list[Fact]:
    """Return the facts that have an example's value, where no page shows that value."""
    shown = " ".join(page.body.text for page in pages).casefold() if examples else ""
    unseen = {name: one.casefold() for name, one in examples.items() if one.casefold() not in shown}
    stated = [facts_of(page) for page in pages] if unseen else []
    facts = []
    for name, value in unseen.items():
        found = (at for page in stated for at, texts in page.items() if _is_just(texts, value))
        if address := next(found, None):
            cells = [page.get(address, [])[:1] for page in stated]
            facts.append(("", JsonColumn(address, cells, name=name)))
    return facts


def _is_just(texts: Sequence[str], value: str) -> bool:
    return len(set(texts)) == 1 and texts[0].casefold() == value


def with_facts(
    wrapper: Wrapper, records: SchemaType, facts: Sequence[Fact], order: Sequence[str] = ()
) -> Wrapper:
    """The facts go last, unless ``order`` names all the fields."""
    slots = embedded_slots()
    wrapper.data.fields += [field_of(column, slots, address) for address, column in facts]
    if order:
        wrapper.data.fields.sort(key=lambda one: order.index(one.name))
    records.children += [type_of(column, records.instances) for _, column in facts]
    assign_ids(records)
    return Wrapper(wrapper.data)


def _candidates(embedded: Sequence[EmbeddedData], shown: Sequence[Statements]) -> Iterator[Fact]:
    """Yield the facts about each page's subject, from the most trustworthy source to the least."""
    for source in ("jsonld", "microdata"):
        if subject := _subject([one.source(source) for one in embedded]):
            things = [one.source(source).get(subject, [{}])[0] for one in embedded]
            for column in columns_of(things):
                if not _BESIDE_THE_SUBJECT.search(column.path):
                    yield f"{source}:{subject}.", _single(column)
    for region in json_regions(embedded):
        if _could_be_the_subject(region) and region.title:
            objects = [next(iter(found), {}) for found in region.by_page]
            titles = columns_of(objects)
            title = next(one for one in titles if one.path == region.title.path)
            # Of all that scripts hold, only the object with the page's own title is about it.
            if "." not in title.path and _agreement(title, shown) > USUAL:
                yield from ((f"{region.address}.", one) for one in titles if _is_for_people(one))
                break
    for column in columns_of([one.source("meta") for one in embedded]):
        if _ABOUT_THE_PAGE.fullmatch(column.path):
            yield "meta:", _single(column)


def _could_be_the_subject(region: JsonRegion) -> bool:
    """A tracker's event names the page too, as in ``viewProductEvent`` or ``init_event.params``."""
    is_reported = any(step.endswith(("_event", "params")) for step in steps_of(region.address))
    return region.address.startswith("script:") and not region.is_list and not is_reported


def _is_for_people(column: JsonColumn) -> bool:
    """A script's object also holds the keys of other objects, and lists of other things."""
    is_another = column.path.count(".") > 1 or (column.many and "." in column.path)
    is_a_key = _INTERNAL.search(next(names_for(column.path))) is not None
    return not (is_another or is_a_key or (column.many and is_aside(column.path)))


def _subject(sources: Sequence[dict[str, list[object]]]) -> str | None:
    """The type of thing that most pages have one of, and say the most about."""

    def size(name: str) -> tuple[bool, int]:
        things = [texts_by_path(one[name][0]) for one in sources if name in one]
        differing = {(path, texts[0]) for thing in things for path, texts in thing.items()}
        shared = sum(all(t.get(path) == texts for t in things) for path, texts in things[0].items())
        return not name.endswith("Page"), len(differing) - shared * (len(things) > 1)

    names = [
        name
        for name in dict.fromkeys(name for one in sources for name in one)
        if not is_of_the_site(name) and fmean(len(s.get(name, ())) == 1 for s in sources) > USUAL
    ]
    return max((name for name in names if size(name)[1]), key=size, default=None)


def _single(column: JsonColumn) -> JsonColumn:
    """Sites write one value with or without an array around it, so only several make a list."""
    cells = [list(dict.fromkeys(cell)) for cell in column.cells]
    if max(map(len, cells)) > 1 and not _ONE_OF_SEVERAL.search(column.path):
        return replace(column, cells=cells, many=True)
    return replace(column, cells=[cell[:1] for cell in column.cells], many=False)


def _new_facts(
    candidates: Sequence[Fact], shown: Sequence[Statements], taken: Sequence[str]
) -> list[Fact]:
    facts, names = [], set(taken)
    for address, column in candidates:
        name = next(names_for(column.path))
        if column.fill <= USUAL or not is_telling(column) or name in _THE_PAGE_ITSELF:
            continue
        is_the_price = name == "price" and address.startswith("jsonld:")  # A page shows many.
        if (name in names and not is_the_price) or (name in _TITLES and names & _TITLES):
            continue  # It is that field in another form, such as shortened or decorated.
        if address == "meta:" and name == "description" and _is_an_echo(column, shown):
            continue
        if column.kind == "image" and names & {"image", "images"}:
            continue
        if _agreement(column, shown) > USUAL:
            continue
        facts.append((address, column))
        names.add(name)
        for said, cell in zip(shown, column.cells, strict=True):
            said.add(cell)
    return facts


def _agreement(column: JsonColumn, shown: Sequence[Statements]) -> float:
    """The share of the column's values that their pages' records already say."""
    pairs = zip(shown, column.cells, strict=True)
    return fmean(fmean(map(said.says, cell[:20])) for said, cell in pairs if cell)


def _is_an_echo(column: JsonColumn, shown: Sequence[Statements]) -> bool:
    """Whether it is a sales pitch around the record's values, as "Buy Walden today" is."""
    pairs = zip(shown, column.cells, strict=True)
    return fmean(said.is_quoted_in(cell[0]) for said, cell in pairs if cell) > USUAL


def _other_facts(embedded: Sequence[EmbeddedData], facts: Sequence[Fact]) -> list[Fact]:
    """All else in the standard sources, for ``--all-fields``."""
    taken = {address + column.path for address, column in facts}
    others = []
    for source in ("jsonld", "microdata", "meta"):
        for column in columns_of([one.source(source) for one in embedded]):
            thing, _, path = (
                ("", "", column.path) if source == "meta" else column.path.partition(".")
            )
            if f"{source}:{column.path}" not in taken and not is_of_the_site(thing):
                address = f"{source}:{column.path.removesuffix(path)}"
                others.append((address, _single(replace(column, path=path))))
    return others
