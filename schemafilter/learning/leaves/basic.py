"""The leaves that are basic types of the schema tree, each with the label that it carries."""

from __future__ import annotations

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from schemafilter.align.siblings import table_headers
from schemafilter.learning.leaves.labels import pair_labels
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.leaves.twins import join_twins
from schemafilter.schema.types import Instance, Kind, SchemaType
from schemafilter.values.kinds import ValueKind
from schemafilter.values.labels import LABEL, split_label
from schemafilter.values.quoting import shortened

log = logging.getLogger("schemafilter")

_LEADING_SEPARATOR = re.compile(r"[:：|•·›»,;)\]]+|[-–—/](?=\s)")
_TRAILING_SEPARATOR = re.compile(r"(?:[|•·›»,;(\[]|(?<=\s)[-–—/])$")


def basic_leaves(records: SchemaType, kinds: Sequence[ValueKind]) -> list[Leaf]:
    """Return them in the tree's order: those that the page shows, then the embedded ones."""
    owners = {instance: instance for instance in records.instances}
    leaves = [leaf for leaf in _walk(records, (), owners, len(owners)) if leaf.by_record]
    for leaf in leaves:
        leaf.kinds = kinds
        if leaf.address:
            leaf.source = "fact"
        elif leaf.kind == "text":
            _trim(leaf)
            _follow_rewriting(leaf)
            leaf.header = header_of(leaf, records)
    shown = [leaf for leaf in leaves if not leaf.address]
    pair_labels([leaf for leaf in shown if not leaf.instances[0].attribute])
    return join_twins(shown, len(records.instances)) + [leaf for leaf in leaves if leaf.address]


def _walk(
    parent: SchemaType, lists: tuple[SchemaType, ...], owners: dict[Instance, Instance], total: int
) -> Iterator[Leaf]:
    for one in parent.children:
        by_record: dict[Instance, list[Instance]] = defaultdict(list)
        for instance in one.instances:
            owner = next((owners[above] for above in instance.lineage() if above in owners), None)
            if owner is not None and instance.nodes:
                owners[instance] = owner
                by_record[owner].append(instance)
        if one.kind is Kind.BASIC:
            yield Leaf(one, lists, dict(by_record), len(by_record) / total)
            continue
        repeats = one.kind is Kind.SET and len({i.parent for i in one.instances}) < len(
            one.instances
        )
        yield from _walk(one, (*lists, one) if repeats else lists, owners, total)


def _trim(leaf: Leaf) -> None:
    """Find the label and the separators that the values carry."""
    values = [instance.text for instance in leaf.instances]
    labelled = Counter(found[0] for value in values if (found := LABEL.match(value)))
    for prefix, count in labelled.most_common(1):
        has_value = any(len(value) > len(prefix) for value in values)
        if has_value and count >= 0.9 * len(values) and (count > 1 or len(prefix) <= 20):
            leaf.prefix, leaf.label = prefix, split_label(f"{prefix} x")[0]
    openings = Counter(found[0] for value in values if (found := _LEADING_SEPARATOR.match(value)))
    for prefix, count in openings.most_common(1):
        if not leaf.prefix and 2 * count >= len(values):
            leaf.prefix = prefix
    endings = Counter(found[0] for value in values if (found := _TRAILING_SEPARATOR.search(value)))
    for suffix, count in endings.most_common(1):
        if 2 * count >= len(values):
            leaf.suffix = suffix
    # A bracket whose partner is in another node belongs to no value.
    closed = [value for value in values if value.endswith(")")]
    if not leaf.suffix and 4 * len(closed) >= len(values) and "(" not in "".join(closed):
        leaf.suffix = ")"
    if not leaf.prefix and all(value.startswith("(") and ")" not in value for value in values):
        leaf.prefix = "("


def _follow_rewriting(leaf: Leaf) -> None:
    """A pass may give instances other texts than the page has. A wrapper can only cut ends off."""
    rewritten = [one for one in leaf.instances if one.is_rewritten]
    ends = {one.shown.partition(one.text)[::2] for one in rewritten}
    if len(ends) == 1 and all(one.text in one.shown for one in rewritten):
        [(before, after)] = ends
        leaf.prefix, leaf.suffix = before.strip(), after.strip()
    elif rewritten:
        log.warning(
            "%r was rewritten as %r, which a wrapper cannot repeat: it reads what the page shows."
            " To convert values, register a kind and use --typed",
            shortened(rewritten[0].shown),
            shortened(rewritten[0].text),
        )


def header_of(leaf: Leaf, records: SchemaType) -> str:
    """The header of the table column that it is in, where the rows are what repeats."""
    rows = (
        leaf.lists[-1]
        if leaf.lists and leaf.lists[-1].instances[0].nodes[0].tag == "tr"
        else records
    )
    for node in (leaf.element, *leaf.element.ancestors()):
        if node.tag in ("td", "th") and node.parent is not None:
            is_row = any(node.parent in row.nodes for row in rows.instances[:200])
            if is_row and node.header is not None:
                return node.header
            return table_headers(node.parent).get(node.column or 0, "") if is_row else ""
    return ""
