"""The built-in features: what a value looks like, and what a subtree looks like."""

from __future__ import annotations

import json
from pathlib import Path

from schemafilter import Feature, hookimpl

FITTED = Path(__file__).with_name("fitted.json")
"""Each feature's usual spread and its weight, as benchmarks/fit_defaults.py wrote them."""


@hookimpl
def register_features() -> list[Feature]:
    from schemafilter_features import values

    fitted = json.loads(FITTED.read_bytes())
    return [Feature(name, measure, **fitted[name]) for name, measure in values.MEASURES.items()]
