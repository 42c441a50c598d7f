"""The built-in features: what a value looks like, and what a subtree looks like."""

from __future__ import annotations

import json
from pathlib import Path

from schemafilter import Feature, hookimpl

FITTED = Path(__file__).with_name("fitted.json")
"""Each feature's usual spread and its weight, as benchmarks/fit_defaults.py wrote them."""


@hookimpl
def register_features() -> list[Feature]:
    from schemafilter_features import fields, regions, subtrees, values

    fitted = json.loads(FITTED.read_bytes())
    return [
        *(
            Feature(name, one, "value", is_quiet=True, **fitted[name])
            for name, one in values.MEASURES.items()
        ),
        *(
            Feature(name, one, "subtree", is_quiet=True, **fitted[name])
            for name, one in subtrees.MEASURES.items()
        ),
        # The decisions' own weights are fitted, so these declare none.
        *(
            Feature(name, one, "region", weight=0, is_quiet=True)
            for name, one in regions.MEASURES.items()
        ),
        *(
            Feature(name, one, "field", weight=0, is_quiet=True)
            for name, one in fields.MEASURES.items()
        ),
    ]
