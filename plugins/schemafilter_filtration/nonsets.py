"""Step II (the paper's Figure 10): a list that shows up as a row of types becomes a set."""

from __future__ import annotations

from schemafilter import Kind, SchemaType
from schemafilter_filtration import sets
from schemafilter_filtration.editor import Editor, repeats
from schemafilter_filtration.peers import are_peers, is_record

STEADY_PARENTS = 4
"""A list's length varies. Values that stand in the same row this often are fields."""

LOOK_BACK = 8
"""A type is compared with this many before it, which keeps a long run from taking square time."""

CELLS = frozenset({"td", "th"})


def filter_tree(editor: Editor, root: SchemaType) -> None:
    if _filter_below(editor, root):
        sets.filter_tree(editor, root)  # A new set may be the rest of an old one.


def _filter_below(editor: Editor, parent: SchemaType) -> bool:
    changed = False
    start = 0
    while parent.kind is not Kind.DISJUNCTION and start < len(parent.children) - 1:
        run = _run_from(editor, parent.children[start:])
        if len(run) > 1 and _is_list(editor, run):
            made = editor.merge(
                run, "they follow one another and are of one kind, so they are a list"
            )
            editor.rebuild(made)
            parent.children[start : start + len(run)] = [made]
            changed = True
            start += 1
        else:
            start += max(len(run), 1)
    for child in editor.children_of(parent):
        changed |= _filter_below(editor, child)
    return changed


def _run_from(editor: Editor, types: list[SchemaType]) -> list[SchemaType]:
    """The first types, as long as each is a peer of those before it."""
    run: list[SchemaType] = []
    for other in types:
        if other.kind is Kind.SET:
            break
        if run:
            instances = [instance for member in run[-LOOK_BACK:] for instance in member.instances]
            so_far = SchemaType(Kind.TUPLE, instances, name=run[0].name, induced=run[0].induced)
            if not are_peers(editor, so_far, other):
                break
        run.append(other)
    return run


def _is_list(editor: Editor, run: list[SchemaType]) -> bool:
    """Look-alikes are no list if they never meet, or if their position tells them apart."""
    if not repeats([instance for member in run for instance in member.instances]):
        return False
    if all(is_record(editor, member) for member in run):
        return True
    tops = [
        [instance.nodes[0] for instance in member.instances if instance.nodes] for member in run
    ]
    in_cells = any(
        node.tag in CELLS or (node.is_text and node.parent and node.parent.tag in CELLS)
        for nodes in tops
        for node in nodes
    )
    parents = [{instance.parent for instance in member.instances} for member in run]
    return not in_cells and len(set.intersection(*parents)) < STEADY_PARENTS
