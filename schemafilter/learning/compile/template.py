"""Reads the template off a type's instances, whichever extractor found them.

Elements that hold instances of the same types become one part. Nothing is aligned again, so the
wrapper repeats what the extractor and the passes decided.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from schemafilter.align.siblings import content_of, holder_of, link_in, markup_name, without_bodies
from schemafilter.learning.compile.parts import Member, describe_parts, drop_needless_evidence
from schemafilter.pages.nodes import TEXT, Node
from schemafilter.schema.types import Instance, Kind, SchemaType
from schemafilter.wrapper.model import RECORD, Part

MOST_LANDMARKS = 16
"""Siblings without fields that are kept per element; more add size but no evidence."""


@dataclass
class _Marks:
    """What the schema tree says about each node."""

    slots: Mapping[str, str]
    below: dict[Node, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))
    """The types in each node, and how many levels down."""
    whole: dict[Node, str] = field(default_factory=dict)
    runs: dict[Node, tuple[str, tuple[Node, ...]]] = field(default_factory=dict)
    attributes: dict[Node, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    starts: dict[Node, list[str]] = field(default_factory=lambda: defaultdict(list))
    repeated: set[Node] = field(default_factory=set)

    def add(self, one: SchemaType) -> None:
        is_list = one.kind is Kind.SET
        if one.kind is Kind.TUPLE:
            for instance in one.instances:
                if len(instance.nodes) == 1:
                    self._hold(instance.nodes[0], one)
        if not is_list and one.kind is not Kind.BASIC:
            return
        in_text = {holder_of(i.nodes[0]) for i in one.instances if i.nodes and _is_run(i)}
        # Where a type is loose text in some elements, a lone highlight in the others is too.
        loose = {markup_name(holder) for holder in in_text if holder}
        for instance in one.instances:
            if not instance.nodes:
                continue
            first = instance.nodes[0]
            holder = holder_of(first)
            if is_list:
                self.repeated.update(instance.nodes)
                if one.id in self.slots:
                    self.starts[first].append(self.slots[one.id])
                continue
            if instance.attribute:
                self.attributes[first][instance.attribute] = one.id
            elif _is_run(instance) or (
                first.is_inline and holder and markup_name(holder) in loose - {markup_name(first)}
            ):
                self.runs[first] = one.id, instance.nodes
            else:
                self.whole[first] = one.id
            self._hold(first, one)

    def _hold(self, first: Node, one: SchemaType) -> None:
        node: Node | None = first
        depth = 0
        while node is not None and one.id not in self.below[node]:
            self.below[node][one.id] = depth
            node, depth = holder_of(node), depth + 1


def _is_run(instance: Instance) -> bool:
    return not instance.attribute and (len(instance.nodes) > 1 or instance.nodes[0].is_text)


def build_template(records: SchemaType, slots: Mapping[str, str], *, is_list: bool) -> Part:
    """Return the records' template. ``slots`` maps the types to extract to their slots."""
    marks = _Marks(slots)
    for child in records.children:
        for one in child.walk():
            marks.add(one)
    runs = [without_bodies(record.nodes) or record.nodes for record in records.instances]
    for nodes in runs if is_list else ():
        marks.starts[nodes[0]].insert(0, RECORD)
        marks.repeated.update(nodes)
    root = Part(tag="")
    _add_children(root, runs, marks)
    if not is_list:
        return root.children[0] if root.children else root
    return root


def _add_children(parent: Part, siblings: Sequence[Sequence[Node]], marks: _Marks) -> None:
    sequences = [list(_members(nodes, sample, marks)) for sample, nodes in enumerate(siblings)]
    groups = _in_order(_group(sequences), sequences)
    parts = describe_parts(groups, sequences, marks.repeated)
    for part, members in zip(parts, groups, strict=True):
        _fill(part, members, marks)
    useful = [part for part in parts if _is_useful(part)]
    if not useful:
        return
    # A landmark matters most if a field goes by its label, or could be mistaken for it.
    named, tags = {part.after for part in useful}, {part.tag for part in useful}
    landmarks = [part for part in parts if not _is_useful(part)]
    landmarks.sort(key=lambda p: (not p.label or p.label not in named, p.tag not in tags, -p.share))
    kept = {id(part) for part in useful + landmarks[: MOST_LANDMARKS + len(useful)]}
    parent.children = [part for part in parts if id(part) in kept]
    drop_needless_evidence(parent.children, useful)
    runs = (member for members in sequences for member in members if member.tag == TEXT)
    folded = {markup_name(node) for run in runs for node in run.nodes if not node.is_text}
    parent.folds = sorted(folded)


def _is_useful(part: Part) -> bool:
    return bool(part.text or part.attributes or part.children or part.starts)


def _fill(part: Part, members: list[Member], marks: _Marks) -> None:
    firsts = [member.nodes[0] for member in members]
    starts = Counter(one for node in firsts for one in marks.starts.get(node, ()))
    part.starts = [one for one, count in starts.items() if 2 * count >= len(firsts)]
    if not any(one in marks.slots for node in firsts for one in marks.below.get(node, ())):
        return
    if part.tag == TEXT:
        part.text = _commonest_slot((marks.runs[n][0] for n in firsts if n in marks.runs), marks)
        links = (link_in(member.nodes) for member in members)
        found = (marks.attributes.get(link, {}).get("href", "") for link in links if link)
        if slot := _commonest_slot(found, marks):
            part.attributes["href"] = slot
        return
    part.text = _commonest_slot((marks.whole[n] for n in firsts if n in marks.whole), marks)
    for name in sorted({name for node in firsts for name in marks.attributes.get(node, ())}):
        found = (marks.attributes.get(node, {}).get(name, "") for node in firsts)
        if slot := _commonest_slot(found, marks):
            part.attributes[name] = slot
    _add_children(part, [content_of(node) for node in firsts], marks)
    if part.text:  # The text is read once; a link inside it is still wanted.
        for inner in part.walk():
            if inner is not part and inner.text == part.text:
                inner.text = ""


def _commonest_slot(types: Iterable[str], marks: _Marks) -> str:
    counts = Counter(marks.slots[one] for one in types if one in marks.slots)
    return counts.most_common(1)[0][0] if counts else ""


def _members(nodes: Sequence[Node], sample: int, marks: _Marks) -> Iterable[Member]:
    taken: set[Node] = set()
    for node in nodes:
        if node in taken:
            continue
        if node in marks.runs:
            one, run = marks.runs[node]
            taken.update(run)
            yield Member(sample, TEXT, run, {one: 0})
        elif not node.is_text and node.tag not in ("br", "hr", "wbr"):
            yield Member(sample, node.tag, (node,), marks.below.get(node, {}))


def _group(sequences: list[list[Member]]) -> list[list[Member]]:
    """Group the members that share a type, directly or through others."""
    members = [member for some in sequences for member in some]
    if members and all(member.nodes[0].header is not None for member in members):
        return _by_column(members)
    leader: dict[object, object] = {}

    def find(key: object) -> object:
        while (above := leader.setdefault(key, key)) != key:
            leader[key] = leader[above]
            key = above
        return key

    def keys(member: Member) -> list[object]:
        # A wrapping element holds the same types as its children, but it is none of them.
        markup = TEXT if member.tag == TEXT else markup_name(member.nodes[0])
        at_depth = [(member.tag, *one) for one in member.types.items()]
        return [*at_depth, *((markup, one) for one in member.types)]

    for member in members:
        first, *others = keys(member) or [None]
        for key in others:
            leader[find(key)] = find(first)
    groups: dict[object, list[Member]] = defaultdict(list)
    for member in members:
        if member.types:
            groups[find(keys(member)[0])].append(member)
    expected = Counter(markup_name(group[0].nodes[0]) for group in groups.values())
    spare: dict[str, list[Member]] = defaultdict(list)
    for some in sequences:
        present = Counter(markup_name(member.nodes[0]) for member in some if member.types)
        for member in (one for one in some if not one.types):
            name = markup_name(member.nodes[0])
            if member.nodes[0].text or not expected[name]:
                groups[name].append(member)
            elif present[name] >= expected[name]:
                spare[name].append(member)
    # An empty look-alike is a field without a value, unless it is always there beside the field.
    always = [
        found
        for found in spare.values()
        if len(found) == len({m.sample for m in found}) == len(sequences)
    ]
    return [*groups.values(), *always]


def _by_column(cells: list[Member]) -> list[list[Member]]:
    """In a data table, an empty cell belongs with the others under its header."""
    firsts: dict[object, object] = {}
    groups: dict[object, list[Member]] = defaultdict(list)
    for cell in sorted(cells, key=lambda one: not one.types):
        place = cell.nodes[0].header or cell.nodes[0].column
        kind = next((firsts[one] for one in (*cell.types, (place,)) if one in firsts), cell)
        firsts.update({one: firsts.get(one, kind) for one in (*cell.types, (place,))})
        groups[kind].append(cell)
    return list(groups.values())


def _in_order(groups: list[list[Member]], sequences: list[list[Member]]) -> list[list[Member]]:
    """Put each group behind the one that precedes it in the longest sample that has it."""
    number = {member: at for at, members in enumerate(groups) for member in members}
    order: list[int] = []
    placed: set[int] = set()
    for members in sorted(sequences, key=len, reverse=True):
        previous = None
        for group in (number[member] for member in members if member in number):
            if group not in placed:
                order.insert(0 if previous is None else order.index(previous) + 1, group)
                placed.add(group)
            previous = group
    return [groups[at] for at in order]
