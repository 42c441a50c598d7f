"""Words as features: a linear model over the hashed words of classes, labels and texts.

It stands in for lists of words, in every language of the training pages. Only hashes are kept,
so a model holds no text of a page.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from schemafilter.values.vocabulary import plain_words

Floats = NDArray[np.float32]
Hashes = NDArray[np.uint32]

STEP = 1 / 32
"""Weights are whole multiples of this, so that each fits in a byte."""

_FIRST_UNSPACED = "\u0e00"
"""From Thai on come the scripts that put no spaces between their words."""
_BUCKETS = 64


@lru_cache(maxsize=1 << 15)
def words_in(text: str) -> tuple[str, ...]:
    """Return plain words. Any number is "0", and a script without spaces gives pairs of signs.

    >>> words_in("salePrice: 12"), words_in("商品价格")
    (('sale', 'price', '0'), ('商品', '品价', '价格'))
    """
    words: list[str] = []
    for word in plain_words(text).split():
        if word[0] >= _FIRST_UNSPACED and len(word) > 2:
            words += [word[at : at + 2] for at in range(len(word) - 1)]
        else:
            words.append("0" if word[0].isdigit() else word)
    return tuple(words)


@lru_cache(maxsize=1 << 16)
def hash_of(feature: str) -> int:
    return crc32(feature.encode(errors="replace"))


@lru_cache(maxsize=1 << 15)
def hashed(role: str, text: str, most: int = 8) -> tuple[int, ...]:
    """Return the features of a text's first words in some role, such as "label"."""
    return tuple(hash_of(f"{role} {word}") for word in words_in(text)[:most])


@dataclass(frozen=True)
class Bags:
    """The hashed features of some candidates, one after another. No candidate is without any."""

    hashes: Hashes
    starts: NDArray[np.intp]

    @classmethod
    def of(
        cls,
        bags: Sequence[Collection[int]],
        measures: Floats | None = None,
        names: Sequence[str] = (),
    ) -> Bags:
        """Each of the ``measures`` joins in as a word for its value, rounded to a half."""
        sizes = np.fromiter(map(len, bags), np.intp, len(bags))
        hashes = np.fromiter(chain.from_iterable(bags), np.uint32, int(sizes.sum()))
        if measures is not None:
            steps = np.clip(np.rint(2 * np.nan_to_num(measures)), -_BUCKETS, _BUCKETS)
            rows, columns = np.nonzero(steps)
            bases = np.array([hash_of(name) for name in names], np.int64)
            extra = (bases[columns] + steps[rows, columns].astype(np.int64)).astype(np.uint32)
            owners = np.concatenate([np.repeat(np.arange(len(bags)), sizes), rows])
            hashes = np.concatenate([hashes, extra])[np.argsort(owners, kind="stable")]
            sizes = np.bincount(owners, minlength=len(bags))
        return cls(hashes, np.cumsum(sizes) - sizes)

    @cached_property
    def distinct(self) -> tuple[Hashes, NDArray[np.int32]]:
        """The different hashes, and where each of ``hashes`` is among them."""
        distinct, places = np.unique(self.hashes, return_inverse=True)
        return distinct, places.astype(np.int32)


@dataclass(frozen=True)
class WordWeights:
    """A weight for each feature and each trait of a question, such as "asks for a date".

    A question is a set of traits, and a candidate's score is the sum over both. So a name that
    was never seen borrows the weights of the words and the form that it shares with others.
    """

    hashes: Hashes
    """In ascending order."""
    traits: tuple[str, ...]
    steps: NDArray[np.int8]
    """A row for each hash and a column for each trait, in units of ``STEP``."""

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {trait: column for column, trait in enumerate(self.traits)}

    def knows(self, trait: str) -> bool:
        return trait in self._columns

    def weights_of(self, hashes: Hashes, questions: Sequence[Sequence[str]]) -> Floats:
        """Return each feature's weight in each question. An unknown feature has none."""
        mix = np.zeros((len(self.traits), len(questions)), np.float32)
        for at, traits in enumerate(questions):
            mix[[self._columns[trait] for trait in traits if trait in self._columns], at] = STEP
        rows = np.minimum(np.searchsorted(self.hashes, hashes), len(self.hashes) - 1)
        is_known = self.hashes[rows] == hashes
        weights: Floats = (self.steps[rows] * is_known[:, None]).astype(np.float32) @ mix
        return weights

    def scores(self, bags: Bags, questions: Sequence[Sequence[str]]) -> Floats:
        """Return the log-odds of each candidate in each question."""
        distinct, places = bags.distinct
        by_question = np.ascontiguousarray(self.weights_of(distinct, questions).T)
        return np.stack([np.add.reduceat(row[places], bags.starts) for row in by_question], axis=1)


def chances(scores: Floats) -> Floats:
    """Turn each column of log-odds into probabilities. What they leave is that of "none"."""
    top = np.maximum(scores.max(axis=0), 0)
    odds = np.exp(scores - top)
    shares: Floats = odds / (odds.sum(axis=0) + np.exp(-top))
    return shares


def sigmoid(scores: Floats) -> Floats:
    shares: Floats = (1 + np.tanh(scores / 2)) / 2
    return shares
