"""How pages differ from a wrapper's template, and whether records were lost or mixed up by it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

from schemafilter.checks.fields import EXAMPLES, FieldBaseline
from schemafilter.checks.symptoms import ACCEPTED
from schemafilter.checks.verdict import Finding, counted
from schemafilter.pages.nodes import Node, text_of
from schemafilter.values.quoting import shortened
from schemafilter.wrapper.apply.locating import Found, marks_in

if TYPE_CHECKING:
    from schemafilter.checks.baseline import Baseline
    from schemafilter.pages.page import Page
    from schemafilter.wrapper.apply.reading import Reading
    from schemafilter.wrapper.wrapper import Wrapper

# A record is known by the fields that nearly all records have, if there are two or more.
MOST_MISSING = 0.1
FEWEST_FIELDS = 2
# Something with this share of those fields is a record. A record without that share is none.
RECORD_LIKE = 0.75
FOREIGN = 0.25
# One stray advert or teaser is a note. This share of the records, and at least two, is a fault.
FAULTY_SHARE = 0.2
# Sound detail pages differ in the odd part. With this share moved, a record has other markup.
RESTYLED = 0.1
# So it has with this share of its values under other tags, or out of their order.
RETAGGED = REORDERED = 0.2
# How far above the list to look for records that have been put in another container.
LEVELS_UP = 2
# Judging is slow beside reading, and a redesign shows on the first pages.
MOST_JUDGED_RECORDS = 2000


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
    def __init__(self, wrapper: Wrapper, baseline: Baseline) -> None:
        self._data = wrapper.data
        texts = {one.name for one in wrapper.data.fields if one.kind == "text"}
        self._telling = {
            name: one
            for name, one in baseline.fields.items()
            if name in texts and one.values and one.usual.get("missing", 0) <= MOST_MISSING
        }
        self._tags: dict[str, set[str]] = defaultdict(set)
        for holder in wrapper.data.template.walk():
            for part in (one for one in holder.children if one.text):
                self._tags[part.text] |= {
                    part.tag,
                    holder.tag,
                    *(one.split(".")[0] for one in holder.folds),
                }
        slots = dict.fromkeys(part.text for part in wrapper.data.template.walk() if part.text)
        self._places = {slot: at for at, slot in enumerate(slots)}
        self._records, self._labels = 0, ""
        self._moved, self._restyled = _Tally(), _Tally()
        self._lost, self._foreign = _Tally(), _Tally()
        self._loose, self._unfilled = _Tally(), set(texts)
        self._labelled, self._empty = _Tally(), _Tally()

    def add(self, page: Page, reading: Reading) -> None:
        said = {one.kind: one.text for one in reading.remarks}
        if not (reading.records or reading.misfit):
            self._empty.add(page, [""])
        if "labels" in said:
            self._labelled.add(page, [""])
            self._labels = self._labels or said["labels"]
        if not reading.found or self._records > MOST_JUDGED_RECORDS:
            return
        self._records += len(reading.found)
        self._moved.add(page, [""] * reading.moved)
        self._restyled.add(page, ["" for one in reading.found if self._has_other_markup(one)])
        if self._data.records == "list" and len(self._telling) >= FEWEST_FIELDS:
            loose = (" ".join(part.text for part in one.match.strays) for one in reading.found)
            self._loose.add(page, [text for text in dict.fromkeys(loose) if text.strip()])
            self._unfilled -= {name for one in reading.records for name in one if one[name]}
            self._lost.add(page, [text_of(nodes) for nodes in self._left_behind(reading)])
            pairs = zip(reading.found, reading.records, strict=True)
            self._foreign.add(page, [text_of(f.nodes) for f, r in pairs if self._is_foreign(r)])

    def _has_other_markup(self, found: Found) -> bool:
        """Whether its values are under other classes or tags, or in another order."""
        hits = [one for one in found.match.hits if one.slot in self._places and one.nodes]
        if found.match.moved > RESTYLED * len(found.match.hits):
            return True
        retagged = sum(_tag_around(one.nodes[0]) not in self._tags[one.slot] for one in hits)
        if retagged > RETAGGED * len(hits):
            return True
        if self._data.records != "page":
            return False
        order = {node: at for at, node in enumerate(found.nodes[0].walk())}
        firsts = {one.slot: order.get(one.nodes[0], 0) for one in reversed(hits)}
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
        # Even a rare field's absence is suspect, if the new markup has text that goes nowhere.
        if self._is_restyled and self._unfilled and 2 * self._loose.count > self._records:
            seen = (
                f"{self._loose.count:,} of {self._records:,} records have text that no field takes"
            )
            yield self._loose.finding(
                "incomplete", seen, "it in a field that is now empty", "failure"
            )
        if self._labels:
            yield self._labelled.finding("new", self._labels, "the labels that were learned")
        if self._empty.count and self._records:
            yield self._empty.finding("empty", "the page has no results", "records")
        if self._moved.count:
            yield self._moved.finding("drift", "the list has moved", "it where it was learned")
        if self._is_restyled:
            seen = f"{self._restyled.count:,} of {self._records:,} records have other markup"
            yield self._restyled.finding("drift", seen, "the tags and classes that were learned")

    def _is_foreign(self, record: dict[str, Any]) -> bool:
        fitting = sum(_takes(one, record.get(name)) for name, one in self._telling.items())
        return fitting <= FOREIGN * len(self._telling)

    def _left_behind(self, reading: Reading) -> Iterator[Sequence[Node]]:
        """What looks like a record, among the records or in the same markup near them."""
        taken = {node for one in reading.found for node in one.nodes}
        firsts = [one.nodes[0] for one in reading.found]
        sizes = [len(_texts(one.nodes)) for one in reading.found]
        for node in _neighbours(firsts, taken):
            texts = _texts([node])
            if (
                min(sizes) / 2 <= len(texts) <= 2 * max(sizes)
                and marks_in([node]).isdisjoint(self._data.locator.unless)
                and self._is_record_like(node)
            ):
                yield [node]

    def _is_record_like(self, node: Node) -> bool:
        """Whether it has a different text for most of the fields that records are known by."""
        texts = list(dict.fromkeys(filter(None, (text_of([one]) for one in node.walk()))))
        fits = sorted(
            (-one.fit(text), name, text) for name, one in self._telling.items() for text in texts
        )
        placed: dict[str, str] = {}
        for minus, name, text in fits:
            if -minus >= ACCEPTED and not any(text in t or t in text for t in placed.values()):
                placed.setdefault(name, text)
        return len(placed) >= RECORD_LIKE * len(self._telling)


def _tag_around(node: Node) -> str:
    return node.parent.tag if node.is_text and node.parent else node.tag


def _level(count: int, total: int) -> Literal["failure", "note"]:
    return "failure" if count >= max(2, FAULTY_SHARE * total) else "note"


def _takes(field: FieldBaseline, value: object) -> bool:
    values = value if isinstance(value, list) else [value]
    return any(isinstance(one, str) and field.fit(one) >= ACCEPTED for one in values)


def _texts(nodes: Sequence[Node]) -> list[Node]:
    return [node for top in nodes for node in top.walk() if node.is_text]


def _neighbours(firsts: list[Node], taken: set[Node]) -> Iterator[Node]:
    containers = dict.fromkeys(node.parent for node in firsts if node.parent)
    markups = {(node.tag, node.roles) for node in firsts if node.roles}
    holders = {above for node in firsts for above in node.ancestors()}
    tops = dict.fromkeys([one, *one.ancestors()][: LEVELS_UP + 1][-1] for one in containers)
    waiting, seen = list(tops)[::-1], set(taken)
    while waiting:
        if (node := waiting.pop()) in seen or node.is_text:
            continue
        seen.add(node)
        is_candidate = node.parent in containers or (node.tag, node.roles) in markups
        holds_one = any((one.tag, one.roles) in markups for one in node.children)
        if is_candidate and node not in holders and not holds_one:
            yield node
        else:
            waiting += reversed(node.children)
