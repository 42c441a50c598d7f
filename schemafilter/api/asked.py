"""What ``--fields`` adds to the commands: the user's own vocabulary, and several sites at once."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby, islice, tee
from typing import Any

from schemafilter.api.by_template import Sorter
from schemafilter.batch.cores import run_job
from schemafilter.batch.job import Job, Record
from schemafilter.batch.tally import Tally, Watcher
from schemafilter.errors import InputError, PageError
from schemafilter.files import StrPath
from schemafilter.learning.asked.study import asked_names, study_asked
from schemafilter.learning.asked.tables import columns_for
from schemafilter.learning.regions.choice import shell_error
from schemafilter.learning.study import Choices, Study
from schemafilter.pages.load import Limits, PageSource, load_page
from schemafilter.pages.page import Page
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.schema.steps import Step, plain_text
from schemafilter.syncing.joining import TableLayout
from schemafilter.syncing.rules import read_rules
from schemafilter.syncing.sites import Learning, Site, read_references
from schemafilter.tables.typed import typed_records
from schemafilter.values.vocabulary import Term, Vocabulary
from schemafilter.wrapper.wrapper import Wrapper

MOST_PAGES = 12
"""Of each site, this many pages are learned from."""
MOST_EXAMPLES = 30
MOST_ROWS_READ = 1000

_TYPED = ("money", "number", "date", "text")
"""A code or a name stays text, even if it is all digits."""


def with_own_vocabulary(
    registry: Registry, names: Sequence[str], reference: Sequence[StrPath], rules: StrPath | None
) -> Registry:
    """Return a registry that also knows the rules' labels and patterns, and the tables' values."""
    if not (reference or rules):
        return registry
    from schemafilter.api.learn import learn

    known = {one.name: one for one in read_rules(rules, registry.kinds.values())} if rules else {}
    sites = read_references(reference, Learning(lambda path: learn([path], registry=registry)))
    terms: list[Term] = []
    for asked in asked_names(names, registry):
        term = replace(asked.term, name=asked.name, labels=[asked.term.name, *asked.term.labels])
        if not asked.is_known:
            term = replace(term, labels=[])
        if rule := known.get(asked.name):
            labels = [*term.labels, *(one for label in rule.labels for one in _spellings(label))]
            term = replace(term, labels=labels, pattern=rf"(?<!\w)(?:{rule.value})(?!\w)")
        values = (plain_text(one.get(asked.name)) for site in sites for one in site.records)
        if examples := list(dict.fromkeys(filter(None, values))):
            term = replace(term, examples=examples[:: len(examples) // MOST_EXAMPLES + 1])
        terms += [term] if rule or examples else []
    top = max((one.priority for one in registry.vocabularies.values()), default=0)
    own = Vocabulary("your-own", terms, priority=top + 1)
    return replace(registry, vocabularies={**registry.vocabularies, own.name: own})


def _spellings(label: str) -> list[str]:
    """Write out a label pattern's alternatives.

    >>> _spellings("(Our|List)? Price:")
    ['Our Price:', 'List Price:', ' Price:']
    """
    group = re.search(r"\(([^()]*)\)(\??)", label)
    if group is None:
        return label.split("|")
    parts = group[1].split("|") + [""] * len(group[2])
    spelt = (label[: group.start()] + part + label[group.end() :] for part in parts)
    return list(islice((one for text in spelt for one in _spellings(text)), MOST_EXAMPLES))


def asked_table(sites: Sequence[Site], names: Sequence[str], registry: Registry) -> TableLayout:
    """Pages were learned with the names already. A file of records has its columns matched."""
    steps: dict[str, list[Step]] = {}
    for site in sites:
        asked = asked_names(names, registry)
        some = list(islice(site.records, MOST_ROWS_READ))
        steps[site.name] = [] if site.wrapper else [columns_for(asked, some, site.name, {})]
    return TableLayout(list(names), steps, [])


def study_or_refuse(pages: Sequence[Page], choices: Choices, registry: Registry) -> Study:
    """A wrapper that gives nothing but nulls is not worth saving."""
    study = study_asked(pages, choices, registry)
    records = (one for reading in study.readings.values() for one in reading.records)
    if not any(one[name] for one in records for name in study.wrapper.columns):
        raise shell_error(pages) or InputError(
            f"{pages[0].name}: none of the fields is found. To see what the pages offer, leave out"
            " --fields; to point at a value, use --example NAME=VALUE"
        )
    return study


class Sites:
    """The pages of one site or more. Each template among them is learned by itself."""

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
        choices = Choices(base_url=base_url, **{k: v for k, v in learning.items() if v is not None})
        self._registry = registry = with_own_vocabulary(
            registry or load_plugins(), choices.fields, reference, rules
        )
        self._sources, self._limits, self._base_url = list(sources), limits, base_url
        self._forms = {one.name: one.form for one in asked_names(choices.fields, registry)}
        self._owners: dict[str, Wrapper] = {}
        sorter = Sorter(base_url, limits)

        def learn_one(_name: str, group: Sequence[PageSource]) -> Wrapper:
            some = group[:: (len(group) - 1) // MOST_PAGES + 1]
            pages = [load_page(one, base_url=base_url, limits=limits) for one in some]
            wrapper = study_asked(pages, choices, registry).wrapper
            self._owners.update(dict.fromkeys((one.name for one in group), wrapper))
            return wrapper

        self._problems: list[PageError] = sorter.problems
        if len(self._sources) == 1:
            self.wrappers = [learn_one("", self._sources)]
        else:
            self.wrappers = sorter.each(sorter.by_template(self._sources), learn_one)

    def records(
        self, watcher: Watcher, tally: Tally, jobs: int | None, *, typed: bool
    ) -> Generator[Record]:
        """Yield the records in the pages' order. Each site writes its prices in its own way."""
        left_out = sum(one.name not in self._owners for one in self._sources)
        tally.add(Tally(left_out, failures=self._problems))
        for wrapper, run in groupby(self._sources, lambda one: self._owners.get(one.name)):
            if wrapper is not None:
                records = self._read(wrapper, run, watcher, jobs)
                yield from self._typed(records) if typed else records
        watcher.finish()

    def _read(
        self, wrapper: Wrapper, sources: Iterable[PageSource], watcher: Watcher, jobs: int | None
    ) -> Iterator[Record]:
        job = Job([wrapper], self._limits, self._base_url)
        with closing(run_job(job, sources, jobs)) as outcomes:
            for outcome in outcomes:
                watcher.add(Tally.of(outcome))
                yield from outcome.records

    def _typed(self, records: Iterable[Record]) -> Iterator[Record]:
        records, copies = tee(records)
        parts = (
            {key: value for key, value in one.items() if self._forms.get(key, "text") in _TYPED}
            for one in copies
        )
        typed = typed_records(parts, self._registry.kinds.values())
        for record, part in zip(records, typed, strict=True):
            yield record | _with_prices(part, self._forms)


def _with_prices(record: Record, forms: Mapping[str, str]) -> Record:
    """A price has the same shape on every site, whether or not the page names the currency."""
    return {
        key: {"amount": value, "currency": None}
        if forms.get(key) == "money" and isinstance(value, int | float)
        else value
        for key, value in record.items()
    }
