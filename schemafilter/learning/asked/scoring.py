"""From features to the probability of each value. "Not on the page" is one of the rivals."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from math import exp

from schemafilter.classify.decisions import Scorer
from schemafilter.learning.asked.candidates import Candidate
from schemafilter.learning.asked.evidence import Weighed

DECISION = "asked"
"""The weights that all names share, and under "FORM: feature" what each form adds to them."""


def scorer_for(form: str, fitted: Scorer) -> Scorer:
    weights = {name: weight for name, weight in fitted.weights.items() if ": " not in name}
    for name, weight in fitted.weights.items():
        if (feature := name.removeprefix(f"{form}: ")) != name:
            weights[feature] = weights.get(feature, 0.0) + weight
    return Scorer(weights)


@dataclass
class Answer:
    """One value, with every place that shows it, the most convincing first."""

    value: str
    probability: float
    candidates: list[Candidate]
    shares: list[float]
    """What each of them adds to the probability."""
    is_named: bool
    """A label, header or property says in so many words that it is this field."""


def rate(
    weighed: Weighed, scorer: Scorer, left: Callable[[str], float] = lambda _: 1.0
) -> dict[str, Answer]:
    """Return the answers by value, the likeliest first.

    ``left`` gives the chance that the other names leave a text to this one. A value that is named
    in so many words does not depend on that.
    """
    weights = scorer.weights
    groups: dict[str, list[tuple[float, int]]] = defaultdict(list)
    named = set()
    for at, (value, row) in enumerate(zip(weighed.values, weighed.features, strict=True)):
        score = sum(weights.get(name, 0.0) * number for name, number in row.items() if number)
        groups[value].append((exp(min(score, 50.0)), at))
        if row.get("exact label") or row.get("exact property") or row.get("header") == 1:
            named.add(value)
    for value in [one for one in groups if one not in named]:
        chance = left(weighed.candidates[groups[value][0][1]].value)
        groups[value] = [(odds * chance, at) for odds, at in groups[value]]
        if not chance:
            del groups[value]
    total = 1.0 + sum(odds for group in groups.values() for odds, _ in group)
    answers = []
    for value, group in groups.items():
        group.sort(key=lambda one: -one[0])
        shares = [odds / total for odds, _ in group]
        candidates = [weighed.candidates[at] for _, at in group]
        answers.append(Answer(value, sum(shares), candidates, shares, value in named))
    return {one.value: one for one in sorted(answers, key=lambda one: -one.probability)}
