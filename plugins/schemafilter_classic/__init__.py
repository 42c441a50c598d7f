"""The four base extractors of the turbo sync paper: lines, treealign, roadrunner and exalg."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from schemafilter import Extractor, hookimpl

if TYPE_CHECKING:
    from schemafilter import Instance, SchemaType


@hookimpl
def register_extractors() -> list[Extractor]:
    names = ("exalg", "lines", "roadrunner", "treealign")
    return [Extractor(name, partial(_induce, name), scope="record") for name in names]


def _induce(name: str, samples: Sequence[Instance]) -> list[SchemaType]:
    # Every command loads this module, so an algorithm is imported only once it is chosen.
    types: list[SchemaType] = import_module(f"{__name__}.{name}").induce(samples)
    return types
