"""How pages differ from a wrapper's template, and whether records were lost or mixed up by it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

from schemafilter.checks.fields import EXAMPLES, Expectations, FieldBaseline
from schemafilter.checks.symptoms import ACCEPTED
from schemafilter.checks.verdict import Finding, counted
from schemafilter.pages.nodes import Node, text_of
from schemafilter.values.quoting import shortened
from schemafilter.wrapper.apply.locating import Found

if TYPE_CHECKING:
    from schemafilter.pages.page import Page
    from schemafilter.wrapper.apply.reading import Reading
    from schemafilter.wrapper.wrapper import Wrapper

# A record is known by the fields that nearly all records have, if there are two or more.
MOST_MISSING = 0.1
FEWEST_FIELDS = 2
# A record that has no more than this share of those fields is none.
FOREIGN = 0.25
# One stray advert or teaser is a note. This share of the records, and at least two, is a fault.
FAULTY_SHARE = 0.2
# Sound detail pages differ in the odd part. With this share moved, a record has other markup.
RESTYLED = 0.1
# So it has with this share of its values under other tags, or out of their order.
RETAGGED = REORDERED = 0.2
# Judging is slow beside reading. Later pages are judged only if the wrapper met something odd.
MOST_JUDGED_RECORDS = 2000
# What the wrapper itself remarks on, with the kind of note that a check makes of it.
NOTED = {"labels": "new", "columns": "new", "unread": "new", "unloaded": "incomplete"}


@dataclass
class _Tally:
    count: int = 0
    pages: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)

    def add(self, page: Page, texts: Sequence[str]) -> None:
        if texts:
            self.count += len(texts)
            self.pages.append(page.name)
            different = dict.fromkeys([*self.examples, *map(shortened, filter(None, texts))])
            self.examples = list(different)[: EXAMPLES - 1]

    def finding(
        self, kind: str, seen: str, expected: str, level: Literal["failure", "note"] = "note"
    ) -> Finding:
        others = f", here and on {counted(len(self.pages) - 1, 'other page')}"
        seen += others if len(self.pages) > 1 else ""
        return Finding(kind, None, expected, seen, tuple(self.examples), level, self.pages[0])


class Drift:
    def __init__(self, wrapper: Wrapper, baseline: Expectations) -> None:
        self._data = wrapper.data
        texts = {column.name for column in wrapper.data.fields if column.kind == "text"}
        self._telling = {
            name: known
            for name, known in baseline.fields.items()
            if name in texts and known.values and known.usual.get("missing", 0) <= MOST_MISSING
        }
        self._tags: dict[str, set[str]] = defaultdict(set)
        for holder in wrapper.data.template.walk():
            for part in (part for part in holder.children if part.text):
                self._tags[part.text] |= {
                    part.tag,
                    holder.tag,
                    *(fold.split(".")[0] for fold in holder.folds),
                }
        slots = dict.fromkeys(part.text for part in wrapper.data.template.walk() if part.text)
        self._places = {slot: at for at, slot in enumerate(slots)}
        self._records, self._empty = 0, _Tally()
        self._moved, self._restyled = _Tally(), _Tally()
        self._lost, self._foreign = _Tally(), _Tally()
        self._unfilled = set(texts)
        self._remarks: dict[str, tuple[str, _Tally]] = {}

    def add(self, page: Page, reading: Reading) -> None:
        if not (reading.records or reading.misfit):
            self._empty.add(page, [""])
        for remark in (remark for remark in reading.remarks if remark.kind in NOTED):
            self._remarks.setdefault(remark.kind, (remark.text, _Tally()))[1].add(page, [""])
        for remark in (remark for remark in reading.remarks if remark.kind == "records"):
            self._lost.add(page, [remark.text.partition("such as ")[2].strip('"')] * remark.size)
        is_usual = not (reading.remarks or any(found.match.moved for found in reading.found))
        if not reading.found or (is_usual and self._records > MOST_JUDGED_RECORDS):
            return
        self._records += len(reading.found)
        self._moved.add(page, [""] * reading.moved)
        self._restyled.add(page, ["" for record in reading.found if self._has_other_markup(record)])
        self._unfilled -= {name for values in reading.records for name in values if values[name]}
        if self._data.records == "list" and len(self._telling) >= FEWEST_FIELDS:
            pairs = zip(reading.found, reading.records, strict=True)
            self._foreign.add(page, [text_of(f.nodes) for f, r in pairs if self._is_foreign(r)])

    def _has_other_markup(self, found: Found) -> bool:
        """Whether its values are under other classes or tags, or in another order."""
        hits = [hit for hit in found.match.hits if hit.slot in self._places and hit.nodes]
        if found.match.moved > RESTYLED * len(found.match.hits):
            return True
        retagged = sum(_tag_around(hit.nodes[0]) not in self._tags[hit.slot] for hit in hits)
        if retagged > RETAGGED * len(hits):
            return True
        if self._data.records != "page":
            return False
        order = {node: at for at, node in enumerate(found.nodes[0].walk())}
        firsts = {hit.slot: order.get(hit.nodes[0], 0) for hit in reversed(hits)}
        places = [self._places[slot] for slot in sorted(firsts, key=firsts.__getitem__)]
        return sum(a > b for a, b in pairwise(places)) > max(1, REORDERED * len(places))

    @property
    def records_drifted(self) -> bool | None:
        """Whether the records' markup has changed. A list that has only moved leaves that open."""
        return None if self._moved.count and not self._is_restyled else self._is_restyled

    @property
    def _is_restyled(self) -> bool:
        return 2 * self._restyled.count > self._records

    def findings(self) -> Iterator[Finding]:
        if lost := self._lost.count:
            total = self._records + lost
            seen = f"the wrapper leaves out {lost:,} of {total:,} items that look like records"
            level = "failure" if self._is_restyled or self._moved.count else _level(lost, total)
            yield self._lost.finding("incomplete", seen, "it to take all", level)
        if foreign := self._foreign.count:
            seen = f"{foreign:,} of {self._records:,} records look like something else"
            level = _level(foreign, self._records)
            yield self._foreign.finding("incorrect", seen, "one kind of record", level)
        for kind, (text, tally) in self._remarks.items():
            # Even a rare field's absence is suspect, if the new markup has text that goes nowhere.
            if kind == "unread" and self._is_restyled and self._unfilled:
                yield tally.finding(
                    "incomplete", text, "it in a field that is now empty", "failure"
                )
            else:
                yield tally.finding(NOTED[kind], text, "what was learned")
        if self._empty.count and self._records:
            yield self._empty.finding("empty", "the page has no results", "records")
        if self._moved.count:
            yield self._moved.finding("drift", "the list has moved", "it where it was learned")
        if self._is_restyled:
            seen = f"{self._restyled.count:,} of {self._records:,} records have other markup"
            yield self._restyled.finding("drift", seen, "the tags and classes that were learned")

    def _is_foreign(self, record: dict[str, Any]) -> bool:
        fitting = sum(_takes(known, record.get(name)) for name, known in self._telling.items())
        return fitting <= FOREIGN * len(self._telling)


def _tag_around(node: Node) -> str:
    return node.parent.tag if node.is_text and node.parent else node.tag


def _level(count: int, total: int) -> Literal["failure", "note"]:
    return "failure" if count >= max(2, FAULTY_SHARE * total) else "note"


def _takes(field: FieldBaseline, value: object) -> bool:
    values = value if isinstance(value, list) else [value]
    return any(isinstance(text, str) and field.fit(text) >= ACCEPTED for text in values)
