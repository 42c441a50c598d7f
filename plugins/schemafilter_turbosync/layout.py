"""Lays the sampled records of all sources end to end, so that a value is a span of words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from schemafilter import Corpus, Rule, Spans, Split, ValueKind
from schemafilter_turbosync.brackets import aside_in, has_asides
from schemafilter_turbosync.datatypes import NAMES, typed_runs
from schemafilter_turbosync.labels import inner_labels, leading_labels

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]

MOST_WORDS = 60
"""Longer values are prose. Their start is enough to match them."""
UNCROWDED = 7
"""This many fields in a source are no crowd."""
CONSTANT = 0.8
"""The share of equal values from which a field says nothing of its own."""
KNOWN_SEAM = 8.0
"""Nats for cutting before a label that starts a field elsewhere."""
SEAM = 3.0
"""Nats for cutting before any other label, or at a bar."""
TYPE_SEAM = 2.0
"""Nats for cutting before a date, price or such."""
TORN_LABEL = -8.0
"""Nats for cutting a label off its value."""


@dataclass(frozen=True)
class GivenField:
    """A field as it was given, with one text per record."""

    name: str
    texts: Sequence[str]
    label: str = ""
    can_change: bool = True
    """Lists, links and prose are matched, but neither split nor merged."""
    is_text: bool = True
    """It is no list and no link."""
    is_cut: bool = False
    """It was cut from a longer string, record by record."""


@dataclass(frozen=True)
class Table:
    name: str
    fields: Sequence[GivenField]
    trusted: bool = False


class Piece(NamedTuple):
    """A field while it is being recut: one span per record, which may be empty."""

    starts: Ints
    ends: Ints
    first: int
    last: int
    """The given fields that it starts and ends in."""

    @property
    def spans(self) -> Spans:
        filled = self.ends > self.starts
        return Spans(self.starts[filled], self.ends[filled])


class Layout:
    def __init__(
        self, tables: Sequence[Table], rules: Sequence[Rule] = (), kinds: Sequence[ValueKind] = ()
    ) -> None:
        self.tables = tables
        self.words: list[str] = []
        self.given: list[list[Piece]] = []
        self.regions: list[range] = []
        self._marks: list[str] = []
        self._spaced: list[str] = []
        self._asides: set[int] = set()
        for table in tables:
            self._add(table, rules)
        self.separator = np.unique(["", *self._marks], return_inverse=True)[1][1:]
        """0 for a word, and a number of its own for each separator."""
        self.seams = SEAM * (np.array(["", *self._marks]) == "|")
        """Nats for a cut before each word, whatever the fields on either side."""
        self.seams[sorted(self._asides)] += SEAM
        self.type_ends, self.types = typed_runs(self.words, kinds)
        (typed,) = ((self.types > 0) & (self.types < len(NAMES))).nonzero()
        self.seams[typed] += TYPE_SEAM
        cells = joined([piece.spans for pieces in self.given for piece in pieces])
        self.corpus = Corpus(self.words, cells, self._find_labels())
        self.given_seams = self.seams.copy()
        self.seams[cells.starts] = 0  # Cutting at a given boundary is no news.

    def text(self, start: int, end: int) -> str:
        return "".join(self._spaced[start:end]).strip()

    def bare(self, start: int, end: int) -> str:
        """Return a span's text, without the brackets if it is an aside."""
        text = self.text(start, end)
        return text[1:-1] if start in self._asides and text.endswith((")", "]")) else text

    def texts(self, spans: Spans | Piece) -> list[str]:
        return list(map(self.text, spans.starts.tolist(), spans.ends.tolist()))

    def values(self, piece: Piece) -> Spans:
        """Return a piece's spans without their labels."""
        starts, ends = piece.spans
        after = self.corpus.label_ends[starts]
        return Spans(np.where(after < ends, after, starts), ends)

    def label(self, piece: Piece) -> str:
        """Return the label that most of a piece's values start with, or ""."""
        labels = Counter(self.texts(Spans(piece.spans.starts, self.values(piece).starts)))
        return next((text for text, count in labels.items() if 2 * count > labels.total()), "")

    def typed_share(self, piece: Piece) -> float:
        """Return the share of values that are a whole date, price or such. A year is too plain."""
        starts, ends = self.values(piece)
        typed = (self.type_ends[starts] == ends) & (self.types[starts] < len(NAMES))
        return int(typed.sum()) / max(len(typed), 1)

    def is_constant(self, piece: Piece) -> bool:
        """Whether a piece says the same word or two in nearly every record."""
        values = self.values(piece)
        enough = max(3, CONSTANT * len(values.starts))
        if np.count_nonzero(values.ends - values.starts <= 2) < enough:
            return False
        return max(Counter(self.texts(values)).values()) >= enough

    def dangling_share(self, left: Piece, right: Piece) -> float:
        """Return the share of records with a separator left hanging between two neighbours."""
        both = (left.ends > left.starts) & (right.ends > right.starts)
        marks = self.separator[left.ends[both] - 1] + self.separator[right.starts[both]]
        return np.count_nonzero(marks) / len(both)

    def wholes(self, source: int, pieces: Sequence[Piece]) -> Iterator[tuple[int, int, Piece]]:
        """Yield what may be recut: a place, how many pieces from there on, and their join."""
        fields = self.tables[source].fields
        free = [fields[piece.first].can_change and len(piece.spans.starts) > 0 for piece in pieces]
        for at, piece in enumerate(pieces):
            if free[at]:
                yield at, 1, piece
                after = pieces[min(at + 1, len(pieces) - 1)]
                if piece.last < after.first and free[at + 1] and not fields[after.first].label:
                    yield at, 2, Piece(piece.starts, after.ends, piece.first, after.last)

    def _add(self, table: Table, rules: Sequence[Rule]) -> None:
        begin = len(self.words)
        bounds = [begin]
        others = [field.texts for peer in self.tables if peer is not table for field in peer.fields]
        if crowding(len(table.fields)) > 1:
            others = []  # Among so many fields, some have an aside's form by chance.
        habits = [
            field.can_change and not table.trusted and has_asides(field.texts, others, rules)
            for field in table.fields
        ]
        for record in zip(*(field.texts for field in table.fields), strict=True):
            for text, habit in zip(record, habits, strict=True):
                end, (opens, closes) = -1, aside_in(text) if habit else (-1, -1)
                for word in Split.words(text)[:MOST_WORDS]:
                    if word.start == opens:
                        self._asides.add(len(self.words))
                    # The models see an aside without its brackets, as its peers have it.
                    bare = word.text[:-1] if word.end == closes else word.text
                    self.words.append(bare[1:] if word.start == opens else bare)
                    self._marks.append(word.text if word.is_separator else "")
                    self._spaced.append(word.text if word.start == end else f" {word.text}")
                    end = word.end
                bounds.append(len(self.words))
        edges, width = np.array(bounds), len(table.fields)
        self.given.append(
            [Piece(edges[i:-1:width], edges[i + 1 :: width], i, i) for i in range(width)]
        )
        self.regions.append(range(begin, len(self.words)))

    def _find_labels(self) -> Ints:
        ends = np.arange(len(self.words))
        columns = [
            {start: self.words[start:end] for start, end in np.transpose(piece.spans).tolist()}
            for pieces in self.given
            for piece in pieces
        ]
        leading = leading_labels([list(cells.values()) for cells in columns])
        known = set(leading) - {()}
        for cells, lead in zip(columns, leading, strict=True):
            labels = inner_labels(list(cells.values()), known) | ({lead} - {()})
            for label in sorted(labels, key=lambda label: (len(label), label)):
                for start, cell in cells.items():
                    for at, word in enumerate(cell, start):
                        end = at + len(label)
                        if word == label[0] and tuple(cell[at - start : end - start]) == label:
                            ends[at] = end
                            self.seams[at + 1 : end + 1] = TORN_LABEL
                            sure = label in known and label[-1].endswith(":")
                            self.seams[at] = KNOWN_SEAM if sure else SEAM
        return ends


def crowding(fields: int) -> float:
    """Return 0 for a tidy table, and about 2 for the many fields of a whole page."""
    return float(np.log(max(fields / UNCROWDED, 1)))


def joined(spans: Sequence[Spans]) -> Spans:
    none = np.zeros(0, dtype=np.intp)
    starts = np.concatenate([none, *(part.starts for part in spans)])
    return Spans(starts, np.concatenate([none, *(part.ends for part in spans)]))


def positions(starts: Ints, ends: Ints) -> Ints:
    """Return ``range(start, end)`` for each pair, end to end."""
    sizes = ends - starts
    return np.asarray(np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes))
