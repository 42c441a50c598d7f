"""The classifiers' own weights and limits, which benchmarks/fit_defaults.py fits and writes.

A distance is a weighted sum of costs. At the limit, "same type" and "another type" are equally
likely. A feature's weight is part of the feature, and so belongs to its plugin.
"""

import json
from pathlib import Path

FITTED: dict[str, dict[str, float]] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
