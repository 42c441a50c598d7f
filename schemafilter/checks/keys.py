"""Finds the fields that tell which record of one run is which of another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from schemafilter.checks.stored import Hashes, StoredRun
from schemafilter.classify.field_profile import kind_of_text
from schemafilter.tables.flat import as_shown
from schemafilter.values.vocabulary import plain_words

Rows = NDArray[np.intp]

UNIQUE = 0.9
"""A key tells this share of the records apart. The rest may lack it, or share it."""
LONGEST_KEY = 4
BEAM = 3
"""A combination grows from this many of the shorter ones, those with the most values."""

_IDENTIFIER = re.compile(r"\b(?:id|uuid|key|sku|code|isbn|ean|gtin|upc|asin|vin|zip|no|nr|number)$")
_COUNT = re.compile(r"[-+(]?\d+(?:[., ]\d+)*(?: ?[^\s\d]+)?")
"""Perhaps with its unit, as in "12 reviews"."""
_CHANGING = ("price", "number", "rating", "availability")
"""These are what a diff is about, so they name no record however unique they are."""
_MIX = 0x5851F42D4C957F2D


class Pairing(NamedTuple):
    """The rows of two runs that a key takes for the same records."""

    key: tuple[str, ...]
    old: Rows
    new: Rows
    unique: float
    """The share of the different records that the key tells apart, in the run where it is least."""
    values: int


class Runs:
    """Two runs. A row that is a copy of an earlier one counts only as one more of the same."""

    def __init__(self, old: StoredRun, new: StoredRun) -> None:
        self.old, self.new = old, new
        self.fields = list(new.samples | old.samples)
        self._wholes = [_hashes(run, self.fields) for run in (old, new)]
        self._firsts = {
            run: np.unique(whole, return_index=True)[1]
            for run, whole in zip((old, new), self._wholes, strict=True)
        }

    def equal_rows(self) -> tuple[Rows, Rows]:
        """Pair the rows that are written alike, each copy with a copy."""
        old, new = map(_copies_numbered, self._wholes)
        return np.intersect1d(old, new, assume_unique=True, return_indices=True)[1:]

    def paired_by(self, key: tuple[str, ...]) -> Pairing:
        """Pair the rows whose key no other row of their run has."""
        (old, old_keys, values), (new, new_keys, _) = (self._keyed(r, key) for r in self._firsts)
        _, ours, theirs = np.intersect1d(old_keys, new_keys, True, return_indices=True)
        sizes = zip((old, new), self._firsts.values(), strict=True)
        unique = min((len(rows) / len(firsts) for rows, firsts in sizes if len(firsts)), default=1)
        return Pairing(key, old[ours], new[theirs], unique, values)

    def lack_key(self, run: StoredRun, key: Sequence[str]) -> NDArray[np.bool_]:
        """Mark the rows whose key is empty, or is another record's too."""
        return ~np.isin(_hashes(run, key), self._keyed(run, key)[1])

    def _keyed(self, run: StoredRun, key: Sequence[str]) -> tuple[Rows, Hashes, int]:
        """The rows that have a key of their own, those keys, and the number of all keys."""
        firsts = self._firsts[run]
        keys, places, counts = np.unique(_hashes(run, key)[firsts], True, return_counts=True)
        is_own = (counts == 1) & (keys != 0)
        return firsts[places[is_own]], keys[is_own], len(keys)

    def find_key(self) -> Pairing | None:
        """Of the sound keys, take the one that makes the difference smallest.

        A link or an identifier goes before any other, unless it does not last: it may hold a
        session's number. A title may pair two different things, so it needs more to speak for it.
        """
        roles = {field: self._role(field) for field in self.fields}
        best: dict[bool, tuple[float, Pairing]] = {}
        for pairing in self._sound_keys([field for field in roles if roles[field]]):
            is_named = any(roles[field] == "identifier" for field in pairing.key)
            if (kept := self._kept(pairing, roles)) > best.get(is_named, (-1,))[0]:
                best[is_named] = kept, pairing
        if len(best) < 2:
            return next((pairing for _, pairing in best.values()), None)
        named, other = best[True][1], best[False][1]
        return other if self._pairs_most(other) and len(other.old) > 2 * len(named.old) else named

    def _sound_keys(self, fields: Sequence[str]) -> Iterator[Pairing]:
        """Single fields first, and combinations only while no key has settled the matter."""
        keys: list[tuple[str, ...]] = [(field,) for field in fields]
        for _ in range(LONGEST_KEY):
            values, is_settled = {}, False
            for pairing in map(self.paired_by, keys):
                if pairing.unique >= UNIQUE:
                    yield pairing
                if pairing.unique < 1:
                    values[pairing.key] = pairing.values
                is_settled |= pairing.unique == 1 and self._pairs_most(pairing)
            stems = [] if is_settled else sorted(values, key=lambda key: -values[key])[:BEAM]
            fields = [field for field in fields if any(field in key for key in values)]
            grown = (
                tuple(f for f in fields if f in (*stem, add)) for stem in stems for add in fields
            )
            keys = [key for key in dict.fromkeys(grown) if key not in values]

    def _pairs_most(self, pairing: Pairing) -> bool:
        return 2 * len(pairing.old) > min(map(len, self._firsts.values()))

    def _kept(self, pairing: Pairing, roles: Mapping[str, str]) -> float:
        """How many cells are the same in the paired rows. A row's number counts half."""
        kept = 0.0
        for field, role in roles.items():
            same = self.old.hashes(field)[pairing.old] == self.new.hashes(field)[pairing.new]
            kept += np.count_nonzero(same) / (2 if role == "counter" else 1)
        return kept

    def _role(self, field: str) -> str:
        """Return "identifier", "counter", "text", or "" for a field that cannot be in a key."""
        values = self.old.samples.get(field) and self.new.samples.get(field)
        if not values or isinstance(values[0], list | dict):
            return ""
        texts = list(map(as_shown, values))
        [(kind, _)] = Counter(map(_kind, texts)).most_common(1)
        if _IDENTIFIER.search(plain_words(field)) or kind in ("link", "code", "email"):
            # The numbers 1, 2, 3 may only count the rows.
            return "counter" if texts == [str(n + 1) for n in range(len(texts))] else "identifier"
        return "" if kind in _CHANGING else "text"


def _kind(text: str) -> str:
    """Digits are a code if they are too many for a count, or start with a zero."""
    if text.isdigit() and (len(text) > 7 or text.startswith("00")):
        return "code"
    kind = kind_of_text(text)
    return "number" if kind in ("", "code") and _COUNT.fullmatch(text) else kind


def _hashes(run: StoredRun, fields: Sequence[str]) -> Hashes:
    """One hash for each row's values in these fields. It is 0 if they are all empty."""
    mixed = np.zeros(run.count, np.int64)
    for field in fields:
        mixed = mixed * _MIX + run.hashes(field)
    return mixed


def _copies_numbered(hashes: Hashes) -> Hashes:
    """Add 0 to the first of some equal hashes, 1 to the second, and so on."""
    order = np.argsort(hashes, kind="stable")
    ranked, numbered = hashes[order], hashes.copy()
    numbered[order] += np.arange(len(hashes)) - np.searchsorted(ranked, ranked)
    return numbered
