"""Turns a plugin's failure into one line that names the plugin, its hook and its part."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from traceback import extract_tb
from typing import Any

from schemafilter.errors import PluginError, SchemafilterError
from schemafilter.plugin.streams import prints_diverted

LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Blame:
    """Whose code is running."""

    plugin: str
    hook: str
    part: str = ""
    """Such as "feature 'length'"; empty while the hook itself runs."""

    def error(self, problem: str) -> PluginError:
        subject = f"{self.part} " if self.part else ""
        return PluginError(f"plugin {self.plugin!r}, hook {self.hook}: {subject}{problem}")

    def raised(self, error: BaseException) -> PluginError:
        return self.error(f"raised {describe(error)}")


NOT_ITS_FAULT = (SchemafilterError, BrokenPipeError)
"""Errors that pass through a plugin as they are: they already say what the user should know."""


@contextmanager
def blamed(blame: Blame, *passing: type[Exception]) -> Iterator[None]:
    """Run a plugin's code. Errors of the ``passing`` classes are part of its answer."""
    passing += NOT_ITS_FAULT
    try:
        with prints_diverted():
            yield
    except passing:
        raise
    except (Exception, SystemExit) as error:
        raise blame.raised(error) from error


def call(blame: Blame, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
    with blamed(blame):
        return function(*args, **keywords)


def collect(blame: Blame, function: Callable[..., Any], kind: type, *args: Any) -> list[Any]:
    """Call a function that must return or yield objects of one class."""
    result = call(blame, function, *args)
    if not isinstance(result, Iterable) or isinstance(result, str):
        raise blame.error(f"returned {quote(result)}, not a list of {kind.__name__}")
    items: list[Any] = call(blame, list, result)
    for item in items:
        if not isinstance(item, kind):
            raise blame.error(f"returned {quote(item)} among its {kind.__name__} objects")
    return items


def quote(value: object) -> str:
    """Show a wrong result in a few words, and say so if it is cut short."""
    text = repr(value)
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…"


def describe(error: BaseException) -> str:
    """Say what was raised and where, since the user sees no traceback."""
    message = " ".join(str(error).split())
    what = f"{type(error).__name__}: {message}" if message else type(error).__name__
    # The first frame outside this package and Python's import machinery is the plugin's own.
    host = __file__.removesuffix("blame.py")
    frames = [
        frame
        for frame in extract_tb(error.__traceback__)
        if not frame.filename.startswith(host)
        and not re.search("importlib|contextlib", frame.filename)
    ]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f"{what} ({own[-1].filename}, line {own[-1].lineno})" if own else what
