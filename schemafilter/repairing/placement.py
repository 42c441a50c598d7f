"""Finds each field of an old wrapper among the fields of a new one."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from schemafilter.checks.fields import FieldBaseline
from schemafilter.checks.signs import plain
from schemafilter.classify.assignment import best_pairs
from schemafilter.classify.values import ValueClassifier, spaced_sample
from schemafilter.pages.nodes import TEXT
from schemafilter.repairing.labels import Labels
from schemafilter.values.quoting import shortened
from schemafilter.wrapper.model import Field, Part

# The terms of a pair's score. What the values look like counts most, since all else is what a
# redesign changes; the rest tells apart fields that look alike, such as two prices.
WEIGHTS = {
    "column": 0.5,
    "values": 0.5,
    "fill": 0.3,
    "label": 0.5,
    "name": 0.15,
    "guessed name": 0.03,
    "way": 0.25,
    "kind": 0.15,
    "source": 0.3,
    "title": 0.45,
    "address": 0.4,
    "agreement": 0.5,
    "fixed": -0.6,
}
# About what a pair scores that is equally well filled and whose values half fit.
LEAST_SCORE = 0.7
# With no rival to beat, a field has to fit well.
SURE_SCORE = 0.95
# A pair is in doubt if the best matching without it is nearly as good.
LEAST_LEAD = 0.04
# One value of each says so little that it takes more.
LEAST_LEAD_IF_LONE = 0.15
# Two links to one page differ in the odd record.
TWIN_SHARE = 0.9
MOST_JUDGED = 60
# On a few pages, some text or other is as often missing as a rarer field was.
USUAL_FILL = 0.7
# A list in place of one text is joined. Beyond this many times the old length, it is no such text.
MOST_GROWTH = 2
# Many fields share a shorter path of tags by chance.
DEEP = 4

_TITLES = ("title", "name", "headline")
_HOST = re.compile(r"^(?:\w+:)?//[^/]*")
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Old:
    """A field that is sought."""

    field: Field
    expected: FieldBaseline | None
    still_read: Sequence[str] = ()
    """What the old wrapper makes of it on the changed pages."""
    is_single: bool = False
    """It has one text per record, being neither a list nor inside one."""
    labels: Labels | None = None
    value_kind: str | None = None
    """Such as "date". A kind outlasts a change of format."""
    way: Sequence[Part] = ()
    """The parts of the template that lead to it."""


@dataclass(frozen=True)
class New:
    """A field of the changed pages."""

    field: Field
    markup: str
    texts: Sequence[str]
    rows: Mapping[int, str]
    """Its first text in each record that has it."""
    fill: float
    classifier: ValueClassifier
    joined_length: float = 0.0
    """For a list, how long its items usually are together in one record."""
    is_fixed: bool = False
    """Every page has the same text there, as with a heading or a menu."""
    is_lone: bool = False
    """There is one page and one record, so nothing shows whether it is such a text."""
    is_of_page: bool = False
    """Each record is a page, so there are few values, and many texts that are none."""
    value_kind: str | None = None
    way: Sequence[Part] = ()
    as_title: float = 0.0
    """Half if learning took it for the title, and half if the pages' own titles repeat it."""

    @property
    def example(self) -> str:
        return shortened(self.texts[0])


@dataclass(frozen=True)
class Placement:
    """Where an old field is now. In doubt, it is not placed, and ``rivals`` says between what."""

    found: str | None
    score: float = 0.0
    rivals: tuple[str, ...] = ()


def score(old: Old, new: New) -> float:
    return sum(WEIGHTS[name] * term for name, term in _terms(old, new).items())


def _terms(old: Old, new: New) -> dict[str, float]:
    if old.field.kind != new.field.kind or not old.expected or not new.texts:
        return {}
    if old.is_single and new.joined_length > MOST_GROWTH * old.expected.length[1]:
        return {}
    fits = fmean(map(old.expected.fit, spaced_sample(new.texts, MOST_JUDGED)))
    before, now = set(old.still_read), set(new.texts)
    label = old.labels.likeness(old.field, new.field) if old.labels else 0.0
    fill = 1 - abs(1 - old.expected.usual.get("missing", 0) - new.fill)
    is_fixed = new.is_fixed and now.isdisjoint(old.field.samples)
    return {
        "column": old.expected.likeness(new.classifier),
        "values": fits,
        # A few pages show neither how often a labelled value comes, nor all that it may look like.
        "fill": 1.0 if label == 1 and new.is_of_page else fill,
        "label": label,
        "name": fits * (plain(old.field.name) in plain(new.markup)),
        "guessed name": fits * (old.field.name == new.field.name),
        "way": fits * _way_likeness(old.way, new.way),
        "source": fits * _is_same_source(old.field, new.field),
        "kind": (old.value_kind == new.value_kind) * 2 - 1 if old.value_kind else 0,
        "title": (old.field.name in _TITLES) * new.as_title * min(1.0, 4 * fits),
        "address": _pattern_likeness(old, new) if old.field.kind != "text" else 0.0,
        # The old wrapper may be reading the wrong place, so it counts as far as the values fit.
        "agreement": fits * len(before & now) / len(before | now),
        "fixed": old.expected.distinct * is_fixed * (0.5 if label == 1 else 1.0),
    }


def _way_likeness(old: Sequence[Part], new: Sequence[Part]) -> float:
    """From 0 to 1. Many a redesign keeps the class names, or else the tags."""
    classes = [{name for part in way for name in part.classes} for way in (old, new)]
    tags = [[part.tag for part in way if part.tag not in ("", TEXT)] for way in (old, new)]
    by_class = len(classes[0] & classes[1]) / (len(classes[0] | classes[1]) or 1)
    return max(by_class**2, (tags[0] == tags[1]) * min(len(tags[0]) / DEEP, 1) / 2)


def _is_same_source(old: Field, new: Field) -> bool:
    """Whether both read one embedded fact, or by one selector. Slots are numbered afresh."""
    is_free = bool(old.select) and not any(one.slot for one in old.select)
    return (is_free and old.select == new.select) or (bool(old.fact) and old.fact == new.fact)


def _pattern_likeness(old: Old, new: New) -> float:
    """From -1 to 1: how much of what never varied in the old addresses is in all the new ones."""
    known = old.expected.sample if old.expected and old.expected.sample else old.field.samples
    ours, theirs = _steady_words(known), _steady_words(new.texts[:MOST_JUDGED])
    if not ours:
        return 0.0
    kept, extra = len(ours & theirs) / len(ours), len(theirs - ours) / (len(theirs) or 1)
    return max(0.0, 3 * kept - 2) - (extra / 2 if len(new.texts) > 1 else 0.0) * kept


def _steady_words(addresses: Sequence[str]) -> set[str]:
    """Of their paths and queries: the host is the same for all of a site's links."""
    words = [set(_WORD.findall(_HOST.sub("", one).casefold())) for one in addresses]
    return set.intersection(*words) if words else set()


def is_vouched_for(old: Old, new: New) -> bool:
    """Whether more than the look of the values speaks for a pair."""
    terms = _terms(old, new)
    is_named = any(terms[one] > 0 for one in ("agreement", "label", "source", "name"))
    is_typical = max(terms["title"], terms["address"]) > 0.5
    return is_named or is_typical or not set(old.still_read).isdisjoint(new.texts)


def _is_a_guess(old: Old, new: New) -> bool:
    """A few words on a few pages could be anything, unless something else vouches for them."""
    if not new.is_of_page or is_vouched_for(old, new):
        return False
    if old.field.kind == "link":
        return True
    is_wording = not any(map(str.isdigit, new.texts[0]))
    is_rare = old.field.fill < USUAL_FILL
    return (
        score(old, new) < SURE_SCORE
        or is_rare
        or (new.is_lone and is_wording and bool(old.field.label))
    )


def complements(
    olds: Mapping[str, Old], news: Mapping[str, New], places: Mapping[str, Placement]
) -> list[tuple[str, str]]:
    """Pairs of a spare field and a placed one that are one old field in two kinds of markup.

    They are never in the same record, and together they are as well filled as it used to be.
    """
    spare = [name for name in news if all(name != one.found for one in places.values())]
    pairs: list[tuple[str, str]] = []
    for name, old in olds.items():
        found = places[name].found or next(iter(places[name].rivals), None)
        if found is None or old.expected is None or found in dict(pairs):
            continue
        rows, gap = (
            set(news[found].rows),
            1 - old.expected.usual.get("missing", 0) - news[found].fill,
        )
        for other in sorted(spare, key=lambda other: -score(old, news[other])):
            new = news[other]
            is_beside = other.rpartition("[].")[0] == found.rpartition("[].")[0]
            if is_beside and rows.isdisjoint(new.rows) and new.fill < 2 * gap and _alike(old, new):
                pairs.append((other, found))
                spare.remove(other)
                rows, gap = rows.union(new.rows), gap - new.fill
        spare = [other for other in spare if other != found]
    return pairs


def _alike(old: Old, new: New) -> bool:
    """Whether the pair would score enough if the new field were as well filled as the old."""
    fill = 1 - old.expected.usual.get("missing", 0) if old.expected else 0.0
    return score(old, replace(new, fill=fill)) >= SURE_SCORE


def _twins(a: New, b: New) -> bool:
    """Whether two fields say the same, or one says a part of the other. They are no rivals."""
    pairs = [(a.rows[number], b.rows[number]) for number in a.rows.keys() & b.rows.keys()]
    return bool(pairs) and fmean(x in y or y in x for x, y in pairs) >= TWIN_SHARE


def place(olds: Mapping[str, Old], news: Mapping[str, New]) -> dict[str, Placement]:
    """Match the fields one to one, for the greatest total score."""
    import numpy as np

    names, samples = list(news), [old.field.samples for old in olds.values()]
    scores = np.array([[score(old, new) for new in news.values()] for old in olds.values()])
    scores = scores.reshape(len(olds), len(news))
    pairs, total = best_pairs(scores, LEAST_SCORE)
    places = dict.fromkeys(olds, Placement(None))
    for row, name in enumerate(olds):
        if (column := pairs.get(row)) is None:
            continue
        twins = [at for at, new in enumerate(news.values()) if _twins(new, news[names[column]])]
        without = scores.copy()
        without[row, twins] = 0
        others, second = best_pairs(without, LEAST_SCORE)
        # Two fields that used to differ cannot both be the same text now.
        is_taken = any(
            news[names[theirs]].texts == news[names[column]].texts
            and scores[other, theirs] > scores[row, column]
            and set(samples[other]).isdisjoint(samples[row])
            for other, theirs in pairs.items()
        )
        least = LEAST_LEAD_IF_LONE if news[names[column]].is_lone else LEAST_LEAD
        is_clear = total - second >= least and not is_taken
        if is_clear and not _is_a_guess(olds[name], news[names[column]]):
            places[name] = Placement(names[column], round(float(scores[row, column]), 2))
        else:
            rivals = [column, *([others[row]] if row in others else [])]
            places[name] = Placement(None, rivals=tuple(names[at] for at in rivals))
    return places
