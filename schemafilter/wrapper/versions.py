"""Which version of the format a wrapper needs.

A wrapper is saved under the oldest version that can hold it, so that an older release goes on
reading the wrappers that use nothing new, and refuses the others by name.
"""

from __future__ import annotations

import msgspec

from schemafilter.pages.nodes import TEXT
from schemafilter.wrapper.model import FORMAT, WrapperFile

FORMAT_2 = "schemafilter-wrapper/2"
FORMATS = (FORMAT, FORMAT_2)

_KEYS_IN_VERSION_1 = {
    "WrapperFile": "format records learned fields steps locator template expects",
    "Learned": "extractor passes boxes all_fields base_url pages records",
    "Field": "name slot kind many label prefix suffix fill samples fields",
    "Locator": "paths anywhere least_fit weights unless own_classes landmarks",
    "Ancestor": "tag id classes nth spare",
    "Part": "tag id classes also label after strict column share repeats form inside starts text"
    " attributes folds children",
    "Join": "fields",
    "Split": "field into cues",
    "Strip": "field label brackets",
    "Lift": "field key into",
    "Rename": "names",
    "Columns": "columns",
}
"""Version 1 is released, so this never changes. Any other key or step belongs to version 2."""

_ATTRIBUTES_IN_VERSION_1 = frozenset({"href", "src"})


def format_for(data: WrapperFile) -> str:
    """Return the oldest format that holds all that the wrapper uses."""
    attributes = {name for part in data.template.walk() for name in part.attributes}
    if any(part.tag == TEXT and part.attributes for part in data.template.walk()):
        return FORMAT_2
    return FORMAT if attributes <= _ATTRIBUTES_IN_VERSION_1 and _is_version_1(data) else FORMAT_2


def _is_version_1(value: object) -> bool:
    if isinstance(value, list):
        return all(map(_is_version_1, value))
    if not isinstance(value, msgspec.Struct):
        return True
    known = _KEYS_IN_VERSION_1.get(type(value).__name__, "").split()
    return bool(known) and all(
        _is_version_1(getattr(value, key.name))
        if key.name in known
        else getattr(value, key.name) == _default_of(key)
        for key in msgspec.structs.fields(value)
    )


def _default_of(key: msgspec.structs.FieldInfo) -> object:
    return key.default if key.default_factory is msgspec.NODEFAULT else key.default_factory()
