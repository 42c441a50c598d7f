"""A field that the user describes in a ``--rules`` file (the paper's reference model)."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    pattern: re.Pattern[str]
    """Matches a whole text. Its first group is the label, which is optional."""

    def label_in(self, text: str) -> str | None:
        """Return the label of a text that meets the rule ("" if it has none), or else None."""
        match = self.pattern.fullmatch(text)
        return match and (match[1] or "").strip()
