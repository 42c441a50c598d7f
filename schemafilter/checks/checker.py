"""Compares a run with a baseline."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from schemafilter.checks import evidence
from schemafilter.checks.constancy import constancy
from schemafilter.checks.fields import Expectations, FieldBaseline, examples_of
from schemafilter.checks.limits import LimitWatcher
from schemafilter.checks.run import Run
from schemafilter.checks.shortening import shortening
from schemafilter.checks.swaps import swapped_columns
from schemafilter.checks.symptoms import (
    MOST_JUDGED,
    SIGNS,
    Observed,
    Symptom,
    symptoms_of,
)
from schemafilter.checks.typed import Oddity, lost_type, oddities
from schemafilter.checks.verdict import FieldSummary, Finding, Verdict, counted
from schemafilter.checks.whole_run import hollow_copies, size_and_freshness, with_losses_added_up
from schemafilter.classify.values import spaced_sample
from schemafilter.schema.steps import Step, apply_steps
from schemafilter.values.quoting import shortened

# A field that sound records lack more often than this is optional, and its coverage swings widely.
OPTIONAL = 0.03
# Beyond this, it is an extra such as a badge, which a whole page may do without.
OCCASIONAL = 0.3
# Beyond this, a whole run may do without it.
RARE = 0.75
# A run this small may all be of one kind, and do without a field that half of the records lack.
SMALL_RUN = 50
# One error message in a run of this share is a fault.
ONE_OF_FEW = 0.02


class Checker:
    """Takes records one at a time, in constant memory, and gives a verdict whenever asked."""

    def __init__(
        self,
        baseline: Expectations,
        *,
        allow_empty: bool = False,
        min_records: int = 0,
        steps: Sequence[Step] = (),
        names: Mapping[str, str] | None = None,
    ) -> None:
        """A wrapper's ``steps`` reshape its records, and ``names`` is what they call each field."""
        self._baseline = baseline
        self._allow_empty = allow_empty
        self._min_records = min_records
        self._steps, self._names = steps, names or {}
        self._run = Run()
        self._limits = LimitWatcher(
            {name: field.limits for name, field in baseline.fields.items()},
            {name: field.sample for name, field in baseline.fields.items()},
        )

    def add(self, record: Mapping[str, Any]) -> None:
        self._limits.add(self._run.add(record))

    def extend(self, records: Iterable[Mapping[str, Any]]) -> None:
        for record in records:
            self.add(record)

    def verdict(self, *, drifted: bool | None = None, is_whole_run: bool = True) -> Verdict:
        """``drifted`` says whether the records' markup has changed, where that is known.

        A few pages are no whole run, so their number of records is not compared.
        """
        baseline, count = self._baseline, self._run.count
        seen = Observed(self._run, baseline.fields)
        summaries = tuple(_summary(name, field, seen) for name, field in baseline.fields.items())
        findings = list(self._limits.findings())
        if count < self._min_records:
            few = f"the run has only {counted(count, 'record')}"
            findings.append(Finding("count", None, f"at least {self._min_records:,}", few))
        if not count:
            empty = Finding("empty", None, "at least one", "there are no records")
            return Verdict(0, tuple(findings) if self._allow_empty else (empty,), summaries)
        findings += _repeats(baseline, self._run)
        findings += size_and_freshness(baseline, seen) if is_whole_run else ()
        swaps = swapped_columns(baseline, seen)
        for name, field in baseline.fields.items():
            if field.ignore is not True:
                found = [self._swap(name, swaps[name], seen)] if name in swaps else []
                found += _of_field(name, baseline, seen, drifted, self._names)
                found = [finding for finding in found if not field.ignores(finding.kind)]
                # The first failure explains the rest: a label also makes values look odd.
                findings += sorted(found, key=lambda finding: finding.level == "note")[:1]
        findings += _new_fields(baseline, seen)
        if not any(finding.kind == "refusal" for finding in findings):
            findings += hollow_copies(baseline.fields, seen)
        findings = with_losses_added_up(findings, baseline.fields, drifted=bool(drifted))
        findings = [
            replace(finding, field=self._names.get(finding.field or "", finding.field))
            for finding in findings
        ]
        return Verdict(count, (*findings, *self._of_plugins()), summaries)

    def _of_plugins(self) -> Iterator[Finding]:
        registry = self._baseline.registry
        if registry.checks and (count := self._run.count) > (size := len(self._run.records)):
            seen = f"the checks of plugins saw a sample of {size:,} of the {count:,} records"
            yield Finding("sampled", None, "a run that they see whole", seen, level="note")
        for name, check in registry.checks.items():
            # Each gets its own copy, so that no rule's verdict depends on another's.
            records = [apply_steps(dict(record), self._steps) for record in self._run.records]
            for finding in check.run(records):
                if not isinstance(finding, Finding):
                    problem = f"returned {finding!r:.60}, not a Finding"
                    raise registry.blame("checks", name).error(problem)
                yield finding

    def _swap(self, name: str, other: str, seen: Observed) -> Finding:
        field, rival = self._baseline.fields[name], self._baseline.fields[other]
        texts = spaced_sample(seen.texts[name], MOST_JUDGED)
        theirs = [text for text in texts if rival.fit(text) > field.fit(text)]
        says = f"{len(theirs)} of {len(texts)} values now look like {self._names.get(other, other)}"
        return Finding("swapped", name, field.described, says, examples_of(theirs or texts)[:2])


def _summary(name: str, field: FieldBaseline, seen: Observed) -> FieldSummary:
    filled, chances = seen.filled(name)
    return FieldSummary(
        name,
        expected_filled=round(1 - field.usual.get("missing", 0), 3),
        seen_filled=round(filled / max(chances, 1), 3),
        expected_examples=field.examples,
        seen_examples=examples_of(seen.texts.get(name, ())),
        ignored=field.ignore is True,
    )


def _repeats(baseline: Expectations, run: Run) -> Iterator[Finding]:
    if evidence.COVERAGE.fails(run.repeats, run.count, baseline.repeated, baseline.records):
        row, _ = max(run.sample(), key=lambda pair: pair[1])
        yield Finding(
            "repeated",
            None,
            f"about {baseline.repeated:.0%}",
            f"{run.repeats:,} of {run.count:,} records repeat an earlier one",
            (shortened(" | ".join(texts[0] for texts in row.values())),),
        )


def _new_fields(baseline: Expectations, seen: Observed) -> Iterator[Finding]:
    for name, texts in seen.texts.items():
        if texts and not (name in baseline.fields and baseline.fields[name].values):
            if name in baseline.fields and baseline.fields[name].ignores("new"):
                continue
            filled = f"is new, with {counted(seen.filled(name)[0], 'value')}"
            yield Finding("new", name, "none", filled, examples_of(texts), "note")


def is_fault(
    symptom: Symptom, field: FieldBaseline, records: int, drifted: bool | None = None
) -> bool:
    sign = SIGNS[symptom.name]
    known = records if symptom.name == "missing" else field.values
    if sign.by_different:
        known = round(known * field.distinct)
    usual = field.usual.get(symptom.key, 0)
    if symptom.name == "refusal" and not usual:
        # A book may be called "Access Denied", but hardly two, nor one of a few.
        return symptom.hits >= 2 or symptom.hits >= ONE_OF_FEW * symptom.total > 0
    test = _coverage_test(usual, drifted, symptom.total) if symptom.name == "missing" else sign.test
    if test is evidence.COINCIDENCE and usual > OPTIONAL:
        test = evidence.TOPIC  # No coincidence, then, but a habit of some kinds of record.
    return test is not None and test.fails(symptom.hits, symptom.total, usual, known)


def _coverage_test(
    usual: float, drifted: bool | None, total: int
) -> evidence.SignificanceTest | None:
    """In changed markup a small dip is a loss. In unchanged markup, a badge just comes and goes."""
    if usual <= OPTIONAL:
        return evidence.CORRUPTION if drifted else evidence.COVERAGE
    if drifted:
        return evidence.DISPLACEMENT
    is_extra = usual > (OCCASIONAL if drifted is False else 0.5 if total < SMALL_RUN else RARE)
    return None if is_extra else evidence.OPTIONAL_COVERAGE


def _of_field(
    name: str,
    baseline: Expectations,
    seen: Observed,
    drifted: bool | None,
    names: Mapping[str, str],
) -> Iterator[Finding]:
    field = baseline.fields[name]
    if not field.values and not field.is_list:
        return
    texts = seen.texts.get(name, [])
    typed = _typed(name, baseline, spaced_sample(texts, MOST_JUDGED))
    symptoms = symptoms_of(name, baseline.fields, seen) if field.values else [seen.missing(name)]
    order = list(SIGNS)
    for symptom in sorted(symptoms, key=lambda symptom: (order.index(symptom.name), -symptom.hits)):
        fault = is_fault(symptom, field, baseline.records, drifted)
        if symptom.name == "missing":
            yield from _coverage(name, field, symptom, fault, seen)
        elif fault:
            sign = SIGNS[symptom.name]
            # That links are relative says more than that they are shorter, or look odd.
            yield from typed if sign.kind in ("truncated", "changed") else ()
            what = "different values" if sign.by_different else "values"
            other = names.get(symptom.other or "", symptom.other)
            says = f"{symptom.hits:,} of {symptom.total:,} {what} {sign.says.format(other)}"
            yield Finding(sign.kind, name, field.described, says, examples_of(symptom.texts)[:2])
    yield from typed
    if cut := shortening(name, field, seen):
        yield _finding(name, field, cut)
    yield from constancy(name, baseline.fields, texts)
    if not field.earlier and (lost := lost_type(field.sample, texts[:MOST_JUDGED], baseline.kinds)):
        yield _finding(name, field, lost)


def _typed(name: str, baseline: Expectations, texts: Sequence[str]) -> list[Finding]:
    """What is wrong with the typed values, unless they are as in some earlier accepted run."""
    field, kinds = baseline.fields[name], baseline.kinds
    # A baseline of the first format has only its examples to go by.
    known = field.sample or [example for example in field.examples if not example.endswith("…")]
    found = list(oddities(name, known, texts, kinds))
    if found and not all(any(oddities(name, sample, texts, kinds)) for sample in field.earlier):
        return []
    return [_finding(name, field, odd) for odd in found]


def _finding(name: str, field: FieldBaseline, odd: Oddity) -> Finding:
    return Finding(odd.kind, name, field.described, odd.seen, examples_of(odd.texts)[:2])


def _coverage(
    name: str, field: FieldBaseline, symptom: Symptom, fault: bool, seen: Observed
) -> Iterator[Finding]:
    usual = field.usual.get("missing", 0)
    expected = f"a value in {1 - usual:.0%}" + f", {field.described}" * bool(field.examples)
    of = "items" if "[]." in name else "records"
    if symptom.hits < symptom.total:
        if fault:
            says = f"only {symptom.total - symptom.hits:,} of {symptom.total:,} {of} have a value"
            yield Finding("thinned", name, expected, says)
    elif symptom.total and (fault or usual <= 1 - OCCASIONAL):
        how = "is empty in" if name in seen.coverage else "is gone from"
        says = f"{how} all {symptom.total:,} {of}" if symptom.total > 1 else f"{how} the one record"
        yield Finding("gone", name, expected, says, level="failure" if fault else "note")
