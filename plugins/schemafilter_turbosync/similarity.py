"""How alike two fields are: by a few views of their values, by data type, and by name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from schemafilter import SourceField, tokens_of
from schemafilter_turbosync.counts import numbered
from schemafilter_turbosync.datatypes import KINSHIP, NAMES, type_of
from schemafilter_turbosync.layout import Floats, crowding
from schemafilter_turbosync.names import name_words, stems

VIEWS = {"words": 0.35, "grams": 0.15, "shapes": 0.2, "edges": 0.15, "size": 0.15}
"""What each view of the values counts for."""
FEATURES = 0.05
"""By how much the registered features raise or lower that likeness."""
HALF_ALIKE = 4.0
"""The cost at which the features speak neither for a pair nor against it."""
SAME_TYPE = 0.5
"""The part of the remaining distance that two fields of one data type lose."""
SAME_NAME = 0.5
"""The same for two fields with one name or label."""
BOTH_LEAD = 0.3
"""How much more alike two fields count when each opens its records, as names and titles do."""
NAME_NEEDS = 0.15
"""A shared name counts in full only between values at least this alike."""
CROWD_DOUBT, LATE_DOUBT, SAMENESS_DOUBT = 0.08, 0.05, 0.1
"""What a field loses per unit of crowding: always, for coming last, and for never varying."""
SPOKEN_FOR = 0.5
"""What is left of a likeness where one of the two has a namesake in the other's source."""
NAMESAKE_NEEDS = 0.3
"""How alike a namesake's values must be for that."""
RECURRING = 0.5
"""With at most this share of different values, a field's vocabulary has been seen."""
HABIT = 0.4
"""The share of a field's values that hold a word of habit."""
MOST_VALUES = 40
"""More values change a profile little."""
_SMALL_COUNT = re.compile(r"\d\d?")


class Likeness(NamedTuple):
    """Matrices over all pairs of fields, from about 0 to about 1."""

    overall: Floats
    values: Floats
    words: Floats
    shapes: Floats
    habits: Floats
    """The words that recur in most values, such as "v." or "mpg"."""
    features: Floats
    same_kind: Floats
    kind_clash: Floats
    names: Floats
    stems: Floats
    both_lead: NDArray[np.bool_]
    spoken_for: NDArray[np.bool_]
    strangers: NDArray[np.bool_]
    prominence: Floats


def compare(fields: Sequence[SourceField]) -> Likeness:
    profiles = [_profile(tuple(field.values[:MOST_VALUES])) for field in fields]
    views = {view: _cosines([one[view] for one in profiles]) for view in VIEWS}
    values = np.sum([weight * views[view] for view, weight in VIEWS.items()], axis=0)
    shares = type_shares([field.values for field in fields])
    names = _cosines([Counter(name_words(one.name) | name_words(one.label)) for one in fields])
    kinds = np.array([field.kind or "" for field in fields])
    same_kind = np.sqrt(shares) @ np.sqrt(shares).T
    same_kind = np.maximum(same_kind, (kinds[:, None] == kinds) & (kinds != ""))
    typed = np.maximum(shares.sum(axis=1), kinds != "")
    clash = np.maximum(np.maximum.outer(typed, typed) - same_kind, 0)
    features = _closeness(fields)
    looks = np.minimum(values * (1 + FEATURES * (2 * features - 1)), 1)
    looks = 1 - (1 - looks) * (1 - SAME_TYPE * same_kind)
    firsts = set({field.source: field for field in reversed(fields) if not field.trusted}.values())
    leads = np.outer(*[np.array([field in firsts for field in fields])] * 2)
    roots = _cosines([Counter(stems(field)) for field in fields])
    spoken_for, strangers = _spoken_for(fields, looks), _strangers(fields, roots, views["words"])
    prominence = np.outer(*[_prominence(fields)] * 2)
    alike = 1 - (1 - looks) * (1 - SAME_NAME * names * np.minimum(looks / NAME_NEEDS, 1))
    alike *= (1 + BOTH_LEAD * leads) * np.where(spoken_for, SPOKEN_FOR, 1) * ~strangers * prominence
    habits = _cosines([one["habits"] for one in profiles])
    by_values = values, views["words"], views["shapes"], habits, features, same_kind, clash
    return Likeness(alike, *by_values, names, roots, leads, spoken_for, strangers, prominence)


def _closeness(fields: Sequence[SourceField]) -> Floats:
    """From 0 to 1, by the registered features. Each costs as it does in the value classifier."""
    costs = np.zeros((len(fields), len(fields)))
    for name in sorted({name for field in fields for name in field.measures}):
        means = np.array([field.measures.get(name, np.nan) for field in fields])
        costs += np.nan_to_num(np.log1p((means[:, None] - means) ** 2))
    return np.asarray(0.5 ** (costs / HALF_ALIKE))


def _spoken_for(fields: Sequence[SourceField], looks: Floats) -> NDArray[np.bool_]:
    """A "director" is not the "actor" of a source that has a "director" too."""
    owners = numbered((field.source, field.trusted) for field in fields)
    words = [name_words(field.name) for field in fields]
    names, named = numbered(words), np.array(list(map(bool, words)))
    namesakes = (names[:, None] == names) & named & (looks >= NAMESAKE_NEEDS)
    taken = (namesakes @ np.eye(owners.max() + 1)[owners] > 0)[:, owners]
    return np.asarray((taken | taken.T) & ~namesakes)


def _strangers(fields: Sequence[SourceField], names: Floats, words: Floats) -> NDArray[np.bool_]:
    """Pairs whose names are unrelated, and whose values have no more in common than their form.

    All small counts look alike, and so do all sets of a few words, such as genres and cities.
    """
    named = np.array([bool(stems(field)) for field in fields])
    samples = [tuple(field.values[:MOST_VALUES]) for field in fields]
    counts = np.array([all(map(_SMALL_COUNT.fullmatch, some)) for some in samples])
    sets = np.array([_is_a_set_of_words(some) for some in samples])
    only_form = np.outer(counts, counts) | ((sets[:, None] | sets) & (words == 0))
    return np.asarray(only_form & np.outer(named, named) & (names == 0))


def _is_a_set_of_words(values: Sequence[str]) -> bool:
    different = set(values)
    has_digits = any(map(str.isdigit, "".join(different)))
    return len(different) <= RECURRING * len(values) and not has_digits


def _prominence(fields: Sequence[SourceField]) -> Floats:
    """In a crowd some fields look alike by chance. A page's own data comes early, and varies."""
    weights = np.ones(len(fields))
    for owner in {(field.source, field.trusted) for field in fields}:
        own = [at for at, field in enumerate(fields) if (field.source, field.trusted) == owner]
        most = max(len(fields[at].values) for at in own)
        for place, at in enumerate(own):
            sameness = 1 - min(len(set(fields[at].values)) / min(most, 5), 1)
            doubt = CROWD_DOUBT + LATE_DOUBT * place / len(own) + SAMENESS_DOUBT * sameness
            weights[at] = np.exp(-doubt * crowding(len(own)))
    return weights


def type_shares(columns: Sequence[Sequence[str]]) -> Floats:
    """Return the share of each column's values that have each data type, or one akin to it."""
    profiles = [_profile(tuple(values[:MOST_VALUES]))["types"] for values in columns]
    shares = np.array([[one[name] / one.total() for name in NAMES] for one in profiles])
    return np.asarray(shares @ (KINSHIP / KINSHIP.sum(axis=1, keepdims=True)))


def _cosines(bags: Sequence[Counter[str]]) -> Floats:
    """Compare bags by the roots of their counts, with less weight on what most bags hold."""
    numbers: dict[str, int] = {}
    keys = np.array([numbers.setdefault(key, len(numbers)) for bag in bags for key in bag], int)
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    weights = np.sqrt([count for bag in bags for count in bag.values()])
    weights *= np.log1p(len(bags) / np.bincount(keys)[keys])
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    matrix = csr_array((weights, (rows, keys)), shape=(len(bags), len(numbers) + 1))
    return np.asarray((matrix @ matrix.T).toarray())


@lru_cache(maxsize=1 << 11)
def _profile(values: tuple[str, ...]) -> dict[str, Counter[str]]:
    views: dict[str, list[str]] = {view: [] for view in VIEWS}
    for value in values:
        tokens = [token for word in value.split() for token in tokens_of(word)]
        shapes = [token.shape for token in tokens]
        for token in tokens:
            if token.kind == "a":
                views["grams"] += (token.word[:3], f"{token.word[-2:]}$")
            elif token.kind == "9":
                views["grams"].append(f"{token.word[0]}:{len(token.word)}")
        views["words"] += [token.word for token in tokens if token.kind != "."]
        views["shapes"] += [*shapes, *map(" ".join, pairwise(shapes))]
        views["edges"] += (f"^{shapes[0]}", f"{shapes[-1]}$")
        size = round(2 * log2(len(value)))
        views["size"] += (str(size), str(size + 1))
    seen = Counter(
        word
        for value in values
        for word in {one.word for one in tokens_of(value) if one.kind == "a"}
    )
    views["habits"] = [word for word in sorted(seen) if seen[word] > max(HABIT * len(values), 1)]
    views["types"] = list(map(type_of, values))
    return {view: Counter(keys) for view, keys in views.items()}
