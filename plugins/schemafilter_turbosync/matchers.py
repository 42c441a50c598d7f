"""Ways to group fields into columns by the matcher's scores: the paper's two (5.2), and ours."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import gammaln

from schemafilter import SourceField, compare_fields, name_words
from schemafilter_turbosync.counts import numbered
from schemafilter_turbosync.layout import Floats, Ints

SOFTNESS = 4.0
"""Groups are linked by the mean of ``exp(odds / SOFTNESS)``, which is 1 for even odds. A column
may have several formats, so the pairs that fit should count for more than those that do not."""
CLUSTER_ODDS = 1.0
"""ClusMatch needs these log-odds, since nothing else keeps a source's own fields apart."""
SAME_MODEL_ODDS = 1.6
"""For two fields that one field model explains, where there are no names to go by."""
VACANCY_ODDS = 2.5
"""For two groups, per nat of surprise that they never meet in a source."""
MOST_SURPRISE = 2.5
"""Even a perfect fit into the vacancies needs some likeness."""
REFERENCE_ODDS = 25.0
"""References are trusted: equal names are one column, whatever the values."""
HOPELESS = -20.0
"""One pair with lower odds keeps two groups apart, however alike the rest are."""

Groups = list[list[SourceField]]


def clus_match(fields: Sequence[SourceField]) -> Groups:
    """Join the two most alike clusters, again and again. One may hold two fields of a source."""
    return _named(fields, _agglomerate(_links(_odds(fields) - CLUSTER_ODDS)))


def prog_match(fields: Sequence[SourceField]) -> Groups:
    """Add one source after another, pairing its fields with the columns so far."""
    links, owners = _links(_odds(fields)), _owners(fields)
    groups: list[list[int]] = []
    for owner in np.unique(owners):
        new, known = np.flatnonzero(owners == owner).tolist(), len(groups)
        gains = np.zeros((len(new), known + len(new)))
        for column, group in enumerate(groups):
            gains[:, column] = links[np.ix_(new, group)].mean(axis=1) - 1
        for row, column in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
            if column < known:
                groups[column].append(new[row])
            else:
                groups.append([new[row]])
    return _named(fields, groups)


def turbo_match(fields: Sequence[SourceField]) -> Groups:
    """Cluster with one field per source, heeding the field models, and then fill vacancies."""
    owners = _owners(fields)
    models = np.array([np.nan if field.model is None else field.model for field in fields])
    named = np.array([bool(name_words(field.name)) and not field.is_recut for field in fields])
    same_model = (models[:, None] == models) & ~np.outer(named, named)
    links = _links(_odds(fields) + SAME_MODEL_ODDS * same_model)
    groups = _agglomerate(np.where(owners[:, None] == owners, -np.inf, links))
    while pair := _complementary(groups, links, owners):
        groups[pair[0]] += groups.pop(pair[1])
    return _named(fields, groups)


def _odds(fields: Sequence[SourceField]) -> Floats:
    trusted = np.array([field.name if field.trusted else "" for field in fields])
    are_one = (trusted[:, None] == trusted) & (trusted != "")
    return np.where(are_one, REFERENCE_ODDS, compare_fields(fields).odds).astype(float)


def _links(odds: Floats) -> Floats:
    return np.where(odds > HOPELESS, np.exp(odds / SOFTNESS), -1e6)


def _agglomerate(links: Floats) -> list[list[int]]:
    """Join the two groups with the best mean link, for as long as that is better than even."""
    np.fill_diagonal(links, -np.inf)
    groups = {index: [index] for index in range(len(links))}
    while len(groups) > 1:
        kept, gone = sorted(divmod(int(links.argmax()), len(links)))
        if links[kept, gone] < 1:
            break
        share = len(groups[kept]) / (len(groups[kept]) + len(groups[gone]))
        links[kept] = links[:, kept] = share * links[kept] + (1 - share) * links[gone]
        links[gone] = links[:, gone] = -np.inf
        groups[kept] += groups.pop(gone)
    return [sorted(group) for group in groups.values()]


def _complementary(groups: list[list[int]], links: Floats, owners: Ints) -> tuple[int, int] | None:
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
    merit = members @ links @ members.T * np.exp(VACANCY_ODDS * surprise / SOFTNESS)
    merit *= sources @ sources.T == 0
    first, second = sorted(divmod(int(merit.argmax()), len(groups)))
    return (first, second) if merit.max() > 1 else None


def _owners(fields: Sequence[SourceField]) -> Ints:
    return numbered((field.source, field.trusted) for field in fields)


def _named(fields: Sequence[SourceField], groups: Sequence[Sequence[int]]) -> Groups:
    return [[fields[at] for at in sorted(group)] for group in groups]
