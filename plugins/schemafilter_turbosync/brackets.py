"""Finds the field that a source glues on in brackets, as in "Vertigo (1958)"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from schemafilter import Rule, tokens_of

HABIT = 0.7
"""The share of a field's values that must end in brackets. Fewer are remarks on some values."""
# Each bracket touches a letter, digit or sign, so that no word is left empty without it.
_ASIDE = re.compile(r"(?<=\S )[(\[](?=[^\s|•,;])[^()\[\]]+(?<=[^\s|•,;])[)\]]$")


def aside_in(text: str) -> tuple[int, int]:
    """Return where the brackets that end a text open and close, or (-1, -1)."""
    found = _ASIDE.search(text)
    return found.span() if found else (-1, -1)


def has_asides(
    texts: Sequence[str], others: Iterable[Sequence[str]], rules: Sequence[Rule]
) -> bool:
    """Whether the texts end in brackets that hold what another field, or a rule, has by itself."""
    asides = [found[0][1:-1] for found in map(_ASIDE.search, texts) if found]
    if len(asides) <= HABIT * sum(map(bool, texts)):
        return False
    if any(_most(rule.label_in(aside) is not None for aside in asides) for rule in rules):
        return True
    forms = set(map(_form, asides))
    return any(_most(_form(text) in forms for text in other if text) for other in others)


def _form(text: str) -> tuple[str, ...]:
    return tuple(token.shape for token in tokens_of(text))


def _most(answers: Iterable[bool]) -> bool:
    return sum(1 if answer else -1 for answer in answers) > 0
