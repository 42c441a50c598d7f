"""Puts an old wrapper's names, order and choices on a wrapper that was learned afresh."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from schemafilter.checks.fields import examples_of
from schemafilter.checks.pages import without_steps
from schemafilter.checks.run import Run
from schemafilter.checks.symptoms import Observed
from schemafilter.classify.values import ValueClassifier
from schemafilter.errors import InputError, unknown_name
from schemafilter.repairing.labels import Labels
from schemafilter.repairing.outcome import Move, Repair
from schemafilter.repairing.placement import New, Old, Placement, complements, place, score
from schemafilter.repairing.rebuilding import by_its_label, place_of, rebuilt_fields, way_to
from schemafilter.repairing.template_edits import (
    with_joined_slots,
    with_own_selectors,
    with_whole_texts,
)
from schemafilter.values.kinds import kind_of
from schemafilter.wrapper.columns import shown_names
from schemafilter.wrapper.model import Field, WrapperFile
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from schemafilter.checks.baseline import Baseline
    from schemafilter.pages.page import Page


@dataclass(frozen=True)
class Attempt:
    """A wrapper that reads the changed pages, and where the old fields are in it."""

    data: WrapperFile
    news: dict[str, New]
    places: dict[str, Placement]

    @property
    def score(self) -> float:
        return sum(one.score for one in self.places.values())

    def new_for(self, name: str) -> New | None:
        return self.news.get(self.places[name].found or "")


class Mender:
    def __init__(self, old: Wrapper, expected: Baseline, pages: Sequence[Page]) -> None:
        self.old, self.expected, self.pages = old, expected, pages
        self.shown = shown_names(old.data)
        still = self._observe(old.data)
        vocabularies = expected.registry.vocabularies.values() if expected.registry else ()
        self.labels = Labels(
            old.data.fields, pages if old.data.records == "page" else (), vocabularies
        )
        self._titles = " ".join(page.root.findtext("head/title") or "" for page in pages)
        self.olds = {
            name: Old(
                field,
                expected.fields.get(name),
                still.texts.get(name, ()),
                is_single=not field.many and "[]." not in name,
                labels=self.labels,
                value_kind=self._kind_of(field, field.samples),
                way=way_to(field.slot, old.data.template),
            )
            for name, field in _leaves(old.data.fields)
        }

    def records(self, data: WrapperFile) -> Iterator[dict[str, Any]]:
        reader = without_steps(Wrapper(data))
        return (record for page in self.pages for record in reader.read(page).records)

    def _observe(self, data: WrapperFile) -> Observed:
        return Observed(Run(self.records(data)), {})

    def attempt(self, data: WrapperFile) -> Attempt:
        data = with_own_selectors(with_whole_texts(data), self.old.data)
        if data.records == "page" and not data.locator.embedded:
            data = replace(data, fields=[*data.fields, *self.labels.offered()])
        news = self._candidates(data)
        sought = {name: old for name, old in self.olds.items() if name not in self._absent}
        places = place(sought, news)
        if pairs := complements(sought, news, places):
            data = with_joined_slots(
                data, {news[a].field.slot: news[b].field.slot for a, b in pairs}
            )
            news = self._candidates(data)
            places = place(sought, news)
        return Attempt(data, news, {**dict.fromkeys(self._absent, Placement(None)), **places})

    @cached_property
    def _absent(self) -> set[str]:
        """The optional fields that these pages do not show, and that go by their labels."""
        olds = self.olds.items()
        return {
            name
            for name, old in olds
            if self.labels.is_only_absent(old.field) and not old.still_read
        }

    def unchanged(self) -> Attempt:
        """The old template as it is. A field that is on none of these pages stays where it was."""
        news = self._candidates(self.old.data)
        places = {
            name: Placement(name, score(old, news[name]) if name in news else 0.0)
            for name, old in self.olds.items()
        }
        return Attempt(self.old.data, news, places)

    def _candidates(self, data: WrapperFile) -> dict[str, New]:
        seen, news = self._observe(data), {}
        for name, field in _leaves(data.fields):
            if texts := seen.texts.get(name):
                filled, chances = seen.filled(name)
                rows = {number: row[name][0] for number, row in enumerate(seen.rows) if name in row}
                classifier = ValueClassifier.learn(texts, self.expected.features)
                markup = place_of(field, data.template)
                lists = [", ".join(row[name]) for row in seen.rows if len(row.get(name, ())) > 1]
                is_page = data.records == "page"
                news[name] = New(
                    field,
                    markup,
                    texts,
                    rows,
                    filled / chances,
                    classifier,
                    joined_length=median(map(len, lists)) if 2 * len(lists) > len(rows) else 0.0,
                    is_fixed=is_page and len(rows) > 1 and len(set(rows.values())) == 1,
                    is_lone=is_page and len(seen.rows) == 1,
                    is_of_page=is_page,
                    value_kind=self._kind_of(field, texts),
                    way=way_to(field.slot, data.template),
                    as_title=((name == "title") + (is_page and self._are_titles(texts))) / 2,
                )
        return _without_doubles(news)

    def _kind_of(self, field: Field, texts: Sequence[str]) -> str | None:
        registry = self.expected.registry
        return (
            kind_of(texts, registry.kinds.values()) if registry and field.kind == "text" else None
        )

    def _are_titles(self, texts: Sequence[str]) -> bool:
        is_own = len(set(texts)) == len(texts) <= len(self.pages)
        return is_own and all(" " in text and text in self._titles for text in texts)

    def told(self, attempt: Attempt, given: Mapping[str, str]) -> Attempt:
        """Place the fields again, now that the user has named the new field for some columns."""
        known = {self.column(name) or name: name for name in self.olds}
        for old, new in given.items():
            if old not in known:
                raise unknown_name("field of the old wrapper", old, known)
            if new not in attempt.news:
                raise unknown_name("field on the changed pages", new, attempt.news)
        if len(set(given.values())) < len(given):
            raise InputError("--field gives one new field for two old ones")
        settled = {known[old]: Placement(new) for old, new in given.items()}
        olds = {name: old for name, old in self.olds.items() if name not in settled}
        free = {name: new for name, new in attempt.news.items() if name not in given.values()}
        return Attempt(attempt.data, attempt.news, {**place(olds, free), **settled})

    def column(self, name: str) -> str | None:
        """What the user calls a field, or None if it was dropped."""
        top, mark, rest = name.partition("[].")
        return self.shown[top] + mark + rest if top in self.shown else None

    def mend(self, attempt: Attempt) -> Repair:
        old = self.old.data
        if attempt.data is old:
            return Repair(Wrapper(deepcopy(old)), tuple(self._moves(attempt)))
        found = {name: attempt.news[one.found] for name, one in attempt.places.items() if one.found}
        fields = [
            by_its_label(before) if field.name in self._absent - found.keys() else field
            for before, field in zip(
                old.fields, rebuilt_fields(old.fields, "", found, attempt.data), strict=True
            )
        ]
        data = replace(
            attempt.data,
            fields=fields,
            learned=replace(attempt.data.learned, all_fields=old.learned.all_fields),
            steps=old.steps,
            expects=old.expects,
        )
        taken = {one.found for one in attempt.places.values()}
        return Repair(
            Wrapper(data),
            tuple(self._moves(attempt)),
            tuple((name, new.example) for name, new in attempt.news.items() if name not in taken),
        )

    def _moves(self, attempt: Attempt) -> Iterator[Move]:
        for name, old in self.olds.items():
            if (column := self.column(name)) is None:
                continue  # It was dropped, so nobody misses it.
            before = place_of(old.field, self.old.data.template)
            where = attempt.places[name]
            if new := attempt.news.get(where.found or ""):
                yield Move(column, before, new.markup, examples_of(new.texts))
            elif name in self._absent and attempt.data is not self.old.data:
                after = f'after "{old.field.label}"'
                yield Move(column, after, after)
            elif where.found:
                yield Move(column, before, before)
            else:
                rivals = tuple((one, attempt.news[one].example) for one in where.rivals)
                yield Move(column, before, None, tuple(old.field.samples), rivals)


def _without_doubles(news: dict[str, New]) -> dict[str, New]:
    """Leave out the field of a label that learning has found by itself."""
    offered = {name for name, new in news.items() if new.field.slot.startswith("label:")}
    learned = [
        (new.field.label, new.texts)
        for name, new in news.items()
        if name not in offered and "[]." not in name
    ]
    return {
        name: new
        for name, new in news.items()
        if name not in offered or (new.field.label, new.texts) not in learned
    }


def _leaves(fields: Sequence[Field], prefix: str = "") -> Iterator[tuple[str, Field]]:
    """The fields that hold text, under the names that a baseline gives them."""
    for field in fields:
        if field.fields:
            yield from _leaves(field.fields, f"{prefix}{field.name}[].")
        else:
            yield prefix + field.name, field
