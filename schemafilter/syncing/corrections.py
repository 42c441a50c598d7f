"""What the user says about the columns: ``--match``, ``--shared-only`` and their own names."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from schemafilter.errors import InputError, unknown_name
from schemafilter.schema.source import Change

Filling = dict[str, dict[str, str]]
"""By column and then by source, the field that fills it."""


class Correction(NamedTuple):
    source: str
    field: str
    column: str


def read_corrections(given: Sequence[str], sources: Collection[str]) -> list[Correction]:
    """Parse ``SOURCE.FIELD=COLUMN``. Both a source's name and a field's may hold dots.

    >>> read_corrections(["shop.example.Details.2=date"], ["shop", "shop.example"])
    [Correction(source='shop.example', field='Details.2', column='date')]
    """
    corrections = []
    for text in [given] if isinstance(given, str) else given:
        place, _, column = text.rpartition("=")
        if "." not in place or not column or column.startswith("_"):
            raise InputError(
                f"--match {text}: write SOURCE.FIELD=COLUMN, where COLUMN does not start with _"
            )
        source = max(
            (name for name in sources if place.startswith(f"{name}.")), key=len, default=""
        )
        if not source:
            raise unknown_name("source", place.rpartition(".")[0], sources)
        corrections.append(Correction(source, place[len(source) + 1 :], column))
        if sum(other[::2] == (source, column) for other in set(corrections)) > 1:
            raise InputError(f"--match puts two fields of {source} in the column {column!r}")
    return corrections


def correct(filling: Filling, corrections: Sequence[Correction]) -> None:
    """Move fields to their columns. A field that stood there gets a column of its own."""
    for source, field, column in corrections:
        places = {held[source]: name for name, held in filling.items() if source in held}
        if field not in places:
            raise unknown_name(f"field of {source}", field, places)
        del filling[places[field]][source]
        ousted = filling.setdefault(column, {}).get(source)
        filling[column][source] = field
        if ousted is not None:
            stem = ousted.lstrip("_") or "text"
            names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
            filling[next(name for name in names if name not in filling)] = {source: ousted}


def with_own_names(
    filling: Filling,
    changes: Sequence[Change],
    own: Mapping[str, Collection[str]],
    fixed: Collection[str],
) -> tuple[Filling, list[Change]]:
    """A field that the user has named gives its name to its column, if that name is free."""
    names = {column: column for column in filling}
    for column, held in filling.items():
        given = (field for source, field in held.items() if field in own[source])
        free = (field for field in given if field == column or field not in names.values())
        names[column] = column if column in fixed else next(free, column)

    def renamed(change: Change) -> Change:
        old = change.evidence["column"]
        evidence = {**change.evidence, "column": names.get(old, old)}
        return replace(
            change, reason=change.reason.replace(old, evidence["column"], 1), evidence=evidence
        )

    told = [renamed(change) if is_match(change) else change for change in changes]
    return {names[column]: held for column, held in filling.items()}, told


def restated(
    changes: Sequence[Change], filling: Filling, corrections: Sequence[Correction], sources: int
) -> list[Change]:
    """Return the changes, with the matches as they are in the finished table."""
    members: dict[tuple[str, str], tuple[str, Mapping[str, Any], str]] = {}
    matches = [change for change in changes if is_match(change)]
    for match in matches:
        for type_id, member in zip(match.types, match.evidence["members"], strict=False):
            members[member["source"], member["field"]] = type_id, member, match.evidence["column"]
    told = {(told.source, told.field) for told in corrections}
    left = {members[place][2] for place in told & members.keys()}
    kept = [change for change in changes if not is_match(change)]
    for column, held in filling.items():
        ids, listed = [], []
        for place in (place for place in held.items() if place in members):
            type_id, member, was = members[place]
            if place in told:
                member = {**member, "confidence": 1.0, "evidence": ["--match"]}
            elif was != column or (len(held) == 1 and column in left):
                member = {key: member[key] for key in ("source", "field", "example")}
            ids.append(type_id)
            listed.append(member)
        if listed:
            reason = f"{column}: from {len(held)} of {sources} sources"
            facts = {"column": column, "members": listed}
            kept.append(
                replace(
                    matches[0], types=tuple(ids), into=tuple(ids), reason=reason, evidence=facts
                )
            )
    return kept


def is_match(change: Change) -> bool:
    return change.action == "match" and change.evidence.keys() >= {"column", "members"}
