"""From the matcher's groups to named columns. References and rules have the last word."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from statistics import fmean
from typing import Any

from schemafilter import Rule, SourceField, compare_fields
from schemafilter_turbosync.datatypes import type_of
from schemafilter_turbosync.names import column_name

VALUE_WORD = 0.05
"""A word that this share of the other sources' values hold is part of the value, not a label."""
_INNER_LABEL = re.compile(r"[^\W\d]:\s")


def name_columns(
    fields: Sequence[SourceField],
    groups: Iterable[Iterable[SourceField]],
    rules: Sequence[Rule],
    placed: Mapping[SourceField, str],
) -> dict[str, list[SourceField]]:
    """Return the fields of each column, the references' first and then the commonest.

    ``placed`` holds the columns that some fields are known to belong in.
    """
    fixed = {field: field.name for field in fields if field.trusted}
    filled = {(field.source, name) for field, name in placed.items()}
    ruled = _ruled([field for field in fields if field not in placed], rules)
    fixed |= {field: name for field, name in ruled.items() if (field.source, name) not in filled}
    fixed |= placed
    columns: dict[str, list[SourceField]] = {}
    for field, name in fixed.items():
        columns.setdefault(name, []).append(field)
    listed = [list(group) for group in groups]
    grouped = {field for group in listed for field in group}
    free = []
    for group in listed + [[field] for field in fields if field not in grouped]:
        names = Counter(fixed[field] for field in group if field in fixed)
        rest = [field for field in group if field not in fixed]
        for name, _ in names.most_common(1):
            taken = {field.source for field in columns[name] if not field.trusted}
            columns[name] += [field for field in rest if field.source not in taken]
            rest = [field for field in rest if field.source in taken]
        free += [rest] if rest else []
    place = {field: at for at, field in enumerate(fields)}
    sources = len({field.source for field in fields if not field.trusted})
    # Columns that most sources have come first, in the reading order of the first to have them.
    free.sort(
        key=lambda group: (
            len(group) < 2,
            2 * len(group) <= sources,
            min(map(place.__getitem__, group)),
        )
    )
    for group in free:
        columns[unused(column_name(group), columns)] = group
    return columns


def confidences(
    fields: Sequence[SourceField],
    columns: Mapping[str, Sequence[SourceField]],
    placed: Mapping[SourceField, str],
    rules: Sequence[Rule],
) -> dict[SourceField, dict[str, Any]]:
    """Return how sure it is that each field belongs with the rest of its column, and why."""
    scores, ruled = compare_fields(fields), _ruled(fields, rules)
    number = {field: at for at, field in enumerate(fields)}
    found: dict[SourceField, dict[str, Any]] = {}
    for column, group in columns.items():
        for field in (field for field in group if not field.trusted and field not in placed):
            others = [number[peer] for peer in group if peer is not field]
            if ruled.get(field) == column:
                found[field] = {"confidence": 1.0, "evidence": ["the rule"]}
            elif others:
                found[field] = {
                    "confidence": round(min(scores.confidence(number[field], others), 0.99), 2),
                    "evidence": scores.reasons(number[field], others),
                }
    return found


def unused(name: str, taken: Iterable[str]) -> str:
    names = set(taken)
    tries = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(tried for tried in tries if tried not in names)


def label_to_strip(
    printed: str, texts: Sequence[str], peers: Sequence[SourceField], rule: Rule | None
) -> str:
    """Return the label that a field's texts start with, or "" if it may be part of the value."""
    if rule:
        for label, seen in Counter(map(rule.label_in, texts)).most_common(1):
            if label and 2 * seen > len(texts):
                return label
    if not printed:
        return ""
    word = re.compile(rf"(?<!\w){re.escape(printed)}(?!\w)", re.IGNORECASE)
    others = [value for peer in peers for value in peer.values]
    if others and fmean(bool(word.search(value)) for value in others) > VALUE_WORD:
        return ""
    rests = [text.removeprefix(printed).strip() for text in texts]
    if printed.endswith(":"):
        # In "Width: 3 Height: 5", the first label is needed to read the value.
        one_of_several = all(_INNER_LABEL.search(rest) for rest in rests)
        return "" if one_of_several and all(peer.label != printed for peer in peers) else printed
    typed = fmean(bool(type_of(rest)) for rest in rests) > 0.5
    return printed if typed or (others and printed.islower()) else ""


def _ruled(fields: Sequence[SourceField], rules: Sequence[Rule]) -> dict[SourceField, str]:
    """Give each rule the one field of each source that meets it best."""
    claims = []
    for rule in rules:
        for field in (field for field in fields if not field.trusted):
            share = fmean(rule.label_in(value) is not None for value in field.values)
            labelled = bool(field.label and rule.label_in(f"{field.label} {field.values[0]}"))
            labelled |= bool(field.label and rule.label_in(f"{field.label}: {field.values[0]}"))
            if share > 0.5:
                claims.append((share + labelled + (field.name == rule.name), field, rule.name))
    ruled: dict[SourceField, str] = {}
    filled = set()
    for _, field, name in sorted(claims, key=lambda claim: -claim[0]):
        if field not in ruled and (field.source, name) not in filled:
            ruled[field] = name
            filled.add((field.source, name))
    return {field: ruled[field] for field in fields if field in ruled}
