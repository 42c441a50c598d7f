"""Ways to group the sources' fields into columns (the paper's section 5.2, and one more)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from schemafilter import SourceField
from schemafilter_turbosync.clustering import agglomerate
from schemafilter_turbosync.layout import Floats
from schemafilter_turbosync.similarity import field_similarity, type_shares

ALIKE = 0.25
"""Fields less alike than this stay apart. It stands in for the paper's number of columns."""
SAME_MODEL = 0.15
"""The part of the remaining distance that two fields lose when one model explains both."""
FAINTLY_ALIKE = 0.07
"""Enough for the one field that a source has left, if it lacks a column that most sources have."""

Groups = list[list[SourceField]]


def clus_match(fields: Sequence[SourceField]) -> Groups:
    """Join the two most alike clusters, again and again. One may hold several fields of a source."""
    return _named(fields, agglomerate(field_similarity(fields), CLUS_ALIKE))


CLUS_ALIKE = 0.35


def prog_match(fields: Sequence[SourceField]) -> Groups:
    """Add one source after another, pairing its fields with the columns so far."""
    similarity = field_similarity(fields)
    groups: list[list[int]] = []
    for owner in dict.fromkeys(map(_owner, fields)):
        new = [at for at, field in enumerate(fields) if _owner(field) == owner]
        gains = np.zeros((len(new), len(groups) + len(new)))
        for column, group in enumerate(groups):
            gains[:, column] = similarity[np.ix_(new, group)].mean(axis=1) - ALIKE
        known = len(groups)
        for row, column in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
            if column < known:
                groups[column].append(new[row])
            else:
                groups.append([new[row]])
    return _named(fields, groups)


def turbo_match(fields: Sequence[SourceField], eliminate: bool = True) -> Groups:
    """Cluster with one field per source, heed the field models, and then fill vacant columns."""
    similarity = field_similarity(fields)
    models = np.array([np.nan if field.model is None else field.model for field in fields])
    similarity += SAME_MODEL * (models[:, None] == models) * np.maximum(1 - similarity, 0)
    groups = agglomerate(similarity, ALIKE, list(map(_owner, fields)))
    if eliminate:
        _fill_vacancies(fields, similarity, groups)
    return _named(fields, groups)


def _fill_vacancies(
    fields: Sequence[SourceField], similarity: Floats, groups: list[list[int]]
) -> None:
    """Match by elimination: a source that lacks a common column may only write it differently."""
    owners = list(map(_owner, fields))
    half = len(set(owners)) / 2
    types = type_shares([field.values for field in fields])
    while True:
        common = [group for group in groups if len(group) >= half]
        rare = [group for group in groups if len(group) < half]
        spare = Counter(owners[at] for group in rare for at in group)
        best, pair = 1.0, None
        for group in rare:
            rivals = np.mean([spare[owners[at]] for at in group])
            for column in common:
                if not {owners[at] for at in group}.isdisjoint(owners[at] for at in column):
                    continue
                a, b = types[group].mean(axis=0), types[column].mean(axis=0)
                clash = max(a.max(), b.max()) - np.sqrt(a * b).sum()
                merit = similarity[np.ix_(group, column)].mean() / (FAINTLY_ALIKE * np.sqrt(rivals))
                merit *= 1 - CLASH * max(clash, 0)
                if merit > best:
                    best, pair = merit, (column, group)
        if pair is None:
            return
        groups.remove(pair[1])
        pair[0].extend(pair[1])


CLASH = 0.7


def _owner(field: SourceField) -> tuple[str, bool]:
    return field.source, field.trusted


def _named(fields: Sequence[SourceField], groups: Sequence[Sequence[int]]) -> Groups:
    return [[fields[at] for at in sorted(group)] for group in groups]
