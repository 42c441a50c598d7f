"""Step 3: the samples' sequences are aligned into columns, one per child type."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from schemafilter import form_of
from schemafilter_fivatech.anchors import align_between, anchors
from schemafilter_fivatech.items import Item
from schemafilter_fivatech.peers import likeness
from schemafilter_fivatech.repeats import Slot

STAND_IN = 0.3
"""Items that are no peers, and never meet in one sample, may share a column from this likeness."""
MOST_COMPARISONS = 900
"""Past 30 items against 30, unique symbols are paired outright, which keeps time linear."""

_GENERATED = re.compile(r"#[a-zA-Z]|[a-z][A-Z]{2}|^(?:css|sc|jsx)-|__[\w#]{5}$")


@dataclass(eq=False)
class AlignedRow:
    slots: dict[int, Slot] = field(default_factory=dict)
    """By sample."""
    symbols: dict[int, Item] = field(default_factory=dict)
    """An example of each symbol in it."""
    looks: Counter[object] = field(default_factory=Counter)

    def add(self, slot: Slot) -> None:
        self.slots[slot.item.sample] = slot
        self.symbols.setdefault(slot.symbol, slot.item)
        self.looks.update(_looks(slot.item))


def _looks(item: Item) -> tuple[object, ...]:
    """What settles the choice among several columns of one symbol."""
    form = form_of(item.instance.text) if item.shape.texts <= 3 else "prose"
    return form, item.shape.digest, item.shape.parts, item.node.classes


def align_columns(sequences: Sequence[list[Slot]]) -> list[AlignedRow]:
    holders: dict[int, set[int]] = defaultdict(set)
    for slots in sequences:
        for slot in slots:
            for symbol in (slot.symbol, slot.item.symbol):
                holders[symbol].add(slot.item.sample)
    apart: dict[tuple[int, int], float] = {}

    def stand_in(example: Item, item: Item) -> float:
        pair = example.symbol, item.symbol
        if pair not in apart:
            never_meet = holders[pair[0]].isdisjoint(holders[pair[1]])
            apart[pair] = _stand_in_score(example, item) if never_meet else 0.0
        return apart[pair]

    def score(column: AlignedRow, slot: Slot) -> float:
        item = slot.item
        if slot.symbol not in column.symbols:
            return min(stand_in(example, item) for example in column.symbols.values())
        agreement = sum(column.looks[look] for look in _looks(item)) / len(column.slots)
        agreement += 2 * likeness(column.symbols[slot.symbol], item)
        return (0.5 if item.shape.is_empty else 1.0) + 0.3 * agreement + 0.5 * slot.is_list

    columns: list[AlignedRow] = []
    for slots in sorted(sequences, key=len, reverse=True):
        if len(slots) == len(columns) and all(
            slot.symbol in column.symbols for column, slot in zip(columns, slots, strict=True)
        ):
            pairs = [(at, at) for at in range(len(slots))]
        else:
            fixed = []
            if len(columns) * len(slots) > MOST_COMPARISONS:
                fixed = anchors([one.symbols for one in columns], [one.symbol for one in slots])
            pairs = align_between(fixed, columns, slots, score)
        columns = _weave(columns, slots, pairs)
    return _join_moved(columns)


def _stand_in_score(example: Item, item: Item) -> float:
    if example.tag != item.tag or (example.key and item.key):
        return 0.0
    if (example.key or item.key) and example.shape.texts < 8:
        return 0.0
    ids = example.node.get("id"), item.node.get("id")
    if ids[0] and ids[0] == ids[1]:
        return 1.5
    alike = likeness(example, item)
    if example.instance.page is not item.instance.page and all(
        one.roles and all(map(_GENERATED.search, one.roles)) for one in (example, item)
    ):
        alike = max(alike, STAND_IN)  # A new build of the site renamed its classes.
    if example.roles == item.roles:
        alike = max(alike, STAND_IN)
    return alike if alike >= STAND_IN else 0.0


def _weave(
    columns: list[AlignedRow], slots: list[Slot], pairs: list[tuple[int, int]]
) -> list[AlignedRow]:
    """Add a sample's slots to their columns, and open a column for each one that has none."""
    woven: list[AlignedRow] = []
    done_columns = done_slots = 0
    for column, slot in [*pairs, (len(columns), len(slots))]:
        woven += columns[done_columns:column]
        for unmatched in slots[done_slots:slot]:
            woven.append(AlignedRow())
            woven[-1].add(unmatched)
        if column < len(columns):
            columns[column].add(slots[slot])
            woven.append(columns[column])
        done_columns, done_slots = column + 1, slot + 1
    return woven


def _join_moved(columns: list[AlignedRow]) -> list[AlignedRow]:
    """Rows may come in another order: columns of one symbol that never meet are one column."""
    by_symbol: dict[int, list[AlignedRow]] = defaultdict(list)
    kept = []
    for column in columns:
        symbol, item = next(iter(column.symbols.items()))
        is_marked = (
            item.key is not None or item.roles or item.shape.texts > 2 or item.node.get("id")
        )
        twins = by_symbol[symbol][:8] if is_marked else []
        twin = next((one for one in twins if one.slots.keys().isdisjoint(column.slots)), None)
        if twin is None:
            by_symbol[symbol].append(column)
            kept.append(column)
            continue
        for slot in column.slots.values():
            twin.add(slot)
    return kept
