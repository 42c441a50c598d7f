"""Tells the user what is missing, what is a guess, and where a page contradicts itself."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import islice
from statistics import fmean

from schemafilter.doubts import doubt
from schemafilter.learning.asked.assignment import Assigned
from schemafilter.learning.asked.records import RecordEvidence
from schemafilter.learning.asked.scoring import Answer
from schemafilter.values.labels import LABEL
from schemafilter.values.vocabulary import plain_words

log = logging.getLogger("schemafilter")

SURE = 0.7
"""A field whose values are less likely than this is announced as a guess. On sites left out of the
fit, about a quarter of those fields are wrong."""
NEAREST = 3
MOST_COMPARED = 200
LONGEST_QUOTE = 50

_COMPARED = ("money", "number", "choice")
"""Other values are too often the same thing in other words."""
_DECLARED = ("linked", "meta")
_SHOWN = ("text", "line")


def remark_on(assigned: Assigned, records: Sequence[RecordEvidence]) -> None:
    name, first = assigned.asked.name, records[0].scope.page.name
    given = [(at, one) for at, one in enumerate(assigned.answers) if one]
    if not given:
        log.warning(
            "%s: %s is not found, so it is null.%s", first, name, _nearest(assigned, records, 0)
        )
        return
    missing = [at for at, one in enumerate(assigned.answers) if not one]
    if missing and records[0].scope.is_page:
        page = records[missing[0]].scope.page.name
        others = f" and {len(missing) - 1} more" * (len(missing) > 1)
        nearest = _nearest(assigned, records, missing[0])
        log.warning("%s%s: %s is not found, so it is null.%s", page, others, name, nearest)
    if (chance := fmean(one.probability for _, one in given)) < SURE:
        at, answer = min(given, key=lambda pair: pair[1].probability)
        doubt(
            f"of {name} on {records[at].scope.page.name}: {_quote(answer)} is {chance:.0%} likely."
            f"{_nearest(assigned, records, at, answer)} To settle it: --example '{name}=VALUE'"
        )
    for at, answer in given if assigned.asked.form in _COMPARED else ():
        if pair := _contradiction(assigned.rated[at].values(), answer):
            shown, declared = map(_quote, pair)
            doubt(
                f"of {name} on {records[at].scope.page.name}: the page shows {shown}, but its"
                f" embedded data says {declared}. Taking {_quote(answer)}"
            )
            break


def _contradiction(answers: Iterable[Answer], taken: Answer) -> tuple[Answer, Answer] | None:
    """Return what a reader would take for the value, and what is declared, if they differ."""
    answers = list(answers)
    declared = max(answers, key=lambda one: _share(one, _DECLARED) * one.is_named)
    shown = max(answers, key=lambda one: _share(one, _SHOWN))
    if shown is declared or taken not in (shown, declared) or not declared.is_named:
        return None
    null = 1 - sum(one.probability for one in answers)
    visible = null + sum(_share(one, _SHOWN) for one in answers)
    is_clear = 2 * _share(shown, _SHOWN) > visible and _share(declared, _DECLARED) > 0
    return (shown, declared) if is_clear else None


def _share(answer: Answer, sources: Sequence[str]) -> float:
    pairs = zip(answer.candidates, answer.shares, strict=True)
    return sum(share for one, share in pairs if one.source in sources)


def _nearest(
    assigned: Assigned, records: Sequence[RecordEvidence], at: int, taken: Answer | None = None
) -> str:
    """The likeliest other values, or failing those the labels that are spelt most alike."""
    rivals = [one.candidates[0].value for one in assigned.rated[at].values() if one is not taken]
    if not rivals and not taken:
        record, name = records[at], plain_words(assigned.asked.name)
        texts = {one.text: LABEL.match(one.text) for one in record.text.texts}
        labels = {plain_words(found[1]): text for text, found in texts.items() if found}
        labels = labels or {plain_words(text): text for text in islice(texts, MOST_COMPARED)}
        rivals = [labels[one] for one in get_close_matches(name, labels, NEAREST, 0.0)]
    return f" Nearest: {', '.join(map(_quoted, rivals[:NEAREST]))}." if rivals else ""


def _quote(answer: Answer) -> str:
    return _quoted(answer.candidates[0].value)


def _quoted(text: str) -> str:
    return repr(text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 1] + "…")
