"""Step I (the paper's Figure 7): split incorrect sets, join incomplete ones."""

from __future__ import annotations

from itertools import islice

from schemafilter import Kind, SchemaType
from schemafilter_filtration.containers import join_across_containers
from schemafilter_filtration.editor import Editor, describe, examples
from schemafilter_filtration.peers import are_peers, headers_of, stay_together


def filter_tree(editor: Editor, root: SchemaType) -> None:
    filter_below(editor, root)
    for joined in join_across_containers(editor, root):
        if editor.rebuild(joined):
            filter_below(editor, joined)


def filter_below(editor: Editor, parent: SchemaType) -> None:
    """Incorrect types go first, since a mixed set describes neither of its kinds.

    The paper works from the leaves up. Our classifier reads instances and not child types, so the
    order is free, and from the root down no work is spent on children that are then replaced.
    """
    for child in list(parent.children):
        _split(editor, parent, child)
    for grown in join_siblings(editor, parent):
        if grown in parent.children:
            editor.rebuild(grown)
    for child in editor.children_of(parent):
        filter_below(editor, child)


def _split(editor: Editor, parent: SchemaType, mixed: SchemaType) -> None:
    if mixed.kind is not Kind.SET or len(mixed.instances) < 2:
        return
    if mixed not in editor.scope or editor.is_boilerplate(mixed):
        return
    if headers_of(mixed):  # They say which rows belong together, whatever their values are.
        return
    groups = editor.clusters(mixed.instances)
    if len(groups) == 1:
        return
    total = len(mixed.instances)
    parts = editor.split(mixed, groups)
    place = parent.children.index(mixed)
    parent.children[place : place + 1] = sorted(
        parts, key=lambda part: editor.position(part.instances[0])
    )

    main = editor.classifier(groups[0])
    others = [editor.classifier(group) for group in groups[1:]]
    features = list(main.compare(others[0]).reasons)
    editor.record(
        "split",
        [mixed],
        parts,
        f"{total - len(groups[0])} of its {total} elements, such as {examples(groups[1])[0]!r}, "
        f"differ from the rest in {', '.join(features) or 'values'}",
        features=features,
        groups=describe(parts),
        similarity=[round(main.similarity(other), 3) for other in others],
    )


def join_siblings(editor: Editor, parent: SchemaType) -> list[SchemaType]:
    """Let each set take in the siblings that are more of its elements. Return those that grew."""
    grown: list[SchemaType] = []
    for child in list(parent.children):
        while child.kind is Kind.SET and child in parent.children:
            peers = [other for other in parent.children if are_peers(editor, child, other)]
            if peers and not stay_together(editor, [child, *peers]):
                fitting = (peer for peer in peers if stay_together(editor, [child, peer]))
                peers = list(islice(fitting, 1))
            if not peers:
                break
            parent.children = [other for other in parent.children if other not in peers]
            grown.append(editor.merge([child, *peers], "their elements are of one kind"))
    return grown
