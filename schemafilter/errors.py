"""The errors that a user can cause. Each message says what, where and what to do."""

from __future__ import annotations

from collections.abc import Iterable


class SchemafilterError(Exception):
    """The base of every error that schemafilter raises on purpose."""


class InputError(SchemafilterError):
    """An option is wrong, or a file cannot be read or written."""


class PageError(InputError):
    """One page cannot be read. A run reports it and goes on with the others."""

    def __init__(self, page: str, reason: str) -> None:
        super().__init__(page, reason)
        self.page = page
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.page}: {self.reason}"


class MisfitError(PageError):
    """A page was read, but it does not follow the wrapper's template."""


class PluginError(SchemafilterError):
    """A plugin failed to load, raised, or returned something invalid."""


class BrowserError(SchemafilterError):
    """A browser is needed, and none could be started."""


def unknown_name(what: str, name: str, known: Iterable[str]) -> InputError:
    """Build the error for a misspelt name, with the nearest known one."""
    from difflib import get_close_matches

    names = list(known)
    nearest = get_close_matches(str(name), names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"there is no {what} {name!r}.{hint} Known: {', '.join(names) or 'none'}")
