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
from schemafilter.syncing.rules import Rule, read_rules
from schemafilter.syncing.sites import Site
from schemafilter.syncing.trees import as_source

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
) -> TableLayout:
    """Fields that the passes leave with one name share a column."""
    sources, trusted = list(map(_as_source, sites)), list(map(_as_source, references))
    rules = _spelt_as_in(trusted, rules)
    context = Context(sources, registry, inducer(registry), trusted, rules, options)
    changes = run_passes(context, passes, "all")
    names = [
        [one.id if one.name is None else one.name for one in source.root.children]
        for source in sources
    ]
    columns = list(dict.fromkeys(name for some in names for name in some))
    for rule in rules:
        if rule.name not in columns:
            log.warning("no field meets the rule %r, so it has no column", rule.name)
    for source, own in zip(sources, names, strict=True):
        last = source.steps[-1] if source.steps else None
        if not (isinstance(last, Columns) and list(last.columns) == columns):
            source.steps.append(Columns({name: name if name in own else None for name in columns}))
    return TableLayout(columns, {source.name: source.steps for source in sources}, changes)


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
    site = Site("the pages", list(records), wrapper)
    plan = plan_table(
        [site],
        references,
        read_rules(rules, registry.kinds.values()) if rules else [],
        registry,
        passes,
        {},
    )
    return wrapper.with_steps(plan.steps[site.name])


def check_pass_is_on(registry: Registry, passes: Sequence[str] | None) -> None:
    """Without a pass over all sources, references and rules would be ignored."""
    chosen = [one for name, one in registry.passes.items() if passes is None or name in passes]
    if not any(one.scope == "all" for one in chosen):
        raise InputError("--reference and --rules need a pass over all sources, and none is on")


def _spelt_as_in(references: Sequence[Source], rules: Sequence[Rule]) -> list[Rule]:
    """The rule "price" fills a reference's column "Price", and does not leave it empty."""
    columns = [one.name for source in references for one in source.root.children if one.name]
    own = {rule.name for rule in rules}
    spellings = {name.casefold(): name for name in reversed(columns) if name not in own}
    return [
        rule
        if rule.name in columns
        else replace(rule, name=spellings.pop(rule.name.casefold(), rule.name))
        for rule in rules
    ]


def _as_source(site: Site) -> Source:
    return as_source(site.name, site.records, site.wrapper.labels if site.wrapper else {})
