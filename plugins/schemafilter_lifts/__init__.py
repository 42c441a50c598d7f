"""The built-in lifts. Each rewrites a page, so that its markup says what a reader sees."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any

from schemafilter import Lift, hookimpl


def _late(name: str) -> Callable[..., Any]:
    """A function that is imported only when it is used, since a wrapper needs few lifts."""
    module, _, function = f"schemafilter_lifts.{name}".rpartition(".")
    return lambda *given: getattr(import_module(module), function)(*given)


@hookimpl
def register_lifts() -> list[Lift]:
    struck = ("del", "s", "strike")
    return [
        Lift("noscript", _late("shadows.lift_noscript")),
        Lift("shadows", _late("shadows.lift_shadows"), after=("noscript",)),
        Lift("ruby", _late("marks.lift_ruby"), after=("shadows",)),
        Lift("cents", _late("prices.lift_cents"), after=("ruby",), signs=("sup",)),
        Lift("marks", _late("marks.lift_marks"), after=("cents",), signs=("sup",)),
        Lift("old-prices", _late("prices.lift_old_prices"), after=("marks",), signs=struck),
        Lift("copies", _late("copies.lift_copies"), after=("old-prices",)),
        Lift("tables", _late("tables.lift_tables"), after=("copies",)),
        Lift("threads", _late("threads.lift_threads"), ("tables",), find=_late("threads.find")),
        Lift("body", _late("articles.lift_body"), find=_late("articles.find"), scope="page"),
        # Learning no longer chooses this one, which put the body in the place of its paragraphs.
        Lift("article", _late("articles.lift_article"), find=lambda bodies: None, scope="page"),
        Lift("sections", _late("sections.lift"), find=_late("sections.find"), scope="list"),
    ]
