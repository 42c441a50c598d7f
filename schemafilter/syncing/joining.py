"""Runs the passes over all sources, and gives every source the same columns."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.plugin.context import Context
from schemafilter.plugin.registry import Registry
from schemafilter.plugin.running import inducer, run_passes
from schemafilter.schema.source import Change, Source
from schemafilter.schema.steps import Columns, Record, Step
from schemafilter.syncing.corrections import Correction, Filling, correct, restated, with_own_names
from schemafilter.syncing.doubting import raise_doubts
from schemafilter.syncing.rules import Rule, read_rules
from schemafilter.syncing.sites import Site
from schemafilter.syncing.spool import Spool
from schemafilter.syncing.trees import REFERENCE_SAMPLE, SAMPLE, as_source

if TYPE_CHECKING:
    from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")


class TableLayout(NamedTuple):
    columns: list[str]
    steps: dict[str, list[Step]]
    """By source, the steps from its records to rows of the table."""
    changes: list[Change]


def plan_table(
    sites: Sequence[Site],
    references: Sequence[Site],
    rules: Sequence[Rule],
    registry: Registry,
    passes: Sequence[str] | None,
    options: Mapping[str, Any],
    *,
    corrections: Sequence[Correction] = (),
    shared_only: bool = False,
) -> TableLayout:
    """Fields that the passes leave with one name share a column."""
    sources = [_as_source(site, SAMPLE) for site in sites]
    trusted = [_as_source(site, REFERENCE_SAMPLE) for site in references]
    rules = _spelt_as_in(trusted, rules)
    whole = [site.name for site in sites if len(site.records) <= SAMPLE and not site.wrapper]
    options = {**options, "seen_whole": whole}
    context = Context(sources, registry, inducer(registry), trusted, rules, options)
    changes = run_passes(context, passes, "all")
    filling = _take_columns(sources)
    for rule in rules:
        if rule.name not in filling:
            log.warning("no field meets the rule %r, so it has no column", rule.name)
    lent = [name for source in trusted for name in _names(source)]
    filling, changes = with_own_names(filling, changes, {s.name: s.own_names for s in sites}, lent)
    correct(filling, corrections)
    if shared_only and lent:
        filling = {name: filling.get(name, {}) for name in lent}
    else:
        asked = {*lent, *(rule.name for rule in rules)}
        order = sorted(filling, key=lambda name: name not in asked and len(filling[name]) < 2)
        least = 2 if shared_only else 1
        filling = {
            name: filling[name] for name in order if name in asked or len(filling[name]) >= least
        }
    if shared_only and not filling:
        raise InputError("no column is shared by two sources, so --shared-only would leave none")
    for source in sources:
        source.steps.append(
            Columns({name: held.get(source.name) for name, held in filling.items()})
        )
    if corrections or shared_only:
        changes = restated(changes, filling, corrections, len(sources))
    return TableLayout(list(filling), {source.name: source.steps for source in sources}, changes)


def _take_columns(sources: Sequence[Source]) -> Filling:
    """Return what fills each column. A last step that only says this is taken off."""
    filling: Filling = {}
    for source in sources:
        fields: Mapping[str, str | None] = {name: name for name in _names(source)}
        last = source.steps[-1] if source.steps else None
        if isinstance(last, Columns) and list(last.columns) == list(fields):
            fields = last.columns
            source.steps.pop()
        for column, field in fields.items():
            filling.setdefault(column, {}).update({} if field is None else {source.name: field})
    return filling


def _names(source: Source) -> list[str]:
    return [child.id if child.name is None else child.name for child in source.root.children]


def join_table(
    wrapper: Wrapper,
    records: Iterable[Record],
    *,
    references: Sequence[Site] = (),
    rules: StrPath | None = None,
    registry: Registry,
    passes: Sequence[str] | None = None,
) -> Wrapper:
    """Return the wrapper with the steps that fit its records to the references and rules."""
    check_pass_is_on(registry, passes)
    site = Site("the pages", Spool(records), wrapper)
    plan = plan_table(
        [site],
        references,
        read_rules(rules, registry.kinds.values()) if rules else [],
        registry,
        passes,
        {},
    )
    raise_doubts(plan.changes, can_correct=False)
    return wrapper.with_steps(plan.steps[site.name])


def check_pass_is_on(registry: Registry, passes: Sequence[str] | None) -> None:
    """Without a pass over all sources, references and rules would be ignored."""
    chosen = [known for name, known in registry.passes.items() if passes is None or name in passes]
    if not any(known.scope == "all" for known in chosen):
        raise InputError("--reference and --rules need a pass over all sources, and none is on")


def _spelt_as_in(references: Sequence[Source], rules: Sequence[Rule]) -> list[Rule]:
    """The rule "price" fills a reference's column "Price", and does not leave it empty."""
    columns = [child.name for source in references for child in source.root.children if child.name]
    own = {rule.name for rule in rules}
    spellings = {name.casefold(): name for name in reversed(columns) if name not in own}
    return [
        rule
        if rule.name in columns
        else replace(rule, name=spellings.pop(rule.name.casefold(), rule.name))
        for rule in rules
    ]


def _as_source(site: Site, sample: int) -> Source:
    labels = site.wrapper.labels if site.wrapper else {}
    return as_source(site.name, site.records.sample(sample), labels)
