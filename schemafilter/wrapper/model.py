"""The wrapper file. It is data only: where the records are, their template, and their fields."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal
from zlib import crc32

import msgspec

from schemafilter.schema.steps import Step

FORMAT = "schemafilter-wrapper/3"
FORMATS = ("schemafilter-wrapper/1", "schemafilter-wrapper/2", FORMAT)
"""Each version only adds keys, so all are read alike."""
RECORD = "record"
"""Among a part's ``starts``, this stands for the list of records itself."""


class _Data(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True, kw_only=True):
    """Defaults stay out of the file, so that a diff shows only what matters."""


class Part(_Data, kw_only=True):
    """An element of the template, or a run of text (``#text``).

    A part that fills no slot and has no children is a landmark: it keeps look-alikes of its
    siblings from being taken for them.
    """

    tag: str
    id: str = ""
    classes: list[str] = []
    """Its usual roles: class names without states, and with "#" for numbers."""
    also: list[str] = []
    """Roles that it has now and then."""
    label: str = ""
    """The fixed words that it opens with."""
    after: str = ""
    """The label that stands before it, or its column's header."""
    strict: bool = False
    """Without that label it is something else."""
    column: int | None = None
    share: float = 1.0
    """How many of its parent's instances had it."""
    repeats: bool = False
    form: str = ""
    inside: str = ""
    """The tags and roles just below it, which tell it from its look-alikes."""
    starts: list[str] = []
    """The lists of objects whose next element begins here."""
    text: str = ""
    """The slot that takes its text."""
    attributes: dict[str, str] = {}
    """The slot that takes each attribute. In a run of text, that of the first link."""
    folds: list[str] = []
    """The inline markup that is part of the text around it, as ``tag.role``."""
    children: list[Part] = []

    def walk(self) -> Iterator[Part]:
        yield self
        for child in self.children:
            yield from child.walk()

    def slots(self) -> set[str]:
        """Those that it and the parts below it fill."""
        filled = ((part.text, *part.attributes.values(), *part.starts) for part in self.walk())
        return {slot for slots in filled for slot in slots if slot}


class Ancestor(_Data, kw_only=True):
    """One step on the way from the body to the element that holds the records."""

    tag: str
    id: str = ""
    classes: list[str] = []
    nth: int | None = None
    """Which of the look-alike siblings, from 0, where the others hold something else."""
    spare: int = 0
    """How many texts it held outside the records."""


class Locator(_Data, kw_only=True):
    paths: list[list[Ancestor]] = []
    """Each starts at the body. There are none where a page is one record."""
    anywhere: str = ""
    """A class that only records had, so that those off the paths are taken too."""
    least_fit: float = 0.5
    """The share of its usual fields that a record must have."""
    weights: dict[str, float] = {}
    """How much each slot counts toward that share. It outlasts a field that the user drops."""
    unless: list[str] = []
    """The roles (``.advert``) and texts that mark a look-alike as no record."""
    own_classes: dict[str, str] = {}
    """For some slots, a role that nothing else in a record had. It finds them out of place."""
    landmarks: list[str] = []
    """Roles and ids that every page of the template has."""
    embedded: str = ""
    """The address of the records, if they are objects in the embedded data and not elements."""
    phrases: list[str] = []
    """Texts that every page has, such as those of its menu. They outlast a new style sheet."""
    passed_labels: list[str] = []
    """Labels, headers and markup that learning saw and that are no field. Others raise a doubt."""


class Selector(_Data, kw_only=True):
    """One way to read a field. It has one source, whose texts then pass the other keys in order."""

    xpath: str = ""
    """From the ``html`` element, or in a list from an element put around the record."""
    fact: str = ""
    """An address in the page's embedded data, such as ``jsonld:Product.offers.price``."""
    slot: str = ""
    """What the template puts into this slot."""
    address: bool = False
    """The page's own address."""
    label: str = ""
    """What first stands after this label, in the singular or the plural."""
    attribute: str = ""
    """Read from each element in place of its text. It may be a computed one: ``srcset:largest``."""
    lines: bool = False
    """An element gives each of its lines by itself."""
    cents: bool = False
    """Two digits in an element of their own are the cents of the number before them."""
    cut: str = ""
    """A regular expression that ignores case. Its first group is kept, or else all its match."""
    find: str = ""
    """The kind of value to find in the text, such as "date". Only that value is kept."""
    match: int = 0
    """Which of the values that ``find`` finds in one text, counting from 0."""
    nth: int | None = None
    """Keep only this text, counting from 0."""
    join: str = ""
    """Make one text of them all, with this between them."""
    unit: Selector | None = None
    """Where the currency or unit is, which is put after the value."""


class Field(_Data, kw_only=True):
    name: str
    slot: str
    kind: Literal["text", "link", "image", "objects"] = "text"
    many: bool = False
    """The value is a list. A list of objects always is."""
    label: str = ""
    prefix: str = ""
    suffix: str = ""
    """A label or separator that is taken off the value, like the prefix."""
    fact: str = ""
    """The address of its value in the embedded data. Within an embedded record or another such
    field, only the path from there."""
    fill: float = 1.0
    confidence: float | None = None
    """The probability that a value is right, where a model chose the field."""
    samples: list[str] = []
    fields: list[Field] = []
    select: list[Selector] = []
    """If there are any, the first that finds something gives the value, in place of the slot."""
    choices: dict[str, list[str]] = {}
    """Each value that a selected field can have, with the phrases that mean it."""

    def walk(self) -> Iterator[Field]:
        yield self
        for inner in self.fields:
            yield from inner.walk()


class Pick(_Data, kw_only=True):
    """Picks some of an element's children, as one step of a CSS selector does."""

    tag: str
    has: list[str] = []
    """Traits, such as ``.price``, ``#main`` and ``label:ISBN``. ``selectors/traits.py`` has all."""
    lacks: list[str] = []
    among: int | None = None
    """It picks nothing unless exactly so many children have those traits."""
    slice: tuple[int, int | None, int] | None = None
    """Which of them it picks, as a slice in Python."""
    counts: list[int] = []
    """A guard: with another count of them than these, the positions may have shifted."""


class Branch(_Data, kw_only=True):
    """One step that selectors share. Each way from the top down to a slot is one selector."""

    picks: list[Pick] = []
    text: str = ""
    attributes: dict[str, str] = {}
    starts: list[str] = []
    """These three name slots, as in a ``Part``."""
    repeats: bool = False
    """Otherwise only its first match counts, or its first without a class."""
    share: float = 1.0
    """How many of its parent's matches had it. The guards mind what most records have."""
    is_unique: bool = False
    """Its tag and first trait found it from anywhere in the record, so a path may start here."""
    headers: list[list[str]] = []
    """For rows, the headers that their tables had. Others trip a guard."""
    folds: list[str] = []
    stops: list[str] = []
    """The inline markup among its children that is always part of loose text, and never."""
    passed: list[str] = []
    """The markup of the children that no branch took, and their labels."""
    children: list[Branch] = []

    def walk(self) -> Iterator[Branch]:
        yield self
        for child in self.children:
            yield from child.walk()


class Compiled(_Data, kw_only=True):
    """The template as selectors and guards, checked against the aligner on the learned pages."""

    digest: str
    """Of the template, locator and lifts. If they have changed since, all this is ignored."""
    slots: list[str] = []
    """Those that have selectors. If a field reads any other, all this is ignored too."""
    needs: Literal["list", "plain tree", "repaired tree"] = "repaired tree"
    """The least that gave those records: the list's source alone, libxml2's tree or a browser's."""
    is_trusted: bool = True
    """On each learned page they were right, or tripped a guard. Otherwise only exports use them."""
    complaints: list[str] = []
    """What libxml2 said of those pages. One that it has other complaints about is repaired."""
    xpaths: list[str] = []
    """The fields' own XPaths that were tried. Any other needs a repaired tree."""
    holders_xpath: str = ""
    holders_css: str = ""
    """The elements that hold a list's records."""
    has_one_holder: bool = False
    marker: str = ""
    spare_markers: int = 0
    """CSS for a record off the path, and how many matches outside the list were none."""
    holder: Branch | None = None
    """Its one child picks the element that each record of a list starts with."""
    has_siblings: bool = False
    """A record goes on with the siblings after that element."""
    record: Branch
    """Its children pick among the record's siblings, or the ``body`` of a page."""
    inexact: list[str] = []
    """The slots for which the selectors do not give all of the aligner's values."""
    lifted: list[str] = []
    """Those for which they need the lifts."""
    idle_lifts: list[str] = []
    """Lifts that changed no value, and run only for the aligner."""


class Decision(_Data, kw_only=True):
    """A choice that a classifier made in learning."""

    question: str
    answer: str
    confidence: float
    """The probability that the answer is right."""
    features: list[str] = []
    """Those that decided it, the weightiest first."""
    rival: str = ""
    """The next best answer, after the flag that picks it."""

    def __str__(self) -> str:
        why = f", by {', '.join(self.features)}" if self.features else ""
        return f"{self.question.capitalize()}: {self.answer} ({self.confidence:.0%} sure{why})"


class Learned(_Data, kw_only=True):
    """The choices that the wrapper was learned with."""

    extractor: str = ""
    """Empty for the default one."""
    passes: list[str] = []
    boxes: bool = False
    all_fields: bool = False
    base_url: str | None = None
    pages: int = 0
    records: int = 0
    is_edited: bool = False
    decisions: list[Decision] = []
    examples: list[dict[str, Any]] = []
    """The records, whole or in part, that the user gave as right."""


class WrapperFile(_Data, kw_only=True):
    format: str
    records: Literal["list", "page"]
    learned: Learned
    fields: list[Field]
    steps: list[Step] = []
    lifts: list[str] = []
    """How a page is rewritten before it is read, such as "tables"."""
    lifts_if_met: list[str] = []
    """Lifts that the learned records did not need. They run where a page has their tags."""
    locator: Locator
    template: Part
    """The body; for a list, a part whose children are the siblings that make up a record."""
    compiled: Compiled | None = None
    expects: dict[str, Any] | None = None
    """A baseline of the records that it was learned from, with each field's classifier."""

    def digest(self) -> str:
        """A checksum of all that its selectors are compiled from."""
        sources = self.template, self.locator, self.lifts, self.lifts_if_met
        return f"{crc32(msgspec.json.encode(sources)):08x}"

    def selectors(self) -> Compiled | None:
        """The compiled form, unless an edit has outdated it."""
        form = self.compiled
        is_fresh = form and form.digest == self.digest() and self.slots() <= set(form.slots)
        return form if is_fresh else None

    def own_selectors(self) -> list[Selector]:
        selectors = [selector for field in self.fields for selector in field.select]
        return selectors + [selector.unit for selector in selectors if selector.unit]

    def has_facts(self) -> bool:
        """Whether any field is read from the embedded data."""
        return any(f.fact for f in self.fields) or any(s.fact for s in self.own_selectors())

    def xpaths(self) -> set[str]:
        return {selector.xpath for selector in self.own_selectors() if selector.xpath}

    def is_absent(self, field: Field) -> bool:
        """Whether nothing fills a field, as when a name was asked for that the pages lack."""
        return not (field.select or field.fact or field.slot in self.template.slots())

    def slots(self) -> set[str]:
        """The slots that the fields are made from. The template may have more."""
        slots = {field.slot for top in self.fields for field in top.walk() if not field.select}
        return slots | {selector.slot for selector in self.own_selectors() if selector.slot}
