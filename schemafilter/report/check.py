"""The report of ``check``: expected against seen, field by field, with the faults first."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from schemafilter.checks.verdict import FieldSummary, Finding, Verdict
from schemafilter.files import StrPath
from schemafilter.report.document import write_report

STATES = ("failed", "note", "passed", "ignored")
"""In the order in which they are shown."""


@dataclass(frozen=True)
class FieldRow:
    field: FieldSummary
    findings: list[Finding]

    @property
    def state(self) -> str:
        if any(finding.level == "failure" for finding in self.findings):
            return "failed"
        if self.findings:
            return "note"
        return "ignored" if self.field.ignored else "passed"


def report_check(verdict: Verdict, path: StrPath) -> None:
    findings = verdict.failures + verdict.notes
    rows = [
        FieldRow(
            field,
            [
                finding
                for finding in findings
                if (finding.source, finding.field) == (field.source, field.name)
            ],
        )
        for field in verdict.fields
    ]
    tables: dict[str | None, list[FieldRow]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: STATES.index(row.state)):
        tables[row.field.source].append(row)
    placed = {finding for row in rows for finding in row.findings}
    others = [finding for finding in findings if finding not in placed]
    write_report(path, "check.html", verdict=verdict, tables=tables, others=others)
