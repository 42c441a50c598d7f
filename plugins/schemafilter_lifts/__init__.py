"""The built-in lifts. Each rewrites a page, so that its markup says what a reader sees."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from schemafilter import Lift, hookimpl


@dataclass(frozen=True)
class _Late:
    """A function that is imported only when it is used, since a wrapper needs few lifts."""

    name: str

    @property
    def __wrapped__(self) -> Any:
        module, _, function = self.name.partition(".")
        return getattr(import_module(f"schemafilter_lifts.{module}"), function)

    def __call__(self, *given: object) -> Any:
        return self.__wrapped__(*given)


@hookimpl
def register_lifts() -> list[Lift]:
    struck = ("del", "s", "strike")
    return [
        Lift("noscript", _Late("shadows.lift_noscript")),
        Lift("shadows", _Late("shadows.lift_shadows"), after=("noscript",)),
        Lift("ruby", _Late("marks.lift_ruby"), after=("shadows",)),
        Lift("cents", _Late("prices.lift_cents"), after=("ruby",), signs=("sup",)),
        Lift("marks", _Late("marks.lift_marks"), after=("cents",), signs=("sup",)),
        Lift("old-prices", _Late("prices.lift_old_prices"), after=("marks",), signs=struck),
        Lift("copies", _Late("copies.lift_copies"), after=("old-prices",)),
        Lift("tables", _Late("tables.lift_tables"), after=("copies",)),
        Lift("threads", _Late("threads.lift_threads"), ("tables",), find=_Late("threads.find")),
        Lift("body", _Late("articles.lift_body"), find=_Late("articles.find"), scope="page"),
        # Learning no longer chooses this one, which put the body in the place of its paragraphs.
        Lift("article", _Late("articles.lift_article"), find=lambda bodies: None, scope="page"),
        Lift("sections", _Late("sections.lift"), find=_Late("sections.find"), scope="list"),
    ]
