"""Faults of a run as a whole: its size, its being a copy, and several fields lost together."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from schemafilter.checks.fields import Expectations, FieldBaseline, examples_of
from schemafilter.checks.symptoms import Observed
from schemafilter.checks.verdict import Finding, counted

STEADY_RUNS = 3
LIKE_SIZE = 2
"""Runs are of like size within this factor. A fall is one by that factor below the smallest."""
UNKNOWN_RUNS = 10
"""A baseline of the first format knows only its total, which may be that of this many runs."""
LOST_TOGETHER = 3
LOST_SHARE = 0.25
"""So many of the fields that were always filled, and this share of them, are no coincidence."""
MANY_LOST = 8
STRAY_SHARE = 0.02
"""With this share of a run, copies of one hollow record are no accident."""
_TITLES = ("title", "name", "headline")


def size_and_freshness(baseline: Expectations, seen: Observed) -> Iterator[Finding]:
    count, sizes = seen.run.count, [size for size, _ in baseline.runs]
    least = min(sizes, default=baseline.records * LIKE_SIZE / UNKNOWN_RUNS)
    if count * LIKE_SIZE < least:
        usual = sorted(sizes)[len(sizes) // 2] if sizes else baseline.records
        alike = [size for size in sizes if usual / LIKE_SIZE <= size <= usual * LIKE_SIZE]
        is_steady, expected = len(alike) >= STEADY_RUNS, f"about {usual:,}"
        seen_text = f"the run has only {counted(count, 'record')}"
        yield Finding("count", None, expected, seen_text, level="failure" if is_steady else "note")
    if baseline.runs:
        is_copy = (count, seen.run.digest) in baseline.runs
    else:
        fields = baseline.fields.items()
        is_copy = count == baseline.records and all(
            field.examples == examples_of(seen.texts.get(name, ())) for name, field in fields
        )
    if is_copy:
        copy = "the run is a copy of one that the baseline learned from"
        yield Finding("stale", None, "fresh records", copy, level="note")


def hollow_copies(fields: Mapping[str, FieldBaseline], seen: Observed) -> Iterator[Finding]:
    """An error page, in any language, gives the same few words each time and none of the rest."""
    steady = _steady(fields)
    for row, copies in zip(seen.rows, seen.copies, strict=True):
        is_hollow = row and 2 * sum(name not in row for name in steady) >= len(steady) > 1
        total = sum(seen.copies) if is_hollow else 0
        if is_hollow and max(2, STRAY_SHARE * total) <= copies < total / 2:
            says = f"{copies:,} of {total:,} records are the same, and lack most fields"
            texts = examples_of(texts[0] for texts in row.values())
            yield Finding("refusal", None, "different, whole records", says, texts)


def _steady(fields: Mapping[str, FieldBaseline]) -> list[str]:
    """The fields that every record has had."""
    return [
        name
        for name, field in fields.items()
        if field.values > 1
        and not (field.usual.get("missing") or field.ignores("gone") or "[]." in name)
    ]


def with_losses_added_up(
    findings: Sequence[Finding], fields: Mapping[str, FieldBaseline], *, drifted: bool
) -> list[Finding]:
    """In a few records, one empty field may be chance. The title, or many at once, are not.

    Nor is any usual field, if the markup has ``drifted`` too.
    """
    steady = _steady(fields)
    lost = {
        finding.field for finding in findings if finding.kind == "gone" and finding.field in steady
    }
    first = [name for name in list(fields)[:1] if fields[name].distinct == 1]
    titles = lost.intersection([*first, *(name for name in steady if name.casefold() in _TITLES)])
    are_many = len(lost) >= min(max(LOST_TOGETHER, LOST_SHARE * len(steady)), MANY_LOST)
    failed = lost if are_many else titles
    if drifted:
        failed = {finding.field for finding in findings if finding.field}
    return [
        replace(finding, level="failure")
        if finding.kind == "gone" and finding.field in failed
        else finding
        for finding in findings
    ]
