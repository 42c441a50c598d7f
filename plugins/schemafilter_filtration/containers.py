"""Joins one list that is spread over several containers, such as the sections of a result page."""

from __future__ import annotations

from itertools import combinations

from schemafilter import Kind, SchemaType
from schemafilter_filtration.editor import Editor, is_derived
from schemafilter_filtration.peers import are_peers, is_record, stay_together

Lineage = tuple[SchemaType, ...]
"""The types from the root down to a set."""

CONTAINER_SHARE = 0.7
"""An element of an outer set is only a container if the list makes up this much of its text."""


def join_across_containers(editor: Editor, root: SchemaType) -> list[SchemaType]:
    """Merge look-alike sets of records under their lowest common ancestor; return the results."""
    joined: list[SchemaType] = []
    apart: set[tuple[SchemaType, SchemaType]] = set()
    while pair := _find_pair(editor, root, apart):
        ours, theirs = pair
        depth = _shared_depth(ours, theirs)
        kept, other = ours[-1], theirs[-1]
        common = ours[depth - 1]
        place = common.children.index(ours[depth])
        for lineage in pair:
            _lift(lineage, depth)
        common.children.insert(place, kept)
        editor.merge([kept, other], "they are one list, spread over several containers")
        joined = [member for member in joined if member not in (kept, other)] + [kept]
        apart = {two for two in apart if kept not in two}
    return joined


def _find_pair(
    editor: Editor, root: SchemaType, apart: set[tuple[SchemaType, SchemaType]]
) -> tuple[Lineage, Lineage] | None:
    for ours, theirs in combinations(_lists(editor, (root,)), 2):
        a, b = ours[-1], theirs[-1]
        if (a, b) in apart or a in theirs:
            continue
        depth = _shared_depth(ours, theirs)
        is_free = are_peers(editor, a, b) and _is_free(ours, depth) and _is_free(theirs, depth)
        if is_free and stay_together(editor, (a, b)):
            return ours, theirs
        apart.add((a, b))
    return None


def _lists(editor: Editor, lineage: Lineage) -> list[Lineage]:
    found = []
    inner = editor.children_of(lineage[-1])
    for child in lineage[-1].children:
        if child.kind is Kind.SET and child.instances and is_record(editor, child):
            found.append((*lineage, child))
        if child in inner:
            found += _lists(editor, (*lineage, child))
    return found


def _shared_depth(a: Lineage, b: Lineage) -> int:
    return next(depth for depth, member in enumerate(a) if member is not b[depth])


def _is_free(lineage: Lineage, depth: int) -> bool:
    """A list cannot leave the records that it is a field of, such as the reviews of each hotel."""
    outer = [member for member in lineage[depth:-1] if member.kind is Kind.SET]
    length = sum(map(len, lineage[-1].values))
    return all(length >= CONTAINER_SHARE * sum(map(len, member.values)) for member in outer)


def _lift(lineage: Lineage, depth: int) -> None:
    """Take a set out of its containers, and point its instances at the common ancestor's."""
    schema_type = lineage[-1]
    lineage[-2].children.remove(schema_type)
    for instance in schema_type.instances:
        for _ in lineage[depth:-1]:
            instance.parent = instance.parent and instance.parent.parent
    for level in range(len(lineage) - 2, depth - 1, -1):
        if is_derived(lineage[level]) and not lineage[level].children:
            lineage[level - 1].children.remove(lineage[level])
        lineage[level].induced = False  # Worked out afresh, it would get the list back.
