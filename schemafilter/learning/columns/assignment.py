"""Gives each name its leaf, or none: "not on the page" is always a rival."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

from schemafilter.learning.columns.names import OTHER, Name
from schemafilter.learning.columns.rating import SURE, Column, Rated, Rater
from schemafilter.learning.leaves.gathering import overlap
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.leaves.pieces import cut_leaf
from schemafilter.values.comparing import same_value
from schemafilter.values.dates import iso_date
from schemafilter.wrapper.model import Selector

LEAST = 0.25
"""An asked name is left null if its best leaf is less likely to be right than this."""
STAND_IN = 0.4
"""The same for a leaf that fills the records in which the best one has no value."""
MOST_RIVALS = 3


def assign(rater: Rater, names: Sequence[Name], taken: Sequence[Leaf] = ()) -> list[Column]:
    """Return a column for each name. The surest chooses first, and none gets a ``taken`` leaf."""
    rated = {name.text: rater.rate(name) for name in names}
    holders = [(rater.names(OTHER), leaf) for leaf in taken]
    chosen: dict[str, Rated] = {}
    pairs = ((name, found) for name in names for found in rated[name.text])
    for name, found in sorted(pairs, key=lambda pair: -pair[1].score):
        is_held = (
            rater.are_one(found.leaf, leaf) and not _may_share(name, other)
            for other, leaf in holders
        )
        if name.text not in chosen and rater.confidence(found) >= LEAST and not any(is_held):
            chosen[name.text] = found = _whole_list(name, found, rater)
            holders.append((name, found.leaf))
    held = [leaf for _, leaf in holders]
    columns = [
        column_of(rater, name, chosen.get(name.text), rated[name.text], held) for name in names
    ]
    for column in columns:
        _heed_rivals(column, rated[column.name], held, rater)
    _share_ranges(columns, rater)
    keep_times(columns, rater)
    return columns


def _heed_rivals(
    column: Column, rated: Sequence[Rated], held: Sequence[Leaf], rater: Rater
) -> None:
    """Each leaf is scored alone. Two likely ones with other values cannot both be right."""
    for rival in (found for found in rated if column.leaves and found.leaf in column.rivals):
        ours, theirs = column.leaves[0].values[0], rival.leaf.values[0]
        is_other = not (ours in theirs or theirs in ours or same_value(ours, theirs, loosely=True))
        is_free = not any(rater.are_one(rival.leaf, leaf) for leaf in held)
        if is_other and is_free and (chance := rater.confidence(rival)) >= SURE:
            odds = [p / (1.001 - p) for p in (column.confidence, chance)]
            column.confidence = min(column.confidence, odds[0] / (1 + sum(odds)))


def _whole_list(name: Name, found: Rated, rater: Rater) -> Rated:
    """A plural name that gets one item of a list gets them all."""
    leaf, record = found.leaf, next(iter(found.leaf.cells))
    is_an_item = name.is_plural and leaf.element.tag == "li" and not (leaf.is_many or leaf.label)
    lists = (other for other in rater.leaves.all if is_an_item and other.is_many)
    around = (
        o for o in lists if o.cells.get(record, ())[:1] == leaf.cells[record] and overlap(leaf, o)
    )
    return Rated(min(around, key=lambda o: len(o.cells[record]), default=leaf), found.score)


def _share_ranges(columns: Sequence[Column], rater: Rater) -> None:
    """A range of days is one value, with both a start and an end."""
    ends = [c for c in columns if rater.names(c.name).meaning in ("start_date", "end_date")]
    for column, other in permutations(ends, 2):
        is_a_range = other.leaves and any(
            "/" in (iso_date(text) or "") for text in other.leaves[0].values
        )
        if is_a_range and not column.leaves:
            column.leaves, column.confidence = other.leaves, other.confidence


def keep_times(columns: Sequence[Column], rater: Rater) -> None:
    """A date keeps its time and its zone, unless the table has a column for the time."""
    times = [
        t for c in columns for t in c.leaves if t.way.find == "time" or t.value_kind() == "time"
    ]
    if times:
        for column in columns:
            column.leaves = [_without_the_time(leaf, times) for leaf in column.leaves]
        return
    for column in columns:
        for at, leaf in enumerate(column.leaves):
            if not leaf.whole and leaf not in rater.leaves.basic and leaf.value_kind() == "date":
                dates = (
                    o for o in rater.leaves.basic if o.value_kind() == "date" and not o.is_many
                )
                around = (o for o in dates if overlap(leaf, o) and o.fill >= leaf.fill)
                column.leaves[at] = next((o for o in around if leaf.values[0] in o.values[0]), leaf)
            elif leaf.whole and leaf.way.find == "day":
                way = Selector(find="date", match=leaf.way.match)
                whole = cut_leaf(leaf.whole, way, list(leaf.by_record))
                if whole and all(
                    text[0] in whole.cells.get(r, [""])[0] for r, text in leaf.cells.items()
                ):
                    whole.fill = leaf.fill
                    column.leaves[at] = (
                        leaf.whole if whole.cells.items() <= leaf.whole.cells.items() else whole
                    )


def _without_the_time(date: Leaf, times: Sequence[Leaf]) -> Leaf:
    """Return the day alone, if another column has all that it loses."""
    for time in (t for t in times if t is not date and not date.is_many and overlap(date, t)):
        way = Selector(find="day", match=date.way.match)
        day = cut_leaf(date.whole or date, way, list(date.by_record))
        if day and day.cells.keys() == date.cells.keys():
            rests = ((r, text.replace(day.cells[r][0], "")) for r, (text, *_) in date.cells.items())
            digits = ((_digits(rest), _digits("".join(time.cells.get(r, ())))) for r, rest in rests)
            if day.cells != date.cells and all(lost in kept for lost, kept in digits):
                day.fill = date.fill
                return day
    return date


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _may_share(name: Name, other: Name) -> bool:
    """A record's own link may be its agenda too, and a range of days has a start and an end."""
    is_a_range = {"start", "end"} <= {*name.words, *other.words} and name.term.form == "date"
    is_own_link = name.kind == other.kind == "link" and "url" in (name.meaning, other.meaning)
    return name.meaning == other.meaning or is_a_range or is_own_link


def column_of(
    rater: Rater, name: Name, best: Rated | None, rated: Sequence[Rated], held: Sequence[Leaf]
) -> Column:
    """``held`` are the leaves that other names have."""
    rivals: list[Leaf] = [best.leaf] if best else []
    for found in rated:
        rivals += [found.leaf] * (not any(rater.say_the_same(found.leaf, leaf) for leaf in rivals))
    if best is None:
        likeliest = max(map(rater.confidence, rated), default=0.0)
        return Column(name.text, [], name.is_plural, 1 - likeliest, rivals=rivals[:MOST_RIVALS])
    leaves = [best.leaf, *_stand_ins(rater, name, best.leaf, held)]
    many = best.leaf.is_many and name.is_plural
    return Column(
        name.text, leaves, many, rater.confidence(best), rivals=rivals[1 : MOST_RIVALS + 1]
    )


def _stand_ins(rater: Rater, name: Name, best: Leaf, held: Sequence[Leaf]) -> list[Leaf]:
    """A page that is built otherwise, as for a reduced price, is weighed by itself."""
    found: list[Leaf] = []
    for record in () if rater.leaves.is_list else rater.leaves.sample:
        if not any(record in leaf.by_record for leaf in (best, *found)):
            rated = rater.of_page(record).rate(name)[:1]
            found += [
                r.leaf
                for r in rated
                if rater.confidence(r) >= STAND_IN
                and not any(leaf.cells.get(record) == r.leaf.cells[record] for leaf in held)
            ]
    return found
