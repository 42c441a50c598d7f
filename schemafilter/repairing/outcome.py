"""What a repair did."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from schemafilter.checks.fields import examples_of
from schemafilter.checks.pages import leaf_fields
from schemafilter.checks.verdict import Finding, counted, printable, quoted
from schemafilter.repairing.placement import Placement, Reading
from schemafilter.repairing.places import place_of
from schemafilter.values.quoting import shortened

if TYPE_CHECKING:
    from schemafilter.wrapper.model import WrapperFile
    from schemafilter.wrapper.wrapper import Wrapper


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
            return f"same   {name}: {printable(self.before)} ({values or 'not on these pages'})"
        if self.after is not None:
            return f"moved  {name}: {printable(f'{self.before} -> {self.after}')} ({values})"
        if not self.candidates:
            return f"LOST   {name}: nothing on these pages looks like {values or 'it'}"
        options = " or ".join(f"{new} ({quoted(text)})" for new, text in self.candidates)
        flag = shlex.quote(f"{name}={self.candidates[0][0]}")
        return f"UNSURE {name}: it was like {values}, and may be {options}. Try: --field {flag}"


def moves_of(
    old: Reading,
    new: Reading,
    places: Mapping[str, Placement],
    mended: WrapperFile,
    shown: Mapping[str, str],
) -> Iterator[Move]:
    """``shown`` has the user's name for each field. Nobody misses one that was dropped."""
    now = dict(leaf_fields(mended.fields))
    for name, field in leaf_fields(old.data.fields):
        if name not in shown:
            continue
        before, place = place_of(field, old.data), places[name]
        if place.found or not now[name].slot.startswith("unplaced:"):
            after = place_of(now[name], mended)
            yield Move(shown[name], before, after, examples_of(new.texts(place.found)))
        else:
            rivals = tuple((rival, shortened(new.texts(rival)[0])) for rival in place.rivals)
            yield Move(shown[name], before, None, tuple(field.samples), rivals)


@dataclass(frozen=True)
class Repair:
    """The result of ``repair``. A field that was not placed is still a column, and is empty."""

    wrapper: Wrapper
    moves: tuple[Move, ...]
    unused: tuple[tuple[str, str], ...] = ()
    """The fields of the changed pages that were left out, each with a value."""
    doubts: tuple[Finding, ...] = ()
    """What may be wrong in the records, or in the fields that were placed."""

    @property
    def unplaced(self) -> list[str]:
        return [move.field for move in self.moves if move.after is None]

    def __str__(self) -> str:
        lines = [str(move) for move in self.moves]
        if self.unplaced:
            lines += [f"spare  {name} ({quoted(text)})" for name, text in self.unused]
        lines += [f"DOUBT  {finding}" for finding in self.doubts]
        placed = len(self.moves) - len(self.unplaced)
        missing = f" Not placed: {printable(', '.join(self.unplaced))}." if self.unplaced else ""
        return "\n".join(
            [*lines, f"Placed {placed} of {counted(len(self.moves), 'field')}.{missing}"]
        )
