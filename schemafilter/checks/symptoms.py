"""Counts each symptom in each field. Learning notes the shares; checking compares with them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from schemafilter.checks import evidence, signs
from schemafilter.checks.fields import FieldBaseline, pair_names
from schemafilter.checks.run import Row, Run
from schemafilter.classify.values import spaced_sample
from schemafilter.values.notices import is_only_a_refusal

# Classifying is the slow part, and this many values show any share that could be a fault.
MOST_JUDGED = 200
# Shorter values are equal or contained by chance: "1", "No".
SHORTEST_COPY = 3
# Another field claims a value only if it fits there this much better.
CLAIM_MARGIN = 0.2
ACCEPTED = 0.5
# A value that fits its own field this well is not tried in any other.
TYPICAL = 0.9
# Fewer different values than this have one length by chance.
FEWEST_WIDTHS = 12
# With fewer records a page, these are detail pages, and no page is a batch.
FEWEST_ON_PAGE = 5


@dataclass(frozen=True)
class Sign:
    kind: str
    """The kind of finding that it leads to."""
    test: evidence.SignificanceTest
    says: str
    by_different: bool = False
    """Count each different value once, since a sound batch may share one odd value."""


# In the order in which they explain a field's fault best.
SIGNS = {
    "missing": Sign("thinned", evidence.COVERAGE, "are empty"),
    "refusal": Sign("refusal", evidence.CORRUPTION, "are an error page's words"),
    "markup": Sign("markup", evidence.CORRUPTION, "hold markup"),
    "mojibake": Sign("mojibake", evidence.CORRUPTION, "are wrongly decoded"),
    "zero": Sign("range", evidence.DISPLACEMENT, "are a price of zero"),
    "own label": Sign("label", evidence.COINCIDENCE, "start with the field's label"),
    "equals": Sign("swapped", evidence.COINCIDENCE, "are now the same as {}"),
    "contains": Sign("merged", evidence.COINCIDENCE, "now have {} merged in"),
    "placeholder": Sign("placeholder", evidence.TOPIC, "are a placeholder or a button's text"),
    "label": Sign("label", evidence.TOPIC, "start with a label"),
    "moved": Sign("swapped", evidence.DISPLACEMENT, "now look like {}"),
    "ellipsis": Sign("truncated", evidence.TOPIC, "end in an ellipsis", True),
    "one word": Sign("truncated", evidence.TOPIC, "are cut to one word", True),
    "one width": Sign("truncated", evidence.TOPIC, "are cut at one width", True),
    "like": Sign("swapped", evidence.COINCIDENCE, "now look like {}", True),
    "short": Sign("truncated", evidence.TOPIC, "are cut short", True),
    "one item": Sign("truncated", evidence.TOPIC, "are down to one item"),
    "odd": Sign("changed", evidence.TOPIC, "look unlike this field's", True),
}


@dataclass(frozen=True)
class Symptom:
    name: str
    hits: int
    total: int
    texts: Sequence[str] = ()
    other: str | None = None
    """The second field, for a symptom that involves two."""

    @property
    def key(self) -> str:
        return self.name if self.other is None else f"{self.name} {self.other}"


class Observed:
    """A run under the baseline's field names."""

    def __init__(self, run: Run, known: Mapping[str, object]) -> None:
        names = pair_names(run.filled, known)
        sample = run.sample()
        self.run = run
        self.rows: list[Row] = [{names[n]: texts for n, texts in row.items()} for row, _ in sample]
        self.copies = [count for _, count in sample]
        """How often each row is in the sample."""
        self.coverage = {new: (run.filled[old], run.chances(old)) for old, new in names.items()}
        self.lists = {names[name] for name in run.lists}
        self.texts: dict[str, list[str]] = {name: [] for name in self.coverage}
        for row in self.rows:
            for name, texts in row.items():
                self.texts[name] += texts

    def batches(self, name: str) -> list[list[str]]:
        """A field's texts, page by page if the records say which pages they are from."""
        pages: dict[str, list[str]] = defaultdict(list)
        for record in self.run.records:
            if isinstance(text := record.get(name), str) and "_page" in record:
                pages[str(record["_page"])].append(text)
        is_paged = 1 < len(pages) <= len(self.run.records) / FEWEST_ON_PAGE
        return list(pages.values()) if is_paged else [self.texts.get(name, [])]

    def filled(self, name: str) -> tuple[int, int]:
        """How often the field had a value, and how often it could have."""
        holder, nested, _ = name.rpartition("[].")
        if name not in self.coverage and nested:
            return 0, self.filled(holder)[0]
        return self.coverage.get(name, (0, self.run.count))

    def missing(self, name: str) -> Symptom:
        filled, chances = self.filled(name)
        return Symptom("missing", chances - filled, chances)


def symptoms_of(name: str, fields: Mapping[str, FieldBaseline], seen: Observed) -> list[Symptom]:
    found = [seen.missing(name)]
    if texts := seen.texts.get(name):
        found.append(_refusals(name, seen))
        found += _of_text(name, texts)
        found += _of_length(fields[name], list(dict.fromkeys(texts)))
        rows = spaced_sample([row for row in seen.rows if name in row], MOST_JUDGED)
        found += () if fields[name].is_list else _of_neighbours(name, fields, rows)
        found += _of_looks(name, fields, spaced_sample(texts, MOST_JUDGED))
        found += _of_places(name, fields, rows)
        if fields[name].is_list and name in seen.lists:
            lists = [row[name] for row in seen.rows if name in row]
            found.append(
                _share("one item", [items[0] for items in lists if len(items) == 1], lists)
            )
    return found


def _share(
    name: str, hits: Sequence[str], among: Sequence[object], other: str | None = None
) -> Symptom:
    return Symptom(name, len(hits), len(among), hits, other)


def _refusals(name: str, seen: Observed) -> Symptom:
    """Error pages all give the same record, so here its copies count."""
    rows = [(row[name][0], n) for row, n in zip(seen.rows, seen.copies, strict=True) if name in row]
    texts = {text for text in {text for text, _ in rows} if is_only_a_refusal(text)}
    hits = [text for text, copies in rows if text in texts for _ in range(copies)]
    return Symptom("refusal", len(hits), sum(copies for _, copies in rows), hits)


def _of_text(name: str, texts: list[str]) -> Iterator[Symptom]:
    yield _share("markup", list(filter(signs.MARKUP.search, texts)), texts)
    yield _share("mojibake", list(filter(signs.MOJIBAKE.search, texts)), texts)
    yield _share("placeholder", list(filter(signs.PLACEHOLDER.fullmatch, texts)), texts)
    yield _share("zero", list(filter(signs.is_zero_price, texts)), texts)
    labelled = defaultdict(list)
    for text in texts:
        if label := signs.label_of(text):
            labelled[signs.plain(label)].append(text)
    yield _share("own label", labelled.get(signs.plain(name.rpartition(".")[2]), []), texts)
    yield _share("label", max(labelled.values(), key=len, default=[]), texts)


def _of_length(field: FieldBaseline, texts: list[str]) -> Iterator[Symptom]:
    low, high = field.length
    # Sites cut their longest texts themselves. It is news when the cut is below the usual length.
    cut = [text for text in texts if text.endswith(("...", "…")) and len(text) < (low + high) / 2]
    yield _share("ellipsis", cut, texts)
    yield _share("one word", [text for text in texts if len(text.split()) == 1], texts)
    yield _share("short", [text for text in texts if len(text) < 0.7 * low], texts)
    # Values of freely varying length that now pile up at the longest, as in a narrow column.
    width = max(map(len, texts))
    if 8 <= width < 0.8 * high and high - low >= 8 and len(texts) >= FEWEST_WIDTHS:
        yield _share(
            "one width",
            [text for text in texts if len(text) >= width - 1 and not signs.is_date(text)],
            texts,
        )


def _of_neighbours(
    name: str, fields: Mapping[str, FieldBaseline], rows: Sequence[Row]
) -> Iterator[Symptom]:
    hits = defaultdict(list)
    for row in rows:
        text = row[name][0]
        for other, (theirs, *_) in row.items():
            if theirs not in text or other == name or len(theirs) < SHORTEST_COPY:
                continue
            if other.rpartition("[].")[0] != name.rpartition("[].")[0]:
                continue  # An item of a list is not the record's neighbour.
            if theirs != text and text.startswith(("http://", "https://")) and " " not in text:
                continue  # An address often ends in a name, or in its own short form.
            if theirs != text:
                rest = text.removeprefix(theirs).removesuffix(theirs).strip(" ,;|-")
                # A title may end in its author's name. A merged value is better without it.
                if len(rest) <= len(text) - len(theirs) and _fits_better(rest, text, fields[name]):
                    hits["contains", other].append(text)
            # Of two equal values, the copy is the one that fits its field less well.
            elif other in fields and fields[other].fit(text) >= fields[name].fit(text):
                hits["equals", other].append(text)
    for (symptom, other), texts in hits.items():
        yield _share(symptom, texts, rows, other)


def _fits_better(part: str, whole: str, field: FieldBaseline) -> bool:
    return field.fit(whole) < ACCEPTED or field.fit(part) > field.fit(whole)


def _of_looks(
    name: str, fields: Mapping[str, FieldBaseline], texts: Sequence[str]
) -> Iterator[Symptom]:
    odd = []
    claimed: dict[str, list[str]] = defaultdict(list)
    texts = list(dict.fromkeys(texts))
    for text in texts:
        if (own := fields[name].fit(text)) >= ACCEPTED:
            continue
        odd.append(text)
        fits = {other: field.fit(text) for other, field in fields.items()}
        best = max(fits, key=fits.__getitem__)
        if fits[best] >= max(ACCEPTED, own + CLAIM_MARGIN):
            claimed[best].append(text)
    yield _share("odd", odd, texts)
    for other, theirs in claimed.items():
        yield _share("like", theirs, texts, other)


def _of_places(
    name: str, fields: Mapping[str, FieldBaseline], rows: Sequence[Row]
) -> Iterator[Symptom]:
    """Values that fit another field better, in a record where that field is wrong too."""
    field, hits = fields[name], defaultdict(list)
    for row in rows:
        text = row[name][0]
        if (own := field.fit(text)) >= TYPICAL:
            continue
        for other, rival in fields.items():
            theirs = row[other][0] if other in row else None
            there = 0.0 if theirs is None else rival.fit(theirs)
            if other == name or there >= TYPICAL or rival.fit(text) <= max(ACCEPTED, own):
                continue
            shifted = max(own, there) < ACCEPTED
            gain = rival.fit(text) - own + (field.fit(theirs) - there if theirs else -1)
            if shifted or gain > CLAIM_MARGIN:
                hits[other].append(text)
    for other, texts in hits.items():
        yield _share("moved", texts, rows, other)
