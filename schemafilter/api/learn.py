"""``learn``: pages in, a wrapper out."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from schemafilter.api.own_vocabulary import with_own_vocabulary
from schemafilter.doubts import doubts_raised, doubts_so_far
from schemafilter.errors import InputError, MisfitError, PageError
from schemafilter.files import StrPath
from schemafilter.learning.options import Choices
from schemafilter.learning.sampling import OtherTemplateError, Pages, gather
from schemafilter.learning.site import LearnedSite, learn_site, tree_as_saved
from schemafilter.outputs import Output, guard_outputs, is_folder
from schemafilter.pages.find import Inputs
from schemafilter.pages.load import Limits
from schemafilter.plugin.inputs import find_pages
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.wrapper.inputs import Markups, given_pages
from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")


def learn(
    pages: Pages = (),
    *,
    html: Markups | None = None,
    output: StrPath | None = None,
    extractor: str | None = None,
    passes: Sequence[str] | None = None,
    visual: str = "auto",
    records: str = "auto",
    region: int | None = None,
    all_fields: bool = False,
    base_url: str | None = None,
    examples: Mapping[str, str] | StrPath | Iterable[Mapping[str, Any]] | None = None,
    fields: str | Sequence[str] | None = None,
    reference: Sequence[StrPath] = (),
    rules: StrPath | None = None,
    tree: StrPath | None = None,
    limits: Limits | None = None,
    report: StrPath | None = None,
    model: StrPath | None = None,
    registry: Registry | None = None,
) -> Wrapper:
    """Learn a site's wrapper from a few of its pages: files, folders, globs or URLs.

    The keywords are the command's options; ``passes=[]`` runs none. A page that cannot be used is
    logged as a warning and left out. If ``output`` is a folder, each template among the pages
    gets a wrapper there, and that of the largest group is returned. ``html`` is markup, in place of
    files. ``examples`` is one record in part, or else records, a DataFrame or a file of them.
    ``fields`` asks for columns by name; ``reference`` and ``rules`` then describe those.
    """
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
    site = learn_in_detail(
        given_pages(pages, html),
        choices,
        output=output,
        reference=reference,
        rules=rules,
        tree=tree,
        report=report,
        limits=limits,
        registry=registry,
    )
    return site.wrapper


@doubts_raised()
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
) -> LearnedSite:
    if choices.base_url is not None and "://" not in choices.base_url:
        raise InputError(f"the base URL {choices.base_url!r} lacks its scheme, such as https://")
    registry = registry or load_plugins()
    if is_folder(output):
        if tree is not None or report is not None:
            raise InputError("--tree and --report describe one template. Give -o a file's name")
        options = {"reference": reference, "rules": rules}
        return _learn_each(pages, choices, Path(output or ""), limits, registry, **options)
    loaded, problems = gather(pages, choices.base_url, limits, registry)
    guard_outputs(
        Output(output, "wrapper"),
        Output(tree, "tree", "--tree"),
        Output(report, "report", "--report"),
        inputs=(page.path for page in loaded),
    )
    if choices.columns:
        registry = with_own_vocabulary(registry, choices.columns, reference, rules)
        reference, rules = (), None
    if reference or rules:
        choices = replace(choices, is_cut_later=True)
    try:
        site = learn_site(loaded, choices, registry)
    except InputError as error:  # The pages that were left out may be the cause.
        if not problems:
            raise
        raise InputError("\n  ".join(map(str, (error, *problems)))) from error
    if kin := _read_as_its_own(site.wrapper, problems):
        problems = [one for one in problems if one not in kin]
        if more := [one.stranger for one, has_records in kin.items() if has_records]:
            site = learn_site([*loaded, *more], choices, registry)
    if choices.columns and not any(field.fill for field in site.wrapper.data.fields):
        raise InputError(
            f"{loaded[0].name}: none of the fields is found. To see what the pages offer, leave out"
            " --fields; to point at a value, use --example NAME=VALUE"
        )
    site.problems = problems + [MisfitError(page.name, reason) for page, reason in site.misfits]
    for problem in site.problems:
        log.warning("%s", problem)
    if reference or rules:
        site.wrapper = _joined(site, choices, registry, reference=reference, rules=rules)
    if tree is not None:
        from schemafilter.schema.treefile import write_tree

        source, changes = tree_as_saved(site, choices, registry)
        write_tree(source, tree, changes)
    if output is not None:
        _note_lost_edits(output, site.wrapper)
        site.wrapper.save(output)
        log.info("Wrote %s with the fields %s", output, ", ".join(site.wrapper.columns))
    if report is not None:
        from schemafilter.report.records import report_records

        report_records(
            site.wrapper,
            site.readings,
            report,
            problems=site.problems,
            doubts=doubts_so_far(),
            given=pages,
            visual=choices.visual,
            base_url=choices.base_url,
        )
    return site


def _read_as_its_own(
    wrapper: Wrapper, problems: Sequence[PageError]
) -> dict[OtherTemplateError, bool]:
    """The pages that only looked foreign: they have the list in its place, or have no results."""
    others = [one for one in problems if isinstance(one, OtherTemplateError)]
    readings = {one: wrapper.read(one.stranger) for one in others if wrapper.data.records == "list"}
    return {
        one: bool(read.records) for one, read in readings.items() if not (read.misfit or read.moved)
    }


def _learn_each(
    pages: Pages,
    choices: Choices,
    folder: Path,
    limits: Limits | None,
    registry: Registry,
    **options: Any,
) -> LearnedSite:
    """Write a wrapper for each template, and return the account of the largest."""
    from schemafilter.api.by_template import Sorter

    def learn_one(name: str, group: Pages) -> LearnedSite:
        output = folder / f"{name}.json"
        return learn_in_detail(
            group, choices, output=output, limits=limits, registry=registry, **options
        )

    sorter = Sorter(choices.base_url, limits)
    sources = find_pages(cast("Inputs", pages), limits, registry)
    sites = sorter.each(sorter.by_template(sources), learn_one)
    sites[0].problems = sorter.problems + [one for site in sites for one in site.problems]
    return sites[0]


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
    site: LearnedSite,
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
    records = [record for reading in site.readings.values() for record in reading.records]
    return join_table(
        site.wrapper, records, references=references, rules=rules, registry=registry, passes=passes
    )
