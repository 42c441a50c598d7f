"""What a check found."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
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

    @property
    def located(self) -> str:
        """The finding as one line, with its file in front where that is known."""
        return f"{printable(self.source)}: {self}" if self.source else str(self)


@dataclass(frozen=True)
class FieldSummary:
    """A field as the baseline expects it and as the records have it, whether or not it failed."""

    name: str
    expected_filled: float
    seen_filled: float
    expected_examples: tuple[str, ...]
    seen_examples: tuple[str, ...]
    ignored: bool = False
    source: str | None = None


@dataclass(frozen=True)
class Verdict:
    """The result of a check. It is true if the check passed."""

    records: int
    findings: tuple[Finding, ...] = ()
    fields: tuple[FieldSummary, ...] = ()

    @property
    def failures(self) -> list[Finding]:
        """The findings that fail the check."""
        return [finding for finding in self.findings if finding.level == "failure"]

    @property
    def notes(self) -> list[Finding]:
        """The findings that are worth a look, but do not fail it."""
        return [finding for finding in self.findings if finding.level == "note"]

    @property
    def passed(self) -> bool:
        """Whether no finding is a failure."""
        return not self.failures

    def __bool__(self) -> bool:
        return self.passed

    @property
    def summary(self) -> str:
        """The closing line: the outcome, and how much was checked."""
        outcome = "Passed" if self.passed else f"Failed with {counted(len(self.failures), 'fault')}"
        checked = len({field.name for field in self.fields if not field.ignored})
        return f"{outcome}: {counted(self.records, 'record')}, {counted(checked, 'field')}."

    def __str__(self) -> str:
        sources = {finding.source for finding in self.findings} | {f.source for f in self.fields}
        lines = [
            ("FAIL  " if finding.level == "failure" else "note  ")
            + (finding.located if len(sources) > 1 else str(finding))
            for finding in self.failures + self.notes
        ]
        return "\n".join([*lines, self.summary])

    def of(self, source: str | None) -> Verdict:
        """A copy that names the file that was checked, where a finding names none."""
        return Verdict(
            self.records,
            tuple(replace(finding, source=finding.source or source) for finding in self.findings),
            tuple(replace(field, source=source) for field in self.fields),
        )

    @classmethod
    def joined(cls, verdicts: Iterable[Verdict]) -> Verdict:
        """Make one verdict of several, such as those of several files."""
        parts = list(verdicts)
        return cls(
            sum(part.records for part in parts),
            tuple(finding for part in parts for finding in part.findings),
            tuple(field for part in parts for field in part.fields),
        )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """Spell out control characters: a scraped value must not steer a terminal or a CI log."""
    return "".join(mark if mark.isprintable() else ascii(mark)[1:-1] for mark in text)


def quoted(*texts: str) -> str:
    return ", ".join(f'"{printable(text)}"' for text in texts)
