"""What may be wrong with a repaired wrapper, though every field has found a place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from schemafilter.checks.fields import examples_of
from schemafilter.checks.verdict import Finding, Verdict, counted, quoted
from schemafilter.repairing.placement import New, Old, is_vouched_for

if TYPE_CHECKING:
    from schemafilter.repairing.restore import Attempt, Mender
    from schemafilter.wrapper.model import WrapperFile

LOSSES = ("incomplete", "incorrect", "gone")
"""The notes of a check that tell of records or fields which are lost or mixed up."""
SPARSE = 0.5
"""A field that fewer records have is known by few values, and has many look-alikes."""
OTHER_SIZE = 0.15
"""A list that is this much longer or shorter than it was may have gained or lost a kind of item."""
SAME = 0.9
"""Two readings of a field agree if they share this much of their values."""


def doubts_about(
    mender: Mender, attempt: Attempt, rival: Attempt | None, verdict: Verdict
) -> Iterator[Finding]:
    """``verdict`` is that of the repaired wrapper on the changed pages.

    ``rival`` is the best new template, if the old one was kept although the markup has changed.
    """
    yield from verdict.failures
    yield from (one for one in verdict.notes if one.kind in LOSSES and one.field is None)
    is_kept = attempt.data is mender.old.data
    if not is_kept:
        yield from _about_the_records(mender, attempt)
    for name, old in mender.olds.items():
        new = attempt.new_for(name)
        if is_kept:
            seen = _against_keeping(new, rival.new_for(name)) if rival else ""
        else:
            seen = _against_moving(old, new) if new else ""
        if seen and (column := mender.column(name)):
            expected = old.expected.described if old.expected else "its old values"
            yield Finding("guess", column, expected, seen, examples_of(new.texts if new else ()))


def _about_the_records(mender: Mender, attempt: Attempt) -> Iterator[Finding]:
    old, new = mender.old.data, attempt.data
    if old.records != "list" or new.records != "list":
        return
    before, now = (sum(1 for _ in mender.records(one)) for one in (old, new))
    usual = len(mender.pages) * old.learned.records / max(1, old.learned.pages)
    if now < before <= usual:
        seen = f"it finds {counted(now, 'record')} on these pages"
        yield Finding("incomplete", None, f"the {before:,} that the old wrapper finds", seen)
    elif now > max(before, usual) and old.locator.unless and not new.locator.unless:
        seen = f"it takes {counted(now, 'record')}, and tells no look-alike from them"
        expected = f"about {usual:,.0f}, without those marked {old.locator.unless[0]}"
        yield Finding("incorrect", None, expected, seen)
    elif now != before and _had_full_pages(old) and abs(now - usual) > OTHER_SIZE * usual:
        seen = f"it finds {counted(now, 'record')} on these pages"
        yield Finding("count", None, f"{usual:,.0f}, as on the pages that were learned", seen)


def _had_full_pages(old: WrapperFile) -> bool:
    """A site that pages its lists puts the same number of records on each."""
    return old.learned.pages > 1 and old.learned.records % old.learned.pages == 0


def _against_keeping(kept: New | None, fresh: New | None) -> str:
    if kept is None:
        return "the markup has changed, and it is not found in the new one"
    if fresh and _shared(kept.texts, fresh.texts) < SAME:
        return f"learned afresh, it would have other values, such as {quoted(fresh.texts[0])}"
    return ""


def _against_moving(old: Old, new: New) -> str:
    known = set(old.field.samples)
    was_fixed = len(known) == 1 and old.expected and old.expected.values > 2
    if was_fixed and not (old.field.label or new.is_of_page) and set(new.texts) - known:
        return "it had one fixed text, and now has others"
    if 0 < _shared(old.still_read, new.texts) < SAME and not set(old.still_read) < set(new.texts):
        return "the old wrapper reads some of these values, and others besides"
    if is_vouched_for(old, new) or not known.isdisjoint(new.texts):
        return ""
    if old.field.fill < SPARSE:
        return "few records have it, and only the look of their values says that this is it"
    return "only the look of a few values says that this is it" if new.is_of_page else ""


def _shared(first: Sequence[str], second: Sequence[str]) -> float:
    ours, theirs = Counter(first), Counter(second)
    return (ours & theirs).total() / ((ours | theirs).total() or 1)
