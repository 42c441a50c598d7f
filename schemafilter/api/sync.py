"""``sync``: many sources in, one consistent table out."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from schemafilter.doubts import doubt
from schemafilter.errors import InputError, SchemafilterError
from schemafilter.files import StrPath
from schemafilter.learning.options import Choices
from schemafilter.outputs import Output, guard_outputs
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.schema.steps import Columns, Record, Step, apply_steps
from schemafilter.syncing.account import account
from schemafilter.syncing.corrections import read_corrections
from schemafilter.syncing.doubting import raise_doubts
from schemafilter.syncing.folder import check_folder, checksums, corrected_wrappers, write_folder
from schemafilter.syncing.joining import TableLayout, check_pass_is_on, plan_table
from schemafilter.syncing.outcome import Synced
from schemafilter.syncing.rules import read_rules
from schemafilter.syncing.sites import (
    Learning,
    Site,
    is_pages,
    listed,
    named_sources,
    read_references,
    read_site,
)
from schemafilter.syncing.spool import Spool
from schemafilter.syncing.trees import SAMPLE

if TYPE_CHECKING:
    from schemafilter.pages.limits import Limits
    from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")


def sync(
    sources: Any,
    *,
    output: StrPath | None = None,
    reference: Any = (),
    rules: StrPath | None = None,
    fields: str | Sequence[str] | None = None,
    examples: Any = None,
    match: Sequence[str] = (),
    shared_only: bool = False,
    typed: bool = False,
    keep_rows: bool = True,
    matcher: str | None = None,
    field_model: str | None = None,
    search: str = "columns",
    rounds: int | None = None,
    passes: Sequence[str] | None = None,
    extractor: str | None = None,
    visual: str = "auto",
    records: str = "auto",
    region: int | None = None,
    all_fields: bool = False,
    base_url: str | None = None,
    model: StrPath | None = None,
    limits: Limits | None = None,
    report: StrPath | None = None,
    registry: Registry | None = None,
) -> Synced:
    """Let sources correct each other, and make one table of them.

    A source is a folder of pages, a file of records, a DataFrame or a list of dicts. ``sources``
    is a list of them, or a dict of them by name. The keywords are the command's options. With
    ``keep_rows=False`` the rows only go to ``output``, so the table may be larger than memory.
    """
    registry = registry or load_plugins()
    given, trusted = named_sources(sources), listed(reference)
    corrections = read_corrections(match, given)
    for kind, name in (("matchers", matcher), ("field_models", field_model)):
        if name is not None and name not in getattr(registry, kind):
            raise registry.unknown(kind, name)
    guard_outputs(Output(report, "report", "--report"))
    earlier = {}
    if output is not None:
        check_folder(Path(output), {"source": given.values(), "reference": trusted})
        earlier = corrected_wrappers(Path(output), given, registry)
    choices = Choices(
        extractor,
        passes,
        visual,
        records,
        region,
        all_fields,
        base_url,
        examples,
        fields or (),
        model,
    )
    if names := choices.columns:
        if match or shared_only:
            raise InputError("--fields names the columns, so leave out --match and --shared-only")
        from schemafilter.api.own_vocabulary import with_own_vocabulary

        registry, trusted, rules = with_own_vocabulary(registry, names, trusted, rules), [], None
    if trusted or rules:
        check_pass_is_on(registry, passes)
    known = read_rules(rules, registry.kinds.values()) if rules else []
    references = read_references(trusted, _learning(choices, None, limits, registry))
    sites, problems = _read_sources(given, choices, earlier, limits, registry)
    if len(sites) == 1 and not (references or known or names):
        log.info("There is one source and nothing to compare it with, so its fields stay as given.")
    options = {"matcher": matcher, "field_model": field_model, "search": search, "rounds": rounds}
    if names:
        plan = _asked_table(sites, choices, registry)
    else:
        plan = plan_table(
            sites,
            references,
            known,
            registry,
            passes,
            options,
            corrections=corrections,
            shared_only=shared_only,
        )
    raise_doubts(plan.changes, can_correct=True)
    wrappers = {
        # With --fields, a kept wrapper may have columns of the user's that the table has not.
        site.name: _with_steps(site.wrapper, [] if names else plan.steps[site.name])
        for site in sites
        if site.wrapper
    }
    made = _typed(_rows(sites, plan), wrappers, registry) if typed else _rows(sites, plan)
    rows = list(made) if keep_rows else Spool(made)
    counts = {site.name: len(site.records) for site in sites}
    told = account(plan.changes, counts, plan.columns, checksums(wrappers))
    kept = rows if isinstance(rows, list) else []
    synced = Synced(kept, plan.columns, plan.changes, told, wrappers, problems)
    if output is not None:
        write_folder(synced, rows, Path(output))
    if report is not None:
        from schemafilter.report.sync import report_sync

        report_sync(synced, report, rows)
    return synced


def _learning(
    choices: Choices, examples: Any, limits: Limits | None, registry: Registry
) -> Learning:
    def learn(path: StrPath) -> Wrapper:
        from schemafilter.api.learn import learn_in_detail

        own = replace(choices, fields=choices.columns, examples=examples, is_cut_later=True)
        return learn_in_detail([path], own, limits=limits, registry=registry).wrapper

    return Learning(learn, choices.base_url, limits, registry)


def _read_sources(
    given: Mapping[str, Any],
    choices: Choices,
    earlier: Mapping[str, Wrapper],
    limits: Limits | None,
    registry: Registry,
) -> tuple[list[Site], list[SchemafilterError]]:
    """A wrapper that holds a user's work reads its source again, unless there are new examples."""
    examples = {}
    if choices.known.rows:
        from schemafilter.learning.sampling import gather
        from schemafilter.syncing.examples import examples_by_site

        folders = {name: source for name, source in given.items() if is_pages(source)}
        pages = {
            n: gather([path], choices.base_url, limits, registry)[0] for n, path in folders.items()
        }
        examples = examples_by_site(choices, pages, earlier, registry)
    sites, problems = [], []
    for name, source in given.items():
        wrapper = earlier.get(name) if is_pages(source) else None
        if wrapper and name in examples and not wrapper.data.learned.is_edited:
            wrapper = None
        elif wrapper:
            _say_kept(wrapper, examples[name].rows if name in examples else ())
        site = read_site(
            name, source, _learning(choices, examples.get(name), limits, registry), wrapper
        )
        site.own_names = (
            wrapper.columns if wrapper else examples[name].columns if name in examples else ()
        )
        problems += site.problems
        if site.records:
            sites.append(site)
        else:
            shown = source if isinstance(source, str | Path) else name
            problems.append(InputError(f"{shown}: it has no records, and is left out"))
            log.warning("%s", problems[-1])
    if not sites:
        raise InputError("no source has any records")
    return sites, problems


def _say_kept(wrapper: Wrapper, examples: Iterable[Record]) -> None:
    log.info("%s holds your corrections, so it is kept. Delete it to learn afresh.", wrapper.name)
    if any(row not in wrapper.data.learned.examples for row in examples):
        doubt(
            f"of {wrapper.name}: it was edited, so it is kept without the new examples. Give them "
            "to repair, which keeps the edits, or delete the wrapper",
        )


def _asked_table(sites: Sequence[Site], choices: Choices, registry: Registry) -> TableLayout:
    """Pages were learned with the names already. Records have their columns found by the model."""
    from schemafilter.classify.model import Model
    from schemafilter.learning.columns.record_files import RecordColumns

    names = choices.columns
    steps: dict[str, list[Step]] = {}
    for site in sites:
        if site.wrapper is None:
            found = RecordColumns(site.records.sample(SAMPLE), registry, Model.load(choices.model))
            steps[site.name] = [found.step_for(names, site.name)]
            continue
        steps[site.name] = [Columns({name: name for name in names})]
        for name in (name for name in names if name not in site.wrapper.columns):
            what = f"{site.wrapper.name} is kept and has no such field, so it is null"
            doubt(f"of {name}: {what}. Add it with edit, or delete the wrapper", field=name)
    return TableLayout(list(names), steps, [])


def _with_steps(wrapper: Wrapper, steps: Sequence[Step]) -> Wrapper:
    """A kept wrapper must not gain a step that does nothing with every run."""
    is_idle = list(steps) == [Columns({name: name for name in wrapper.columns})]
    same_order = is_idle and list(apply_steps({}, steps)) == wrapper.columns
    return wrapper if same_order or not steps else wrapper.with_steps(steps)


def _rows(sites: Sequence[Site], plan: TableLayout) -> Iterator[Record]:
    origins = [key for site in sites for key in site.records.keys if key.startswith("_")]
    # A row of an earlier table keeps the name of the source that it first came from.
    moved = {"_source": "_earlier_source"} if "_source" in origins else {}
    blank = dict.fromkeys(["_source", *(moved.get(key, key) for key in origins)])
    for site in sites:
        for record in site.records:
            row = apply_steps(record, plan.steps[site.name])
            if moved:
                row = {moved.get(key, key): value for key, value in row.items()}
            yield {**blank, **row, "_source": site.name}


def _typed(
    rows: Iterable[Record], wrappers: Mapping[str, Wrapper], registry: Registry
) -> Iterator[Record]:
    """Each source writes its prices and dates in its own way, and so is typed by itself."""
    from schemafilter.wrapper.structured import typed_as_read

    for name, own in groupby(rows, lambda row: row["_source"]):
        read_by = {name: wrappers[name].data} if name in wrappers else {}
        unnamed = (row | {"_source": None} for row in own)
        for row in typed_as_read(unnamed, read_by, registry.kinds.values()):
            yield row | {"_source": name}
