"""What may be wrong with a repaired wrapper, though its fields have found their places."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from schemafilter.checks.fields import examples_of
from schemafilter.checks.pages import leaf_fields
from schemafilter.checks.verdict import Finding, counted, quoted
from schemafilter.repairing.placement import Placement, Reading

SURE = 0.9
"""A field that is less likely than this to be in its place is worth a look."""
SPARSE = 0.5
"""A field that fewer records have is known by few values, and has many look-alikes."""
OTHER_SIZE = 0.15
"""A list that is this much longer or shorter than it was may have gained or lost a kind of item."""
SAME = 0.9
"""Two readings of a field agree if they share this much of their values."""


def about_the_fields(
    old: Reading, new: Reading, places: Mapping[str, Placement], *, is_kept: bool
) -> Iterator[Finding]:
    """With ``is_kept``, the old template stays although the markup has changed."""
    for name, field in leaf_fields(old.data.fields):
        place, seen = places[name], ""
        before, now = old.texts(name), new.texts(place.found)
        is_vouched_for = (
            not set(now).isdisjoint([*before, *field.samples]) or place.probability == 1
        )
        if is_kept and now and _shared(before, now) < SAME:
            seen = f"learned afresh, it would have other values, such as {quoted(now[0])}"
        elif is_kept and not before:
            seen = "the markup has changed, and it is not found in the new one"
        elif is_kept or not now:
            continue
        elif place.probability < SURE:
            seen = f"it is {place.probability:.0%} likely that this is it"
        elif 0 < _shared(before, now) < SAME and not set(before) < set(now):
            seen = "the old wrapper reads some of these values, and others besides"
        elif field.fill < SPARSE and not (is_vouched_for or field.label):
            seen = "few records have it, and only the look of their values says that this is it"
        if seen:
            expected = f"like {quoted(*field.samples[:1])}"
            yield Finding("guess", name, expected, seen, examples_of(before if is_kept else now))


def about_the_records(old: Reading, new: Reading, pages: int) -> Iterator[Finding]:
    if old.data.records != "list" or new.data.records != "list":
        return
    learned, marks = old.data.learned, old.data.locator.unless
    before, now = len(old.records), len(new.records)
    usual = pages * learned.records / max(1, learned.pages)
    # A site that pages its lists puts the same number of records on each.
    had_full_pages = learned.pages > 1 and learned.records % learned.pages == 0
    seen = f"it finds {counted(now, 'record')} on these pages"
    if now < before <= usual:
        yield Finding("incomplete", None, f"the {before:,} that the old wrapper finds", seen)
    elif now > max(before, usual) and marks and not new.data.locator.unless:
        seen = f"it takes {counted(now, 'record')}, and tells no look-alike from them"
        expected = f"about {usual:,.0f}, without those marked {marks[0]}"
        yield Finding("incorrect", None, expected, seen)
    elif now != before and had_full_pages and abs(now - usual) > OTHER_SIZE * usual:
        yield Finding("count", None, f"{usual:,.0f}, as on the pages that were learned", seen)


def _shared(first: Sequence[str], second: Sequence[str]) -> float:
    ours, theirs = Counter(first), Counter(second)
    return (ours & theirs).total() / ((ours | theirs).total() or 1)
