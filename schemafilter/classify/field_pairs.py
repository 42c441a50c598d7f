"""The features of each pair of fields, as square matrices. NaN is one that does not apply."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from schemafilter.classify.field_profile import FieldProfile, name_words, profile_of
from schemafilter.plugin.sync_parts import SourceField

Matrix = NDArray[Any]

VIEWS = ("words", "grams", "shapes", "edges", "lengths", "habits", "texts")
HALF_ALIKE = 4.0
"""The cost at which the registered features speak neither for a pair nor against it."""
STEM = 3
"""Words that begin with this many equal letters may be akin, as "beds" and "bedrooms" are."""
UNCROWDED = 5
"""To have fewer fields than this does not make a source's pairs any likelier."""
RECURRING = 0.5
"""With this share of repeated values, a field's vocabulary has been seen."""
CLASH = 0.9
"""A field is another thing if this share of its values has a kind, or digits, unlike the other."""
FLOOR = 0.05
"""Added to a likeness before its logarithm is taken."""

_ANY_ADDRESS = frozenset({"url", "link", "href"})
_COUNTED = re.compile(r"_\d$")


def pair_features(fields: Sequence[SourceField]) -> dict[str, Matrix]:
    """Each source's fields must be in reading order."""
    profiles = [profile_of(field.values) for field in fields]
    features = _of_values(fields, profiles) | _of_names(fields, profiles)
    features |= _of_places(fields, profiles)
    return {name: np.asarray(matrix, dtype=np.float32) for name, matrix in features.items()}


def owners_of(fields: Sequence[SourceField]) -> Matrix:
    """Number each field's source."""
    return _numbered((field.source, field.trusted) for field in fields)


def forbidden_pairs(fields: Sequence[SourceField]) -> Matrix:
    """An old price is no current one, and an address is no text, whatever they are called."""
    links = _are_links([profile_of(field.values) for field in fields])
    sites = np.array([field.kind == "display_url" for field in fields])  # With or without http://
    other_form = (links[:, None] != links) & ~_both(sites)
    return np.asarray(_differ([field.role for field in fields]) | other_form)


def strangers(features: Mapping[str, Matrix]) -> Matrix:
    """Pairs of two sites whose names are unrelated, and whose values share only their form.

    All links look alike, as do all small counts and all sets of a few words, and a rating may
    look like an offer. A wrong merge is worse than a spare column, so the fit has no say in these.
    """
    only_form = (features["both_short"] > 0) | (features["other_vocabulary"] >= RECURRING)
    only_form |= (features["kind_clash"] >= CLASH) & (features["both_identifiers"] == 0)
    only_form |= features["digits_gap"] >= CLASH
    return np.asarray((features["other_targets"] > 0) | (only_form & (features["other_names"] > 0)))


def _of_values(
    fields: Sequence[SourceField], profiles: Sequence[FieldProfile]
) -> dict[str, Matrix]:
    views = {view: _cosines([profile.bags[view] for profile in profiles]) for view in VIEWS}
    overall = (views["words"] + views["grams"] + views["shapes"] + views["edges"]) / 4
    kinds = sorted({kind for profile in profiles for kind in profile.kinds})
    shares = np.array([[profile.kinds.get(kind, 0) for kind in kinds] for profile in profiles])
    links = _are_links(profiles)
    same_kind = np.maximum(np.sqrt(shares) @ np.sqrt(shares).T, _same([f.kind for f in fields]))
    typed = shares.sum(axis=1)
    variety = np.array([profile.variety for profile in profiles])
    counts = np.array([profile.values for profile in profiles])
    # Sets of a few words look alike, as genres and cities do, but the words themselves tell.
    recur = np.array([(1 - profile.variety) * (1 - profile.digits) for profile in profiles])
    return views | {
        "overall": np.log(overall + FLOOR),
        "any_words": np.sqrt(views["words"]),
        "other_vocabulary": np.maximum.outer(recur, recur) * (views["words"] == 0),
        "features": _closeness(fields),
        "same_kind": same_kind * ~_both(links),
        "kind_clash": np.maximum(np.maximum.outer(typed, typed) - same_kind, 0),
        "both_links": _both(links),
        "same_role": _same([field.role for field in fields]),
        "size_gap": _gaps([profile.size for profile in profiles]),
        "spread_gap": _gaps([profile.spread for profile in profiles]),
        "digits_gap": _gaps([profile.digits for profile in profiles]),
        "both_short": _both(np.array([profile.size < 1.2 for profile in profiles])),
        "both_long": _both(np.array([profile.size > 4.4 for profile in profiles])),
        "variety_gap": _gaps(variety),
        "least_variety": np.minimum.outer(variety, variety),
        "few_values": 1 / np.sqrt(np.minimum.outer(counts, counts)),
    }


def _of_names(fields: Sequence[SourceField], profiles: Sequence[FieldProfile]) -> dict[str, Matrix]:
    # A part that was cut from a field may be anything but what the whole was called.
    words = [name_words(field.label) | name_words(field.name) for field in fields]
    stems = _cosines([Counter({word[:STEM] for word in some}) for some in words]) > 0
    named = _both(np.array(list(map(bool, words))) & ~np.array([f.is_recut for f in fields]))
    same_name = _same([_plain_name(field) for field in fields])
    same_term = _same([field.term for field in fields])
    labels = [name_words(field.label) for field in fields]
    # A label is the page's own word, and so is worth more than a name that learning gave.
    same_label = _same([name_words(field.label or field.name) for field in fields])
    same_label &= ~_both(np.array([not label for label in labels]))
    habits = [name_words(" ".join(profile.bags["habits"])) for profile in profiles]
    named_in = np.array([[bool(name & said) for said in habits] for name in words])
    # A "director" is not the "actor" of a source that has a "director" too.
    owners = owners_of(fields)
    namesakes = same_name | same_label
    taken = (namesakes @ np.eye(owners.max() + 1)[owners] > 0)[:, owners]
    # All addresses look alike, so only their names can say that they lead to the same thing.
    targets = [Counter(some - _ANY_ADDRESS or {""}) for some in words]
    forms = [field.form * (field.form != "text") for field in fields]
    return {
        "same_name": same_name,
        "same_label": same_label,
        "other_labels": _differ(labels) & (_cosines([Counter(label) for label in labels]) == 0),
        "named_in_values": named_in | named_in.T,
        "name_words": _cosines([Counter(some) for some in words]),
        "name_stems": stems,
        "other_names": named & ~stems & ~same_term,
        "other_targets": named & _both(_are_links(profiles)) & (_cosines(targets) == 0),
        "spoken_for": (taken | taken.T) & ~namesakes,
        "same_term": same_term,
        "other_terms": _differ([field.term for field in fields]),
        "same_form": _same(forms),
        "other_forms": _differ(forms),
    }


def _of_places(
    fields: Sequence[SourceField], profiles: Sequence[FieldProfile]
) -> dict[str, Matrix]:
    """In a crowd some fields look alike by chance. A page's own data comes early, and is filled."""
    owners = owners_of(fields)
    places = np.array([np.count_nonzero(owners[:at] == owner) for at, owner in enumerate(owners)])
    crowds = np.log(np.maximum(np.bincount(owners)[owners], UNCROWDED))
    fill = np.array([field.fill for field in fields])
    sorts = [_sort_of(field, profile) for field, profile in zip(fields, profiles, strict=True)]
    seen = list(zip(owners.tolist(), sorts, strict=True))
    firsts = _both(np.array([seen.index(sort) == at for at, sort in enumerate(seen)]))
    texts = _both(np.array([sort == "text" for sort in sorts]))
    return {
        "both_lead": _both(places == 0),
        "both_titles": firsts & texts,
        "first_of_their_sort": firsts & _same(sorts) & ~texts,
        "both_identifiers": _both(np.array([sort == "identifier" for sort in sorts])),
        "place_gap": _gaps(np.log1p(places)),
        "crowd": np.add.outer(crowds, crowds),
        "least_fill": np.minimum.outer(fill, fill),
        "fill_gap": _gaps(fill),
    }


def _sort_of(field: SourceField, profile: FieldProfile) -> str:
    """Its kind of value, or else whether it is a code or a text that tells the records apart."""
    kind = next((kind for kind, share in profile.kinds.items() if share > 0.5), "code")
    if kind != "code":
        return kind
    if profile.variety * field.fill < 0.6:
        return ""
    if profile.digits > 0.9 and profile.size < np.log(30):
        return "identifier"
    return "text" if profile.size > np.log(9) else ""


def _plain_name(field: SourceField) -> str:
    """The number in "description_2" only counts a source's fields, so such a name says little."""
    is_telling = name_words(field.name) and not _COUNTED.search(field.name)
    return "".join(filter(str.isalnum, field.name.casefold())) if is_telling else ""


def _closeness(fields: Sequence[SourceField]) -> Matrix:
    """From 0 to 1, by the registered features. Each costs as it does in the value classifier."""
    costs = np.zeros((len(fields), len(fields)))
    for name in sorted({name for field in fields for name in field.measures}):
        means = [field.measures.get(name, np.nan) for field in fields]
        costs += np.nan_to_num(np.log1p(_gaps(means) ** 2))
    measured = np.array([bool(field.measures) for field in fields])
    return np.where(_both(measured), 0.5 ** (costs / HALF_ALIKE), np.nan)


def _cosines(bags: Sequence[Counter[str]]) -> Matrix:
    """Compare bags by the roots of their counts, with less weight on what most bags hold."""
    entries = [entry for bag in bags for entry in sorted(bag.items())]
    keys = _numbered(key for key, _ in entries)
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    weights = np.sqrt([count for _, count in entries])
    weights *= np.log1p(len(bags) / np.bincount(keys)[keys])
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    matrix = csr_array((weights, (rows, keys)), shape=(len(bags), len(keys) + 1))
    return np.asarray((matrix @ matrix.T).toarray())


def _are_links(profiles: Sequence[FieldProfile]) -> Matrix:
    return np.array([profile.kinds.get("link", 0) > 0.5 for profile in profiles])


def _numbered(keys: Iterable[Hashable]) -> Matrix:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


def _both(marks: Matrix) -> Matrix:
    return np.outer(marks, marks)


def _gaps(numbers: Any) -> Matrix:
    return np.asarray(abs(np.subtract.outer(numbers, numbers)))


def _same(keys: Sequence[Hashable]) -> Matrix:
    """An empty key is unknown, and so is neither the same as another nor different."""
    return np.asarray((_gaps(_numbered(keys)) == 0) & np.array(list(map(bool, keys))))


def _differ(keys: Sequence[Hashable]) -> Matrix:
    return np.asarray(_both(np.array(list(map(bool, keys)))) & ~_same(keys))
