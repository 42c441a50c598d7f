"""Ways to group the sources' fields into columns: the paper's two (section 5.2) and ours."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import gammaln

from schemafilter import SourceField
from schemafilter_turbosync.clustering import agglomerate
from schemafilter_turbosync.counts import numbered
from schemafilter_turbosync.layout import Floats, Ints
from schemafilter_turbosync.meaning import ALIKE, Evidence
from schemafilter_turbosync.similarity import type_shares

CLUSTER_ALIKE = 0.44
"""ClusMatch needs this likeness, since nothing else keeps a source's own fields apart."""
SAME_MODEL = 0.5
"""How much more alike two fields count when one model explains both."""
VACANCY_WEIGHT = 0.8
"""How much less alike two groups may be, in logs, per nat of surprise that they never meet."""
MOST_SURPRISE = 2.5
"""Even a perfect fit into the vacancies needs some likeness."""
TYPE_CLASH = 0.85
"""What is taken off the likeness of groups of different data types."""
FORBIDDEN = -1e6
"""One such pair keeps two groups apart, however alike the rest are."""

Groups = list[list[SourceField]]


def clus_match(fields: Sequence[SourceField]) -> Groups:
    """Join the two most alike clusters, again and again. One may hold two fields of a source."""
    return _named(fields, agglomerate(Evidence(fields).likeness, CLUSTER_ALIKE))


def prog_match(fields: Sequence[SourceField]) -> Groups:
    """Add one source after another, pairing its fields with the columns so far."""
    similarity, owners = Evidence(fields).likeness, _owners(fields)
    groups: list[list[int]] = []
    for owner in np.unique(owners):
        new, known = np.flatnonzero(owners == owner).tolist(), len(groups)
        gains = np.zeros((len(new), known + len(new)))
        for column, group in enumerate(groups):
            gains[:, column] = similarity[np.ix_(new, group)].mean(axis=1) - ALIKE
        for row, column in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
            if column < known:
                groups[column].append(new[row])
            else:
                groups.append([new[row]])
    return _named(fields, groups)


def turbo_match(fields: Sequence[SourceField]) -> Groups:
    """Cluster with one field per source, heeding the field models, and then fill vacancies."""
    evidence, owners = Evidence(fields), _owners(fields)
    models = np.array([np.nan if field.model is None else field.model for field in fields])
    same_model = (models[:, None] == models) & ~evidence.is_fitted
    similarity = evidence.likeness * (1 + SAME_MODEL * same_model)
    similarity[evidence.forbidden] = FORBIDDEN
    groups = agglomerate(similarity, ALIKE, owners)
    types = type_shares([field.values for field in fields])
    similarity = np.where(evidence.is_minor, np.minimum(similarity, 0), similarity)
    while pair := _complementary(groups, similarity, owners, types):
        groups[pair[0]] += groups.pop(pair[1])
    return _named(fields, groups)


def _complementary(
    groups: list[list[int]], similarity: Floats, owners: Ints, types: Floats
) -> tuple[int, int] | None:
    """Match by elimination: groups that no source has both of may be one field in two formats."""
    members = np.zeros((len(groups), len(owners)))
    for at, group in enumerate(groups):
        members[at, group] = 1
    sources = members @ np.eye(owners.max() + 1)[owners]
    sizes, total = sources.sum(axis=1), sources.shape[1]
    members /= sizes[:, None]
    # The hypergeometric chance that two groups of these sizes share no source.
    free, both_free = total - sizes, np.maximum(total - sizes - sizes[:, None], 0)
    surprise = gammaln(total + 1) + gammaln(both_free + 1) - np.add.outer(*[gammaln(free + 1)] * 2)
    # With several fields left over in a source, any of them might be the missing one.
    rivals = np.maximum(sources @ sources[2 * sizes <= total].sum(axis=0) / sizes, 1)
    surprise = np.minimum(surprise, MOST_SURPRISE) / np.sqrt(np.maximum.outer(rivals, rivals))
    shares = members @ types
    clash = np.maximum.outer(*[shares.max(axis=1)] * 2) - np.sqrt(shares) @ np.sqrt(shares).T
    merit = members @ similarity @ members.T * (1 - TYPE_CLASH * np.maximum(clash, 0))
    merit *= np.exp(VACANCY_WEIGHT * surprise) * (sources @ sources.T == 0)
    first, second = sorted(divmod(int(merit.argmax()), len(groups)))
    return (first, second) if merit.max() > ALIKE else None


def _owners(fields: Sequence[SourceField]) -> Ints:
    return numbered((field.source, field.trusted) for field in fields)


def _named(fields: Sequence[SourceField], groups: Sequence[Sequence[int]]) -> Groups:
    return [[fields[at] for at in sorted(group)] for group in groups]
