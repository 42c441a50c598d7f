"""One score for a leaf and a name: the words shortlist the leaves, and the trees weigh those."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import log1p

import numpy as np
from numpy.typing import NDArray

from schemafilter.classify.forest import Measures
from schemafilter.classify.words import Floats, WordWeights, chances, hash_of, sigmoid
from schemafilter.learning.columns.features import LEAF_KINDS, LeafTable, Said
from schemafilter.learning.columns.names import OTHER, Name, Names
from schemafilter.values.vocabulary import FORMS

MATCHES = (
    *(f"{how}_{where}" for how in ("spelt_in", "said_in") for where in Said._fields),
    "hinted",
    "unlike",
    "named_by_a_witness",
)
"""How well the words around a leaf say a name: its own words, or a vocabulary's for it."""
MATCH_HASHES = np.array([hash_of(f"match {name}") for name in MATCHES], np.uint32)
MATCH_SCALE = 3.0
"""A match counts as so many words, so that a few steps of the fit give it its weight."""
SHORTLIST, SHORTLIST_UNASKED, SHORTLIST_OF_OTHERS = 10, 3, 40
SELDOM_WANTED = 0.01
"""A name is not tried unasked if fewer such tables have it, unless the page itself says it."""
USUAL_NAME = 4
"""A name is tried unasked if it had a column on so many sites."""
IMPOSSIBLE = -30.0
LANDMARKS = ("title", "date", "price")

_CLASHES = {"date": ("date", "price"), "money": ("price", "date")}

Numbers = NDArray[np.intp]


def usual_names(counts: dict[str, dict[str, int]], is_list: bool, names: Names) -> list[Name]:
    """Return the names that a model may try unasked, given on how many sites it has met each."""
    met = counts["list" if is_list else "page"]
    return [names(name) for name, count in met.items() if count >= USUAL_NAME]


def matches_of(table: LeafTable, name: Name) -> Floats:
    """Return a row of ``MATCHES`` for each leaf."""
    if name.text == OTHER:
        return np.zeros((len(table.said), len(MATCHES)), np.float32)
    phrases, said, near = table.phrases, table.said, table.said[:, :4]
    spelt = phrases.spelling(name.words)[said]
    known = phrases.saying(name.term.names if name.is_known else ())[said]
    hinted = phrases.saying(name.term.hints)[near].max(axis=1)
    unlike = phrases.saying(word for word in name.term.unlike if word not in name.words)
    named = np.maximum(spelt, known)[:, [0, 2]].max(axis=1)
    by_value = np.zeros(table.agreeing.max() + 1, np.float32)
    np.maximum.at(by_value, table.agreeing, named)
    return np.column_stack(
        [spelt, known, hinted, unlike[near].max(axis=1), by_value[table.agreeing]]
    )


def can_have(table: LeafTable, name: Name) -> NDArray[np.bool_]:
    """A name for a link takes only links, one for a text no address, and a date no price."""
    fits: NDArray[np.bool_] = table.measures["kind"] == LEAF_KINDS.index(name.kind)
    if name.term.form in _CLASHES:
        own, other = (table.measures[f"is_{kind}"] for kind in _CLASHES[name.term.form])
        fits &= (other < 1.5) | (own > 0)
    return fits | (name.text == OTHER)


class Pairs:
    """Makes the trees' rows for one table. ``usual`` are the names that may be tried unasked."""

    def __init__(
        self, table: LeafTable, words: WordWeights, topics: WordWeights, usual: Sequence[Name]
    ) -> None:
        self.table, self.words, self.topics, self.usual = table, words, topics, usual
        self._matches: dict[str, Floats] = {}
        self._scores: dict[str, Floats] = {}
        self._priors: dict[str, float] = {}

    def matches(self, name: Name) -> Floats:
        if name.text not in self._matches:
            self._matches[name.text] = matches_of(self.table, name)
        return self._matches[name.text]

    def traits(self, name: Name) -> list[str]:
        traits = name.traits(self.table.is_list)
        return traits if self.words.knows(f"means {name.meaning}") else [*traits, "rare"]

    def scores(self, name: Name) -> Floats:
        """The words' log-odds for each leaf, against the name's not being on the page."""
        if name.text not in self._scores:
            traits = [self.traits(name)]
            weights = self.words.weights_of(MATCH_HASHES, traits)[:, 0] * MATCH_SCALE
            scores = (
                self.words.scores(self.table.words, traits)[:, 0] + self.matches(name) @ weights
            )
            self._scores[name.text] = np.where(can_have(self.table, name), scores, IMPOSSIBLE)
        return self._scores[name.text]

    def prior(self, name: Name) -> float:
        """The probability that a table like this one has a column of that name."""
        if name.text not in self._priors:
            trait = f"wants {name.text}"
            score = self.topics.scores(self.table.topic, [["wants", trait]])[0, 0]
            self._priors[name.text] = float(sigmoid(score)) if self.topics.knows(trait) else np.nan
        return self._priors[name.text]

    @cached_property
    def tried(self) -> list[Name]:
        """The names that are worth trying unasked."""
        return [
            name
            for name in self.usual
            if self.prior(name) >= SELDOM_WANTED or self.matches(name)[:, -1].max() > 0.9
        ]

    def _shares(self, name: Name) -> Floats:
        """For each leaf, the words' probability for its value, in whichever leaf."""
        agreeing = self.table.agreeing
        own = chances(self.scores(name)[:, None])[:, 0]
        return np.bincount(agreeing, own)[agreeing].astype(np.float32)

    @cached_property
    def _rivals(self) -> Floats:
        shares = [self._shares(name) * self.prior(name) ** 0.5 for name in self.tried]
        return np.array(shares, np.float32).reshape(len(shares), len(self.table.said))

    @cached_property
    def _landmarks(self) -> dict[str, tuple[float, float]]:
        """Where the words would put the columns that others stand near, if anywhere."""
        spans, found = self.table.spans, dict.fromkeys(LANDMARKS, (np.nan, np.nan))
        for name in (name for name in self.usual if name.text in LANDMARKS):
            shares = np.where(spans[:, 0] >= 0, self._shares(name), -1)
            best = np.lexsort((self.scores(name), shares))[-1]
            if shares[best] > (0 if name.text == "title" else 0.2):
                found[name.text] = tuple(spans[best])
        return found

    def shortlist(self, name: Name, *, is_asked: bool, among: Numbers | None = None) -> Numbers:
        most = (
            SHORTLIST_OF_OTHERS
            if name.text == OTHER
            else SHORTLIST
            if is_asked
            else SHORTLIST_UNASKED
        )
        scores = self.scores(name)
        among = np.flatnonzero(scores > IMPOSSIBLE) if among is None else among
        return among[np.argsort(-scores[among], kind="stable")[:most]]

    def rows(self, name: Name, leaves: Numbers, *, is_asked: bool) -> Measures:
        table, scores, shares = self.table, self.scores(name), self._shares(name)
        own = chances(scores[:, None])[:, 0]
        start, end = table.spans[leaves].T
        likely = np.flatnonzero(own > 0.005)
        meets = (table.spans[likely, 0] < end[:, None]) & (start[:, None] < table.spans[likely, 1])
        is_other = table.agreeing[likely] != table.agreeing[leaves, None]
        is_rival = np.array([other.meaning != name.meaning for other in self.tried], bool)
        placed = np.where(start >= 0, 1.0, np.nan)
        constants = {
            "is_asked": is_asked,
            "is_other": name.text == OTHER,
            "is_rare": "rare" in self.traits(name),
            "is_plural": name.is_plural,
            "name_length": len(name.words),
            "name_form": FORMS.index(name.term.form),
            "usually_wanted": self.prior(name),
            "none_by_words": 1 - own.sum(),
            "best_match": self.matches(name)[:, -1].max(),
            "leaves": log1p(len(scores)),
        }
        found = {key: np.full(len(leaves), value) for key, value in constants.items()} | {
            "words": scores[leaves],
            "words_to_best": scores[leaves] - scores.max(),
            "words_share": own[leaves],
            "value_share": shares[leaves],
            "other_value_share": (is_other * shares[likely]).max(axis=1, initial=0),
            "overlapping_share": (meets & is_other) @ own[likely],
            "other_name_share": self._rivals[is_rival][:, leaves].max(axis=0, initial=0),
            **dict(zip(MATCHES, self.matches(name)[leaves].T, strict=True)),
        }
        for landmark, (first, last) in self._landmarks.items():
            found[f"from_the_{landmark}"] = placed * np.arcsinh(start - first)
            found[f"meets_the_{landmark}"] = placed * (
                (start < last) & (first < np.maximum(end, start + 1))
            )
        return Measures(table.measures.names, table.measures.rows[leaves]).beside(found)
