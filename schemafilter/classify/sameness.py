"""The fitted model that says whether two groups of instances are of one type."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

WEIGHTS = Path(__file__).with_suffix(".json")
"""benchmarks/fit_filtration.py fits and writes it."""

SURE = 5.0
"""The model's log-odds are cut off here, so that a plugin's feature can always overturn them."""


@dataclass(frozen=True)
class Sameness:
    """Boosted trees. A tree is a number, or ``[input, threshold, tree up to it, tree above it]``.

    >>> model = Sameness(("length",), frozenset(), 1.0, [[0, 0.5, 1.5, -3.0]])
    >>> model.log_odds({"length": 0.2}), model.log_odds({"length": 2.0})
    (2.5, -2.0)
    """

    inputs: Sequence[str]
    features: frozenset[str]
    """The registered features that went into the inputs. Any other counts by its own weight."""
    bias: float
    trees: Sequence[Any]

    @staticmethod
    @cache
    def load() -> Sameness:
        data = json.loads(WEIGHTS.read_bytes())
        return Sameness(data["inputs"], frozenset(data["features"]), data["bias"], data["trees"])

    def log_odds(self, row: Mapping[str, float]) -> float:
        """An input that the row lacks is 0, which stands for no difference."""
        numbers = [row.get(name, 0.0) for name in self.inputs]
        total = self.bias
        for tree in self.trees:
            branch = tree
            while type(branch) is list:
                branch = branch[2] if numbers[branch[0]] <= branch[1] else branch[3]
            total += branch
        return total
