"""``sync``: many sources in, one consistent table out."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from schemafilter.classify.model import Model
from schemafilter.errors import InputError, SchemafilterError
from schemafilter.files import StrPath, replacing_files, write_text
from schemafilter.outputs import Output, guard_outputs
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.schema.steps import Record, Step, apply_steps
from schemafilter.syncing.account import account
from schemafilter.syncing.corrections import read_corrections
from schemafilter.syncing.doubting import raise_doubts
from schemafilter.syncing.joining import TableLayout, check_pass_is_on, plan_table
from schemafilter.syncing.outcome import Synced
from schemafilter.syncing.rules import read_rules
from schemafilter.syncing.sites import (
    TABLE,
    Learning,
    Site,
    check_names,
    name_of,
    read_references,
    read_site,
    record_file,
)
from schemafilter.syncing.spool import Spool
from schemafilter.tables.write import write_records
from schemafilter.values.vocabulary import checked_names

if TYPE_CHECKING:
    from schemafilter.pages.limits import Limits
    from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")

TABLES = (TABLE, "table.csv")
ACCOUNT = "account.txt"
# How the files of an earlier sync begin. Only those are replaced.
_OPENINGS = {**dict.fromkeys(TABLES, b"_source"), ACCOUNT: b"Rows:"}


def sync(
    sources: Sequence[StrPath],
    *,
    output: StrPath | None = None,
    reference: Sequence[StrPath] = (),
    rules: StrPath | None = None,
    fields: str | Sequence[str] | None = None,
    match: Sequence[str] = (),
    shared_only: bool = False,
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
    limits: Limits | None = None,
    report: StrPath | None = None,
    registry: Registry | None = None,
) -> Synced:
    """Let sources correct each other, and make one table of them.

    A source is a folder of pages or a file of records. The keywords are the command's options.
    With ``keep_rows=False`` the rows only go to ``output``, so the table may be larger than memory.
    """
    registry = registry or load_plugins()
    paths = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    trusted = [reference] if isinstance(reference, str | os.PathLike) else list(reference)
    check_names(paths)
    corrections = read_corrections(match, list(map(name_of, paths)))
    for kind, name in (("matchers", matcher), ("field_models", field_model)):
        if name is not None and name not in getattr(registry, kind):
            raise registry.unknown(kind, name)
    guard_outputs(Output(report, "report", "--report"))
    if output is not None:
        _check_output(Path(output), paths, trusted)
    if names := checked_names(fields or ()):
        if match or shared_only:
            raise InputError("--fields names the columns, so leave out --match and --shared-only")
        from schemafilter.api.own_vocabulary import with_own_vocabulary

        registry, trusted, rules = with_own_vocabulary(registry, names, trusted, rules), [], None
    if trusted or rules:
        check_pass_is_on(registry, passes)
    known = read_rules(rules, registry.kinds.values()) if rules else []

    def learn_source(path: StrPath) -> Wrapper:
        from schemafilter.api.learn import learn

        return learn(
            [path],
            fields=names,
            extractor=extractor,
            passes=passes,
            visual=visual,
            records=records,
            region=region,
            all_fields=all_fields,
            base_url=base_url,
            limits=limits,
            registry=registry,
        )

    learning = Learning(learn_source, base_url, limits, registry)
    references = read_references(trusted, learning)
    sites, problems = _read_sources(paths, learning)
    if len(sites) == 1 and not (references or known or names):
        log.info("There is one source and nothing to compare it with, so its fields stay as given.")
    options = {"matcher": matcher, "field_model": field_model, "search": search, "rounds": rounds}
    if names:
        plan = _asked_table(sites, names, registry, Model.load())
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
    rows = list(_rows(sites, plan)) if keep_rows else Spool(_rows(sites, plan))
    synced = Synced(
        rows if isinstance(rows, list) else [],
        plan.columns,
        plan.changes,
        account(plan.changes, {site.name: len(site.records) for site in sites}, plan.columns),
        {one.name: one.wrapper.with_steps(plan.steps[one.name]) for one in sites if one.wrapper},
        problems,
    )
    if output is not None:
        _write(synced, rows, Path(output))
    if report is not None:
        from schemafilter.report.sync import report_sync

        report_sync(synced, report, rows)
    return synced


def _check_output(folder: Path, paths: Sequence[StrPath], references: Sequence[StrPath]) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file, and sync writes a folder")
    written = {os.path.realpath(folder / name) for name in TABLES}
    for role, some in (("source", paths), ("reference", references)):
        for path in some:
            if os.path.realpath(record_file(path) or Path(path, TABLE)) in written:
                raise InputError(
                    f"{os.fspath(path)}: the table would overwrite or hide this {role}. "
                    "Give -o another folder"
                )
    for name, opening in _OPENINGS.items():
        if (file := folder / name).is_file() and not _opens_with(file, opening):
            raise InputError(
                f"{file}: sync would overwrite this file, which it did not write. "
                "Give -o another folder"
            )


def _opens_with(file: Path, opening: bytes) -> bool:
    """Whatever marks come first, since a spreadsheet may have saved the file again."""
    try:
        with file.open("rb") as stream:
            start = stream.read(64).lstrip(b'\xef\xbb\xbf{" \r\n')
    except OSError as error:
        raise InputError(f"{file}: cannot read it ({error.strerror})") from error
    return not start or start.startswith(opening)


def _read_sources(
    paths: Sequence[StrPath], learning: Learning
) -> tuple[list[Site], list[SchemafilterError]]:
    sites, problems = [], []
    for path in paths:
        site = read_site(path, learning)
        problems += site.problems
        if site.records:
            sites.append(site)
        else:
            problems.append(InputError(f"{os.fspath(path)}: it has no records, and is left out"))
            log.warning("%s", problems[-1])
    if not sites:
        raise InputError("no source has any records")
    return sites, problems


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


def _write(synced: Synced, rows: list[Record] | Spool, folder: Path) -> None:
    with replacing_files(folder) as draft:
        for name in TABLES:
            write_records(rows, draft / name)
        for name, wrapper in synced.wrappers.items():
            guard_outputs(Output(folder / "wrappers" / f"{name}.json", "wrapper"))
            wrapper.save(draft / "wrappers" / f"{name}.json")
        write_text(draft / ACCOUNT, synced.account)
    sizes = len(rows), len(synced.columns)
    log.info("Wrote %d rows of %d columns to %s. account.txt says what changed.", *sizes, folder)


def _asked_table(
    sites: Sequence[Site], names: Sequence[str], registry: Registry, model: Model
) -> TableLayout:
    """Pages were learned with the names already. A file of records has its columns matched."""
    from schemafilter.learning.columns.record_files import RecordColumns

    steps: dict[str, list[Step]] = {site.name: [] for site in sites}
    for site in (site for site in sites if not site.wrapper):
        columns = RecordColumns(list(islice(site.records, 1000)), registry, model)
        steps[site.name] = [columns.step_for(names, site.name)]
    return TableLayout(list(names), steps, [])
