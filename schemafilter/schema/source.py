"""One site or record file as a schema tree, and what a pass did to it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from schemafilter.pages.page import Page
    from schemafilter.schema.steps import Step
    from schemafilter.schema.types import SchemaType


@dataclass(eq=False)
class Source:
    """One site or record file, as a schema tree."""

    name: str
    root: SchemaType
    pages: Sequence[Page] = ()
    steps: list[Step] = field(default_factory=list)
    """What a pass over all sources did to the fields, in a form that a wrapper can repeat."""
    labels: dict[str, str] = field(default_factory=dict)
    """By field name, the label that the pages show beside its values."""


@dataclass(frozen=True)
class Change:
    """What a pass did to which types, and on what evidence."""

    action: str
    """Such as "split", "merge" or "match"."""
    types: tuple[str, ...]
    """The ids of the types before the change."""
    into: tuple[str, ...]
    """The ids of the types after it."""
    reason: str
    evidence: Mapping[str, Any] = field(default_factory=dict)
    """Scores and examples, as JSON data."""
    source: str = ""
    by: str = ""
    """The pass. The framework fills it in."""
