"""Values that are cut in proportion to their length. Each still looks like a value."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from statistics import fmean

from schemafilter.checks import evidence
from schemafilter.checks.fields import FieldBaseline
from schemafilter.checks.symptoms import MOST_JUDGED, Observed
from schemafilter.checks.typed import Oddity
from schemafilter.classify.values import spaced_sample

MUCH_SHORTER = 0.6
SURELY_SHORTER = 2.5
"""Values are cut at that share of their length, if it is this many deviations from chance."""
SHORTER = 0.8
BROKEN_WORDS = 0.25
"""Less will do if this share of them ends in the middle of a word."""
STILL_WHOLE = 0.25
"""If this share of the values are known ones, the run merely has other, shorter ones too."""

_WORD = re.compile(r"[^\W\d_]+")


def shortening(name: str, field: FieldBaseline, seen: Observed) -> Oddity | None:
    texts = seen.texts.get(name, [])
    known = [example for example in field.examples if example not in texts]
    stumps = [text for text in texts if any(_is_stump(text, whole) for whole in known)]
    if 2 * len(stumps) > len(texts):
        says = f"{len(stumps):,} of {len(texts):,} values are the start of a usual one"
        return Oddity("truncated", says, stumps)
    examples = {example.casefold() for example in field.examples}
    if sum(text.casefold() in examples for text in texts) >= STILL_WHOLE * len(texts):
        return None
    different = spaced_sample(list(dict.fromkeys(texts)), MOST_JUDGED)
    now, before = [len(text) for text in different], field.lengths
    if not (now and before) or (ratio := fmean(now) / fmean(before)) > SHORTER:
        return None
    says = f"the values are {ratio:.0%} as long as they were"
    if ratio <= MUCH_SHORTER and evidence.rank_surprise(now, before) >= SURELY_SHORTER:
        return Oddity("truncated", says, texts)
    others = (
        text for key, some in seen.texts.items() if key != name for text in some[:MOST_JUDGED]
    )
    broken = ending_in_a_word(different, [*field.examples, *others])
    is_cut = len(broken) >= max(3, BROKEN_WORDS * len(different))
    return Oddity("truncated", says, broken) if is_cut else None


def _is_stump(text: str, whole: str) -> bool:
    """A cut between words proves nothing: "Bus" and "Bus stop" may be two values."""
    return (
        whole.startswith(text)
        and whole[len(text) - 1 : len(text) + 2].isalpha()
        and len(whole) > len(text) + 1
    )


def ending_in_a_word(texts: Sequence[str], context: Iterable[str]) -> list[str]:
    """Return the texts whose last word is found elsewhere only as the start of a longer one.

    >>> ending_in_a_word(["The Old Har", "Harbour Lights"], ["/the-old-harbour-lights"])
    ['The Old Har']
    """
    words = [_WORD.findall(text.casefold()) for text in texts]
    whole = {word for some in words for word in some[:-1]}
    whole.update(word for text in context for word in _WORD.findall(text.casefold()))
    ordered = sorted(whole)

    def is_broken(word: str) -> bool:
        following = ordered[bisect_right(ordered, word) :][:1]
        return word not in whole and any(
            longer.startswith(word) and longer != f"{word}s" for longer in following
        )

    return [
        text
        for text, some in zip(texts, words, strict=True)
        if text[-1].isalpha() and some and is_broken(some[-1])
    ]
