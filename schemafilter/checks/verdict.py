"""What a check found."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """One difference between what was expected and what was seen."""

    kind: str
    field: str | None
    """None where it concerns whole records or a page."""
    expected: str
    seen: str
    examples: tuple[str, ...] = ()
    level: Literal["failure", "note"] = "failure"
    source: str | None = None
    """The file that it was seen in."""

    def __str__(self) -> str:
        examples = f"{quoted(*self.examples)}; " if self.examples else ""
        subject = "" if self.field is None else f"{printable(self.field)}: "
        return f"{subject}{printable(self.seen)} ({examples}expected {printable(self.expected)})"


@dataclass(frozen=True)
class FieldSummary:
    """A field as the baseline expects it and as the records have it, whether or not it failed."""

    name: str
    expected_filled: float
    seen_filled: float
    expected_examples: tuple[str, ...]
    seen_examples: tuple[str, ...]
    ignored: bool = False


@dataclass(frozen=True)
class Verdict:
    """The result of a check. It is true if the check passed."""

    records: int
    findings: tuple[Finding, ...] = ()
    fields: tuple[FieldSummary, ...] = ()

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == "failure"]

    @property
    def notes(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == "note"]

    @property
    def passed(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        sources = {finding.source for finding in self.findings}
        lines = []
        for finding in (*self.failures, *self.notes):
            where = f"{printable(finding.source)}: " if finding.source and len(sources) > 1 else ""
            lines.append(f"{'FAIL' if finding.level == 'failure' else 'note'}  {where}{finding}")
        outcome = "Passed" if self.passed else f"Failed with {counted(len(self.failures), 'fault')}"
        checked = sum(not field.ignored for field in self.fields)
        lines.append(f"{outcome}: {counted(self.records, 'record')}, {counted(checked, 'field')}.")
        return "\n".join(lines)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """Spell out control characters: a scraped value must not steer a terminal or a CI log."""
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in text)


def quoted(*texts: str) -> str:
    return ", ".join(f'"{printable(text)}"' for text in texts)
