"""``learn`` and ``extract`` with a folder as their output: one file for each template."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from schemafilter.batch.job import merit
from schemafilter.errors import InputError, PageError
from schemafilter.learning.templates import group_by_template
from schemafilter.pages.load import Limits, PageSource, load_page
from schemafilter.pages.page import Page
from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")

Result = TypeVar("Result")
Group = list[PageSource]


class Sorter:
    """Sorts pages into groups, and keeps what is wrong with those that belong to none."""

    def __init__(self, base_url: str | None, limits: Limits | None) -> None:
        self._base_url, self._limits = base_url, limits
        self.problems: list[PageError] = []

    def by_template(self, sources: Iterable[PageSource]) -> dict[str, Group]:
        """Return the groups by their names, largest first."""
        groups = group_by_template(self._loaded(sources))
        if not groups:
            raise InputError("no page could be read")
        return _named((_name_of(group), group) for group in groups)

    def by_wrapper(
        self, sources: Iterable[PageSource], wrappers: Sequence[Wrapper]
    ) -> dict[str, tuple[Wrapper, Group]]:
        groups: list[Group] = [[] for _ in wrappers]
        for source, page in self._loaded(sources):
            readings = [wrapper.skim(page) for wrapper in wrappers]
            best = max(readings, key=lambda one: (not one.misfit, merit(one)))
            groups[readings.index(best)].append(source)  # Extracting it will name a misfit.
        if not any(groups):
            raise InputError("no page could be read")
        pairs = zip(wrappers, groups, strict=True)
        return _named((Path(one.name).stem, (one, group)) for one, group in pairs if group)

    def each(self, groups: dict[str, Group], work: Callable[[str, Group], Result]) -> list[Result]:
        """Work on each group. One that nothing can be learned from costs only its own pages."""
        results = []
        for name, group in groups.items():
            if len(groups) > 1:
                log.info("%s: %d of the pages, such as %s", name, len(group), group[0].name)
            try:
                results.append(work(name, group))
            except InputError as error:
                if len(groups) == 1 or isinstance(error.__cause__, OSError):
                    raise
                self._note(PageError(group[0].name, str(error).removeprefix(f"{group[0].name}: ")))
        if not results:
            raise InputError("nothing could be learned from any of the templates")
        return results

    def _loaded(self, sources: Iterable[PageSource]) -> Iterator[tuple[PageSource, Page]]:
        for source in sources:
            try:
                yield source, load_page(source, base_url=self._base_url, limits=self._limits)
            except PageError as error:
                self._note(error)

    def _note(self, problem: PageError) -> None:
        log.warning("%s", problem)
        self.problems.append(problem)


def _name_of(group: Group) -> str:
    """What the pages' names have in common: "job" for job-1.html and job-2.html, or their
    folder."""
    paths = [Path(source.name) for source in group]
    stems = [os.path.commonprefix([path.stem for path in paths])]  # noqa: RUF071 (by letters)
    with suppress(ValueError):
        stems.append(Path(os.path.commonpath([path.parent for path in paths])).name)
    words = ("-".join(re.findall(r"[^\W\d_]+", stem)) for stem in stems)
    return next((name for name in words if len(name) > 1), "template")


def _named(pairs: Iterable[tuple[str, Result]]) -> dict[str, Result]:
    named: dict[str, Result] = {}
    for stem, value in pairs:
        name, number = stem.lower(), 1
        while name in named:
            number += 1
            name = f"{stem.lower()}-{number}"
        named[name] = value
    return named
