"""What is loaded, from where, and the order of passes."""

from __future__ import annotations

from typing import Any

from schemafilter.plugin.hooks import PARTS
from schemafilter.plugin.registry import Registry, load_plugins


def plugins(*, registry: Registry | None = None) -> dict[str, Any]:
    """Describe the plugins and the passes, as JSON data."""
    registry = registry or load_plugins()
    return {
        "plugins": [
            {
                "name": plugin.name,
                "from": plugin.target,
                "distribution": plugin.distribution,
                "enabled": plugin in registry.plugins,
                **{kind: _parts(registry, kind, plugin.name) for kind in PARTS},
            }
            for plugin in registry.plugins + registry.disabled
        ],
        "passes": [
            {
                "name": name,
                "plugin": registry.owners["passes"].get(name),
                "scope": one.scope,
                "after": list(one.after),
                "before": list(one.before),
            }
            for name, one in registry.passes.items()
        ],
    }


def _parts(registry: Registry, kind: str, plugin: str) -> list[str]:
    return [name for name in getattr(registry, kind) if registry.owners[kind].get(name) == plugin]
