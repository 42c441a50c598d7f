"""Step I (the paper's Figure 7): split incorrect sets, join incomplete ones."""

from __future__ import annotations

from schemafilter import Instance, Kind, SchemaType
from schemafilter_filtration.containers import join_across_containers
from schemafilter_filtration.editor import Editor, describe, examples
from schemafilter_filtration.peers import are_peers, headers_of, stay_together


def filter_tree(editor: Editor, root: SchemaType) -> None:
    filter_below(editor, root)
    for joined in join_across_containers(editor, root):
        if editor.rebuild(joined):
            filter_below(editor, joined)


def filter_below(editor: Editor, parent: SchemaType) -> None:
    """Post-order. Incorrect types go first, since a mixed set describes neither of its kinds."""
    for child in parent.children:
        filter_below(editor, child)
    if not any(child.kind is Kind.SET for child in parent.children):
        return
    company = elements_below(parent)
    changed = [
        part for child in list(parent.children) for part in _split(editor, parent, child, company)
    ]
    changed += join_siblings(editor, parent)
    for one in parent.children:
        if one in changed:
            editor.rebuild(one)
            filter_below(editor, one)


def elements_below(parent: SchemaType) -> list[Instance]:
    return [one for child in parent.children if child.kind is Kind.SET for one in child.instances]


def _split(
    editor: Editor, parent: SchemaType, one: SchemaType, company: list[Instance]
) -> list[SchemaType]:
    if one.kind is not Kind.SET or len(one.instances) < 2 or editor.is_boilerplate(one):
        return []
    if headers_of(one):  # They say which rows belong together, whatever their values are.
        return []
    groups = editor.classifier(one.instances).clusters(company)
    if len(groups) == 1:
        return []
    total = len(one.instances)
    parts = editor.split(one, groups)
    place = parent.children.index(one)
    parent.children[place : place + 1] = sorted(
        parts, key=lambda p: editor.position(p.instances[0])
    )

    main = editor.classifier(groups[0])
    verdicts = [main.compare(editor.classifier(group)) for group in groups[1:]]
    features = list(dict.fromkeys(name for verdict in verdicts for name in verdict.reasons))
    editor.record(
        "split",
        [one],
        parts,
        f"{total - len(groups[0])} of its {total} elements, such as {examples(groups[1])[0]!r}, "
        f"differ from the rest in {', '.join(features[:3]) or 'values'}",
        features=features,
        groups=describe(parts),
        similarity=[round(verdict.score, 3) for verdict in verdicts],
    )
    return parts


def join_siblings(editor: Editor, parent: SchemaType) -> list[SchemaType]:
    """Let each set take in the siblings that are more of its elements. Return those that grew."""
    grown: list[SchemaType] = []
    company = elements_below(parent)
    for one in list(parent.children):
        while one.kind is Kind.SET and one in parent.children:
            peers = [other for other in parent.children if are_peers(editor, one, other, company)]
            if len(peers) > 1 and not stay_together(editor, [one, *peers], company):
                del peers[1:]
            if not peers:
                break
            parent.children = [other for other in parent.children if other not in peers]
            grown.append(editor.merge([one, *peers], "their elements are of one kind"))
    return grown
