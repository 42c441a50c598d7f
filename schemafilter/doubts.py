"""How any part of the product says that it had to guess, or left something out."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

log = logging.getLogger("schemafilter")


@dataclass(frozen=True)
class Doubt:
    """A guess, or data that was left out. ``str`` gives its line, which starts with "Not sure"."""

    message: str
    """What follows "Not sure"."""
    page: str | None = None
    field: str | None = None
    probability: float | None = None
    """That the guess is right."""
    remedy: str | None = None
    """The options that settle it, as they would be pasted onto the same command."""

    def __str__(self) -> str:
        return f"Not sure {self.message}" + (f". Try: {self.remedy}" if self.remedy else "")


_RECENT = 100
_listeners: ContextVar[tuple[list[Doubt], ...]] = ContextVar("doubts", default=())
_is_held = ContextVar("held", default=False)


def doubt(
    message: str,
    *,
    page: str | None = None,
    field: str | None = None,
    probability: float | None = None,
    remedy: str | None = None,
) -> None:
    """Warn "Not sure MESSAGE", and hand the doubt to whoever listens."""
    raised = Doubt(message, page, field, probability, remedy)
    listeners = _listeners.get()
    # A run may read its input twice, first to learn and then to extract.
    if not (_is_held.get() or (listeners and raised in listeners[0][-_RECENT:])):
        log.warning("%s", raised)
    for heard in listeners:
        heard.append(raised)


@contextmanager
def doubts_raised() -> Iterator[list[Doubt]]:
    """Yield a list that gathers the ``Doubt`` objects raised inside the block."""
    heard: list[Doubt] = []
    token = _listeners.set((*_listeners.get(), heard))
    try:
        yield heard
    finally:
        _listeners.reset(token)


@contextmanager
def doubts_held() -> Iterator[list[Doubt]]:
    """The same, but nobody else hears them. It is for a trial whose result may be thrown away."""
    held: list[Doubt] = []
    tokens = _listeners.set((held,)), _is_held.set(True)
    try:
        yield held
    finally:
        _listeners.reset(tokens[0])
        _is_held.reset(tokens[1])


def doubts_so_far() -> list[Doubt]:
    """Return what the innermost ``doubts_raised`` block has gathered."""
    return next(reversed(_listeners.get()), [])
