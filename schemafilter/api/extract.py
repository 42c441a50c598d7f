"""``schemafilter extract``: pages in, records out."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import wraps
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec

from schemafilter.batch.cores import run_job
from schemafilter.batch.job import Job, Record
from schemafilter.batch.tally import Tally, Watcher
from schemafilter.doubts import Doubt, doubts_raised, doubts_so_far
from schemafilter.errors import InputError, PageError
from schemafilter.files import StrPath
from schemafilter.outputs import Output, guard_outputs, is_folder
from schemafilter.pages.limits import DEFAULT_LIMITS, Limits
from schemafilter.pages.sources import PageSource
from schemafilter.plugin.inputs import page_finder
from schemafilter.schema.steps import Columns
from schemafilter.tables.formats import OutputFormat
from schemafilter.tables.write import choose_format, write_records
from schemafilter.values.vocabulary import checked_names
from schemafilter.wrapper.display import Records
from schemafilter.wrapper.inputs import Markups, given_pages
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

log = logging.getLogger("schemafilter")

Options = ParamSpec("Options")


class Extraction(Records):
    """The records, as a list of dicts. It is empty if they were written out instead."""

    def __init__(self, wrappers: Sequence[Wrapper]) -> None:
        super().__init__()
        self.wrappers = list(wrappers)
        """The wrappers that were given, or the one that was learned."""
        self.tally = Tally()
        """How many ``pages`` and ``records`` there were."""
        self.doubts: list[Doubt] = []
        """What was guessed or left out. Each was also logged as a "Not sure" line."""

    @property
    def failures(self) -> list[PageError]:
        """The pages that could not be read, and those that do not fit (MisfitError)."""
        return self.tally.failures


def _keeping_doubts(run: Callable[Options, Extraction]) -> Callable[Options, Extraction]:
    @wraps(run)
    def listen(*args: Options.args, **options: Options.kwargs) -> Extraction:
        with doubts_raised() as heard:
            result = run(*args, **options)
        result.doubts = heard
        return result

    return listen


@_keeping_doubts
def extract(
    pages: StrPath | Iterable[StrPath | PageSource] = (),
    *,
    html: Markups | None = None,
    wrappers: StrPath | Wrapper | Iterable[StrPath | Wrapper] = (),
    output: StrPath | None = None,
    format: str | None = None,
    typed: bool = False,
    confidence: bool = False,
    fields: str | Sequence[str] | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    limits: Limits | None = None,
    base_url: str | None = None,
    progress: Callable[[int], None] | None = None,
    report: StrPath | None = None,
    registry: Registry | None = None,
    **learning: Any,
) -> Extraction:
    """Return the records of ``pages``, or stream them to ``output`` ("-" is standard output).

    Without ``wrappers`` one is learned from the pages, with the options of `learn`. With several,
    each page goes to the one that it fits. ``jobs`` is the number of processes. ``scheduler`` is a
    Dask address or client, and makes ``output`` a folder of parts. ``progress`` is called with
    the number of pages done. ``typed`` gives numbers, prices and dates instead of text. ``html`` is
    markup, in place of files. An ``output`` that is a folder gets a table for each template.
    ``fields`` asks for exactly these columns by name, and the pages may then be of several sites.
    ``confidence`` adds ``_confidence``: for each field, the probability that its value is right.

    A page that cannot be used is logged and listed in the result's ``failures``. If no page can
    be read, InputError is raised and nothing is written.
    """
    limits, pages = limits or DEFAULT_LIMITS, given_pages(pages, html)
    if scheduler is None and is_folder(output):
        if report is not None:
            raise InputError("--report describes one table. Give -o a file's name")
        options = {"typed": typed, "confidence": confidence, "fields": fields, "jobs": jobs}
        options |= {"base_url": base_url, **learning}
        return _extract_each(
            pages,
            _loaded(wrappers, registry),
            Path(output or ""),
            format,
            limits,
            registry,
            options,
        )
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}")
    if base_url is not None and "://" not in base_url:
        raise InputError(f"the base URL {base_url!r} lacks its scheme, such as https://")
    if scheduler is not None:
        if output in (None, "-"):
            raise InputError("a cluster writes a folder of parts. Name it with -o DIR")
        if typed:
            raise InputError("--typed decides each column's format once, which parts cannot share")
        format = format or "jsonl"
    if output is not None or format is not None:
        output = "-" if output is None else output
        registry = _registry_for(output, format, registry)
    finder = page_finder(limits, registry)
    inputs: Iterable[StrPath | PageSource] = finder.read_once(pages)
    chosen = _loaded(wrappers, registry)
    table = None if scheduler is not None else output
    if report is not None or not chosen or (table and os.path.isfile(table)):
        inputs = list(inputs)  # They are read twice.
    guard_outputs(
        Output(table, "table"),
        Output(report, "report", "--report"),
        inputs=(source.path for source in finder.files(inputs)),
    )
    sites = None
    if chosen:
        _note_unused(learning)
        chosen = [_with_columns(one, fields) for one in chosen] if fields else chosen
    elif fields and scheduler is None:
        from schemafilter.api.by_site import Sites

        sites = Sites(finder.pages(inputs), limits, base_url, registry, fields=fields, **learning)
        chosen = sites.wrappers
    else:
        learned, set_aside = _learn(
            inputs, fields=fields, base_url=base_url, limits=limits, registry=registry, **learning
        )
        chosen = [learned]
        if set_aside and scheduler is None:
            inputs = [set_aside.get(one.name, one) for one in finder.pages(inputs)]

    job, result = Job(chosen, limits, base_url, confidence), Extraction(chosen)
    watcher = Watcher(result.tally, progress)
    if scheduler is not None and output is not None:
        from schemafilter.batch.cluster import run_on_cluster

        writer = choose_format(output, format, offered=_formats_of(registry))
        files = finder.files(inputs)
        for tally in run_on_cluster(job, files, Path(output), writer, scheduler):
            watcher.add(tally)
        watcher.finish()
        log.info("Wrote %s to %s", result.tally, output)
    else:
        with closing(run_job(job, finder.pages(inputs), jobs)) as outcomes:
            records = watcher.records_of(outcomes)
            if sites:
                records = sites.records(
                    watcher, result.tally, jobs, typed=typed, confidence=confidence
                )
            elif typed:
                from schemafilter.plugin.registry import load_plugins
                from schemafilter.wrapper.structured import typed_as_read

                files_of = {wrapper.name: wrapper.data for wrapper in chosen}
                kinds = (registry or load_plugins()).kinds.values()
                records = typed_as_read(records, files_of, kinds)
            if output is None:
                result.extend(records)
            else:
                _write(records, result.tally, output, format, registry)
    if report is not None:
        from schemafilter.report.records import report_records

        report_records(
            chosen,
            inputs,
            report,
            problems=result.failures,
            doubts=doubts_so_far(),
            given=pages,
            visual=learning.get("visual", "auto"),
            base_url=base_url,
            limits=limits,
        )
    return result


def _with_columns(wrapper: Wrapper, fields: str | Sequence[str]) -> Wrapper:
    """A finished wrapper can only give the columns that it has."""
    columns = {name: name if name in wrapper.columns else None for name in checked_names(fields)}
    for name in (name for name, column in columns.items() if column is None):
        known = ", ".join(wrapper.columns)
        log.warning("%s has no field %s, so it is null. It has: %s", wrapper.name, name, known)
    return wrapper.with_steps([Columns(columns)])


def _note_unused(learning: dict[str, Any]) -> None:
    """These options promise other records or fields, which a finished wrapper cannot give."""
    flags = {"examples": "--example", "region": "--region", "all_fields": "--all-fields"}
    flags |= {"reference": "--reference", "rules": "--rules"}
    for keyword, flag in flags.items():
        if (given := learning.get(keyword)) is not None and (hasattr(given, "shape") or given):
            log.info("%s has no effect with -w. Give it to learn, or leave out -w.", flag)


def _registry_for(
    output: StrPath, format: str | None, registry: Registry | None
) -> Registry | None:
    """Check the format before any work is done. Plugins are loaded only if it is theirs."""
    try:
        choose_format(output, format, offered=_formats_of(registry))
    except InputError:
        if registry is not None:
            raise
        from schemafilter.plugin.registry import load_plugins

        return _registry_for(output, format, load_plugins())
    return registry


def _loaded(
    wrappers: StrPath | Wrapper | Iterable[StrPath | Wrapper], registry: Registry | None
) -> list[Wrapper]:
    given = [wrappers] if isinstance(wrappers, str | os.PathLike | Wrapper) else list(wrappers)
    return [item if isinstance(item, Wrapper) else Wrapper.load(item, registry) for item in given]


def _learn(
    inputs: Iterable[StrPath | PageSource], **options: Any
) -> tuple[Wrapper, dict[str, PageSource]]:
    """Learn without a word on the pages that cannot be used. Extracting them will say it.

    Also return what stands for each page of another template, whose side lists are no records.
    """
    from schemafilter.api.learn import learn_in_detail
    from schemafilter.learning.options import Choices
    from schemafilter.learning.sampling import OtherTemplateError

    set_aside = {}

    def is_not_about_a_page(record: logging.LogRecord) -> bool:
        errors = [one for one in record.args or () if isinstance(one, PageError)]
        for error in errors:
            if isinstance(error, OtherTemplateError):
                set_aside[error.page] = PageSource(error.page, problem=error.reason)
        return not errors

    log.addFilter(is_not_about_a_page)
    try:
        choices = replace(Choices.taken_from(options), is_for_these_pages=True)
        return learn_in_detail(inputs, choices, **options).wrapper, set_aside
    finally:
        log.removeFilter(is_not_about_a_page)


def _extract_each(
    pages: StrPath | Iterable[StrPath | PageSource],
    wrappers: Sequence[Wrapper],
    folder: Path,
    format: str | None,
    limits: Limits,
    registry: Registry | None,
    options: dict[str, Any],
) -> Extraction:
    """Write a table for each template, or for each of the wrappers."""
    from schemafilter.api.by_template import Sorter

    registry = _registry_for("table", format := format or "jsonl", registry)
    writer = choose_format("table", format, offered=_formats_of(registry))
    extension = "." + next(iter(writer.extensions), writer.name).lstrip(".")
    sorter, sources = (
        Sorter(options["base_url"], limits),
        page_finder(limits, registry).pages(pages),
    )
    routed = sorter.by_wrapper(sources, wrappers) if wrappers else {}
    groups = {name: group for name, (_, group) in routed.items()} or sorter.by_template(sources)

    def extract_one(name: str, group: list[PageSource]) -> Extraction:
        own = routed[name][:1] if routed else ()
        return extract(
            group,
            wrappers=own,
            output=folder / (name + extension),
            format=format,
            limits=limits,
            registry=registry,
            **options,
        )

    parts = sorter.each(groups, extract_one)
    result = Extraction([wrapper for part in parts for wrapper in part.wrappers])
    for tally in (
        Tally(len(sorter.problems), failures=sorter.problems),
        *(one.tally for one in parts),
    ):
        result.tally.add(tally)
    return result


def _write(
    records: Iterator[Record],
    tally: Tally,
    output: StrPath,
    format: str | None,
    registry: Registry | None,
) -> None:
    first = list(islice(records, 1))  # If no page can be read, this raises before any output.
    if not first and len(tally.failures) == tally.pages and os.path.isfile(output):
        log.warning("No page could be used, so %s is left as it was.", output)
        return
    write_records(chain(first, records), output, format, offered=_formats_of(registry))
    if output != "-":
        log.info("Wrote %s to %s", tally, output)
    elif tally.empty:
        log.info("Wrote %s", tally)


def _formats_of(registry: Registry | None) -> Iterable[OutputFormat]:
    return registry.formats.values() if registry else ()
