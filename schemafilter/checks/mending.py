"""Puts an old wrapper's names, order and choices on a wrapper that was learned afresh."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace

from schemafilter.checks.fields import examples_of
from schemafilter.checks.pages import shown_names, without_steps
from schemafilter.checks.placing import New, Old, Place, place
from schemafilter.checks.run import Run
from schemafilter.checks.symptoms import Observed
from schemafilter.checks.verdict import counted, printable, quoted
from schemafilter.classify.values import ValueClassifier
from schemafilter.errors import unknown_name
from schemafilter.wrapper.model import Field, Part, WrapperFile
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from schemafilter.checks.baseline import Baseline
    from schemafilter.pages.page import Page


@dataclass(frozen=True)
class Move:
    """What became of one field of the old wrapper."""

    field: str
    before: str
    """The markup that held it, such as ``div.info > span.price``."""
    after: str | None
    """None if it could not be placed."""
    examples: tuple[str, ...] = ()
    """Its values now or, if it was not placed, those that it used to have."""
    candidates: tuple[tuple[str, str], ...] = ()
    """The new fields that it may be, each with a value, where the evidence did not decide."""

    def __str__(self) -> str:
        name, values = printable(self.field), quoted(*self.examples[:1])
        if self.after == self.before:
            return f"same   {name}: {printable(self.before)} ({values})"
        if self.after is not None:
            return f"moved  {name}: {printable(f'{self.before} -> {self.after}')} ({values})"
        if not self.candidates:
            return f"LOST   {name}: nothing on these pages looks like {values or 'it'}"
        options = " or ".join(f"{one} ({quoted(text)})" for one, text in self.candidates)
        advice = f"To say so: --field {name}={self.candidates[0][0]}"
        return f"UNSURE {name}: it was like {values}, and may be {options}. {advice}"


@dataclass(frozen=True)
class Repair:
    """The result of ``repair``. A field that was not placed is still a column, and is empty."""

    wrapper: Wrapper
    moves: tuple[Move, ...]
    unused: tuple[tuple[str, str], ...] = ()
    """The fields of the changed pages that were left out, each with a value."""

    @property
    def unplaced(self) -> list[str]:
        return [move.field for move in self.moves if move.after is None]

    def __str__(self) -> str:
        lines = [str(move) for move in self.moves]
        if self.unplaced:
            lines += [f"spare  {name} ({quoted(text)})" for name, text in self.unused]
        placed = len(self.moves) - len(self.unplaced)
        missing = f" Not placed: {printable(', '.join(self.unplaced))}." if self.unplaced else ""
        return "\n".join(
            [*lines, f"Placed {placed} of {counted(len(self.moves), 'field')}.{missing}"]
        )


class Mender:
    def __init__(self, old: Wrapper, expected: Baseline, pages: Sequence[Page]) -> None:
        self.old, self.expected, self.pages = old, expected, pages
        self.shown = shown_names(old)
        still = self._observe(old)
        self.olds = {
            name: Old(field, expected.fields.get(name), still.texts.get(name, ()))
            for name, field in _leaves(old.data.fields)
        }

    def _observe(self, wrapper: Wrapper) -> Observed:
        reader = without_steps(wrapper)
        return Observed(Run(one for page in self.pages for one in reader.read(page).records), {})

    def candidates(self, fresh: Wrapper) -> dict[str, New]:
        seen, news = self._observe(fresh), {}
        for name, field in _leaves(fresh.data.fields):
            if texts := seen.texts.get(name):
                filled, chances = seen.filled(name)
                classifier = ValueClassifier.learn(texts, self.expected.features)
                news[name] = New(field, texts, filled / chances, classifier)
        return news

    def places(self, news: Mapping[str, New], given: Mapping[str, str]) -> dict[str, Place]:
        """``given`` names the new field for some old ones, which are known by their columns."""
        known = {self._column(name) or name: name for name in self.olds}
        for old, new in given.items():
            if old not in known:
                raise unknown_name("field of the old wrapper", old, known)
            if new not in news:
                raise unknown_name("field on the changed pages", new, news)
        settled = {known[old]: Place(new) for old, new in given.items()}
        olds = {name: old for name, old in self.olds.items() if name not in settled}
        free = {name: new for name, new in news.items() if name not in given.values()}
        return {**place(olds, free), **settled}

    def _column(self, name: str) -> str | None:
        top, mark, rest = name.partition("[].")
        return self.shown[top] + mark + rest if top in self.shown else None

    def mend(self, fresh: Wrapper, news: Mapping[str, New], places: Mapping[str, Place]) -> Repair:
        found = {name: one.found for name, one in places.items() if one.found}
        fields = _rebuilt(self.old.data.fields, "", found, fresh.data)
        learned = replace(fresh.data.learned, all_fields=self.old.data.learned.all_fields)
        kept = {"steps": self.old.data.steps, "expects": self.old.data.expects}
        wrapper = Wrapper(replace(fresh.data, fields=fields, learned=learned, **kept))
        moves = []
        for name, old in self.olds.items():
            if (column := self._column(name)) is None:
                continue  # It was dropped, so nobody misses it.
            before = _markup(self.old.data.template, old.field.slot)
            if new := news.get(found.get(name, "")):
                after = _markup(fresh.data.template, new.field.slot)
                moves.append(Move(column, before, after, examples_of(new.texts)))
            else:
                rivals = tuple(
                    (one, examples_of(news[one].texts)[0]) for one in places[name].rivals
                )
                examples = old.expected.examples if old.expected else ()
                moves.append(Move(column, before, None, examples, rivals))
        spare = [
            (n, examples_of(new.texts)[0]) for n, new in news.items() if n not in found.values()
        ]
        return Repair(wrapper, tuple(moves), tuple(spare))


def _leaves(fields: Sequence[Field], prefix: str = "") -> Iterator[tuple[str, Field]]:
    """The fields that hold text, under the names that a baseline gives them."""
    for field in fields:
        if field.fields:
            yield from _leaves(field.fields, f"{prefix}{field.name}[].")
        else:
            yield prefix + field.name, field


def _rebuilt(
    fields: Sequence[Field], prefix: str, found: Mapping[str, str], fresh: WrapperFile
) -> list[Field]:
    """The old fields, each reading the slot of the new field that was found for it."""
    news, rebuilt = dict(_leaves(fresh.fields)), []
    for field in fields:
        name = prefix + field.name
        nowhere = f"unplaced:{name}"  # No part of the template fills this slot.
        if field.fields:
            inner = _rebuilt(field.fields, name + "[].", found, fresh)
            slot = _list_around(inner, fresh.fields, name.count("[].")) or nowhere
            fill = field.fill if any(one.fill for one in inner) else 0.0
            rebuilt.append(replace(field, slot=slot, fill=fill, fields=inner))
        elif name in found:
            rebuilt.append(replace(news[found[name]], name=field.name, many=field.many))
        else:
            rebuilt.append(replace(field, slot=nowhere, fill=0.0))
    return rebuilt


def _list_around(inner: Sequence[Field], fields: Sequence[Field], depth: int) -> str | None:
    """The slot that starts each object of the new list that holds most of these fields."""
    for _ in range(depth):
        fields = [one for field in fields for one in field.fields]
    slots = {one.slot for field in inner for one in field.walk()}
    held = {f.slot: sum(one.slot in slots for one in f.walk()) for f in fields if f.fields}
    return max((slot for slot in held if held[slot]), key=held.__getitem__, default=None)


def _markup(template: Part, slot: str) -> str:
    """The last two steps of the way to a slot."""

    def way(part: Part) -> list[str]:
        step = [".".join([part.tag, *part.classes[:1]])] if part.tag not in ("", "#text") else []
        if part.text == slot:
            return step or ["text()"]
        if names := [name for name, one in part.attributes.items() if one == slot]:
            return [f"{''.join(step)}@{names[0]}"]
        return next((step + below for child in part.children if (below := way(child))), [])

    return " > ".join(way(template)[-2:]) or "nowhere"
