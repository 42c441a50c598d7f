"""What a way of writing records looks like."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import IO, Any


@dataclass(frozen=True)
class OutputFormat:
    """Writes a stream of records, which all have the same keys, to a binary stream."""

    name: str
    write: Callable[[Iterable[dict[str, Any]], IO[bytes]], None]
    extensions: tuple[str, ...] = ()
