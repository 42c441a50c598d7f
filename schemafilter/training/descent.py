"""Fits the weights of words: a choice among candidates, with "none" as a rival, by AdaGrad."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_matrix

from schemafilter.classify.words import STEP, Bags, Floats, Hashes, WordWeights, chances

LEAST_SITES = 3
"""A word or a trait that fewer sites have gets no weight."""


@dataclass(frozen=True)
class Question:
    traits: Sequence[str]
    right: Floats
    """How right each candidate is. If none is, "none" is the answer."""
    weight: float = 1.0
    matches: Floats | None = None
    """For each candidate, the features that depend on the question."""
    offsets: Floats | None = None
    """Log-odds that are not fitted. They rule candidates out."""


@dataclass(frozen=True)
class Lesson:
    """Some questions about one site's candidates."""

    group: str
    bags: Bags
    questions: Sequence[Question]
    match_hashes: Hashes = field(default_factory=lambda: np.zeros(0, np.uint32))


@dataclass(frozen=True)
class Schedule:
    rounds: int
    rate: float
    dropout: float
    """The share of the words that each step hides, so that no few of them decide."""
    caution: float = 0.3
    """The squared gradient that each weight starts with. It keeps a rare word's steps small."""


def fit_words(
    lessons: Sequence[Lesson], schedule: Schedule, base: WordWeights | None = None
) -> WordWeights:
    """On top of a ``base``, whatever any site has gets a weight."""
    hashes, traits = _vocabulary(lessons, base)
    weights = np.zeros((len(traits), len(hashes)), np.float32)
    if base:
        places = np.searchsorted(hashes, base.hashes)
        weights[: len(base.traits), places] = base.steps.T * STEP
    squares = np.full_like(weights, schedule.caution)
    columns = {trait: column for column, trait in enumerate(traits)}
    steps = [_Step(lesson, hashes, columns) for lesson in lessons if lesson.questions]
    random = np.random.default_rng(0)
    flat_weights, flat_squares = weights.reshape(-1), squares.reshape(-1)
    # The mean of the later rounds depends less on which sites happened to come last.
    mean, later = np.zeros_like(weights), range(schedule.rounds // 2, schedule.rounds)
    for turn in range(schedule.rounds):
        for step in (steps[at] for at in random.permutation(len(steps))):
            cells = step.traits[:, None] * len(hashes) + step.words
            kept = (random.random(len(step.words)) >= schedule.dropout) / (1 - schedule.dropout)
            gradient = step.gradient(current := flat_weights[cells], kept.astype(np.float32))
            flat_squares[cells] = summed = flat_squares[cells] + gradient**2
            flat_weights[cells] = current - schedule.rate * gradient / np.sqrt(summed)
        if turn in later:
            mean += weights / len(later)
    whole = np.clip(np.rint(mean.T / STEP), -127, 127).astype(np.int8)
    is_used = whole.any(axis=1) | (np.arange(len(whole)) == 0)
    return WordWeights(hashes[is_used], traits, np.ascontiguousarray(whole[is_used]))


def _vocabulary(
    lessons: Sequence[Lesson], base: WordWeights | None
) -> tuple[Hashes, tuple[str, ...]]:
    words: dict[str, list[Hashes]] = defaultdict(list)
    asked: dict[str, set[str]] = defaultdict(set)
    for lesson in lessons:
        words[lesson.group] += [lesson.bags.distinct[0], lesson.match_hashes]
        asked[lesson.group].update(trait for q in lesson.questions for trait in q.traits)
    least = 1 if base else min(LEAST_SITES, len(words))
    by_group = [np.unique(np.concatenate(found)) for found in words.values()]
    hashes, counts = np.unique(np.concatenate(by_group), return_counts=True)
    usual = Counter(trait for traits in asked.values() for trait in traits)
    traits = sorted(trait for trait, count in usual.items() if count >= least)
    if base:
        return np.union1d(base.hashes, hashes), tuple(dict.fromkeys((*base.traits, *traits)))
    return hashes[counts >= least], tuple(traits)


class _Step:
    """A lesson as matrices over the words and traits that it has."""

    def __init__(self, lesson: Lesson, hashes: Hashes, columns: dict[str, int]) -> None:
        self.questions, bags = lesson.questions, lesson.bags
        distinct, places = bags.distinct
        rows = np.minimum(np.searchsorted(hashes, distinct), len(hashes) - 1)
        is_known = hashes[rows] == distinct
        ones, ends = np.ones(len(places), np.float32), np.append(bags.starts, len(places))
        self.matrix = csr_matrix((ones, places, ends))[:, np.flatnonzero(is_known)]
        self.words = np.append(rows[is_known], np.searchsorted(hashes, lesson.match_hashes))
        known = sorted({trait for q in self.questions for trait in q.traits} & columns.keys())
        self.traits = np.array([columns[trait] for trait in known], np.intp)
        self.mix = np.array([[t in q.traits for t in known] for q in self.questions], np.float32)
        self.right = np.column_stack([question.right for question in self.questions])
        self.weights = np.array([question.weight for question in self.questions], np.float32)

    def gradient(self, weights: Floats, kept: Floats) -> Floats:
        """Of minus the logarithm of the probability that a right candidate is chosen."""
        by_question, words = (self.mix @ weights) * kept, self.matrix.shape[1]
        scores = self.matrix @ by_question[:, :words].T
        for at, question in enumerate(self.questions):
            if question.matches is not None and question.offsets is not None:
                scores[:, at] += question.matches @ by_question[at, words:] + question.offsets
        shares = chances(scores)
        hits = (shares + 1e-12) * self.right
        error = (shares - hits / np.maximum(hits.sum(axis=0), 1e-30)) * self.weights
        gradient = np.zeros_like(by_question)
        gradient[:, :words] = (self.matrix.T @ error).T
        for at, question in enumerate(self.questions):
            if question.matches is not None:
                gradient[at, words:] = error[:, at] @ question.matches
        return np.asarray(self.mix.T @ (gradient * kept), np.float32)
