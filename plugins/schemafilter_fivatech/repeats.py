"""Step 2: repeats, of one sibling or of several, collapse into lists."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log1p
from statistics import fmean

from schemafilter_fivatech.items import TEXT, Item

RICH_PARTS = 5
"""With this many parts an item is a small record, and two in a row are hardly an accident."""
LONG_RUN = 4
"""More plain items than this, such as paragraphs, are one list whatever stands between them."""
REGULAR = 0.8
"""A sibling belongs to a repeat of several if this share of the rounds has it equally often."""
PLACE_SAMPLES = 12
"""How many samples, and how many positions in each, are compared to see if position matters."""

_LIST_TAGS = frozenset({"li", "article", "tr", "dt", "dd"})


@dataclass(eq=False, slots=True)
class Slot:
    """One place in a sample's sequence: an item, or a whole list."""

    rounds: list[list[Item]]
    symbol: int
    is_list: bool = False

    @property
    def item(self) -> Item:
        return self.rounds[0][0]


def collapse_repeats(sequences: Sequence[list[Item]]) -> list[list[Slot]]:
    places: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for sample, items in enumerate(sequences):
        for at, item in enumerate(items):
            if not item.shape.is_empty:
                places[item.symbol][sample].append(at)
    repeated = [s for s, found in places.items() if max(map(len, found.values())) > 1]
    # A repeat starts with whichever of its symbols comes first where both are present.
    repeated.sort(key=lambda symbol: max(places[symbol].values(), key=len)[0])
    units: dict[int, _Unit] = {}
    for head in repeated:
        if head in units:
            continue
        runs = [[sequences[sample][at] for at in ats] for sample, ats in places[head].items()]
        free = [symbol for symbol in repeated[:40] if symbol != head and symbol not in units]
        members = _companions(places[head], {symbol: places[symbol] for symbol in free})
        if _is_list(runs, bool(members), _adjacent_share(places[head], sequences)):
            unit = _Unit(head, 1 if members else _period(runs), bool(members) or _is_long(runs))
            units.update(dict.fromkeys((head, *members), unit))
    landmarks = {
        symbol
        for symbol, found in places.items()
        if symbol not in units and len(found) == len(sequences) > 1
    }
    return [_slots(items, units, landmarks) for items in sequences]


@dataclass(frozen=True)
class _Unit:
    head: int
    period: int
    """How many items of the head's symbol make one round."""
    is_sturdy: bool
    """It goes on past whatever interrupts it; a short run of plain items ends there."""


def _slots(items: list[Item], units: dict[int, _Unit], landmarks: set[int]) -> list[Slot]:
    slots: list[Slot] = []
    lists: dict[_Unit, Slot] = {}
    heads: Counter[_Unit] = Counter()
    for item in items:
        unit = units.get(item.symbol)
        if unit is None:
            slots.append(Slot([[item]], item.symbol))
            if item.symbol in landmarks and not item.shape.is_empty:
                lists = {unit: slot for unit, slot in lists.items() if unit.is_sturdy}
            continue
        is_head = item.symbol == unit.head
        if item.shape.is_empty and (is_head or unit not in lists):
            continue
        if unit not in lists:
            lists[unit] = Slot([], unit.head, is_list=True)
            slots.append(lists[unit])
            heads[unit] = 0
        rounds = lists[unit].rounds
        if not rounds or (is_head and heads[unit] % unit.period == 0):
            rounds.append([])
        rounds[-1].append(item)
        heads[unit] += is_head
    return _without_enclosed(slots, items) if any(map(_has_long_rounds, slots)) else slots


def _has_long_rounds(slot: Slot) -> bool:
    return any(len(items) > 1 for items in slot.rounds)


def _without_enclosed(slots: list[Slot], items: list[Item]) -> list[Slot]:
    """What stands between the items of a round is part of it, and must not be read twice."""
    place = {item: at for at, item in enumerate(items)}
    end = -1
    for one in sorted((one for slot in slots for one in slot.rounds), key=lambda r: place[r[0]]):
        one[:] = [item for item in one if place[item] > end]
        end = place[one[-1]] if one else end
    for slot in slots:
        slot.rounds = [one for one in slot.rounds if one]
    return [slot for slot in slots if slot.rounds]


def _companions(head: dict[int, list[int]], others: dict[int, dict[int, list[int]]]) -> list[int]:
    """The symbols that take turns with the head, as ``dd`` does with ``dt``."""
    rounds = sum(map(len, head.values()))
    if max(map(len, head.values())) < 3 and rounds < 4 and len(head) > 1:
        return []
    steady: list[int] = []
    occasional: list[int] = []
    for symbol, found in others.items():
        counts: Counter[tuple[int, int]] = Counter()
        for sample, ats in found.items():
            starts, passed = head.get(sample, []), 0
            for at in ats:
                while passed < len(starts) and starts[passed] < at:
                    passed += 1
                counts[sample, passed] += 1
        within = [count for (_, passed), count in counts.items() if passed]
        leading = sum(sample in head for sample, passed in counts if not passed)
        if len(within) < REGULAR * (len(within) + leading) or len(within) < 2:
            continue
        usual, often = Counter(within).most_common(1)[0]
        if often >= REGULAR * len(within) and usual <= 3:
            (steady if len(within) >= 0.6 * rounds else occasional).append(symbol)
    return steady + occasional if steady else []


def _adjacent_share(found: dict[int, list[int]], sequences: Sequence[list[Item]]) -> float:
    return fmean(
        all(item.shape.is_empty for item in sequences[sample][a + 1 : b])
        for sample, ats in found.items()
        for a, b in pairwise(ats)
    )


def _is_rich(runs: list[list[Item]]) -> bool:
    return fmean(len(run[0].shape.parts) for run in runs) >= RICH_PARTS


def _is_long(runs: list[list[Item]]) -> bool:
    return _is_rich(runs) or runs[0][0].tag in _LIST_TAGS or max(map(len, runs)) > LONG_RUN


def _is_list(runs: list[list[Item]], has_companions: bool, adjacent: float) -> bool:
    """Weigh a list against a row of look-alike fields, each with its own place."""
    lengths = Counter(map(len, runs))
    longest, first = max(lengths), runs[0][0]
    is_in_parts = first.tag == "ul" and len(lengths) > 1  # A list under subheadings.
    evidence = {
        "lengths vary": 1.5 * (len(lengths) > 2) + 0.7 * (len(lengths) > 1),
        "long": min(3.0, 0.5 * (longest - 2)),
        "list markup": 0.8 * (first.tag in _LIST_TAGS or first.tag == "a"),
        "shared class": 0.4 * bool(first.roles),
        "structured": 1.0 * _is_rich(runs),
        "takes turns": 1.0 * has_companions,
        "apart": 0.0
        if has_companions or is_in_parts
        else -2.0 * (1 - adjacent) - 1.0 * (not adjacent),
        "paragraphs": 3.0 * (first.tag == "p" and _are_sentences(runs)),
        "lines": -0.5 * (first.tag == TEXT),
        "place matters": -(3.5 if len(runs) < 5 else 8.0) * _place_effect(runs),
    }
    return sum(evidence.values()) > 0.5


def _are_sentences(runs: list[list[Item]]) -> bool:
    """Whole sentences in varying number are a text, not fields."""
    texts = [item.instance.text for run in runs[:PLACE_SAMPLES] for item in run]
    ended = sum(text.endswith((".", "!", "?", "。")) for text in texts)
    return len({len(run) for run in runs}) > 1 and ended >= REGULAR * len(texts)


def _period(runs: list[list[Item]]) -> int:
    """Notice records of two or three siblings that look alike but for their content."""
    first = runs[0][0]
    if first.tag != "tr" and (first.tag in ("li", "article") or len(first.shape.parts) > 3):
        return 1  # These are records each, even if every third one is on sale.
    for period in (2, 3):
        if all(len(run) % period == 0 for run in runs) and sum(map(len, runs)) >= 3 * period:
            rounds = [run[at : at + period] for run in runs for at in range(0, len(run), period)]
            if _place_effect(rounds, by_class=False) > 0.7:
                return period
    return 1


def _place_effect(runs: list[list[Item]], *, by_class: bool = True) -> float:
    """From 0 to 1: how much more alike items are at one position than side by side."""
    runs = [run[:PLACE_SAMPLES] for run in runs if len(run) > 1][:PLACE_SAMPLES]
    if len(runs) < 2:
        return 0.0
    looks = [[_Look.of(item, by_class) for item in run] for run in runs]
    across = fmean(
        a.distance(b) for one, other in pairwise(looks) for a, b in zip(one, other, strict=False)
    )
    along = fmean(a.distance(b) for run in looks for a, b in pairwise(run))
    return max(0.0, (along - across) / (along + 0.1))


@dataclass(frozen=True, slots=True)
class _Look:
    size: float
    digits: float
    parts: frozenset[object]
    classes: tuple[str, ...]

    @classmethod
    def of(cls, item: Item, by_class: bool) -> _Look:
        is_small = item.shape.texts <= 8
        text = item.instance.text if is_small else ""
        size = log1p(len(text) if is_small else 20 * item.shape.texts)
        digits = sum(map(str.isdigit, text)) / (len(text) or 1)
        classes = item.node.classes if by_class and is_small else ()
        return cls(size, digits, item.shape.parts, classes)

    def distance(self, other: _Look) -> float:
        both = len(self.parts | other.parts)
        return (
            min(1.0, abs(self.size - other.size) / 2.5)
            + min(1.0, 2 * abs(self.digits - other.digits))
            + (len(self.parts ^ other.parts) / both if both else 0.0)
            + 0.2 * (self.classes != other.classes)
        )
