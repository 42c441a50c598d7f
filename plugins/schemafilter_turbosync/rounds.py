"""The turbo loop (the paper's Figure 11): models and segmentations refine each other."""

from __future__ import annotations

import logging
from collections.abc import Callable, Hashable, Sequence

from schemafilter import Rule, SourceField, Spans
from schemafilter_turbosync.decoder import ColumnSearch, Decoding
from schemafilter_turbosync.layout import Layout, Piece, joined
from schemafilter_turbosync.matchers import turbo_match
from schemafilter_turbosync.models import FitAll
from schemafilter_turbosync.prices import PricedField, price_roles
from schemafilter_turbosync.rules import RuleTest
from schemafilter_turbosync.scoring import Judge

log = logging.getLogger("schemafilter")

ROUNDS = 5
"""Nearly every run settles in three."""
REFERENCE_WEIGHT = 2
"""A reference's word counts for this many peers'."""
FEW_SOURCES = 4
"""Up to this many, no majority settles a disagreement, and it matters who yields first."""
MOST_PEERS = 12
"""A field is learnt from this many sources at most, so that time grows linearly with sources."""
MOST_FIELDS = 40
"""A source is judged against this many shared fields at most, the commonest first."""

SharedField = dict[int, Piece]
"""By source, its piece of the field."""


class Turbo:
    def __init__(self, layout: Layout, fit: FitAll, rules: Sequence[Rule] = ()) -> None:
        self.layout, self.rules = layout, rules
        self._fit = fit
        self.decodings = [Decoding(given, [None] * len(given), ()) for given in layout.given]
        self.fields: list[SharedField] = []
        self._weights = [REFERENCE_WEIGHT if table.trusted else 1 for table in layout.tables]
        self._outlines: set[Hashable] = set()
        self._tests = [RuleTest(layout, rule) for rule in rules]

    def run(
        self, rounds: int = ROUNDS, search: Callable[[Turbo, int], Decoding] | None = None
    ) -> None:
        sources = [at for at, table in enumerate(self.layout.tables) if not table.trusted]
        sources = [at for at in sources if self.layout.regions[at]]
        for number in range(1, rounds + 1):
            self._regroup()
            if number == 1 and 1 < len(sources) <= FEW_SOURCES:
                sources.sort(key=self._soundness)
            changed = sum(self._refine(source, search or Turbo.decode) for source in sources)
            log.info("round %d: %d of %d sources changed", number, changed, len(sources))
            if not changed:
                break

    def described(self) -> dict[SourceField, tuple[int, int]]:
        """Return the fields as matchers see them, each with its source and its place there."""
        layout, found = self.layout, {}
        shared = [field for field in self.fields if len(field) > 1]
        models = {id(piece): at for at, field in enumerate(shared) for piece in field.values()}
        for source, table in enumerate(layout.tables):
            pieces = self.decodings[source].pieces
            roles = price_roles([self._priced(source, piece) for piece in pieces])
            for at, piece in enumerate(pieces):
                given = table.fields[piece.first]
                leads = bool((piece.starts == layout.given[source][piece.first].starts).all())
                field = SourceField(
                    table.name,
                    given.name if leads else "",
                    list(map(layout.bare, *(edges.tolist() for edges in layout.values(piece)))),
                    layout.label(piece) or (given.label if leads else ""),
                    table.trusted,
                    models.get(id(piece)),
                    fill=len(piece.spans.starts) / len(piece.starts),
                    role=roles[at],
                    is_recut=given.is_cut or piece is not layout.given[source][piece.first],
                )
                if field.values:
                    found[field] = source, at
        return found

    def _priced(self, source: int, piece: Piece) -> PricedField:
        given = self.layout.tables[source].fields[piece.first]
        is_whole = piece is self.layout.given[source][piece.first]
        return PricedField(f"{given.name} {given.label}" * is_whole, self.layout.texts(piece))

    def decode(self, source: int) -> Decoding:
        """Judge a source by the other sources alone: its own model would confirm its errors."""
        return ColumnSearch(self.layout, source, self.judge(source, self.fields)).decode()

    def judge(self, source: int, fields: Sequence[SharedField]) -> Judge:
        others = sum(self._weights) - self._weights[source]
        fields = fields[:MOST_FIELDS]
        support = [
            min(sum(self._weights[at] for at in field) / max(others, 1), 1) for field in fields
        ]
        examples = [self._examples(field, source) for field in fields]
        model = self._fit(examples, self.layout.regions[source])
        rules = {}
        for test in self._tests:
            # A rule joins the field whose values meet it, or else is a field of its own.
            free = (at for at in range(len(examples)) if at not in rules)
            row = next((at for at in free if (test(examples[at]) > 0).mean() > 0.5), len(support))
            support[row : row + 1] = [1.0]
            rules[row] = test
        return Judge(model, support, others, rules)

    def _examples(self, field: SharedField, source: int) -> Spans:
        tables = self.layout.tables
        nearest = sorted(
            field, key=lambda at: (not tables[at].trusted, (at - source) % len(tables))
        )
        return joined([field[at].spans for at in nearest[:MOST_PEERS]])

    def _regroup(self) -> None:
        """Segmentation to model: pool the columns that hold the same field."""
        places = self.described()
        self.fields = [
            {
                source: self.decodings[source].pieces[at]
                for source, at in map(places.__getitem__, group)
            }
            for group in turbo_match(list(places))
        ]

    def _soundness(self, source: int) -> float:
        """Of two sources that disagree, the one with more to gain is likelier wrong."""
        others = [
            {at: piece for at, piece in field.items() if at != source} for field in self.fields
        ]
        judge = self.judge(source, list(filter(None, others)))
        return -sum(move.gain for move in ColumnSearch(self.layout, source, judge).decode().moves)

    def _refine(self, source: int, search: Callable[[Turbo, int], Decoding]) -> bool:
        """Return whether the source came out in a way that it has not before."""
        for field in self.fields:
            field.pop(source, None)
        self.fields = fields = sorted(filter(None, self.fields), key=len, reverse=True)
        self._outlines.add(_outline(source, self.decodings[source]))
        self.decodings[source] = after = search(self, source)
        shared = min(len(fields), MOST_FIELDS)
        for piece, chosen in zip(after.pieces, after.fields, strict=True):
            if chosen is not None and chosen < shared and len(piece.spans.starts):
                fields[chosen][source] = piece
            elif len(piece.spans.starts):
                fields.append({source: piece})
        return _outline(source, after) not in self._outlines


def _outline(source: int, decoding: Decoding) -> Hashable:
    return source, *((piece.first, piece.last) for piece in decoding.pieces)
