"""The fields that a string may hold, as references, rules and other sources show them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from schemafilter import DATA_TYPES, Rule, Segment, Source, SourceField, ValueKind
from schemafilter_turbosync.columns import unused
from schemafilter_turbosync.datatypes import type_of
from schemafilter_turbosync.names import column_name
from schemafilter_turbosync.rounds import Turbo
from schemafilter_turbosync.segment_model import KnownField

MOST_PEER_FIELDS = 12
"""A source with more fields than this is cut up finely already, and gets no help from peers."""
FEW_FIELDS = 3
LONGEST_STRING = 150
"""Characters. In a source with more than a few fields, a longer text is prose: its dates and names
are no fields, however like those of peers they look."""
USUAL = 0.3
"""The share of the other sources that must have a field. A rarer one may be a bad cut."""
MOST_VALUES = 2000
TYPED = 0.25
"""A field expects a data type that this share of its values has."""
LONGEST_VALUE = 400
"""Characters. A field of longer values is prose, and any text would fit it."""
_ANY_TEXT = "qzx vkq jxz 71 wqk"
_CLAUSE = re.compile(r"(?:[^,;|•，；、]|(?<=\d),(?=\d))+")


class KnownFields:
    def __init__(
        self, turbo: Turbo, references: Sequence[Source], kinds: Sequence[ValueKind]
    ) -> None:
        self._turbo, self._kinds = turbo, kinds
        self._places = {place: field for field, place in turbo.described().items()}
        values: dict[str, list[str]] = {}
        labels: dict[str, list[str]] = {}
        for reference in references:
            for child in (
                child for child in reference.root.children if child.name and child.values
            ):
                values.setdefault(child.name or "", []).extend(child.values)
                labels.setdefault(child.name or "", []).append(
                    reference.labels.get(child.name or "", "")
                )
        self._trusted = {
            name: self._field(name, some, labels[name], True) for name, some in values.items()
        }

    def beside(self, source: int, given: int) -> list[KnownField]:
        """Return the fields that a given field may hold: those that its source has nowhere else."""
        turbo = self._turbo
        table = turbo.layout.tables[source]
        known, held = dict(self._trusted), set()
        others = max(len(turbo.layout.tables) - 1, 1)
        # A source with several fields of its own is not cut up on the word of one other source.
        fewest = max(USUAL * others, min(others, 2) if len(table.fields) > FEW_FIELDS else 1)
        sizes = [len(text) for text in table.fields[given].texts if text]
        is_prose = len(table.fields) > FEW_FIELDS and fmean(sizes) > LONGEST_STRING
        for shared in sorted(turbo.fields, key=len, reverse=True):
            found = (self._described(at, piece) for at, piece in shared.items() if at != source)
            peers = list(filter(None, found))
            names = {peer.name for peer in peers if peer.trusted}
            is_usual = len(peers) >= fewest and not is_prose
            if source in shared and not shared[source].first <= given <= shared[source].last:
                held |= names
            elif is_usual and not names and max(len(table.fields), len(known)) <= MOST_PEER_FIELDS:
                name = unused(column_name(peers), known)
                values = [value for peer in peers for value in peer.values]
                known[name] = self._field(name, values, [peer.label for peer in peers], False)
        for rule in turbo.rules:
            rest = (field for field in table.fields if field is not table.fields[given])
            if any(_is_met(rule, other.texts) for other in rest):
                held.add(rule.name)
            elif ruled := _ruled(rule, table.fields[given].texts, known.get(rule.name)):
                known[rule.name] = ruled
        return [
            field for name, field in known.items() if name not in held and _can_be_a_part(field)
        ]

    def _described(self, source: int, piece: object) -> SourceField | None:
        pieces = self._turbo.decodings[source].pieces
        return next(
            (
                self._places.get((source, at))
                for at, candidate in enumerate(pieces)
                if candidate is piece
            ),
            None,
        )

    def _field(
        self, name: str, values: Sequence[str], labels: Sequence[str], is_trusted: bool
    ) -> KnownField:
        values = values[:: -(-len(values) // MOST_VALUES)]
        some = values[:: -(-len(values) // 50)]
        types = Counter(map(type_of, some))
        patterns = [DATA_TYPES[name] for name in types if name and types[name] >= TYPED * len(some)]
        patterns += [
            kind.pattern for kind in self._kinds if fmean(map(kind.matches, some)) >= TYPED
        ]
        return KnownField(name, values, "|".join(patterns), tuple(filter(None, labels)), is_trusted)


def _can_be_a_part(field: KnownField) -> bool:
    return fmean(map(len, field.values[:50])) <= LONGEST_VALUE


def _is_met(rule: Rule, texts: Sequence[str]) -> bool:
    met = [rule.label_in(text) is not None for text in texts if text]
    return rule.label_in(_ANY_TEXT) is None and 2 * sum(met) > len(met)


def _ruled(rule: Rule, texts: Sequence[str], known: KnownField | None) -> KnownField | None:
    """Train a rule's field on what the rule finds in the strings, so that near misses fit too.

    A rule that any text meets is known only by its label, and its value ends at a separator.
    """
    is_open = rule.label_in(_ANY_TEXT) is not None
    pattern = Segment.whole_words(rule.pattern.pattern)
    stretches = [clause for text in texts for clause in _CLAUSE.findall(text)] if is_open else texts
    values, labels = list(known.values if known else ()), set(known.labels if known else ())
    for text in stretches:
        for found in pattern.finditer(text.strip()):
            label = (found[1] or "").strip()
            if (value := found[0].removeprefix(label).strip()) and (label or not is_open):
                values.append(value)
                labels.add(label)
    regex = "" if is_open else rule.pattern.pattern
    return (
        KnownField(rule.name, values, regex, tuple(sorted(labels - {""})), True) if values else None
    )
