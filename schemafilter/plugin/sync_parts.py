"""The parts of sync that a plugin can replace."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Matcher:
    name: str


@dataclass(frozen=True)
class FieldModel:
    name: str
