"""What a repair did."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from schemafilter.checks.verdict import Finding, counted, printable, quoted

if TYPE_CHECKING:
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
        if self.doubts:
            lines.append("If these values are right, repair again with --accept.")
        placed = len(self.moves) - len(self.unplaced)
        missing = f" Not placed: {printable(', '.join(self.unplaced))}." if self.unplaced else ""
        return "\n".join(
            [*lines, f"Placed {placed} of {counted(len(self.moves), 'field')}.{missing}"]
        )
