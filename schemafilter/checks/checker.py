"""Compares a run with a baseline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean
from typing import TYPE_CHECKING, Any

from schemafilter.checks import evidence, signs
from schemafilter.checks.fields import FieldBaseline, examples_of, shortened
from schemafilter.checks.limits import LimitWatcher
from schemafilter.checks.run import Run
from schemafilter.checks.swaps import swapped_columns
from schemafilter.checks.symptoms import (
    ACCEPTED,
    MOST_JUDGED,
    SIGNS,
    Observed,
    Symptom,
    symptoms_of,
)
from schemafilter.checks.typed import oddities
from schemafilter.checks.verdict import FieldSummary, Finding, Verdict, counted, quoted
from schemafilter.checks.whole_run import size_and_freshness, with_losses_added_up
from schemafilter.classify.values import spaced_sample

if TYPE_CHECKING:
    from schemafilter.checks.baseline import Baseline

# A field is constant when one value has this share of at least this many.
CONSTANT_SHARE = 0.9
FEWEST_CONSTANT = 5
# With this share of different values, a field tells records apart, as a title or an address does.
IDENTIFYING = 0.9
# Below this share, a field is a category, and a sound batch may lie within one.
CATEGORY = 0.3
# A field that sound records lack more often than this is optional, and its coverage swings widely.
OPTIONAL = 0.03
# Beyond this, it is an extra such as a badge, which a whole page may do without.
OCCASIONAL = 0.3
# Values are cut short at this share of their length, if that is so many deviations from chance.
MUCH_SHORTER = 0.64
SURELY_SHORTER = 2.5
# A value that never had more than this share of a sound run cannot fill one by chance.
NEVER_DOMINANT = 0.7
SPREAD_DATES = 0.5
# Beyond this, a whole run may do without it.
RARE = 0.75


class Checker:
    """Takes records one at a time, in constant memory, and gives a verdict whenever asked."""

    def __init__(
        self, baseline: Baseline, *, allow_empty: bool = False, min_records: int = 0
    ) -> None:
        self._baseline = baseline
        self._allow_empty = allow_empty
        self._min_records = min_records
        self._run = Run()
        self._limits = LimitWatcher({name: one.limits for name, one in baseline.fields.items()})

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
            few = f"there are only {counted(count, 'record')}"
            findings.append(Finding("count", None, f"at least {self._min_records:,}", few))
        if not count:
            empty = Finding("empty", None, "at least one", "there are no records")
            return Verdict(0, tuple(findings) if self._allow_empty else (empty,), summaries)
        findings += _repeats(baseline, self._run)
        findings += size_and_freshness(baseline, seen) if is_whole_run else ()
        swaps = swapped_columns(baseline.fields, seen.texts, baseline.features)
        for name, field in baseline.fields.items():
            if field.ignore is not True:
                found = [_swap(name, swaps[name], baseline.fields, seen)] if name in swaps else []
                found += _of_field(name, baseline, seen, drifted)
                found = [one for one in found if not field.ignores(one.kind)]
                # The first failure explains the rest: a label also makes values look odd.
                findings += sorted(found, key=lambda one: one.level == "note")[:1]
        findings += _new_fields(baseline, seen)
        findings += _of_plugins(baseline, self._run)
        return Verdict(count, tuple(with_losses_added_up(findings, baseline.fields)), summaries)


def _of_plugins(baseline: Baseline, run: Run) -> Iterator[Finding]:
    registry = baseline.registry
    for name, check in registry.checks.items() if registry else ():
        for finding in check.run(run.records):
            if registry and not isinstance(finding, Finding):
                raise registry.blame("checks", name).error(
                    f"returned {finding!r:.60}, not a Finding"
                )
            yield finding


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


def _repeats(baseline: Baseline, run: Run) -> Iterator[Finding]:
    if evidence.COVERAGE.fails(run.repeats, run.count, baseline.repeated, baseline.records):
        row, _ = max(run.sample(), key=lambda pair: pair[1])
        yield Finding(
            "repeated",
            None,
            f"about {baseline.repeated:.0%}",
            f"{run.repeats:,} of {run.count:,} records repeat an earlier one",
            (shortened(" | ".join(texts[0] for texts in row.values())),),
        )


def _new_fields(baseline: Baseline, seen: Observed) -> Iterator[Finding]:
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
    if symptom.name == "refusal":  # One is proof, unless this field quotes such words.
        return symptom.hits > 0 and not usual
    test = _coverage_test(usual, drifted) if symptom.name == "missing" else sign.test
    if test is evidence.COINCIDENCE and usual > OPTIONAL:
        test = evidence.TOPIC  # No coincidence, then, but a habit of some kinds of record.
    return test is not None and test.fails(symptom.hits, symptom.total, usual, known)


def _coverage_test(usual: float, drifted: bool | None) -> evidence.SignificanceTest | None:
    """In changed markup a small dip is a loss. In unchanged markup, a badge just comes and goes."""
    if usual <= OPTIONAL:
        return evidence.CORRUPTION if drifted else evidence.COVERAGE
    if drifted:
        return evidence.DISPLACEMENT
    is_extra = usual > (OCCASIONAL if drifted is False else RARE)
    return None if is_extra else evidence.OPTIONAL_COVERAGE


def _of_field(
    name: str, baseline: Baseline, seen: Observed, drifted: bool | None
) -> Iterator[Finding]:
    field = baseline.fields[name]
    if not field.values and not field.is_list:
        return
    texts = seen.texts.get(name, [])
    kinds = baseline.registry.kinds if baseline.registry else {}
    known = field.sample or [one for one in field.examples if not one.endswith("…")]
    for odd in oddities(name, known, spaced_sample(texts, MOST_JUDGED), kinds):
        yield Finding(odd.kind, name, _like(field), odd.seen, examples_of(odd.texts)[:2])
    symptoms = symptoms_of(name, baseline.fields, seen) if field.values else [seen.missing(name)]
    order = list(SIGNS)
    for symptom in sorted(symptoms, key=lambda one: (order.index(one.name), -one.hits)):
        fault = is_fault(symptom, field, baseline.records, drifted)
        if symptom.name == "missing":
            yield from _coverage(name, field, symptom, fault, seen)
        elif fault:
            sign = SIGNS[symptom.name]
            what = "different values" if sign.by_different else "values"
            says = f"{symptom.hits:,} of {symptom.total:,} {what} {sign.says.format(symptom.other)}"
            yield Finding(sign.kind, name, _like(field), says, examples_of(symptom.texts)[:2])
    yield from _shortened(name, field, texts)
    yield from _constant(name, baseline, texts)


def _shortened(name: str, field: FieldBaseline, texts: list[str]) -> Iterator[Finding]:
    """Values that are cut in proportion still look like values, but all are shorter."""
    known = tuple(example for example in field.examples if example not in texts)
    stumps = [text for text in texts if any(one.startswith(text) for one in known)]
    if 2 * len(stumps) > len(texts) and field.distinct <= CATEGORY:
        says = f"{len(stumps):,} of {len(texts):,} values are the start of a usual one"
        yield Finding("truncated", name, _like(field), says, examples_of(stumps)[:2])
    now, before = spaced_sample(sorted(map(len, set(texts))), MOST_JUDGED), field.lengths
    if not (now and before) or (ratio := fmean(now) / fmean(before)) > MUCH_SHORTER:
        return
    if evidence.rank_surprise(now, before) >= SURELY_SHORTER:
        says = f"the values are {ratio:.0%} as long as they were"
        yield Finding("truncated", name, _like(field), says, examples_of(texts)[:2])


def _swap(name: str, other: str, fields: Mapping[str, FieldBaseline], seen: Observed) -> Finding:
    field = fields[name]
    texts = spaced_sample(seen.texts[name], MOST_JUDGED)
    theirs = [text for text in texts if fields[other].fit(text) > field.fit(text)]
    says = f"{len(theirs)} of {len(texts)} values now look like {other}"
    return Finding("swapped", name, _like(field), says, examples_of(theirs or texts)[:2])


def _like(field: FieldBaseline) -> str:
    return f"like {quoted(*field.examples[:1])}"


def _coverage(
    name: str, field: FieldBaseline, symptom: Symptom, fault: bool, seen: Observed
) -> Iterator[Finding]:
    usual = field.usual.get("missing", 0)
    expected = f"a value in {1 - usual:.0%}" + f", {_like(field)}" * bool(field.examples)
    of = "items" if "[]." in name else "records"
    if symptom.hits < symptom.total:
        if fault:
            says = f"only {symptom.total - symptom.hits:,} of {symptom.total:,} {of} have a value"
            yield Finding("thinned", name, expected, says)
    elif symptom.total and (fault or usual <= 1 - OCCASIONAL):
        how = "is empty in" if name in seen.coverage else "is gone from"
        says = f"{how} all {symptom.total:,} {of}" if symptom.total > 1 else f"{how} the one record"
        yield Finding("gone", name, expected, says, level="failure" if fault else "note")


def _constant(name: str, baseline: Baseline, texts: list[str]) -> Iterator[Finding]:
    """A sound batch may share a date or a brand, but not a title, a price or a foreign value."""
    field = baseline.fields[name]
    if len(texts) < FEWEST_CONSTANT:
        return
    ((text, count),) = Counter(texts).most_common(1)
    if count < CONSTANT_SHARE * len(texts) or field.usual.get("constant", 0) >= CONSTANT_SHARE:
        return
    most_distinct = max(one.distinct for one in baseline.fields.values())
    # Among a few values, even those of a category mostly differ.
    varies = field.distinct > (CATEGORY if field.values >= evidence.FEW_RECORDS else IDENTIFYING)
    identifies = varies and field.distinct >= IDENTIFYING * most_distinct
    measures = varies and signs.is_amount(text)
    was_mixed = field.values >= evidence.FEW_RECORDS and (field.commonest or 1) <= NEVER_DOMINANT
    if signs.is_date(text) and any(map(signs.is_date, field.examples)):
        # A batch may be of one day, unless the site's batches have always spanned many.
        wrong = count == len(texts) and was_mixed and field.distinct >= SPREAD_DATES
    else:
        is_one = count == len(texts) and was_mixed and not field.is_list and "/" not in text
        wrong = identifies or measures or is_one or field.fit(text) < ACCEPTED
    yield Finding(
        "constant",
        name,
        f"different values, {_like(field)}",
        f"{count:,} of {len(texts):,} values are the same",
        (shortened(text),),
        "failure" if wrong else "note",
    )
