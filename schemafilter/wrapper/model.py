"""The wrapper file. It is data only: where the records are, their template, and their fields."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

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
    """Labels that were seen in learning and are no field. Any other is reported when it comes."""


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
    expects: dict[str, Any] | None = None
    """A baseline of the records that it was learned from, with each field's classifier."""
