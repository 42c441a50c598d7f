"""Boosted trees as plain arrays, so that scoring needs only NumPy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from schemafilter.classify.words import Floats

MOST_REASONS = 4


@dataclass(frozen=True)
class Measures:
    """A row of named numbers for each candidate. NaN is a measure that does not apply."""

    names: tuple[str, ...]
    rows: Floats

    @classmethod
    def of(cls, rows: Sequence[dict[str, float | None]]) -> Measures:
        """All the rows have the same keys in the same order."""
        return cls(tuple(rows[0]), np.array([list(row.values()) for row in rows], np.float32))

    def __getitem__(self, name: str) -> Floats:
        return self.rows[:, self.names.index(name)]

    def beside(self, more: dict[str, Floats]) -> Measures:
        columns = np.column_stack([self.rows, *more.values()]).astype(np.float32)
        return Measures((*self.names, *more), columns)

    def ordered_as(self, names: Sequence[str]) -> Floats:
        """Return these columns. One that was not measured, as without its plugin, is NaN."""
        padded = np.column_stack([self.rows, np.full(len(self.rows), np.nan, np.float32)])
        places = {name: place for place, name in enumerate(self.names)}
        return padded[:, [places.get(name, -1) for name in names]]


@dataclass(frozen=True)
class Forest:
    """The nodes of all the trees. A leaf of a tree is its own child on both sides."""

    names: tuple[str, ...]
    roots: NDArray[np.int32]
    feature: NDArray[np.int16]
    threshold: Floats
    children: NDArray[np.int32]
    """For each node: where to go up to the threshold, above it, and for NaN."""
    value: Floats
    """The log-odds that a leaf adds. An inner node has the mean of those below it."""

    def scores(self, measures: Measures) -> Floats:
        """Return each candidate's log-odds."""
        if not len(measures.rows):
            return np.zeros(0, np.float32)
        scores: Floats = self.value[self._paths(measures)[-1]].sum(axis=1)
        return scores

    def reasons(self, measures: Measures, best: int, rival: int | None, sign: int = 1) -> list[str]:
        """The measures that did most to put one candidate ahead, or with ``sign=-1`` behind."""
        paths = np.stack(self._paths(measures))
        gains = np.zeros(len(self.names))
        for candidate, side in ((best, sign), (rival, -sign)):
            if candidate is not None:
                nodes = paths[:, candidate]
                np.add.at(
                    gains, self.feature[nodes[:-1]], side * np.diff(self.value[nodes], axis=0)
                )
        return [self.names[at] for at in np.argsort(-gains)[:MOST_REASONS] if gains[at] > 0]

    def _paths(self, measures: Measures) -> list[NDArray[np.int32]]:
        """Level by level, the node that each candidate has reached in each tree."""
        rows = measures.ordered_as(self.names)
        paths = [np.tile(self.roots, (len(rows), 1))]
        while True:
            nodes = paths[-1]
            values = np.take_along_axis(rows, self.feature[nodes], axis=1)
            ways = np.where(np.isnan(values), 2, values > self.threshold[nodes])
            below = self.children[nodes, ways]
            if np.array_equal(below, nodes):
                return paths
            paths.append(below)
