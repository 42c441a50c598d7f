"""Columns by name from the pages of several sites at once: each template is learned by itself."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from typing import Any

from schemafilter.api.by_template import Group, Sorter
from schemafilter.api.own_vocabulary import with_own_vocabulary
from schemafilter.batch.cores import run_job
from schemafilter.batch.job import Job, Record
from schemafilter.batch.tally import Tally, Watcher
from schemafilter.errors import PageError
from schemafilter.files import StrPath
from schemafilter.learning.examples.owners import share_out
from schemafilter.learning.options import Choices
from schemafilter.learning.sampling import sample_of
from schemafilter.learning.site import learn_site
from schemafilter.pages.load import Limits, PageSource, load_page
from schemafilter.pages.page import Page
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.wrapper.structured import typed_as_read
from schemafilter.wrapper.wrapper import Wrapper


class Sites:
    def __init__(
        self,
        sources: Iterable[PageSource],
        limits: Limits,
        base_url: str | None,
        registry: Registry | None,
        *,
        reference: Sequence[StrPath] = (),
        rules: StrPath | None = None,
        **learning: Any,
    ) -> None:
        choices = Choices(
            base_url=base_url,
            is_for_these_pages=True,
            **{k: v for k, v in learning.items() if v is not None},
        )
        self._registry = registry = with_own_vocabulary(
            registry or load_plugins(), choices.columns, reference, rules
        )
        self._sources, self._limits, self._base_url = list(sources), limits, base_url
        self._owners: dict[str, Wrapper] = {}
        sorter = Sorter(base_url, limits)
        self._problems: list[PageError] = sorter.problems
        groups = (
            {"": self._sources} if len(self._sources) == 1 else sorter.by_template(self._sources)
        )
        examples = dict.fromkeys(groups, choices.known)
        if len(groups) > 1 and choices.known.rows:
            pages = {name: self._pages_of(group) for name, group in groups.items()}
            examples = share_out(choices, pages, registry)

        def learn_one(name: str, group: Group) -> Wrapper:
            own = (
                replace(choices, fields=choices.columns, examples=examples[name])
                if len(groups) > 1
                else choices
            )
            wrapper = learn_site(self._pages_of(group), own, registry).wrapper
            self._owners.update(dict.fromkeys((source.name for source in group), wrapper))
            return wrapper

        self.wrappers = sorter.each(groups, learn_one)

    def _pages_of(self, group: Group) -> list[Page]:
        return [
            load_page(page, base_url=self._base_url, limits=self._limits)
            for page in sample_of(group)
        ]

    def records(
        self, watcher: Watcher, tally: Tally, jobs: int | None, *, typed: bool, confidence: bool
    ) -> Generator[Record]:
        """Yield the records in the pages' order. Each site writes its prices in its own way."""
        left_out = sum(source.name not in self._owners for source in self._sources)
        tally.add(Tally(left_out, failures=self._problems))
        kinds = self._registry.kinds.values()
        for wrapper, run in groupby(self._sources, lambda source: self._owners.get(source.name)):
            if wrapper is not None:
                job = Job([wrapper], self._limits, self._base_url, confidence)
                records = _read(job, run, watcher, jobs)
                yield from typed_as_read(records, {"": wrapper.data}, kinds) if typed else records
        watcher.finish()


def _read(
    job: Job, sources: Iterable[PageSource], watcher: Watcher, jobs: int | None
) -> Iterator[Record]:
    with closing(run_job(job, sources, jobs)) as outcomes:
        for outcome in outcomes:
            watcher.add(Tally.of(outcome))
            yield from outcome.records
