"""Whether two types are one. Looking alike is not enough: a wrong merge destroys a field."""

from __future__ import annotations

import re
from collections.abc import Sequence

from schemafilter import Instance, Kind, SchemaType
from schemafilter_filtration.editor import Editor

RECORD_PARTS = 3
"""With this many lines and images, an instance is a record, whose markup says what it is. Anything
smaller is a value, and only its label and its text can say so."""

RECORD_DISTANCE = 0.75
"""Records merge within this share of the limit. Staying short of the limit, at which a set is
split, keeps the passes from undoing each other."""

VALUE_DISTANCE = 0.5
"""Values have little markup to differ in, so they must lie closer."""

_NUMBERING = re.compile(r"[\d_ -]+$")


def are_peers(
    editor: Editor, a: SchemaType, b: SchemaType, company: Sequence[Instance] = ()
) -> bool:
    if headers_of(a) != headers_of(b):
        return False
    if not _could_be_one(a, b) or editor.is_boilerplate(a) or editor.is_boilerplate(b):
        return False
    ours, theirs = editor.classifier(a.instances), editor.classifier(b.instances)
    are_records = min(ours.parts, theirs.parts) >= RECORD_PARTS
    # A few records may begin with the same words by chance, so there a lone label proves nothing.
    has_own_label = ours.label != theirs.label and (
        not are_records or (ours.label and theirs.label)
    )
    if has_own_label or not ours.parts or not theirs.parts:
        return False
    if not are_records and not ours.shares_markup_with(theirs):
        return False
    distance = ours.distance(theirs)
    is_close = distance <= (RECORD_DISTANCE if are_records else VALUE_DISTANCE)
    # Two motley types may be no further from each other than each is from itself.
    if not is_close and (distance > 1 or distance > min(ours.spread, theirs.spread)):
        return False
    if not are_records and _are_named_apart(editor, a, b):
        return False
    return stay_together(editor, (a, b), company)


def stay_together(
    editor: Editor, types: Sequence[SchemaType], company: Sequence[Instance] = ()
) -> bool:
    """Whether the merged type would be sound, so that no later run splits it again."""
    instances = [instance for one in types for instance in one.instances]
    return len(editor.classifier(instances).clusters(company)) == 1


def is_record(editor: Editor, one: SchemaType) -> bool:
    return editor.classifier(one.instances).parts >= RECORD_PARTS


def _could_be_one(a: SchemaType, b: SchemaType) -> bool:
    """The checks that cost nothing. A link's address and its text share a node, yet are two."""
    if a is b or not a.instances or not b.instances or _forms(a).isdisjoint(_forms(b)):
        return False
    if Kind.DISJUNCTION in (a.kind, b.kind):
        return False
    nodes = {node for one in a.instances for node in one.nodes}
    return nodes.isdisjoint(node for one in b.instances for node in one.nodes)


def _forms(one: SchemaType) -> set[tuple[str, str | None]]:
    return {(each.nodes[0].tag if each.nodes else "", each.attribute) for each in one.instances}


def _are_named_apart(editor: Editor, a: SchemaType, b: SchemaType) -> bool:
    """Whether their names in the tree, or the fixed words before them, differ."""
    if a.name and b.name and _NUMBERING.sub("", a.name) != _NUMBERING.sub("", b.name):
        return True
    ours, theirs = editor.classifier(a.instances), editor.classifier(b.instances)
    own_texts = {text for one in (a, b) for text in one.values}
    headings = {ours.heading, theirs.heading}
    return len(headings) == 2 and not headings & {None, *own_texts}


def headers_of(one: SchemaType) -> list[str | None]:
    """The headers of its columns, if its instances are the rows of a data table."""
    rows = (node for first in one.instances[:1] for node in first.nodes[:1] if node.is_grid_row)
    return [cell.header for row in rows for cell in row.children]
