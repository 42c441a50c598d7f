"""``learn``: pages in, a wrapper out."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress

from schemafilter.errors import InputError, MisfitError
from schemafilter.files import StrPath
from schemafilter.learning.sampling import Pages, gather
from schemafilter.learning.study import Choices, Study, study_pages
from schemafilter.outputs import Output, guard_outputs
from schemafilter.pages.load import Limits
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")


def learn(
    pages: Pages,
    *,
    output: StrPath | None = None,
    extractor: str | None = None,
    passes: Sequence[str] | None = None,
    visual: str = "auto",
    records: str = "auto",
    region: int | None = None,
    all_fields: bool = False,
    base_url: str | None = None,
    examples: Mapping[str, str] | None = None,
    reference: Sequence[StrPath] = (),
    rules: StrPath | None = None,
    tree: StrPath | None = None,
    limits: Limits | None = None,
    report: StrPath | None = None,
    registry: Registry | None = None,
) -> Wrapper:
    """Learn a site's wrapper from a few of its pages: files, folders, globs or URLs.

    The keywords are the command's options; ``passes=[]`` runs none. A page that cannot be used is
    logged as a warning and left out.
    """
    choices = Choices(
        extractor, passes, visual, records, region, all_fields, base_url, examples or {}
    )
    study = learn_in_detail(
        pages,
        choices,
        output=output,
        reference=reference,
        rules=rules,
        tree=tree,
        report=report,
        limits=limits,
        registry=registry,
    )
    return study.wrapper


def learn_in_detail(
    pages: Pages,
    choices: Choices,
    *,
    output: StrPath | None = None,
    reference: Sequence[StrPath] = (),
    rules: StrPath | None = None,
    tree: StrPath | None = None,
    limits: Limits | None = None,
    report: StrPath | None = None,
    registry: Registry | None = None,
) -> Study:
    if choices.base_url is not None and "://" not in choices.base_url:
        raise InputError(f"the base URL {choices.base_url!r} lacks its scheme, such as https://")
    registry = registry or load_plugins()
    loaded, problems = gather(pages, choices.base_url, limits, registry)
    guard_outputs(
        Output(output, "wrapper"),
        Output(tree, "tree", "--tree"),
        Output(report, "report", "--report"),
        inputs=(page.path for page in loaded),
    )
    study = study_pages(loaded, choices, registry)
    study.problems = problems + [MisfitError(page.name, reason) for page, reason in study.misfits]
    for problem in study.problems:
        log.warning("%s", problem)
    if reference or rules:
        study.wrapper = _joined(study, choices, registry, reference=reference, rules=rules)
    if tree is not None:
        from schemafilter.schema.treefile import write_tree

        write_tree(study.source, tree, study.changes)
    if output is not None:
        _note_lost_edits(output, study.wrapper)
        study.wrapper.save(output)
        log.info("Wrote %s with the fields %s", output, ", ".join(study.wrapper.columns))
    if report is not None:
        from schemafilter.report.records import report_records

        report_records(
            study.wrapper, study.readings, report, problems=study.problems, visual=choices.visual
        )
    return study


def _note_lost_edits(path: StrPath, new: Wrapper) -> None:
    with suppress(InputError):
        old = Wrapper.load(path)
        if lost := [name for name in old.columns if name not in new.columns]:
            how = f"The columns {', '.join(lost)} are gone"
        elif old.data.learned.is_edited or (old.data.steps and not new.data.steps):
            how = "Its edits are gone"
        else:
            return
        log.warning("%s is replaced. %s. To keep a wrapper's columns, use repair.", path, how)


def _joined(
    study: Study,
    choices: Choices,
    registry: Registry,
    *,
    reference: Sequence[StrPath],
    rules: StrPath | None,
) -> Wrapper:
    from schemafilter.syncing.joining import join_table
    from schemafilter.syncing.sites import Learning, read_references

    passes = choices.passes
    learning = Learning(lambda path: learn([path], registry=registry, passes=passes))
    references = read_references(reference, learning)
    records = [record for reading in study.readings.values() for record in reading.records]
    return join_table(
        study.wrapper, records, references=references, rules=rules, registry=registry, passes=passes
    )
