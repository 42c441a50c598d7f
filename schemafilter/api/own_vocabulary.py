"""Makes a vocabulary of the user's rules and reference tables, for columns asked by name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from schemafilter.files import StrPath
from schemafilter.learning.columns.names import Names
from schemafilter.plugin.registry import Registry
from schemafilter.schema.steps import plain_text
from schemafilter.values.vocabulary import Term, Vocabulary

MOST_EXAMPLES = 30


def with_own_vocabulary(
    registry: Registry, names: Sequence[str], reference: Sequence[StrPath], rules: StrPath | None
) -> Registry:
    """Return a registry that also knows the rules' labels and patterns, and the tables' values."""
    if not (reference or rules):
        return registry
    from schemafilter.api.learn import learn
    from schemafilter.syncing.rules import read_rules
    from schemafilter.syncing.sites import Learning, read_references

    known = {one.name: one for one in read_rules(rules, registry.kinds.values())} if rules else {}
    sites = read_references(reference, Learning(lambda path: learn([path], registry=registry)))
    terms: list[Term] = []
    for asked in map(Names(registry.vocabularies.values(), registry.kinds), names):
        term = replace(asked.term, name=asked.text, labels=[asked.term.name, *asked.term.labels])
        if not asked.is_known:
            term = replace(term, labels=[])
        if rule := known.get(asked.text):
            labels = [*term.labels, *(one for label in rule.labels for one in _spellings(label))]
            term = replace(term, labels=labels, pattern=rf"(?<!\w)(?:{rule.value})(?!\w)")
        values = (plain_text(one.get(asked.text)) for site in sites for one in site.records)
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
