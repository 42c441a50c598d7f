"""Two whole columns that changed places.

One job title and one town can look alike. Fifty of each do not, so this compares columns.
"""

from __future__ import annotations

from itertools import combinations

from schemafilter.checks.fields import Expectations, sample_of
from schemafilter.checks.symptoms import Observed
from schemafilter.plugin.sync_parts import SourceField

# Two columns of "yes" and "no" can trade their majorities in a sound run.
FEWEST_DIFFERENT = 5
# The log-odds by which each of the two must be likelier the other field than its own.
LEAST_LEAD = 1.0


def swapped_columns(expected: Expectations, seen: Observed) -> dict[str, str]:
    """For each field that now holds another's values, and the other way round, that other one."""
    names = [
        name
        for name, field in expected.fields.items()
        # Of several accepted formats, the sample shows only the last.
        if len(field.classifiers) == 1
        and min(field.values, len(set(seen.texts.get(name, ())))) >= FEWEST_DIFFERENT
    ]
    if len(names) < 2:
        return {}
    from schemafilter.classify.matching import odds_between

    # The matcher gets no names, since those are what is in doubt.
    old = [SourceField("old", "", expected.fields[name].known) for name in names]
    new = [SourceField("new", "", sample_of(seen.texts[name], expected.kinds)) for name in names]
    odds, swaps = odds_between(old, new, one_site=True), {}
    for a, b in combinations(range(len(names)), 2):
        if min(odds[a, b], odds[b, a]) > max(odds[a, a], odds[b, b], 0) + LEAST_LEAD:
            swaps[names[a]], swaps[names[b]] = names[b], names[a]
    return swaps
