"""Learns from an example the cut, or the join, that no leaf has yet."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from schemafilter.learning.examples.agreement import letters
from schemafilter.learning.leaves.gathering import Leaves
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.leaves.pieces import cut_leaf
from schemafilter.schema.types import Instance
from schemafilter.wrapper.model import Selector

MOST_TEXTS = 3
"""So many of the texts that hold a value are cut, the shortest first."""
MOST_PARTS = 5

_NUMBER = r"\d+(?:[.,]\d+)*"
_TOKEN = re.compile(rf"{_NUMBER}|[^\W\d]+|\s+|.")


def leaves_for(cell: str, record: Instance, leaves: Leaves) -> Iterator[Leaf]:
    """Yield new leaves that have the value in this record. The model says which holds in others."""
    value = re.compile(r"\s*".join(map(re.escape, cell.split())), re.IGNORECASE)
    texts = [leaf for leaf in leaves.all if record in leaf.cells and leaf.kind == "text"]
    texts = [leaf for leaf in texts if not (leaf.whole or leaf.is_many)]
    holders = [(leaf.by_record[record][0].text, leaf) for leaf in texts]
    places = [(found, leaf) for text, leaf in holders if (found := _whole_in(value, text))]
    for found, leaf in sorted(places, key=lambda place: len(place[0].string))[:MOST_TEXTS]:
        for pattern in _patterns(
            found.string[: found.start()], found[0], found.string[found.end() :]
        ):
            piece = cut_leaf(leaf, Selector(cut=pattern), leaves.sample)
            if piece and piece.cells.get(record) == (found[0],):
                yield piece
    if not places and (joined := _joined(cell, record, texts, leaves.sample)):
        yield joined


def _whole_in(value: re.Pattern[str], text: str) -> re.Match[str] | None:
    """No cut goes through a number."""
    edges = {
        edge
        for token in _TOKEN.finditer(text)
        if token[0][0].isdigit()
        for edge in range(token.start() + 1, token.end())
    }
    return next((found for found in value.finditer(text) if edges.isdisjoint(found.span())), None)


def _patterns(before: str, value: str, after: str) -> Iterator[str]:
    """By what stands on either side, by the value's own shape, or by both."""
    lefts, rights = _TOKEN.findall(before), _TOKEN.findall(after)
    openings = [_like(lefts[-count:]) for count in (2, 4, 1) if lefts[-count:]] or ["^"]
    openings += [f"^{_shape(lefts)}", f"^.*{_like(lefts[-2:])}"] * bool(lefts)
    closings = [f"(?:{_like(rights[:count])}|$)" for count in (2, 1, 4) if rights] or ["$"]
    closings += [f"{_shape(rights)}$"] * bool(rights)
    shape = _shape(_TOKEN.findall(value))
    found = [f"{opening}(.+?){closing}" for opening in openings for closing in closings]
    found += [f"{opening}({shape})" for opening in openings]
    found += [f"({shape}){closing}" for closing in closings]
    yield from dict.fromkeys([*found, f"({_like(_TOKEN.findall(value))})", f"({shape})"])


def _like(tokens: Sequence[str]) -> str:
    """The same words, with any numbers."""
    return "".join(
        _NUMBER if t[0].isdigit() else r"\s+" if t.isspace() else re.escape(t) for t in tokens
    )


def _shape(tokens: Sequence[str]) -> str:
    """Any words and numbers, with the same signs between them."""
    return "".join(r"[^\W\d]+" if token[0].isalpha() else _like([token]) for token in tokens[:30])


def _joined(
    cell: str, record: Instance, texts: Sequence[Leaf], sample: Sequence[Instance]
) -> Leaf | None:
    """The leaf that puts several elements' texts in a row, as for a day and its distant month."""
    rest, parts = letters(cell), list[Leaf]()
    said = {
        letters(leaf.cells[record][0]): leaf
        for leaf in texts
        if record in leaf.anchors
        and not leaf.way.lines
        and not leaf.way.attribute
        and not leaf.prefix
    }
    while rest and len(parts) < MOST_PARTS:
        if not (
            opening := max((text for text in said if rest.startswith(text)), key=len, default="")
        ):
            return None
        parts.append(said[opening])
        rest = rest[len(opening) :]
    if rest or len(parts) < 2:
        return None
    first, second = (part.cells[record][0] for part in parts[:2])
    joint = cell.removeprefix(first).partition(second)[0] if cell.startswith(first) else " "
    by_record = {}
    for other in sample:
        if values := [part.by_record[other][0] for part in parts if other in part.by_record]:
            text = (joint or " ").join(value.text for value in values)
            by_record[other] = [Instance(other.page, values[0].nodes, other, text=text)]
    leaf = Leaf.of(by_record, len(sample), "element")
    leaf.parts, leaf.way = parts, Selector(join=joint or " ")
    return leaf
