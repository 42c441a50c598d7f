"""The baseline as JSON: what a person may edit at the top, and the classifiers below."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import msgspec

from schemafilter.checks.fields import FieldBaseline
from schemafilter.checks.limits import FieldLimits
from schemafilter.checks.symptoms import SIGNS
from schemafilter.classify.values import ValueClassifier
from schemafilter.errors import InputError, unknown_name

if TYPE_CHECKING:
    from schemafilter.plugin.parts import Feature

T = TypeVar("T")
Runs = tuple[tuple[int, int], ...]

FORMATS = ("schemafilter-baseline/1", "schemafilter-baseline/2")
FORMAT = FORMATS[-1]
"""Version 2 only adds keys, so a file of version 1 is read as it is."""
KINDS = sorted(
    {sign.kind for sign in SIGNS.values()}
    | {"gone", "constant", "new", "range", "currency", "address"}
)
_OF_TWO_FIELDS = [name for name, sign in SIGNS.items() if "{}" in sign.says]

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Count = Annotated[int, msgspec.Meta(ge=0)]


class _Field(FieldLimits, forbid_unknown_fields=True, frozen=True, kw_only=True):
    examples: tuple[str, ...]
    values: Count
    distinct: Share
    length: tuple[Count, Count]
    usual: dict[str, Share] = msgspec.field(default_factory=dict)
    ignore: bool | tuple[str, ...] = False
    is_list: bool = msgspec.field(default=False, name="list")
    sample: tuple[str, ...] = ()
    earlier: tuple[tuple[str, ...], ...] = ()
    lengths: Annotated[str, msgspec.Meta(pattern="^[0-9 ]*$")] = ""
    commonest: Share | None = None


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: str
    records: Count
    repeated: Share
    fields: dict[str, Any]
    classifiers: dict[str, list[dict[str, Any]]]
    runs: tuple[tuple[Count, int], ...] = ()


def to_json(
    fields: Mapping[str, FieldBaseline], records: int, repeated: float, runs: Runs
) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "records": records,
        "repeated": repeated,
        "runs": list(map(list, runs)),
        "fields": {
            name: {
                "ignore": field.ignore if isinstance(field.ignore, bool) else list(field.ignore),
                **msgspec.to_builtins(field.limits),
                "usual": {"missing": 0.0, **field.usual},
                "examples": list(field.examples),
                "values": field.values,
                "distinct": field.distinct,
                "length": list(field.length),
                **({"list": True} if field.is_list else {}),
                "lengths": " ".join(map(str, field.lengths)),
                "commonest": field.commonest,
                **({"sample": list(field.sample)} if field.sample else {}),
                **({"earlier": list(map(list, field.earlier))} if field.earlier else {}),
            }
            for name, field in fields.items()
        },
        "classifiers": {
            name: [classifier.to_json() for classifier in field.classifiers]
            for name, field in fields.items()
        },
    }


def renamed(document: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """A baseline of only the fields in ``names``, each under its new name wherever it occurs."""

    def key(old: str) -> str:
        symptom, _, other = old.partition(" ")
        return f"{symptom} {names.get(other, other)}" if symptom in _OF_TWO_FIELDS else old

    fields, classifiers = document["fields"], document["classifiers"]
    kept = {old: new for old, new in names.items() if old in fields}
    return {
        **document,
        "fields": {
            new: {
                **fields[old],
                "usual": {key(k): v for k, v in fields[old].get("usual", {}).items()},
            }
            for old, new in kept.items()
        },
        "classifiers": {new: classifiers.get(old, []) for old, new in kept.items()},
    }


def to_text(document: dict[str, Any]) -> str:
    """A line for each setting and for each classifier, so that the file reads well in a diff."""

    def spread(value: Any, depth: int, indent: str) -> str:
        if not (depth and value and isinstance(value, dict)):
            return json.dumps(value, ensure_ascii=False)
        inner = indent + "  "
        lines = [
            f"{inner}{spread(key, 0, '')}: {spread(item, depth - 1, inner)}"
            for key, item in value.items()
        ]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"

    return spread(document, 3, "") + "\n"


def from_json(
    data: Mapping[str, Any], features: Iterable[Feature]
) -> tuple[dict[str, FieldBaseline], int, float, Runs]:
    file, features = _checked(data, _File, "the baseline"), list(features)
    if file.format not in FORMATS:
        raise InputError(f"this release reads {FORMAT}, not {file.format}")
    if not (file.fields and file.records):
        raise InputError("the baseline has no fields or no records, so anything would pass")
    fields = {}
    for name, entry in file.fields.items():
        saved = _checked(entry, _Field, f"the field {name!r}")
        _check_names(saved)
        learnt = tuple(
            ValueClassifier.from_json(entry, features) for entry in file.classifiers.get(name, [])
        )
        if bool(saved.values) != bool(learnt):
            raise InputError(
                f'the field {name!r} does not agree with "classifiers". '
                "If you renamed it, rename it there too"
            )
        given = msgspec.structs.asdict(saved)
        limits = FieldLimits(**{key: given.pop(key) for key in FieldLimits.__struct_fields__})
        given["lengths"] = tuple(map(int, saved.lengths.split()))
        fields[name] = FieldBaseline(**given, classifiers=learnt, limits=limits)
    return fields, file.records, file.repeated, file.runs


def _checked(data: object, shape: type[T], what: str) -> T:
    try:
        return msgspec.convert(data, shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{what} is damaged: {error}. Correct it, or learn it again") from error


def _check_names(field: _Field) -> None:
    """A misspelt setting must not be passed over in silence."""
    for kind in () if isinstance(field.ignore, bool) else field.ignore:
        if kind not in KINDS:
            raise unknown_name("kind of finding", kind, KINDS)
    for key in field.usual:
        if key not in (*SIGNS, "constant") and key.partition(" ")[0] not in _OF_TWO_FIELDS:
            raise unknown_name("symptom", key, [*SIGNS, "constant"])
