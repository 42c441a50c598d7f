"""The features of the leaves: their words, their measures, and the phrases that may name them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import log1p
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from schemafilter.classify.forest import Measures
from schemafilter.classify.words import Bags, hash_of, hashed, words_in
from schemafilter.learning.columns.names import Phrases
from schemafilter.learning.leaves.gathering import Leaves
from schemafilter.learning.leaves.leaf import SOURCES, Leaf
from schemafilter.learning.leaves.pieces import words_around
from schemafilter.learning.page_index import BIT, PageIndex, hashed_names, index_of, names_of
from schemafilter.learning.records.features import own_words, signed_log
from schemafilter.pages.nodes import OTHER, Node
from schemafilter.values.finding import KINDS, spans_in
from schemafilter.values.labels import LONGEST_LABEL

if TYPE_CHECKING:
    from schemafilter.plugin.parts import Feature

LEAF_KINDS = ("text", "link", "image")
EXAMPLES = 3
"""So many of a leaf's values show its form."""
LONGEST_READ = 300
"""Characters of a value."""
STEM = 4
"""Letters at either end of a word that are a feature of their own."""
NEAR = 6
"""In texts: how far apart an old and a new price may stand."""

_NOT_A_LETTER = re.compile(r"[\W_]+")
_SHAPES = ((re.compile(r"[^\W\d]+"), "a"), (re.compile(r"\d+"), "0"), (re.compile(r"(a\s?)+"), "a"))
_FIGURE = re.compile(r"\d+(?:[.,\s]\d+)*")
_ISO_DAY = re.compile(r"(\d{4})-\d\d-0?(\d+)")
_SCALARS = (
    "length", "word_count", "digits", "capitals", "capitalised", "ends_a_sentence", "opens_small",
    "ends_in_a_colon", "slashes", "is_absolute", "magnitude",
)  # fmt: skip
VALUE_MEASURES = (*_SCALARS, *(f"is_{kind}" for kind in KINDS))


class Said(NamedTuple):
    """The words around a leaf, by where they stand."""

    label: str
    after: str
    own: str
    """Its classes, its attribute's name or its key."""
    outer: str
    heading: str
    text: str
    """Its value if that is short, or for a link what the link says and its address."""


@dataclass(frozen=True)
class LeafTable:
    """All that the models need to know of one type's leaves. It holds no page."""

    is_list: bool
    words: Bags
    measures: Measures
    phrases: Phrases
    said: NDArray[np.int32]
    """For each leaf, the number of the phrase in each part of ``Said``."""
    agreeing: NDArray[np.int32]
    """Leaves that say the same have the same number."""
    spans: NDArray[np.int32]
    """Where each starts and ends in the fullest record, or -1."""
    topic: Bags
    """One bag, for the table as a whole."""


def measure_leaves(leaves: Leaves, features: Sequence[Feature]) -> LeafTable:
    """``features`` are the registered ones of fields."""
    said = [said_of(leaf) for leaf in leaves.all]
    numbers: dict[Hashable, int] = {}
    keys = ((leaf.kind, *map(_comparable, leaf.values[:EXAMPLES])) for leaf in leaves.all)
    agreeing = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)
    witnesses: dict[int, set[str]] = defaultdict(set)
    for leaf, group in zip(leaves.all, agreeing, strict=True):
        witnesses[group].add(_witness(leaf))
    rows = [
        _measures_of(leaf, leaves) | {f.name: f.measure(leaf) for f in features}
        for leaf in leaves.all
    ]
    spans = _spans(leaves)
    measures = _with_neighbours(_with_values(Measures.of(rows), leaves.all), agreeing, spans)
    bags = [
        _words_of(leaf, around, witnesses[group] - {_witness(leaf)})
        for leaf, around, group in zip(leaves.all, said, agreeing, strict=True)
    ]
    phrases = Phrases()
    places = np.array([list(map(phrases.number_of, around)) for around in said], np.int32)
    words = Bags.of(bags, measures.rows, measures.names)
    topic = Bags.of([set(_topic_of(leaves, said))])
    return LeafTable(leaves.is_list, words, measures, phrases, places, agreeing, spans, topic)


def said_of(leaf: Leaf) -> Said:
    value, (before, after) = leaf.instances[0], words_around(leaf)
    text = value.text if len(value.text) <= LONGEST_LABEL else ""
    if leaf.address:
        *above, key = leaf.address.replace(":", ".").split(".")
        return Said(key, after, " ".join((*above[-1:], key)), " ".join(above[:-1]), "", text)
    index, node = index_of(value.page), leaf.element
    start, end = index.span(value.nodes)
    first, last = index.span(next(iter(leaf.by_record)).nodes)
    before = " ".join(before.split()[-3:]) if words_in(before) else ""
    after = " ".join(after.split()[:2]) if words_in(after) else ""
    if value.attribute and leaf.kind == "text" and node.text:
        before = before or node.text[:LONGEST_LABEL]
    if (
        not before
        and start > first
        and len(previous := index.texts[start - 1].text) <= LONGEST_LABEL
    ):
        before = previous
    if not after and end < last and len(following := index.texts[end].text) <= LONGEST_LABEL:
        after = following
    if leaf.kind != "text":
        titles = (
            inner.get(name) or "" for inner in islice(node.walk(), 3) for name in ("title", "alt")
        )
        text = f"{node.text[:LONGEST_LABEL]} {' '.join(titles)[:LONGEST_LABEL]} {value.text[-40:]}"
    line = _own_elements(node, index)
    own = " ".join(
        (value.attribute or "", *map(names_of, (*line, *_icons_at(line[-1], leaf.node))))
    )
    heading = index.headings[start]
    outer = " ".join(index.outer_names(line[-1].parent)[:2])
    label = leaf.label or (before if leaf.whole or not leaf.header else "")
    label = f"{leaf.header} {label}".strip()
    return Said(label, after, own, outer, heading.text[:LONGEST_LABEL] if heading else "", text)


def _own_elements(node: Node, index: PageIndex) -> list[Node]:
    """An element, and those around it that hold nothing more."""
    line = [node]
    for above in islice(node.ancestors(), 3):
        if above.parent is None or index.size(above) > index.size(node):
            break
        line.append(above)
    return line


def _icons_at(element: Node, node: Node) -> list[Node]:
    siblings = element.parent.children[:8] if element.parent and not node.is_text else []
    before = siblings[: siblings.index(element)][-1:] if element in siblings else []
    return [icon for icon in (*before, *element.children[:1]) if not icon.text]


def _witness(leaf: Leaf) -> str:
    """What it shows of a value that this leaf has it too."""
    if leaf.address:
        source, _, path = leaf.address.partition(":")
        return (
            f"{source} {' '.join(path.split('.')[-2:]) if 'name' in path else path.split('.')[-1]}"
        )
    return leaf.instances[0].attribute or leaf.element.tag


@lru_cache(maxsize=1 << 14)
def _comparable(text: str) -> Hashable:
    """Most spellings of one text, amount or day are equal."""
    found = spans_in(text) if len(text) <= LONGEST_LABEL else {}
    if (0, len(text)) in found.get("date", ()):
        day = _ISO_DAY.match(text)
        return frozenset(map(int, day.groups() if day else re.findall(r"\d+", text)[:2]))
    if (0, len(text)) in (*found.get("price", ()), *found.get("number", ())):
        return _NOT_A_LETTER.sub("", re.sub(r"[.,]00?$", "", "".join(_FIGURE.findall(text))))
    return _NOT_A_LETTER.sub("", text[:LONGEST_READ].casefold())


def _words_of(leaf: Leaf, said: Said, witnesses: set[str]) -> set[int]:
    value, node = leaf.instances[0], leaf.element
    index = index_of(value.page)
    cut = leaf.way.find or ("cut" if leaf.whole else "")
    marks = (
        f"source {leaf.source} {cut} {value.attribute}",
        f"cut {cut} {leaf.way.match} {leaf.way.cut[-12:]}",
        f"tag {node.tag}",
        f"tags {node.parent and node.parent.tag} {node.tag}",
        f"key {leaf.address.partition(':')[0]} {said.label}" if leaf.address else "shown",
        f"disabled {node.get('disabled') is not None}",
        *(f"witness {witness}" for witness in sorted(witnesses)[:8]),
    )
    words = {*map(hash_of, marks)}
    for role, text, most in zip(Said._fields, said, (6, 3, 16, 16, 4, 0), strict=True):
        words.update(hashed(role, text, most))
    words.update(_stems(said.label), _stems(said.own), _stems(said.after))
    if leaf.whole:
        before, after = (words_in(side[:LONGEST_READ]) for side in words_around(leaf))
        words.update(hashed("context", " ".join((*before[-7:], *after[:3])), 10))
    if leaf.kind == "text":
        for text in dict.fromkeys((*leaf.values[:2], leaf.values[-1])):
            words.update(_value_words(text[:LONGEST_READ]))
    else:
        words.update(hashed("link", said.text, 14))
    if not leaf.address:
        words |= hashed_names("around", index.outer_names(node.parent)[2:])
        if node.tag == "a" or (node.parent and node.parent.tag == "a"):
            address = node.get("href") or (node.parent and node.parent.get("href")) or ""
            words.update(hashed("to", address.split("//")[-1].partition("/")[2] or address, 2))
        for inner in islice(node.walk(), 1, 6):
            words.update(hashed("inner", f"{inner.tag} {names_of(inner)}", 4))
    return words


@lru_cache(maxsize=1 << 14)
def _stems(text: str) -> tuple[int, ...]:
    """Wherever they stand, so that a class such as "postdate" teaches the label "Date"."""
    words = [word for word in words_in(text)[:10] if len(word) >= STEM]
    return tuple(hash_of(part) for w in words for part in (f"{w[: STEM + 1]}-", f"-{w[-STEM:]}"))


@lru_cache(maxsize=1 << 14)
def _value_words(text: str) -> tuple[int, ...]:
    shape = text[:LONGEST_LABEL]
    for pattern, sign in _SHAPES:
        shape = pattern.sub(sign, shape)
    said = hashed("value", text[:LONGEST_LABEL], 6)
    return hash_of(f"shape {shape[:10]}"), *hashed("first", text[:12], 1), *said


def _measures_of(leaf: Leaf, leaves: Leaves) -> dict[str, float | None]:
    record, (value, *_) = next(iter(leaf.by_record.items()))
    index, node, is_shown = index_of(value.page), leaf.element, not leaf.address
    start, end = index.span([value.nodes[0], leaf.by_record[record][-1].nodes[-1]])
    first, last = index.span(record.nodes)
    cells = list(islice(leaf.cells.values(), 30))
    heading = None if leaves.is_list or not is_shown else index.heading
    previous = index.texts[start - 1] if is_shown and start > first else None
    text = value.text.casefold()
    whole = leaf.whole and leaf.whole.by_record[record][0].text
    return {
        "source": SOURCES.index(leaf.source),
        "kind": LEAF_KINDS.index(leaf.kind),
        "is_list": leaves.is_list,
        "records": log1p(len(leaves.sample)),
        "filled": 2 * leaf.fill,
        "varies": 2 * len(set(cells)) / len(cells) if len(leaves.sample) > 1 else None,
        "is_many": leaf.is_many,
        "items": log1p(sum(map(len, cells)) / len(cells) - 1),
        "all_text": log1p(sum(len(text) for cell in cells for text in cell) / len(cells)),
        "share_kept": 2 * len(value.text) / len(whole) if whole else None,
        "found_as": KINDS.index(leaf.way.find) + 1 if leaf.way.find else 0,
        "texts": log1p(end - start),
        "linked_text": 2 * index.linked_chars(start, end) / (index.chars(start, end) or 1),
        "share_of_the_record": 4 * index.chars(start, end) / (index.chars(first, last) or 1),
        "texts_before": log1p(max(0, start - first)) if is_shown else None,
        "place": 4 * (start - first) / ((last - first) or 1) if is_shown else None,
        "from_the_heading": signed_log(start - index.start[heading]) if heading else None,
        "kin_of_the_heading": _kinship(node, heading, index) if heading else None,
        "in_the_title": 2 * len(text) / len(index.title) if text and text in index.title else 0,
        "look_alikes": log1p(
            index.looks[node.tag, node.roles]
            / (len(leaves.records.instances) if leaves.is_list else 1)
        ),
        "repeated_around": log1p(_repeats_around(node, index)) if heading else None,
        "of_another_item": leaf.node.get(OTHER) is not None,
        "in_main_part": 2 * index.furniture.worth(node),
        "labelled": bool(leaf.label) + 2 * bool(leaf.header),
        "is_label": leaf.is_label,
        "has_unit": bool(leaf.unit),
        "kin_of_the_label": _kinship(node, previous, index) if previous else None,
        "label_is_marked": previous.text.endswith((":", "："))
        + bool(index.within[previous] & (BIT["label"] | BIT["bold"]))
        if previous
        else None,
        "keys_deep": leaf.address.count("."),
        "is_struck": leaf.is_struck,
        "within": index.within.get(node, 0)
        | (index.within[index.texts[start]] if start < end else 0),
    }


def _repeats_around(node: Node, index: PageIndex) -> int:
    """How many like neighbours the block around a node has, as a teaser of another page does."""
    place, most = index.start[index.heading or node], 0
    for above in islice(node.ancestors(), 5):
        if above.parent is None or index.start[above] <= place < index.end[above]:
            break
        if index.end[above] - index.start[above] > 1:
            near = above.parent.children[:12]
            alike = sum(other.tag == above.tag and other.roles == above.roles for other in near)
            most = max(most, alike - 1)
    return most


def _kinship(node: Node, other: Node, index: PageIndex) -> float:
    """How many texts, on a log scale, the smallest element around both has."""
    place, above = index.start[other], node
    while above.parent and not index.start[above] <= place < index.end[above]:
        above = above.parent
    return log1p(index.end[above] - index.start[above])


def _with_values(measures: Measures, leaves: Sequence[Leaf]) -> Measures:
    """Add the mean measures of some values, and a column for each bit of ``within``."""
    examples = [leaf.values[:: len(leaf.values) // (EXAMPLES + 1) + 1] for leaf in leaves]
    counts = np.array(list(map(len, examples)))
    rows = np.array([_value_measures(text) for texts in examples for text in texts], np.float32)
    means = np.add.reduceat(rows, np.cumsum(counts) - counts) / counts[:, None]
    within = measures["within"].astype(np.int32)
    names = [name for name in measures.names if name != "within"]
    found = {f"in_{name}": (within & bit > 0).astype(np.float32) for name, bit in BIT.items()}
    return Measures(tuple(names), measures.ordered_as(names)).beside(
        dict(zip(VALUE_MEASURES, means.T, strict=True)) | found
    )


@lru_cache(maxsize=1 << 14)
def _value_measures(whole: str) -> tuple[float, ...]:
    text = whole[:LONGEST_READ] or " "
    words, found = text.split() or [""], spans_in(text) if len(whole) <= LONGEST_READ else {}
    figure = _FIGURE.search(text[:LONGEST_LABEL])
    digits = re.sub(r"\D", "", re.sub(r"[.,]\d\d?$", "", figure[0])) if figure else ""
    return (
        log1p(len(whole)),
        log1p(len(words)),
        2 * sum(map(str.isdigit, text)) / len(text),
        2 * sum(map(str.isupper, text)) / len(text),
        2 * sum(word[:1].isupper() for word in words) / len(words),
        whole.endswith((".", "…", "。", "!", "?")),
        text[0].islower(),
        whole.endswith((":", "：")),
        log1p(text.count("/")),
        text.startswith(("http", "//")),
        log1p(int(digits[:15] or 0)) / 2,
        *(2 * sum(b - a for a, b in found.get(kind, ())[:1]) / len(text) for kind in KINDS),
    )


def _spans(leaves: Leaves) -> NDArray[np.int32]:
    held = Counter(
        record for leaf in leaves.all for record in leaves.sample if record in leaf.by_record
    )
    fullest = max(leaves.sample, key=held.__getitem__)
    index, spans = index_of(fullest.page), []
    for leaf in leaves.all:
        found = None if leaf.address else leaf.by_record.get(fullest)
        spans.append(index.span([found[0].nodes[0], found[-1].nodes[-1]]) if found else (-1, -1))
    return np.array(spans, np.int32)


def _with_neighbours(
    measures: Measures, agreeing: NDArray[np.int32], spans: NDArray[np.int32]
) -> Measures:
    """Add how a leaf stands among the others: which date it is, or if it is the lower price."""
    place, is_fact = spans[:, 0], measures["source"] == SOURCES.index("fact")
    is_below = ~(measures["from_the_heading"] < 0) & (place >= 0)
    found = {
        "agreeing": np.log1p(np.bincount(agreeing)[agreeing] - 1),
        "agreeing_facts": np.log1p(np.bincount(agreeing, is_fact)[agreeing]),
        "turn_of_its_kind": np.full(len(place), np.nan),
        "against_near_prices": np.full(len(place), np.nan),
    }
    for kind in ("number", "phone", "time", "date", "price"):
        alike = (measures[f"is_{kind}"] > 1.5) & is_below
        turns = np.searchsorted(np.unique(place[alike]), place[alike])
        found["turn_of_its_kind"][alike] = 1 + np.log1p(turns)
    prices = np.flatnonzero((measures["is_price"] > 1.5) & (place >= 0))
    prices = prices[np.argsort(place[prices], kind="stable")]
    size, starts = measures["magnitude"][prices], place[prices]
    for at, leaf in enumerate(prices):
        near = size[
            np.searchsorted(starts, starts[at] - NEAR) : np.searchsorted(starts, starts[at] + NEAR)
        ]
        found["against_near_prices"][leaf] = (
            2 + int(size[at] > near.min()) - int(size[at] < near.max())
        )
    return measures.beside(found)


def _topic_of(leaves: Leaves, said: Sequence[Said]) -> Iterator[int]:
    first = leaves.sample[0]
    yield hash_of(f"is a list {leaves.is_list}")
    yield from own_words(first.page) if first.page else ()
    for leaf, around in zip(leaves.all, said, strict=True):
        if leaves.is_list and leaf.fill > 0.5:
            yield from hashed("part", around.own)
            yield hash_of(f"kind {leaf.kind} {leaf.way.find}")
        if leaf.label or leaf.header or (leaves.is_list and leaf.is_constant):
            yield from hashed("has", leaf.label or leaf.header or around.text, 3)
    if not leaves.is_list:
        headings = {heading.text for heading in index_of(first.page).headings if heading}
        yield from (word for text in headings if len(text) < 24 for word in hashed("has", text))
