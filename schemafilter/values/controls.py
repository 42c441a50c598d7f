"""Control characters in a page's text must steer no terminal, and XML cannot hold them."""

from __future__ import annotations

import re

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e]")


def without_controls(text: str) -> str:
    """Put U+FFFD in their place. Tabs and line ends stay."""
    return _CONTROL.sub("\ufffd", text)
