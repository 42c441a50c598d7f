"""What known-good records look like."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import TYPE_CHECKING, Any

from schemafilter.checks import baseline_file, evidence
from schemafilter.checks.checker import Checker, is_fault
from schemafilter.checks.constancy import CONSTANT_SHARE, FEWEST_CONSTANT
from schemafilter.checks.fields import (
    SAMPLE,
    Expectations,
    FieldBaseline,
    examples_of,
    sample_of,
    usual_lengths,
)
from schemafilter.checks.run import Run
from schemafilter.checks.symptoms import ACCEPTED, CLAIM_MARGIN, Observed, symptoms_of
from schemafilter.checks.typed import oddities, type_of
from schemafilter.classify.values import ValueClassifier, spaced_sample
from schemafilter.errors import InputError
from schemafilter.files import StrPath, read_document, write_text

if TYPE_CHECKING:
    from schemafilter.checks.verdict import Verdict
    from schemafilter.plugin.registry import Registry

Runs = Iterable[Iterable[Mapping[str, Any]]]

# An accepted run brings a new format when the classifiers refuse this share of a field's values.
NEW_FORMAT = 0.25
# Formats remembered for one field. The oldest makes way, so that the file stays small.
MOST_FORMATS = 4
# A run this small says nothing about how runs differ, so it is joined to the next.
FEWEST_IN_RUN = 5
# The sizes of older runs than these say little about the next.
MOST_RUNS = 10


@dataclass(frozen=True)
class Baseline(Expectations):
    """Each field's classifier, and how often sound runs show each symptom."""

    @classmethod
    def learn(cls, runs: Runs, registry: Registry | None = None) -> Baseline:
        """Learn from runs of a scraper that are known to be good. Each of them would pass."""
        return cls({}, _loaded(registry)).updated(runs)

    def updated(self, runs: Runs) -> Baseline:
        """A copy that has learnt these runs too. What a person loosened or ignored stays so."""
        observed, names = [], dict.fromkeys(self.fields)
        for run in _joined(runs):
            observed.append(Observed(run, names))
            names.update(dict.fromkeys(observed[-1].coverage))
        fields = {
            name: _field(name, self.fields.get(name), observed, self.registry) for name in names
        }
        for name in names.keys() - self.fields.keys():
            if self.records:  # The earlier runs did without it.
                fields[name] = replace(fields[name], usual={"missing": 1.0})
        learnt = replace(self, fields=fields)
        for seen in observed:
            learnt = learnt._with(seen)
        return learnt

    def _with(self, seen: Observed) -> Baseline:
        run = seen.run
        fields = {name: self._usual(name, seen) for name in self.fields}
        share = run.repeats / run.count
        fault = evidence.COVERAGE.fails(run.repeats, run.count, self.repeated, self.records)
        repeated = _blend(self.repeated, share, run.count / (self.records + run.count), fault)
        runs = (*self.runs, (run.count, run.digest))[-MOST_RUNS:]
        return replace(
            self, fields=fields, records=self.records + run.count, repeated=repeated, runs=runs
        )

    def _usual(self, name: str, seen: Observed) -> FieldBaseline:
        field = self.fields[name]
        usual = dict(field.usual)
        weight = seen.run.count / (self.records + seen.run.count)
        for symptom in symptoms_of(name, self.fields, seen):
            if symptom.total:
                share, fault = symptom.hits / symptom.total, is_fault(symptom, field, self.records)
                usual[symptom.key] = _blend(usual.get(symptom.key, 0), share, weight, fault)
        texts = seen.texts.get(name, [])
        telling = len(texts) >= FEWEST_CONSTANT or 1 < len(texts) == field.values
        if telling and max(Counter(texts).values()) >= CONSTANT_SHARE * len(texts):
            usual["constant"] = 1.0
        return replace(field, usual={key: share for key, share in usual.items() if share})

    def checker(self, *, allow_empty: bool = False, min_records: int = 0) -> Checker:
        """Something to ``add`` records to, one at a time, and then ask for its ``verdict``."""
        return Checker(self, allow_empty=allow_empty, min_records=min_records)

    def check(
        self,
        records: Iterable[Mapping[str, Any]],
        *,
        allow_empty: bool = False,
        min_records: int = 0,
    ) -> Verdict:
        """Judge one run. A run without records fails, unless ``allow_empty`` is set."""
        checker = self.checker(allow_empty=allow_empty, min_records=min_records)
        checker.extend(records)
        return checker.verdict()

    def to_json(self) -> dict[str, Any]:
        """Return the content of its file."""
        return baseline_file.to_json(self.fields, self.records, self.repeated, self.runs)

    @classmethod
    def from_json(cls, data: Mapping[str, Any], registry: Registry | None = None) -> Baseline:
        """Read what ``to_json`` returned. The registry supplies the features that it names."""
        registry = _loaded(registry)
        fields, records, repeated, runs = baseline_file.from_json(data, registry.features.values())
        return cls(fields, registry, records, repeated, runs)

    def save(self, path: StrPath) -> None:
        """Write it as JSON, whole or not at all."""
        write_text(path, baseline_file.to_text(self.to_json()))

    @classmethod
    def load(cls, path: StrPath, registry: Registry | None = None) -> Baseline:
        """Read a saved baseline, or raise ``InputError``."""
        document = read_document(path, *baseline_file.FORMATS)
        try:
            return cls.from_json(document, registry)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error


def _loaded(registry: Registry | None) -> Registry:
    from schemafilter.plugin.registry import load_plugins

    return registry or load_plugins()


def _joined(runs: Runs) -> list[Run]:
    joined = [Run()]
    for records in runs:
        if joined[-1].count >= FEWEST_IN_RUN:
            joined.append(Run())
        for record in records:
            joined[-1].add(record)
    return [run for run in joined if run.count]


def _blend(usual: float, share: float, weight: float, fault: bool) -> float:
    """Shares only rise: to the mean of the runs, or all the way if this run would have failed."""
    return max(usual, round(share if fault else usual + weight * (share - usual), 3))


def _commonest(name: str, observed: Sequence[Observed], old: FieldBaseline | None) -> float | None:
    """One batch does not show how batches differ, so it takes two runs, or two pages of a run."""
    batches = [texts for seen in observed for texts in seen.batches(name)]
    shares = [
        max(Counter(batch).values()) / len(batch)
        for batch in batches
        if len(batch) >= FEWEST_CONSTANT
    ]
    if old and old.commonest is not None:
        return round(max([old.commonest, *shares]), 2)
    return round(max(shares), 2) if len(shares) > 1 else None


def _field(
    name: str,
    old: FieldBaseline | None,
    observed: Sequence[Observed],
    registry: Registry,
) -> FieldBaseline:
    columns = [texts for seen in observed if (texts := seen.texts.get(name))]
    texts = [text for column in columns for text in column]
    is_list = any(name in seen.lists for seen in observed)
    if not texts:
        return old or FieldBaseline((), 0, 0.0, (0, 0), (), is_list)
    # Within each run, since two runs may well hold the same records.
    distinct = round(sum(len(set(column)) for column in columns) / len(texts), 3)
    classifier = ValueClassifier.learn(texts, registry.features.values())
    new = FieldBaseline(
        examples_of(texts), len(texts), distinct, usual_lengths(texts), (classifier,), is_list
    )
    different = list(dict.fromkeys(texts))
    new = replace(
        new,
        sample=sample_of(texts, registry.kinds),
        lengths=tuple(spaced_sample(sorted(map(len, different)), SAMPLE)),
        commonest=_commonest(name, observed, old),
    )
    if old is None:
        return new
    if not old.values:
        return replace(new, usual=old.usual, ignore=old.ignore, limits=old.limits)
    refused = sum(old.fit(text) < ACCEPTED for text in different) / len(different)
    kinds = registry.kinds
    is_change = bool(type_of(old.sample, kinds)) and (
        not type_of(texts, kinds) or any(oddities(name, old.sample, new.sample, kinds))
    )
    values = old.values + new.values
    merged = replace(
        old,
        values=values,
        distinct=round((old.distinct * old.values + distinct * new.values) / values, 3),
        length=(min(old.length[0], new.length[0]), max(old.length[1], new.length[1])),
        # An accepted run is the new normal, since prices and dates move on.
        sample=new.sample,
        earlier=(*old.earlier, old.sample)[1 - MOST_FORMATS :] if is_change else old.earlier,
        lengths=min(old.lengths or new.lengths, new.lengths, key=fmean),
        commonest=new.commonest,
    )
    if refused < NEW_FORMAT and old.likeness(classifier) >= 1 - CLAIM_MARGIN:
        return merged
    classifiers = (*old.classifiers, classifier)[-MOST_FORMATS:]
    return replace(merged, classifiers=classifiers, examples=new.examples, _fits={})
