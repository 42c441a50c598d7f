"""A column's name: what the vocabularies know of it, and where a page's words say it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Prefix

from schemafilter.classify.words import Floats, words_in
from schemafilter.errors import InputError, unknown_name
from schemafilter.values.finding import KINDS
from schemafilter.values.kinds import ValueKind
from schemafilter.values.vocabulary import Term, Vocabulary, look_up, plain_words, terms_by_name

OTHER = "other column"
"""Asked in place of a name, it finds the columns that are wanted under any rarer name."""
STEM = 3
"""Words are related if they begin with this many equal letters, and one has little more."""


@dataclass(frozen=True)
class Name:
    """A name that no vocabulary knows is understood by its words: ``closing_date`` is a date."""

    text: str
    term: Term
    is_known: bool
    is_declared: bool = False
    """A user or a plugin has described it, and the model has not been fitted on that."""
    pattern: str = ""
    """What its values look like, if a vocabulary or a plugin's kind says so."""

    @cached_property
    def words(self) -> tuple[str, ...]:
        return words_in(self.text)

    @property
    def meaning(self) -> str:
        """The same for synonyms."""
        return self.term.name if self.is_known else "_".join(self.words)

    @property
    def kind(self) -> str:
        """The ``Leaf.kind`` that can have it."""
        return self.term.form if self.term.form in ("link", "image") else "text"

    @property
    def is_plural(self) -> bool:
        """Its value may be a list."""
        last = self.words[-1] if self.words else ""
        return self.term.form == "lines" or (last.endswith("s") and last[-2:] not in ("ss", "us"))

    def traits(self, is_list: bool) -> list[str]:
        """The question that it puts to the weights of words."""
        if self.text == OTHER:
            return [OTHER, f"{OTHER} {is_list}"]
        general = ["name", f"form {self.term.form}", f"means {self.meaning}"]
        spelt = [f"is {' '.join(self.words)}", f"ends {self.words[-1:]}"]
        parts = [f"has {word}" for word in self.words[:-1]]
        return [*general, *(f"{trait} {is_list}" for trait in general), *spelt, *parts]


class Names:
    """Makes names, with a registry's vocabularies and kinds."""

    def __init__(self, vocabularies: Iterable[Vocabulary], kinds: Mapping[str, ValueKind]) -> None:
        vocabularies = list(vocabularies)
        self._known, self._kinds = terms_by_name(vocabularies), kinds
        self._declared = {id(t) for v in vocabularies if v.priority >= 0 for t in v.terms}
        self._made: dict[str, Name] = {}

    def __call__(self, text: str) -> Name:
        if text not in self._made:
            self._made[text] = self._make(text)
        return self._made[text]

    def _make(self, text: str) -> Name:
        words = plain_words(text).split()
        whole = look_up("".join(words), self._known)
        parts = [look_up(word, self._known) for word in words]
        # The head of "room number" is its last word. In "date filed" it is the first.
        leads = [part for part in parts[:1] if part and part.form in ("date", "money")]
        head = next(filter(None, (*leads, *parts[-1:])), Term(text))
        if words[:2] == ["number", "of"]:
            head = Term(text, form="number")
        term = whole or replace(
            head, synonyms=(), labels=(), hints=head.names, unlike=(), examples=()
        )
        kind = self._kinds.get(term.kind or "_".join(words))
        if term.kind and not kind and term.kind not in KINDS:
            raise InputError(f"the term {text!r}: {unknown_name('kind', term.kind, self._kinds)}")
        is_declared = id(whole) in self._declared or (kind is not None and kind.priority >= 0)
        pattern = (whole.pattern if whole else "") or (kind.pattern if kind and is_declared else "")
        return Name(text, term, whole is not None, is_declared, pattern)


@dataclass
class Phrases:
    """The labels, classes and short texts around some leaves, found by their words."""

    words: list[tuple[str, ...]] = field(default_factory=lambda: [()])
    _numbers: dict[str, int] = field(default_factory=lambda: {"": 0})
    _by_stem: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))

    def number_of(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self.words)
            for word in words_in(text):
                self._by_stem[word[:STEM]].add(len(self.words))
                self._by_stem[f"-{word[-STEM - 1 :]}"].add(len(self.words))
            self.words.append(words_in(text))
        return self._numbers[text]

    def spelling(self, words: Sequence[str]) -> Floats:
        """From 0 to 1 for each phrase: how much of the words it has, and how little else."""
        found = np.zeros(len(self.words), np.float32)
        stems = (stem for word in words for stem in (word[:STEM], f"-{word[-STEM - 1 :]}"))
        for number in set().union(*(self._by_stem.get(stem, ()) for stem in stems)):
            said = self.words[number]
            shares = [max(_likeness(word, other) for other in said) for word in words]
            found[number] = sum(shares) / len(words) * _purity(sum(map(bool, shares)), said)
        return found

    def saying(self, labels: Iterable[str]) -> Floats:
        """The same for whichever of some labels a phrase has whole."""
        found = np.zeros(len(self.words), np.float32)
        for words in filter(None, map(words_in, labels)):
            for number in self._by_stem.get(words[0][:STEM], ()):
                said = self.words[number]
                if (
                    all(word in said or f"{word}s" in said for word in words)
                    or "".join(words) in said
                ):
                    found[number] = max(found[number], _purity(len(words), said))
        return found


def _purity(matched: int, said: Sequence[str]) -> float:
    return 0.5 + 0.5 * min(1.0, matched / len(said))


def _likeness(word: str, other: str) -> float:
    """1 for the same word; less for "directed" and "director", or "price" and "saleprice"."""
    if word == other:
        return 1.0
    same = Prefix.similarity(word, other)
    if same >= STEM and same >= min(len(word), len(other)) - 1 - (same > 4):
        return 0.5 + 0.45 * same / max(len(word), len(other))
    return 0.6 * (len(word) > STEM and other.endswith(word))
