"""How any part of the product says that it had to guess."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger("schemafilter")

_listeners: ContextVar[tuple[list[str], ...]] = ContextVar("doubts", default=())


def doubt(message: str) -> None:
    """Warn "Not sure MESSAGE". Say what was guessed, its rival, and the flag that picks it."""
    line = f"Not sure {message}"
    log.warning("%s", line)
    for heard in _listeners.get():
        heard.append(line)


@contextmanager
def doubts_raised() -> Iterator[list[str]]:
    """Yield a list that gathers the doubts raised inside the block."""
    heard: list[str] = []
    token = _listeners.set((*_listeners.get(), heard))
    try:
        yield heard
    finally:
        _listeners.reset(token)
