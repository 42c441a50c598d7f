"""How sure it is that two fields mean the same: one fitted score over the evidence for the pair."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean, median

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from schemafilter import SourceField
from schemafilter_turbosync.counts import numbered
from schemafilter_turbosync.layout import Floats
from schemafilter_turbosync.names import name_words
from schemafilter_turbosync.similarity import MOST_VALUES, Likeness, compare

ALIKE = 0.27
"""The likeness at which a match is as likely right as wrong."""
STEEPNESS = 4.0
"""Log-odds of a match for each unit of log likeness."""
FITTED_DOUBT = 0.35
"""The fit saw few domains, so the plain likeness keeps this share of the say."""
NAMESAKES = 1.0
"""The least log-odds for two fields of one name, where their values do not forbid the match."""
FORBIDDING = -2.0
"""They forbid it where the fitted log-odds are below this."""
SUBSTANTIAL = 0.2
"""A field's fill times its share of different values, from which it is no badge or remark."""
SAME_REFERENCE_COLUMN = 100.0
"""References are trusted: equal names are one column, whatever the values."""
MOST_REASONS = 3
_LINK = re.compile(
    r"(?:https?|data|mailto|javascript):|\.\.?/|/\S+$|[^\s/]+/\S+\.[a-z]{3,4}$"
    r"|\S+\.(?:pdf|html?|docx?|jpe?g|png)$|\S+\?\w+=\S*$"
)
_ANY_ADDRESS = frozenset({"url", "link", "href"})
_COUNTED = re.compile(r"_\d$")
_REASONS = {
    "values": "alike values",
    "shared_words": "shared words",
    "habits": "shared words",
    "shapes": "one form",
    "features": "alike features",
    "same_kind": "one kind of value",
    "same_name": "one name",
    "same_term": "names of one meaning",
    "same_outline": "one form",
    "name_words": "alike names or labels",
    "name_stems": "alike names or labels",
    "both_lead": "each opens its records",
    "both_titles": "each is its records' first text",
    "both_identifiers": "both are identifiers",
    "same_role": "one kind of price",
}
"""The evidence that is worth telling, in words."""


class Evidence:
    """All that speaks for and against each pair of fields.

    Where both sources name their fields, the fitted score decides. Where one does not, there is
    little but the likeness of the values to go by.
    """

    def __init__(self, fields: Sequence[SourceField]) -> None:
        alike = compare(fields)
        self.features = _features(fields, alike)
        weights, means, bias = _fitted()
        odds = bias + sum(w * (self.features[name] - means[name]) for name, w in weights.items())
        odds += FITTED_DOUBT * (STEEPNESS * np.log(alike.overall / ALIKE + 0.2) - odds)
        namesakes = (self.features["same_name"] > 0) & (odds > FORBIDDING)
        odds = np.where(namesakes, np.maximum(odds, NAMESAKES), odds)
        named = _is_of_a_named_source(fields)
        self.is_fitted = np.outer(named, named)
        substance = self.features["least_fill"] * self.features["least_variety"]
        is_slight = substance * alike.prominence**2 < SUBSTANTIAL
        self.is_minor = self.is_fitted & (is_slight | (alike.kind_clash > 0.5))
        """Pairs that are too sparse, even, crowded or unlike in kind to match by elimination."""
        likeness = np.where(self.is_fitted, ALIKE * np.exp(odds / STEEPNESS), alike.overall)
        trusted = np.array([field.name if field.trusted else "" for field in fields])
        forbidden = _forbidden(fields) | (self.is_fitted & _are_unrelated_links(fields))
        self.forbidden = forbidden & ~np.outer(trusted != "", trusted != "")
        self.likeness: Floats = np.where(
            (trusted[:, None] == trusted) & (trusted != ""),
            SAME_REFERENCE_COLUMN,
            likeness * ~self.forbidden * ~alike.strangers,
        )

    def confidence(self, field: int, others: Sequence[int]) -> float:
        """Return the chance that a field belongs with these others."""
        ranked = np.sort(self.likeness[field, list(others)])
        likeness = max(ranked[len(ranked) // 2 :].mean(), 1e-6)
        return float(expit(STEEPNESS * np.log(likeness / ALIKE)))

    def reasons(self, field: int, others: Sequence[int]) -> list[str]:
        """Return what speaks most for that."""
        weights, means, _ = _fitted()
        terms = {
            name: weights.get(name, 0.0)
            * (self.features[name][field, list(others)].mean() - means.get(name, 0.0))
            for name in _REASONS
        }
        best = sorted((name for name in terms if terms[name] > 0.1), key=lambda one: -terms[one])
        return list(dict.fromkeys(_REASONS[name] for name in best))[:MOST_REASONS]


@cache
def _fitted() -> tuple[dict[str, float], dict[str, float], float]:
    """As benchmarks/fit_matches.py wrote them."""
    data = json.loads(Path(__file__).with_name("fitted.json").read_bytes())
    return data["weights"], data["means"], data["bias"]


def _features(fields: Sequence[SourceField], alike: Likeness) -> dict[str, Floats]:
    samples = [field.values[:MOST_VALUES] for field in fields]
    variety = np.array([len(set(some)) / max(len(some), 3) for some in samples])
    fill = np.array([field.fill for field in fields])
    size = np.log([median(map(len, some)) + 1 for some in samples])
    digits = np.array([fmean(any(map(str.isdigit, one)) for one in some) for some in samples])
    named = np.array([bool(name_words(f"{one.name} {one.label}")) for one in fields])
    plain = np.array([not one.kind and not _is_link(one) for one in fields])
    identifiers = plain * (digits > 0.9) * (size < np.log(30)) * variety * fill
    are_texts = plain & (variety * fill > 0.6) & (size > np.log(9)) & (identifiers == 0)
    titles = _firsts_by(fields, ["text" * one for one in are_texts.tolist()])
    names = [
        re.sub(r"[\W_]", "", one.name.casefold()) * bool(name_words(one.name)) for one in fields
    ]
    # The number in "description_2" only counts a source's fields, so such a name says little.
    names = [
        name * (not _COUNTED.search(one.name)) for name, one in zip(names, fields, strict=True)
    ]
    forms = [field.form * (field.form != "text") for field in fields]
    sorts = [
        one.kind or "identifier" * (share > 0.5)
        for one, share in zip(fields, identifiers.tolist(), strict=True)
    ]
    places = _places(fields)
    features = {
        "values": np.log(alike.values + 0.05),
        "shared_words": np.sqrt(alike.words),
        "shapes": alike.shapes,
        "habits": alike.habits,
        "overall": np.log(alike.overall + 0.05),
        "rivals": _lead_over_rivals(fields, alike.overall),
        "features": alike.features,
        "same_kind": alike.same_kind,
        "kind_clash": alike.kind_clash,
        "same_name": _same(names),
        "name_words": alike.names,
        "name_stems": alike.stems > 0,
        "other_names": np.outer(named, named) & (alike.stems == 0),
        "unnamed": ~np.outer(named, named),
        "spoken_for": alike.spoken_for,
        "only_form": alike.strangers,
        "prominence": np.log(alike.prominence),
        "both_lead": alike.both_lead,
        "both_titles": np.outer(titles, titles),
        "both_identifiers": np.outer(identifiers, identifiers),
        "same_term": _same([field.term for field in fields]),
        "other_terms": _differ([field.term for field in fields]),
        "same_form": _same(forms),
        "other_forms": _differ(forms),
        "first_of_their_sort": np.outer(*[_firsts_by(fields, sorts)] * 2) & _same(sorts),
        "same_outline": _same(list(map(_outline, samples))),
        "place_gap": abs(places[:, None] - places),
        "same_role": _same([field.role for field in fields]),
        "least_fill": np.minimum.outer(fill, fill),
        "least_variety": np.minimum.outer(variety, variety),
        "variety_gap": abs(variety[:, None] - variety),
        "size_gap": abs(size[:, None] - size),
        "digits_gap": abs(digits[:, None] - digits),
    }
    return {name: np.asarray(matrix, dtype=float) for name, matrix in features.items()}


def _lead_over_rivals(fields: Sequence[SourceField], likeness: Floats) -> Floats:
    """0 where each is the other's most alike field in its source, and less if a rival is."""
    owners = numbered((field.source, field.trusted) for field in fields)
    best = np.stack([likeness[:, owners == one].max(axis=1) for one in range(owners.max() + 1)], 1)
    behind = np.log((likeness + 0.05) / (best[:, owners] + 0.05))
    return np.asarray(np.maximum(behind + behind.T, -1))


def _forbidden(fields: Sequence[SourceField]) -> NDArray[np.bool_]:
    """An old price is no current one, and an address is no text, whatever they are called."""
    roles = [field.role for field in fields]
    priced, links = np.array(list(map(bool, roles))), np.array(list(map(_is_link, fields)))
    sites = np.array([field.kind == "display_url" for field in fields])  # With or without http://
    other_form = (links[:, None] != links) & ~np.outer(sites, sites)
    return np.asarray((np.outer(priced, priced) & ~_same(roles)) | other_form)


def _are_unrelated_links(fields: Sequence[SourceField]) -> NDArray[np.bool_]:
    """All addresses look alike, so only their names can say that they lead to the same thing."""
    words = [name_words(field.name) - _ANY_ADDRESS for field in fields]
    links = np.array([_is_link(one) and bool(name_words(one.name)) for one in fields])
    related = np.array([[a == b or bool(a & b) for b in words] for a in words])
    terms = _same([field.term for field in fields])
    return np.asarray(np.outer(links, links) & ~related & ~terms)


def _is_link(field: SourceField) -> bool:
    return fmean(bool(_LINK.match(one)) for one in field.values[:MOST_VALUES]) > 0.5


def _same(keys: Sequence[str]) -> NDArray[np.bool_]:
    numbers = numbered(keys)
    return np.asarray((numbers[:, None] == numbers) & np.array(list(map(bool, keys))))


def _differ(keys: Sequence[str]) -> NDArray[np.bool_]:
    known = np.array(list(map(bool, keys)))
    return np.asarray(np.outer(known, known) & ~_same(keys))


def _outline(values: Sequence[str]) -> str:
    """What most of the values look like, if they have digits: "A9-9" for "B21-0450"."""
    outlines = Counter(re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "A", one)) for one in values)
    [(outline, count)] = outlines.most_common(1)
    return outline if 2 * count > len(values) and "9" in outline else ""


def _places(fields: Sequence[SourceField]) -> Floats:
    """How far down its source's fields each stands, on a scale that favours the first few."""
    seen: Counter[object] = Counter()
    places = []
    for field in fields:
        places.append(seen[field.source, field.trusted])
        seen[field.source, field.trusted] += 1
    return np.asarray(np.log1p(places))


def _firsts_by(fields: Sequence[SourceField], sorts: Sequence[str]) -> NDArray[np.bool_]:
    """Mark each source's first field of each sort."""
    pairs = reversed(list(zip(fields, sorts, strict=True)))
    firsts = set({(one.source, one.trusted, sort): one for one, sort in pairs if sort}.values())
    return np.array([field in firsts for field in fields])


def _is_of_a_named_source(fields: Sequence[SourceField]) -> NDArray[np.bool_]:
    """A field that was cut from another has no name of its own, and goes by its values."""
    owners = numbered((field.source, field.trusted) for field in fields)
    named = [bool(name_words(field.name)) for field in fields]
    most = np.bincount(owners, named) > np.bincount(owners) / 3
    return np.asarray(most[owners] & np.array([not field.is_recut for field in fields]))
