"""Vocabularies: what people call a field, and what its values look like. ``--fields`` uses them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from schemafilter.errors import InputError, unknown_name

FORMS = (
    "text", "title", "name", "place", "code", "money", "number", "date", "prose", "lines", "choice",
    "link", "image",
)  # fmt: skip
"""The broad sorts of value. Each has its own habits of where it stands on a page."""

_FIRST_UNSPACED = "\u0e00"
"""From Thai on come the scripts that put no spaces between their words."""
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W\d_]+|\d+|#")
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f]")


@dataclass(frozen=True)
class Term:
    """One field that a vocabulary knows.

    >>> Term("vintage", synonyms=["harvest"], labels=["Jahrgang", "millésime"], kind="year").form
    'text'
    """

    name: str
    synonyms: Sequence[str] = ()
    """Other names under which a user may ask for it. They also count as labels."""
    labels: Sequence[str] = ()
    """What pages call it, in any language: in labels, headers, classes or embedded data."""
    hints: Sequence[str] = ()
    """Words that often stand near it, but near other things too."""
    unlike: Sequence[str] = ()
    """Words that mark a look-alike, as "shipping" does for a price."""
    form: str = "text"
    """One of text, title, name, place, code, money, number, date, prose, lines, choice, link
    and image."""
    kind: str = ""
    """The name of a registered ``ValueKind`` that its values have."""
    pattern: str = ""
    """In place of a kind, a regular expression for one value. It ignores case."""
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For the form "choice": each value, and the phrases that mean it. The first that fits wins.
    Put last the one that holds if any offer has it, or if a working button says it."""
    examples: Sequence[str] = ()
    """Values from elsewhere. Those on the page should be like them."""
    often_unlabelled: bool = False
    """Pages often show it with nothing that names it. Otherwise such a value is never taken."""

    def __post_init__(self) -> None:
        if self.form not in FORMS:
            raise unknown_name("form", self.form, FORMS)
        if (self.form == "choice") != bool(self.choices):
            raise ValueError(f"the term {self.name!r} needs both the form 'choice' and choices")
        for words in (self.synonyms, self.labels, self.hints, self.unlike, self.examples):
            if isinstance(words, str):
                raise ValueError(f"the term {self.name!r} needs a list in place of {words!r}")
        re.compile(self.pattern)

    @property
    def names(self) -> tuple[str, ...]:
        """All that it is called."""
        return self.name, *self.synonyms, *self.labels


@dataclass(frozen=True)
class Vocabulary:
    """The terms of some domain."""

    name: str
    terms: Sequence[Term]
    priority: int = 0
    """Where several know a name, the highest wins. The built-in one is below 0."""


def terms_by_name(vocabularies: Iterable[Vocabulary]) -> dict[str, Term]:
    """A term's name beats another's synonym, and that a label."""
    known: dict[str, Term] = {}
    for vocabulary in sorted(vocabularies, key=lambda one: one.priority):
        terms = vocabulary.terms[::-1]
        pairs = [(name, term) for term in terms for name in term.labels if not name.isascii()]
        pairs += [(name, term) for term in terms for name in term.labels if " " not in name]
        pairs += [(name, term) for term in terms for name in term.synonyms]
        pairs += [(term.name, term) for term in terms]
        known.update((plain_words(name).replace(" ", ""), term) for name, term in pairs)
    return known


def look_up(word: str, known: Mapping[str, Term]) -> Term | None:
    """``word`` is in plain words, written as one."""
    return known.get(word) or known.get(word.removesuffix("s"))


def checked_names(fields: str | Iterable[str]) -> list[str]:
    """Return the asked names as a list, or raise ``InputError``."""
    names = [one.strip() for one in (fields.split(",") if isinstance(fields, str) else fields)]
    for at, name in enumerate(names):
        if not plain_words(name) or name.startswith("_"):
            raise InputError(f"--fields: a name needs a letter and cannot start with _: {name!r}")
        if name in names[:at]:
            raise InputError(f"--fields: {name!r} is asked for twice")
    return names


@lru_cache(maxsize=1 << 15)
def plain_words(text: str) -> str:
    """Spell a label, class or key in one way: lower-case words without accents.

    >>> plain_words("productCard__sale-price"), plain_words("Référence :"), plain_words("ISBN13")
    ('product card sale price', 'reference', 'isbn 13')
    """
    text = _CAMEL_HUMP.sub(" ", text).casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return " ".join(_WORD.findall(text))


class Phrases:
    """Finds phrases among plain words, whether they are written apart or as one.

    >>> Phrases(["add to cart", "价格"]).found_in("btn addtocart 商品价格")
    ['addtocart', '价格']
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        self._whole = {plain_words(one).replace(" ", "") for one in phrases} - {""}
        self._openings = {one[:end] for one in self._whole for end in range(1, len(one) + 1)}
        self._unspaced = sorted(one for one in self._whole if one[0] >= _FIRST_UNSPACED)

    def __contains__(self, words: str) -> bool:
        return words.replace(" ", "") in self._whole

    def found_in(self, words: str) -> list[str]:
        """Return the longest phrases that do not overlap, as the words have them."""
        said, found, done = words.split(), [], 0
        for start, word in enumerate(said):
            if start >= done and word in self._openings:
                joined, end = "", 0
                for at in range(start, len(said)):
                    if (joined := joined + said[at]) not in self._openings:
                        break
                    end = at + 1 if joined in self._whole else end
                if end:
                    found.append(" ".join(said[start:end]))
                    done = end
        if not words.isascii():
            found += [one for one in self._unspaced if one in words and one not in found]
        return found


@lru_cache(maxsize=256)
def any_of(phrases: tuple[str, ...]) -> Phrases:
    return Phrases(phrases)
