"""Whether two types are one. Looking alike is not enough: a wrong merge destroys a field."""

from __future__ import annotations

import re
from collections.abc import Sequence

from schemafilter import Kind, SchemaType
from schemafilter_filtration.editor import Editor

RECORD_PARTS = 3
"""With this many lines and images, an instance is a record, whose markup says what it is. Anything
smaller is a value, and only its label and its text can say so."""

_NUMBERING = re.compile(r"[\d_ -]+$")


def are_peers(editor: Editor, a: SchemaType, b: SchemaType) -> bool:
    if not _could_be_one(a, b) or headers_of(a) != headers_of(b):
        return False
    ours, theirs = editor.classifier(a.instances), editor.classifier(b.instances)
    parts = min(ours.parts, theirs.parts)
    if not parts or editor.is_boilerplate(a) or editor.is_boilerplate(b):
        return False
    if parts < RECORD_PARTS and _are_two_fields(editor, a, b):
        return False
    return ours.similarity(theirs) > 0.5


def stay_together(editor: Editor, types: Sequence[SchemaType]) -> bool:
    """Whether the merged type would be sound, so that no later run splits it again."""
    instances = [instance for member in types for instance in member.instances]
    return len(editor.clusters(instances)) == 1


def is_record(editor: Editor, schema_type: SchemaType) -> bool:
    return editor.classifier(schema_type.instances).parts >= RECORD_PARTS


def _could_be_one(a: SchemaType, b: SchemaType) -> bool:
    """The checks that cost nothing. A link's address and its text share a node, yet are two."""
    if a is b or not a.instances or not b.instances or _forms(a).isdisjoint(_forms(b)):
        return False
    if Kind.DISJUNCTION in (a.kind, b.kind):
        return False
    nodes = {node for instance in a.instances for node in instance.nodes}
    return nodes.isdisjoint(node for instance in b.instances for node in instance.nodes)


def _forms(schema_type: SchemaType) -> set[tuple[str, str | None]]:
    return {
        (instance.nodes[0].tag if instance.nodes else "", instance.attribute)
        for instance in schema_type.instances
    }


def _are_two_fields(editor: Editor, a: SchemaType, b: SchemaType) -> bool:
    """Whether values that may look alike are told apart by a name, a label or their markup."""
    if a.name and b.name and _NUMBERING.sub("", a.name) != _NUMBERING.sub("", b.name):
        return True
    ours, theirs = editor.classifier(a.instances), editor.classifier(b.instances)
    if _are_sections(a, b):
        return bool(ours.label and theirs.label and ours.label != theirs.label)
    is_one_line = min(ours.parts, theirs.parts) == 1
    if ours.label != theirs.label or (is_one_line and not ours.shares_markup_with(theirs)):
        return True
    headings = {ours.heading, theirs.heading}
    return len(headings) == 2 and not headings & {None, *a.values, *b.values}


def _are_sections(a: SchemaType, b: SchemaType) -> bool:
    """Whether they are lists in separate elements, each met once, like the months of a calendar.

    Their headings are then data. Only words that come back with each page or record are a label.
    """
    ours, theirs = (
        {instance.nodes[0].parent for instance in side.instances if instance.nodes}
        for side in (a, b)
    )
    owners = {instance.parent for side in (a, b) for instance in side.instances}
    return (
        Kind.SET in (a.kind, b.kind) and len(owners) == 1 and bool(ours) and ours.isdisjoint(theirs)
    )


def headers_of(schema_type: SchemaType) -> list[str | None]:
    """The headers of its columns, if its instances are the rows of a data table."""
    tops = (node for first in schema_type.instances[:1] for node in first.nodes[:1])
    return [cell.header for row in tops if row.is_grid_row for cell in row.children]
