"""``learn``: pages in, a wrapper out."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from schemafilter.errors import InputError, MisfitError
from schemafilter.files import StrPath
from schemafilter.learning.sampling import Pages, gather
from schemafilter.learning.study import Choices, Study, study_pages
from schemafilter.pages.load import Limits
from schemafilter.pages.page import Page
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
    _refuse_to_overwrite(loaded, output, tree)
    if report is not None:
        from schemafilter.report.document import check_report_path

        check_report_path(report, output, tree)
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
        study.wrapper.save(output)
        log.info("Wrote %s with the fields %s", output, ", ".join(study.wrapper.columns))
    if report is not None:
        from schemafilter.report.records import report_records

        report_records(
            study.wrapper, study.readings, report, problems=study.problems, visual=choices.visual
        )
    return study


def _refuse_to_overwrite(
    pages: Sequence[Page], output: StrPath | None, tree: StrPath | None
) -> None:
    files = {page.path.resolve() for page in pages if page.path}
    for target in (output, tree):
        if target == "-":
            raise InputError("learn writes files, not standard output. Give a name in place of -")
        if target is not None and Path(target).resolve() in files:
            raise InputError(f"{target}: that is one of the pages. Choose another file to write")
    if output is not None and tree is not None and Path(output).resolve() == Path(tree).resolve():
        raise InputError(f"{tree}: the wrapper would replace the tree. Give --tree another name")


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
