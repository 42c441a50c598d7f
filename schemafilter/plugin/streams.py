"""Keeps a plugin's ordinary habits, printing and closing files, from damaging the output."""

from __future__ import annotations

import io
import sys
import threading
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from typing import IO, Any


def prints_diverted() -> AbstractContextManager[object]:
    """Send what is printed to standard error, since standard output may be carrying records."""
    # Threads share sys.stdout, and two that swapped it in turn could leave it swapped.
    is_main = threading.current_thread() is threading.main_thread()
    return redirect_stdout(sys.stderr) if is_main else nullcontext()


class LentStream(io.BufferedIOBase):
    """Writes to a stream that stays open when this is closed, as a TextIOWrapper will do."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._written = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any, /) -> int:
        count = self._stream.write(data)
        self._written += count
        return count

    def tell(self) -> int:
        return self._written
