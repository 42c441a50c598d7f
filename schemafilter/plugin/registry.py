"""Loads plugins and holds what they offer. There is no global registry."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pluggy

from schemafilter.errors import unknown_name
from schemafilter.plugin import hooks
from schemafilter.plugin.parts import Extractor, Feature, FieldModel, Matcher, OutputFormat, Pass


@dataclass
class Registry:
    extractors: dict[str, Extractor] = field(default_factory=dict)
    features: dict[str, Feature] = field(default_factory=dict)
    passes: dict[str, Pass] = field(default_factory=dict)
    """In the order in which they run."""
    matchers: dict[str, Matcher] = field(default_factory=dict)
    field_models: dict[str, FieldModel] = field(default_factory=dict)
    formats: dict[str, OutputFormat] = field(default_factory=dict)

    def extractor(self, name: str) -> Extractor:
        if name not in self.extractors:
            raise unknown_name("extractor", name, self.extractors)
        return self.extractors[name]


def load_plugins(
    extra: Iterable[object] = (),
    *,
    disabled: Iterable[str] = (),
    options: Mapping[str, Mapping[str, Any]] | None = None,
) -> Registry:
    from graphlib import TopologicalSorter

    manager = pluggy.PluginManager("schemafilter")
    manager.add_hookspecs(hooks)
    manager.load_setuptools_entrypoints("schemafilter")
    for plugin in extra:
        manager.register(plugin)
    registry = Registry()
    for kind, parts in vars(registry).items():
        offered = [part for some in getattr(manager.hook, f"register_{kind}")() for part in some]
        parts.update({part.name: part for part in sorted(offered, key=lambda part: part.name)})
    order = TopologicalSorter({name: one.after for name, one in registry.passes.items()})
    registry.passes = {n: registry.passes[n] for n in order.static_order() if n in registry.passes}
    return registry
