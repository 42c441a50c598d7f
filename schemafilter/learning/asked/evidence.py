"""Weighs all the candidates for a name against each other, and against other records."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

from schemafilter.learning.asked.candidates import Candidate
from schemafilter.learning.asked.cuts import answers
from schemafilter.learning.asked.features import features_of
from schemafilter.learning.asked.names import AskedName
from schemafilter.learning.asked.records import (
    STRUCK,
    Features,
    RecordEvidence,
    comparable,
    is_struck,
)
from schemafilter.wrapper.apply.assembly import absolute
from schemafilter.wrapper.apply.selecting import Scope

_OF_THE_MAIN_THING = ("money", "choice", "number")
"""A recommended product has a price, a button and a rating too. Those are never candidates."""


class Weighed(NamedTuple):
    """The candidates of one record for one name."""

    candidates: list[Candidate]
    values: list[str]
    """As ``comparable`` spells them."""
    features: list[Features]


def weigh(asked: AskedName, records: Sequence[RecordEvidence]) -> list[Weighed]:
    """Return each record's candidates for a name, with their features."""
    weighed, spots = [], []
    seen: dict[object, dict[int, str]] = defaultdict(dict)
    texts: dict[object, dict[int, str]] = defaultdict(dict)
    holders: Counter[str] = Counter()
    for number, record in enumerate(records):
        candidates = _candidates(asked, record)
        values = [key_of(one.value, asked, record.scope) for one in candidates]
        features = [features_of(asked, one, record) for one in candidates]
        _add_agreement(candidates, values, features)
        if asked.form == "money":
            _add_neighbours(candidates, values, features, record)
        if asked.form == "title":
            _add_nesting(candidates, values, features)
        is_page = record.scope.is_page
        kept = [at for at, row in enumerate(features) if _has_evidence(row, asked, is_page)]
        candidates = [candidates[at] for at in kept]
        values, features = [values[at] for at in kept], [features[at] for at in kept]
        spots.append([_spot_of(one, record) for one in candidates])
        for spot, value, row in zip(spots[-1], values, features, strict=True):
            row["not the first there"] = number in seen[spot]
            seen[spot].setdefault(number, value)
        if is_page and asked.form in ("title", "name"):
            for spot, one in zip(spots[-1], candidates, strict=True):
                texts[spot].setdefault(number, one.value)
        holders.update(set(values))
        weighed.append(Weighed(candidates, values, features))
    if (others := len(records) - 1) and asked.form != "choice":
        trust = min(1.0, others / 3) ** 0.5  # Two records may well agree by chance.
        varied = {spot: len(set(found.values())) for spot, found in seen.items()}
        fixed = {spot: set.intersection(*map(_ends_of, texts[spot].values())) for spot in texts}
        for in_record, its_spots in zip(weighed, spots, strict=True):
            for spot, candidate, value, row in zip(its_spots, *in_record, strict=True):
                row["missing elsewhere"] = trust * (1 - (len(seen[spot]) - 1) / others)
                row["same elsewhere"] = trust * (holders[value] - 1) / others
                row["never varies"] = trust * (varied[spot] == 1 < len(seen[spot]))
                if fixed.get(spot) and varied[spot] > 1:
                    row["fixed words"] = trust * bool(fixed[spot] & _ends_of(candidate.value))
    return weighed


def _ends_of(value: str) -> set[tuple[int, str]]:
    """Its first and last word. One that all pages share is the template's, as in "Emma Review"."""
    words = value.split()
    return {(at, words[at]) for at in (0, -1) if words[1:] and any(map(str.isalpha, words[at]))}


def _candidates(asked: AskedName, record: RecordEvidence) -> list[Candidate]:
    candidates = answers(asked, record.text, record.worth_weighing(asked), record.stated)
    if record.scope.is_page:
        candidates = [one for one in candidates if one.node not in record.text.in_column_headers]
    if record.scope.is_page and asked.form in _OF_THE_MAIN_THING:
        candidates = [one for one in candidates if not record.is_in_a_card(one.node)]
    if asked.is_unlike(STRUCK):
        candidates = [one for one in candidates if not (one.node and is_struck(one.node))]
    return candidates


def _has_evidence(row: Features, asked: AskedName, is_page: bool) -> bool:
    """Where a value stands cannot show that it is the wingspan. Some word or pattern must."""
    is_a_count = asked.form == "code" and row["very short"]
    if is_a_count or (asked.form == "text" and row.get("not of its kind")):
        return any(map(row.get, ("exact label", "exact header", "exact property")))
    if asked.term.often_unlabelled and (asked.is_known or not is_page):
        return True
    like = max(row.get("of its kind", 0) * (asked.form == "text"), row.get("like the examples", 0))
    words = ("named somewhere", "class above", "property above", "words after")
    return any(map(row.get, words)) or like > 0.5


def _add_neighbours(
    candidates: Sequence[Candidate],
    values: Sequence[str],
    features: Sequence[Features],
    record: RecordEvidence,
) -> None:
    """Of two prices side by side, the lower is mostly the current one."""
    text, amounts = record.text, dict[int, float]()
    heading = text.start[record.anchor] if record.anchor else 0
    for one, value, row in zip(candidates, values, features, strict=True):
        if one.node and row.get("of its kind") and not row.get("unlike label"):
            amounts[text.start[one.node]] = float(value or 0)
    for one, value, row in zip(candidates, values, features, strict=True):
        if one.node:
            at, own = text.start[one.node], float(value or 0)
            near = [amounts[other] for other in range(at - 3, at + 4) if other in amounts]
            earlier = {amounts[other] for other in range(heading, at)[:200] if other in amounts}
            row["earlier prices"] = log1p(len(earlier - {own, *near}))
            row["beside a higher price"] = any(own < other < 3 * own for other in near)
            row["beside a lower price"] = any(own / 3 < other < own for other in near)


def key_of(value: str, asked: AskedName, scope: Scope) -> str:
    is_address = asked.form in ("link", "image")
    return absolute(value, scope.page.url) if is_address else comparable(value, asked.form)


def _spot_of(one: Candidate, record: RecordEvidence) -> object:
    way = one.way and (one.way.xpath, one.way.fact, one.way.slot, one.way.cut, bool(one.items))
    if one.node is None:
        return way
    before = record.text.before(one.first or one.node)
    label = before.text if before and before.text.endswith((":", "：")) else ""
    return record.place(one.node).spot, way, label


def _add_nesting(
    candidates: Sequence[Candidate], values: Sequence[str], features: Sequence[Features]
) -> None:
    """A heading that another only adds to is the name itself, and that other one its billing."""
    headings = Counter(
        value
        for one, value, row in zip(candidates, values, features, strict=True)
        if (row.get("h1") or row.get("lesser heading")) and one.kept == 1 and len(value) > 5
    )
    pairs = zip(values, features, strict=True)
    titles = " ".join(value for value, row in pairs if row.get("h1") or row.get("from title"))
    billed = [one for one in headings if one in titles]
    for value, row in zip(values, features, strict=True):
        row["said by a heading"] = value in headings
        row["adds to a heading"] = any(one in value and one != value for one in billed)


def _add_agreement(
    candidates: Sequence[Candidate], values: Sequence[str], features: Sequence[Features]
) -> None:
    """What is said of a value in one place also speaks for it in the others."""
    sources: dict[str, set[str]] = defaultdict(set)
    named: dict[str, float] = defaultdict(float)
    counts = Counter(values)
    for one, value, row in zip(candidates, values, features, strict=True):
        sources[value].add(one.source)
        named[value] = max(named[value], row["best name"])
    best = max(named.values(), default=0.0)
    earlier: set[str] = set()
    for one, value, row in zip(candidates, values, features, strict=True):
        row["times said"] = log1p(counts[value] - 1) / 2
        row["sources that agree"] = (len(sources[value]) - 1) / 2
        row["named somewhere"] = named[value]
        row["a rival is better named"] = best - named[value]
        if one.source in ("text", "line", "list") and row["best name"] >= 0.5:
            row["first so named"] = not earlier - {value}
            if row.get("furniture", 0) < 0.5 and not row.get("is the label"):
                earlier.add(value)
