"""Fits boosted trees with scikit-learn, and turns them into plain arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from schemafilter.classify.forest import Forest, Measures
from schemafilter.classify.words import Floats


@dataclass(frozen=True)
class Batch:
    """Some candidates of one site, each with how right it is from 0 to 1."""

    fold: int
    measures: Measures
    right: Floats
    weight: float


def fit_forest(batches: Sequence[Batch], **settings: Any) -> Forest:
    """A candidate that is partly right counts partly as a right one, and partly as a wrong one."""
    names = batches[0].measures.names
    rows = np.concatenate([batch.measures.ordered_as(names) for batch in batches])
    right = np.concatenate([batch.right for batch in batches])
    weights = np.concatenate([np.full(len(batch.right), batch.weight) for batch in batches])
    used = np.flatnonzero(np.fmax.reduce(rows) > np.fmin.reduce(rows))
    yes, no = np.flatnonzero(right > 0), np.flatnonzero(right < 1)
    trees = HistGradientBoostingClassifier(
        early_stopping=False, random_state=0, max_bins=63, **settings
    )
    trees.fit(
        rows[np.append(yes, no)][:, used],
        np.arange(len(yes) + len(no)) < len(yes),
        sample_weight=np.append((weights * right)[yes], (weights * (1 - right))[no]),
    )
    return as_arrays(trees, tuple(names[at] for at in used))


def as_arrays(trees: HistGradientBoostingClassifier, names: tuple[str, ...]) -> Forest:
    """scikit-learn has no public view of these trees. A test holds the arrays to its scores."""
    each = [predictor.nodes for (predictor,) in trees._predictors]
    sizes = np.array(list(map(len, each)))
    roots, nodes = np.cumsum(sizes) - sizes, np.concatenate(each)
    left, right = (nodes[side] + np.repeat(roots, sizes) for side in ("left", "right"))
    children = np.column_stack([left, right, np.where(nodes["missing_go_to_left"], left, right)])
    is_leaf = nodes["is_leaf"].astype(bool)
    children[is_leaf] = np.flatnonzero(is_leaf)[:, None]
    value, count = nodes["value"].copy(), nodes["count"]
    for node in np.flatnonzero(~is_leaf)[::-1]:  # A child comes after its parent.
        below = children[node, :2]
        value[node] = np.average(value[below], weights=count[below])
    value[: sizes[0]] += trees._baseline_prediction.item()
    return Forest(
        names,
        roots.astype(np.int32),
        nodes["feature_idx"].astype(np.int16),
        nodes["num_threshold"].astype(np.float32),
        children.astype(np.int32),
        value.astype(np.float32),
    )
