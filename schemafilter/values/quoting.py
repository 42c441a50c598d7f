"""A page's text in a message."""

from __future__ import annotations

QUOTED_CHARACTERS = 60


def shortened(text: str) -> str:
    """Cut a long text, and mark the cut."""
    return text if len(text) <= QUOTED_CHARACTERS else text[: QUOTED_CHARACTERS - 1] + "…"
