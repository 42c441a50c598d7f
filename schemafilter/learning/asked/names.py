"""An asked name: what the vocabularies know of it, and how well some words say it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from rapidfuzz.distance import Prefix

from schemafilter.errors import InputError, unknown_name
from schemafilter.values.kinds import ValueKind
from schemafilter.values.vocabulary import (
    Term,
    Vocabulary,
    any_of,
    look_up,
    plain_words,
    terms_by_name,
)

HINT = 0.5
"""What a hint, or a synonym of one word of the name, is worth against the name itself."""
STEM = 0.8
"""The same for another form of the word, as "directed" is of "director"."""
MOST_WORDS = 12
"""A longer text is a sentence, and names nothing."""

LONG_STEM = 6
"""Words that begin with this many equal letters are related, even across languages."""

_ENDINGS = frozenset({"", *"s e es d ed ing r er or ion ation n y ies ment al a o en".split()})
_DISTINCT = ("code", "date", "money")
_FILLERS = frozenset({"of", "the", "a", "in", "on", "at", "per", "is", "has", "for", "to", "de"})


class AskedName:
    """A name that no vocabulary knows is understood by its words: ``closing_date`` is a date.

    >>> asked = AskedName("closing_date", [Vocabulary("v", [Term("date", form="date")])], {})
    >>> asked.form, asked.likeness("closing date"), asked.likeness("opening hours")
    ('date', 1.0, 0.0)
    """

    def __init__(
        self, name: str, vocabularies: Sequence[Vocabulary], kinds: Mapping[str, ValueKind]
    ) -> None:
        self.name = name
        words = plain_words(name).split()
        self._words = [one for one in words if one not in _FILLERS] or words
        known = terms_by_name(vocabularies)
        whole = look_up("".join(words), known)
        self._parts = [look_up(one, known) for one in self._words]
        # The head of "number of rooms" is its first word, and that of "room number" its last.
        heads = self._parts if "of" in words else self._parts[::-1]
        if words[:2] == ["number", "of"]:
            heads = [known.get("count")]
        head = next(filter(None, heads[:1] + [one for one in heads if _is_dated(one)]), Term(name))
        self.is_known = whole is not None
        self.term = whole or replace(head, synonyms=(), labels=(), hints=(), unlike=(), examples=())
        self.form = self.term.form
        kind = kinds.get(self.term.kind or "_".join(words))
        if self.term.kind and not kind and self.term.kind not in ("price", "date"):
            raise InputError(f"the term {name!r}: {unknown_name('kind', self.term.kind, kinds)}")
        self.pattern = self.term.pattern or (kind.pattern if kind else "")
        """What a value looks like, if that is known."""
        self._own = any_of((name, " ".join(self._words)))
        self._names = any_of((name, *(whole.names if whole else ())))
        self._hints = any_of(tuple(self.term.hints))
        self._unlike = any_of(tuple(one for one in self.term.unlike if one not in words))
        self._cousins = [any_of(one.names if one else ()) for one in self._parts]
        phrases = [name, *self.term.hints, *(whole.names if whole else ())]
        phrases += [one for part in self._parts if part for one in part.names]
        stems = "|".join(re.escape(one[:3]) for one in self._words)
        self._stems, self._related = re.compile(stems), any_of(tuple(phrases))
        long_words = (re.escape(one) for one in words if len(one) > 4)
        self._glued = re.compile("|".join(long_words) or "(?!)")
        self._other_forms = {
            word
            for word, term in known.items()
            if term.form in _DISTINCT and term.form != self.form
        } - set(words)
        self.likeness = cache(self._likeness)
        self.is_unlike = cache(self._is_unlike)

    def is_spelt_in(self, words: str) -> bool:
        """Whether the words have the very name that the user chose."""
        return bool(self._own.found_in(words))

    def is_of_another_form(self, words: str) -> bool:
        """Whether a label says that its value is something else, as "Case no." does of a name."""
        return self.likeness(words) < 1 and not self._other_forms.isdisjoint(words.split()[:4])

    def label_at_start(self, text: str) -> str:
        """Return the words that open a text if they name this field, as in "Art. no. 4711"."""
        ends = [found.end() for found in re.finditer(r"[^\W\d_]+\W*", text[:40])][:4]
        for end in reversed(ends):
            if end < len(text) and plain_words(text[:end]) in self._names:
                return text[:end].rstrip("$£€¥(+-\"'“ ")
        return ""

    def _is_unlike(self, words: str) -> bool:
        """Inside one of the field's own phrases, a word says nothing against it."""
        words = self._glued.sub(r" \g<0> ", words)  # As in "priceold".
        against = self._unlike.found_in(words)
        own = " ".join(self._names.found_in(words)).split() if against else []
        return any(one not in own for one in against)

    def _likeness(self, words: str) -> float:
        """From 0 to 1, for plain words. The more else they say, the less it is."""
        if not (self._stems.search(words) or self._related.found_in(words)):
            return 0.0
        best = 0.0
        for worth, phrases in ((1.0, self._names), (HINT, self._hints)):
            if covered := sum(len(one) + 1 for one in phrases.found_in(words)):
                best = max(best, worth * (0.5 + 0.5 * min(1.0, covered / (len(words) + 1))))
        if best > STEM or len(said := words.split()) > MOST_WORDS:
            return best
        shares = [
            max(_word_likeness(own, said), HINT * bool(cousins.found_in(words)))
            for own, cousins in zip(self._words, self._cousins, strict=True)
        ]
        if not any(shares):
            return best
        # A word that many fields share, such as "number", tells less than "docket" does.
        weights = [HINT if part and len(shares) > 1 else 1.0 for part in self._parts]
        share = sum(a * b for a, b in zip(shares, weights, strict=True)) / sum(weights)
        return max(best, share * (0.5 + 0.5 * min(1.0, sum(map(bool, shares)) / len(said))))


def _word_likeness(own: str, said: Sequence[str]) -> float:
    if own in said:
        return 1.0
    for word in said:
        if word[0] == own[0]:
            same = Prefix.similarity(own, word)
            is_inflected = {own[same:], word[same:]} <= _ENDINGS
            if same >= LONG_STEM or (same >= 3 and is_inflected and len(own) > 3 < len(word)):
                return STEM
            if same == len(word) >= 3 and len(own) > 5:
                return HINT  # An abbreviation.
        if len(own) >= 5 and own in word:
            return STEM
    return 0.0


def _is_dated(term: Term | None) -> bool:
    """In "date_filed" and "price_per_night" the head comes first."""
    return term is not None and term.form in ("date", "money")
