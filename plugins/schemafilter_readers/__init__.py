"""The built-in readers of files that hold pages."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path

from schemafilter import Limits, PageReader, PageSource, hookimpl


def _late(module: str) -> Callable[[str, Path, Limits], Iterable[PageSource]]:
    """A reader that is imported only when it is used."""
    return lambda *given: import_module(f"schemafilter_readers.{module}").read_pages(*given)


@hookimpl
def register_readers() -> list[PageReader]:
    return [
        PageReader("zip", _late("zips"), (".zip", ".wacz")),
        PageReader("warc", _late("warc"), (".warc", ".warc.gz")),
        PageReader("har", _late("har"), (".har",)),
        PageReader("mhtml", _late("mhtml"), (".mhtml", ".mht"), in_folders=True),
    ]
