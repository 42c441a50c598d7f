"""How large a page may be. Past a limit it is refused by name, never cut short."""

from __future__ import annotations

from dataclasses import dataclass, fields

from schemafilter.errors import InputError, PageError

MEGABYTE = 1 << 20

DEEPEST_POSSIBLE = 2000
"""libxml2 stops at 2,048 levels whatever it is told."""


@dataclass(frozen=True)
class Limits:
    """The most that one page may have of each thing. The defaults are well above real pages."""

    page_bytes: int = 64 * MEGABYTE
    """The size of a page that is stored as it is."""
    unpacked_bytes: int = 64 * MEGABYTE
    """The size of a compressed page once it is unpacked."""
    depth: int = 512
    """Levels of nested elements. Chromium builds no deeper tree either."""
    elements: int = 1_000_000

    def __post_init__(self) -> None:
        for limit in fields(self):
            if (value := getattr(self, limit.name)) < 1:
                raise InputError(f"the limit {limit.name} must be at least 1, not {value}")
        if self.depth > DEEPEST_POSSIBLE:
            raise InputError(f"the limit depth can be at most {DEEPEST_POSSIBLE}, not {self.depth}")

    def refusal(self, page: str, limit: str) -> PageError:
        """Build the error for a page that is past the limit with this field name."""
        what = _EXCESSES[limit].format(getattr(self, limit))
        return PageError(page, f"{what}. To read it, raise --max-{limit.replace('_', '-')}")


_EXCESSES = {
    "page_bytes": "it is larger than {:,} bytes",
    "unpacked_bytes": "it unpacks to more than {:,} bytes",
    "depth": "its elements are nested more than {:,} deep",
    "elements": "it has more than {:,} elements",
}

DEFAULT_LIMITS = Limits()
