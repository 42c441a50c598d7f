"""Tests spans against the user's rules."""

from __future__ import annotations

from functools import cache

import numpy as np

from schemafilter import Rule, Spans
from schemafilter_turbosync.layout import Floats, Layout

RULE_ODDS = 8.0
"""Nats for meeting a rule, and against failing it. It outweighs the given boundaries."""
RULE_LABEL_ODDS = 4.0
"""More for its label, which would otherwise be left on the field before."""


class RuleTest:
    def __init__(self, layout: Layout, rule: Rule) -> None:
        @cache
        def odds(start: int, end: int) -> float:
            label = rule.label_in(layout.bare(start, end))
            return -RULE_ODDS if label is None else RULE_ODDS + RULE_LABEL_ODDS * bool(label)

        self._odds = odds

    def __call__(self, spans: Spans) -> Floats:
        """Return nats for each span: above 0 if it meets the rule, and below if not."""
        return np.array(list(map(self._odds, spans.starts.tolist(), spans.ends.tolist())))
