"""What labels say in a repair. They often outlast a redesign, or change only their wording."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from schemafilter.align.evidence import spellings_of
from schemafilter.checks.signs import plain
from schemafilter.classify.assignment import name_likeness
from schemafilter.pages.page import Page
from schemafilter.values.vocabulary import Vocabulary
from schemafilter.wrapper.apply.by_label import labelled_in
from schemafilter.wrapper.model import Field, Selector

KEPT = 0.6
"""With this share of the usual labels still on the pages, the site has kept its wording."""
USUAL = 0.9
REWORDED = 0.5
"""A reworded label, as "Directed by" for "Director", counts for this much of an equal one."""
MOST_OFFERED = 60


class Labels:
    """The labels on the changed pages, beside those of the old fields."""

    def __init__(
        self, fields: Sequence[Field], pages: Sequence[Page], vocabularies: Iterable[Vocabulary]
    ) -> None:
        """``pages`` are none for a list, whose labels are left to learning."""
        self._fields = [one for one in fields if plain(one.label)]
        self._old = {_key(one.label) for one in self._fields}
        found = [pair for page in pages for pair in labelled_in([page.body]).items()]
        self._marked = list(dict.fromkeys(label for label, value in found if value.is_marked))
        self._shown = {_key(label): label for label, _ in reversed(found)}
        usual = [one for one in self._fields if one.fill >= USUAL] or self._fields
        self.are_kept = sum(map(self.is_shown, usual)) >= KEPT * len(usual) > 0
        self._has_pages = bool(pages)
        self._terms: dict[str, set[str]] = defaultdict(set)
        for term in (term for vocabulary in vocabularies for term in vocabulary.terms):
            for word in (term.name, *term.synonyms, *term.labels):
                self._terms[plain(word)].add(term.name)

    def is_shown(self, field: Field) -> bool:
        return _key(field.label) in self._shown

    def offered(self) -> list[Field]:
        """A field for each label. A few pages may be too few for learning to find them all."""
        own = {self._shown[_key(one.label)]: one for one in self._fields if self.is_shown(one)}
        labels = dict.fromkeys([*own, *self._marked[:MOST_OFFERED]])
        return [by_label(label, many=label in own and own[label].many) for label in labels]

    def likeness(self, old: Field, new: Field) -> float:
        """From -1 to 1. Where one has no label, its name may tell of one."""
        ours, theirs = _key(old.label), _key(new.label)
        if ours and ours == theirs:
            return 1.0
        if theirs in self._old and old.kind == "text":
            return -1.0 if self._has_pages else -0.5  # It is another field's.
        if ours and self.is_shown(old) and old.kind == "text":
            return -0.5
        before, now = old.label or old.name, new.label or new.name
        if (ours or theirs) and (name_likeness(before, now) or self._are_synonyms(before, now)):
            return REWORDED
        is_other = ours and theirs and (self.are_kept or not self._has_pages)
        return -0.5 if is_other else 0.0

    def _are_synonyms(self, first: str, second: str) -> bool:
        ours, theirs = (self._terms.get(plain(one), set()) for one in (first, second))
        return not ours.isdisjoint(theirs)

    def is_only_absent(self, field: Field) -> bool:
        """Whether an optional field is merely not on these pages, and will come under its label."""
        is_optional = field.kind == "text" and field.fill < USUAL and field in self._fields
        return self.are_kept and is_optional and not self.is_shown(field)


def by_label(label: str, *, many: bool) -> Field:
    """A field that is read by its label alone."""
    name = "_".join(label.casefold().replace(".", " ").split())
    select = [Selector(label=label, lines=many)]
    return Field(
        name=f"{name}_by_label", slot=f"label:{label}", label=label, many=many, select=select
    )


def _key(label: str) -> str:
    return plain(spellings_of(label)[0])
