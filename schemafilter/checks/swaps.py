"""Two whole columns that changed places.

One job title and one town can look alike. Fifty of each do not, so this compares columns.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations

from schemafilter.checks.fields import FieldBaseline
from schemafilter.checks.symptoms import CLAIM_MARGIN, MOST_JUDGED
from schemafilter.classify.values import ValueClassifier, spaced_sample
from schemafilter.plugin.parts import Feature

# Two columns of "yes" and "no" can trade their majorities in a sound run.
FEWEST_DIFFERENT = 5


def swapped_columns(
    fields: Mapping[str, FieldBaseline], texts: Mapping[str, list[str]], features: Sequence[Feature]
) -> dict[str, str]:
    """For each field that now holds another's values, and the other way round, that other one."""
    columns = {
        name: ValueClassifier.learn(spaced_sample(texts[name], MOST_JUDGED), features)
        for name, field in fields.items()
        if field.values >= FEWEST_DIFFERENT and len(set(texts.get(name, ()))) >= FEWEST_DIFFERENT
    }
    own = {name: fields[name].likeness(column) for name, column in columns.items()}
    swaps = {}
    for a, b in combinations([name for name in columns if own[name] < 1 - CLAIM_MARGIN], 2):
        gains = fields[b].likeness(columns[a]) - own[a], fields[a].likeness(columns[b]) - own[b]
        if min(gains) > CLAIM_MARGIN:
            swaps[a], swaps[b] = b, a
    return swaps
