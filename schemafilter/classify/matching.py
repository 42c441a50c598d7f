"""The one matcher of fields: how likely it is that two fields hold the same thing.

``sync`` and ``match`` compare the fields of different sites. ``repair`` and ``check`` compare a
site's fields with its own earlier ones, which must be far more alike. The features are the same,
and each question has its fitted weights. What is done with the scores is up to the caller.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from schemafilter.classify.field_pairs import (
    Matrix,
    forbidden_pairs,
    owners_of,
    pair_features,
    strangers,
)
from schemafilter.plugin.sync_parts import SourceField

WEIGHTS = Path(__file__).with_name("matching.json")
"""As benchmarks/fit_matches.py wrote them."""
NEVER = -50.0
"""The log-odds of a pair that must not be made."""
HARDLY = -12.0
"""Those of a pair that only the rest of a column can bring together."""
FAR_BEHIND = 4.0
"""To be further behind a rival than this says no more."""
MOST_REASONS = 3

_REASONS = {
    "shared values": ["texts"],
    "shared words": ["words", "any_words", "habits"],
    "one form": ["shapes", "edges", "overall"],
    "one kind of value": ["same_kind", "first_of_their_sort"],
    "one kind of price": ["same_role"],
    "one name": ["same_name"],
    "alike names or labels": ["name_words", "name_stems", "same_label"],
    "names of one meaning": ["same_term", "same_form"],
    "each is its records' first text": ["both_titles", "both_lead"],
    "both are identifiers": ["both_identifiers"],
}
"""The evidence that is worth telling, with its features."""


@dataclass(frozen=True)
class FieldScores:
    """What ``compare_fields`` makes of each pair of fields, by their places in its list."""

    odds: Matrix
    """The log-odds that two fields hold the same thing. Above 0, they probably do."""
    _terms: Mapping[str, Matrix]

    def confidence(self, field: int, others: Sequence[int]) -> float:
        """Return the probability that a field belongs with these others.

        It is judged by the nearer half of them, since a column may have several formats.
        """
        ranked = np.sort(self.odds[field, list(others)])
        return float(probability(ranked[len(ranked) // 2 :].mean()))

    def reasons(self, field: int, others: Sequence[int]) -> list[str]:
        """Return what speaks most for that."""
        gains = {
            reason: sum(self._terms[name][field, list(others)].mean() for name in names)
            for reason, names in _REASONS.items()
        }
        best = sorted(gains, key=lambda reason: -gains[reason])[:MOST_REASONS]
        return [reason for reason in best if gains[reason] > 0.1]


def compare_fields(fields: Sequence[SourceField], *, one_site: bool = False) -> FieldScores:
    """Score every pair of fields. Each source's fields must be in reading order.

    With ``one_site``, the sources are the same site at different times.
    """
    model = _fitted()["one site" if one_site else "several sites"]
    features = pair_features(fields)
    scores = scored(features, owners_of(fields), forbidden_pairs(fields), model)
    if not one_site:
        scores.odds[strangers(features) & (scores.odds > HARDLY)] = HARDLY
    return scores


def scored(
    features: Mapping[str, Matrix], owners: Matrix, forbidden: Matrix, model: Mapping[str, Any]
) -> FieldScores:
    """A first look judges each pair by itself, and a second beside its rivals.

    The first is a weighted sum, plus a few tanh units for evidence that only counts together. In
    ``model``, a feature has its mean, its weight in the sum, and its weight in each unit.
    """
    table, units = np.array(list(model["features"].values()), np.float32), np.array(model["units"])
    rows = np.stack([features[name] for name in model["features"]], axis=-1)
    rows -= table[:, 0]
    sums = np.nan_to_num(rows, copy=False) @ table[:, 1:] + np.float32(model["biases"])
    first = np.where(forbidden, NEVER, sums[..., 0] + np.tanh(sums[..., 1:]) @ units)
    scale, rivalry, bias = model["second look"]
    second = scale * first + rivalry * behind_rivals(first, owners) + bias
    rows *= table[:, 1] + table[:, 2:] @ units / 2  # Roughly, what each feature adds.
    terms = dict(zip(model["features"], np.moveaxis(rows, -1, 0), strict=True))
    return FieldScores(np.where(forbidden, NEVER, second), terms)


def behind_rivals(odds: Matrix, owners: Matrix) -> Matrix:
    """0 where each field is the other's likeliest in its source, and less if a rival is."""
    best = np.stack([odds[:, owners == owner].max(axis=1) for owner in range(owners.max() + 1)], 1)
    behind = np.maximum(odds - best[:, owners], -FAR_BEHIND)
    return np.asarray(behind + behind.T)


def odds_between(
    first: Sequence[SourceField], second: Sequence[SourceField], *, one_site: bool = False
) -> Matrix:
    """Return the log-odds with a row for each field of one source, and a column for the other's."""
    if not (first and second):
        return np.zeros((len(first), len(second)))
    return compare_fields([*first, *second], one_site=one_site).odds[: len(first), len(first) :]


def best_pairs(odds: Matrix) -> tuple[dict[int, int], float]:
    """Pair rows with columns one to one. Return each paired row's column, and the total odds.

    "No counterpart" has log-odds of 0, so a poor pair is not made, and displaces no good one.
    """
    from scipy.optimize import linear_sum_assignment

    gains = odds.clip(0)
    rows, columns = linear_sum_assignment(gains, maximize=True)
    pairs = {int(i): int(j) for i, j in zip(rows, columns, strict=True) if gains[i, j]}
    return pairs, float(gains[rows, columns].sum())


def probability(odds: Any) -> Any:
    return (1 + np.tanh(odds / 2)) / 2


@cache
def _fitted() -> dict[str, Any]:
    return dict(json.loads(WEIGHTS.read_bytes()))
