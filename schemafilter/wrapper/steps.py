"""Steps that reshape a record once its values are read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import msgspec


class Rename(msgspec.Struct, tag="rename", tag_field="step", frozen=True):
    names: dict[str, str]


Step = Rename


def apply_steps(record: dict[str, Any], steps: Sequence[Step]) -> dict[str, Any]:
    for step in steps:
        record = {step.names.get(key, key): value for key, value in record.items()}
    return record
