"""Changes which fields a wrapper gives and what they are called. Its template stays as it is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any

from schemafilter.errors import InputError, unknown_name
from schemafilter.schema.steps import Columns
from schemafilter.wrapper.model import Field
from schemafilter.wrapper.wrapper import Wrapper


def edited(
    wrapper: Wrapper,
    rename: Mapping[str, str],
    keep: Sequence[str],
    drop: Sequence[str],
    renamed_baseline: Callable[[Mapping[str, Any], Mapping[str, str]], dict[str, Any]],
) -> Wrapper:
    """Return a changed copy. ``renamed_baseline`` carries the new names into what it expects."""
    data = deepcopy(wrapper.data)
    data.learned.is_edited = True
    # Once steps have reshaped the records, their columns are what the user sees and names.
    fields = (
        [Field(name=name, slot=name) for name in wrapper.columns] if data.steps else data.fields
    )
    before = dict(_paths(fields))
    for old, new in rename.items():
        check_name(new)
        _find(old, before).name = new
    known = before | dict(_paths(fields))
    kept = [_find(name, known).slot for name in keep]
    fields = _chosen(fields, kept, {_find(name, known).slot for name in drop})
    if not fields:
        raise InputError("that would leave the wrapper without a field")
    for path, count in Counter(path for path, _ in _paths(fields)).items():
        if count > 1:
            raise InputError(f"that would give two fields the name {path!r}")
    if data.steps:
        data.steps.append(Columns({field.name: field.slot for field in fields}))
        return Wrapper(data, wrapper.name, wrapper.registry)
    data.fields = fields
    now = {"_page": "_page"} | {old: field.name for old, field in before.items() if field in fields}
    examples = data.learned.examples
    data.learned.examples = [{now[old]: row[old] for old in row if old in now} for row in examples]
    if data.expects:  # Otherwise `check` would miss every renamed or dropped field.
        old_paths = {field.slot: path for path, field in _paths(wrapper.data.fields, "[].")}
        names = {old_paths[field.slot]: path for path, field in _paths(fields, "[].")}
        data.expects = renamed_baseline(data.expects, names)
    return Wrapper(data, wrapper.name, wrapper.registry)


def check_name(name: str) -> None:
    if not name or name.startswith("_") or "." in name:
        raise InputError(f"{name!r} cannot be a name: it is empty, starts with _ or has a dot")


def _paths(fields: Sequence[Field], dot: str = ".") -> Iterator[tuple[str, Field]]:
    for field in fields:
        yield field.name, field
        yield from ((field.name + dot + path, one) for path, one in _paths(field.fields, dot))


def _find(name: str, known: Mapping[str, Field]) -> Field:
    if name not in known:
        raise unknown_name("field", name, known)
    return known[name]


def _chosen(fields: Sequence[Field], kept: Sequence[str], dropped: set[str]) -> list[Field]:
    def place(field: Field) -> int:
        return min((kept.index(one.slot) for one in field.walk() if one.slot in kept), default=-1)

    chosen = [one for one in fields if one.slot not in dropped and (not kept or place(one) >= 0)]
    chosen.sort(key=place)
    for field in chosen:
        field.fields = _chosen(field.fields, () if field.slot in kept else kept, dropped)
    return [field for field in chosen if field.fields or field.kind != "objects"]
