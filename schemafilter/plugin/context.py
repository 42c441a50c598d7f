"""What a pass works on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry
    from schemafilter.schema.source import Source
    from schemafilter.schema.types import SchemaType


@dataclass(eq=False)
class Context:
    """What a pass is given: the trees to change, and the means to judge and rebuild them."""

    sources: list[Source]
    registry: Registry
    induce: Callable[[SchemaType], None]
    """Work out a type's children afresh from its instances, with the run's extractor."""
    references: list[Source] = field(default_factory=list)
    """Trusted sources, which no pass changes."""
    rules: Any = None
    """The parsed ``--rules`` file, if there is one."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The command's choices that concern passes, such as ``matcher``."""
