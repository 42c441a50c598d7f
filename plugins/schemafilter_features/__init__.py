"""The built-in features: what a value looks like, and what a subtree looks like."""

from __future__ import annotations

from schemafilter import Feature, hookimpl


@hookimpl
def register_features() -> list[Feature]:
    from schemafilter_features import values
    from schemafilter_features.fitted import FITTED

    return [
        Feature(name, measure, "value", *FITTED[name]) for name, measure in values.MEASURES.items()
    ]
