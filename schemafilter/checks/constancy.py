"""One value in every record. A sound batch may share a date or a brand, but not a title."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from schemafilter.checks import evidence, signs
from schemafilter.checks.fields import FieldBaseline
from schemafilter.checks.symptoms import ACCEPTED
from schemafilter.checks.verdict import Finding
from schemafilter.values.quoting import shortened

# A field is constant when one value has this share of at least this many.
CONSTANT_SHARE = 0.9
FEWEST_CONSTANT = 5
# Where no two values have been seen to be equal, fewer will do.
FEWEST_UNIQUE = 4
# With this share of different values, a field tells records apart, as a title or an address does.
IDENTIFYING = 0.9
# Below this share, a field is a category, and a sound batch may lie within one.
CATEGORY = 0.3
# A value that never had more than this share of a sound batch cannot fill one by chance.
NEVER_DOMINANT = 0.7
# With this share of different dates, a site's batches span many days.
SPREAD = 0.5

_CLOCK = re.compile(r"\d:\d\d")


def constancy(
    name: str, fields: Mapping[str, FieldBaseline], texts: Sequence[str]
) -> Iterator[Finding]:
    field = fields[name]
    is_unique = field.values >= evidence.FEW_RECORDS and field.distinct > IDENTIFYING
    if len(texts) < (FEWEST_UNIQUE if is_unique else FEWEST_CONSTANT):
        return
    ((text, count),) = Counter(texts).most_common(1)
    if count < CONSTANT_SHARE * len(texts) or field.usual.get("constant", 0) >= CONSTANT_SHARE:
        return
    is_all = count == len(texts) and field.values >= evidence.FEW_RECORDS
    is_unheard_of = is_all and (field.commonest or 1) <= NEVER_DOMINANT
    if signs.is_date(text) and any(map(signs.is_date, field.examples)):
        # A scraper may stamp a whole run with one time, but then the baseline's was stamped too.
        is_one_minute = is_all and is_unique and _CLOCK.search(text) is not None
        is_wrong = is_one_minute or (is_unheard_of and field.distinct >= SPREAD)
    elif field.values < FEWEST_UNIQUE and field.usual.get("missing", 0) > SPREAD:
        is_wrong = False  # The odd value of a rare field does not show that its values vary.
    elif field.is_list and field.distinct <= SPREAD:
        is_wrong = False  # Of a few recurring tags or links, each record may have the same one.
    else:
        is_placeholder = "/" in text and field.distinct < SPREAD  # Such as a default picture.
        is_wrong = _must_vary(field, fields, text) or (is_unheard_of and not is_placeholder)
    yield Finding(
        "constant",
        name,
        f"different values, {field.described}",
        f"{count:,} of {len(texts):,} values are the same",
        (shortened(text),),
        "failure" if is_wrong else "note",
    )


def _must_vary(field: FieldBaseline, fields: Mapping[str, FieldBaseline], text: str) -> bool:
    """Whether the field names or measures its records, or the one value is foreign to it."""
    most_distinct = max(other.distinct for other in fields.values())
    # Among a few values, even those of a category mostly differ.
    varies = field.distinct > (CATEGORY if field.values >= evidence.FEW_RECORDS else IDENTIFYING)
    identifies = field.distinct >= IDENTIFYING * most_distinct
    return (varies and (identifies or signs.is_amount(text))) or field.fit(text) < ACCEPTED
