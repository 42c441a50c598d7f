"""Finds each field of an old wrapper among the fields of a new one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import TYPE_CHECKING, NamedTuple

from schemafilter.checks.fields import sample_of
from schemafilter.checks.pages import leaf_fields, remembered_fields, without_steps
from schemafilter.checks.run import Run
from schemafilter.checks.signs import plain
from schemafilter.checks.symptoms import Observed
from schemafilter.classify.field_pairs import Matrix
from schemafilter.classify.field_profile import name_words
from schemafilter.classify.matching import NEVER, best_pairs, odds_between, probability
from schemafilter.plugin.sync_parts import SourceField
from schemafilter.repairing.places import markup_words
from schemafilter.wrapper.model import Field, WrapperFile
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from schemafilter.pages.page import Page
    from schemafilter.plugin.registry import Registry

# The matcher knows values and names. A repair has the pages too, and adds these log-odds.
STILL_READ_ODDS = 3.0
"""The old wrapper, or one of its selectors, gives these very values."""
MARKUP_ODDS = 3.0
"""The way to the field has the same tags and classes. Many a redesign keeps either."""
LABEL_ODDS = 3.0
"""For having the old label. As many against having another field's, or lacking a lasting one."""

USUAL = 0.9
"""A field that fewer records had may just not be on these few pages."""
KEPT = 0.6
"""With this share of the usual labels still on the pages, the site has kept its wording."""
GUESSED_NAME_ODDS = 1.5
"""The most that a pair gets by a name which the page does not state. It is left in doubt."""
LEAST_LEAD = 1.0
"""A pair is undecided if the best pairing without it is within these log-odds."""
TWIN_SHARE = 0.9
"""Two fields that say the same differ in the odd record, as two links to one page do."""
MOST_GROWTH = 2
"""A list in place of one text is joined. Beyond this many times the old length, it is another."""


@dataclass(frozen=True)
class Column:
    """What one field of a wrapper reads on the changed pages."""

    field: Field
    texts: Sequence[str]
    rows: Mapping[int, str]
    """Its texts, joined, in each record that has any."""
    fill: float


class Placement(NamedTuple):
    """Where an old field is now. If that is undecided, ``rivals`` says between what."""

    found: str | None
    probability: float = 0.0
    rivals: tuple[str, ...] = ()


class Reading:
    """What a wrapper makes of the changed pages, before any step."""

    def __init__(self, data: WrapperFile, pages: Sequence[Page], registry: Registry) -> None:
        reader = without_steps(Wrapper(data, registry=registry))
        self.data = data
        self.records = [record for page in pages for record in reader.read(page).records]
        seen = Observed(Run(self.records), {})
        self.columns: dict[str, Column] = {}
        for name, field in leaf_fields(data.fields):
            if texts := seen.texts.get(name):
                filled, chances = seen.filled(name)
                rows = {at: ", ".join(row[name]) for at, row in enumerate(seen.rows) if name in row}
                self.columns[name] = Column(field, texts, rows, filled / chances)
        self.labels = {plain(column.field.label) for column in self.columns.values()}

    def texts(self, name: str | None) -> Sequence[str]:
        return self.columns[name].texts if name in self.columns else ()


def place(
    old: Reading, new: Reading, told: Mapping[str, str], registry: Registry
) -> dict[str, Placement]:
    """Pair the fields one to one. ``told`` has the new field that the user gave for some."""
    fields = dict(leaf_fields(old.data.fields))
    sought = {n: f for n, f in remembered_fields(old.data, registry).items() if n not in told}
    names = [name for name in new.columns if name not in told.values()]
    columns = [new.columns[name] for name in names]
    markups = [markup_words(column.field, new.data) for column in columns]
    odds = _odds(list(sought.values()), columns, markups, registry)
    labels = {plain(field.label) for field in fields.values()} - {""}
    are_kept = keeps_its_labels(old, new)
    for row, (name, known) in enumerate(sought.items()):
        field, markup = fields[name], markup_words(fields[name], old.data)
        still = set(old.texts(name) or new.texts(f"{name}_as_before"))
        for at, column in enumerate(columns):
            odds[row, at] += STILL_READ_ODDS * _overlap(still, set(column.texts))
            odds[row, at] += MARKUP_ODDS * _overlap(markup, markups[at]) ** 2
            odds[row, at] += LABEL_ODDS * _label_agreement(field, column.field, labels, are_kept)
            is_unfit = _outgrows(column, known, name, field) or _is_beheaded(column.field, known)
            if is_unfit or field.kind != column.field.kind:
                odds[row, at] = NEVER
    pairs, total = best_pairs(odds)
    places = dict.fromkeys(fields, Placement(None))
    for row, name in enumerate(sought):
        if row in pairs:
            at = pairs[row]
            without = odds.copy()
            without[row, [_are_twins(columns[at], column) for column in columns]] = NEVER
            others, second = best_pairs(without)
            lead = total - second
            if lead >= LEAST_LEAD:
                places[name] = Placement(names[at], float(probability(lead)))
            else:
                rivals = [at, *([others[row]] if row in others else [])]
                places[name] = Placement(None, rivals=tuple(names[rival] for rival in rivals))
    # A selector that was added without pages has no values to know it by, but may still work.
    untried = {name: f"{name}_as_before" for name in fields if name not in sought}
    places |= {name: Placement(own, 1.0) for name, own in untried.items() if own in new.columns}
    return places | {name: Placement(found, 1.0) for name, found in told.items()}


def keeps_its_labels(old: Reading, new: Reading) -> bool:
    """Whether the detail pages still have most of the labels that they nearly always had."""
    usual = [plain(field.label) for field in old.data.fields if field.label and field.fill >= USUAL]
    kept = sum(label in new.labels for label in usual)
    return new.data.records == "page" and kept >= KEPT * len(usual) > 0


def _label_agreement(old: Field, new: Field, labels: set[str], are_kept: bool) -> float:
    """From -1 to 1. A reworded label counts half."""
    if old.kind != "text":
        return 0.0
    if plain(new.label) in labels:
        return 1.0 if plain(new.label) == plain(old.label) else -1.0
    return 0.5 if is_reworded(old.label, new.label) else -1.0 if old.label and are_kept else 0.0


def is_reworded(old: str, new: str) -> bool:
    """Whether two labels share the stem of a word, as "Director" and "Directed by" do."""
    ours, theirs = ({word[:4] for word in name_words(label)} for label in (old, new))
    return plain(old) != plain(new) and not ours.isdisjoint(theirs)


def _odds(
    sought: Sequence[SourceField],
    columns: Sequence[Column],
    markups: Sequence[set[str]],
    registry: Registry,
) -> Matrix:
    """A name that learning only guessed may find a field, but not decide between look-alikes."""
    guessed, stated = [], []
    for column, markup in zip(columns, markups, strict=True):
        field, name = column.field, column.field.name.removesuffix("_as_before")
        values = sample_of(column.texts, registry.kinds)
        given = SourceField("new", name, values, field.label, fill=column.fill).measured(registry)
        is_stated = name != field.name or name_words(name) & name_words(
            " ".join([field.label, *markup])
        )
        guessed.append(given)
        stated.append(given if is_stated else replace(given, name="", term="", form=""))
    by_guess = odds_between(sought, guessed, one_site=True).clip(max=GUESSED_NAME_ODDS)
    return by_guess.clip(min=odds_between(sought, stated, one_site=True))


def _outgrows(column: Column, known: SourceField, name: str, field: Field) -> bool:
    """Whether a list would be joined into a text that is far longer than the field's were."""
    is_joined = len(column.texts) > 1.5 * len(column.rows) and not (field.many or "[]." in name)
    longest = max(map(len, known.values))
    return is_joined and median(map(len, column.rows.values())) > MOST_GROWTH * longest


def _is_beheaded(new: Field, known: SourceField) -> bool:
    """Whether its label is what most of the old values began with, as a highlighted word is."""
    opening = [text.startswith(f"{new.label} ") for text in known.values]
    return bool(new.label) and fmean(opening) > 0.5


def _are_twins(a: Column, b: Column) -> bool:
    """Whether two fields say the same, or one says a part of the other. They are no rivals."""
    pairs = [(a.rows[number], b.rows[number]) for number in a.rows.keys() & b.rows.keys()]
    return bool(pairs) and fmean(x in y or y in x for x, y in pairs) >= TWIN_SHARE


def _overlap(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / (len(ours | theirs) or 1)
