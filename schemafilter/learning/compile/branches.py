"""Grows the tree of selectors from where the aligner found each part on the learned pages."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cache
from itertools import pairwise

from msgspec.structs import replace

from schemafilter.align.siblings import Sibling, content_of, holder_of, link_in
from schemafilter.learning.compile.picks import Family, picks_for
from schemafilter.pages.nodes import HEADINGS, TEXT, Node, unnumbered
from schemafilter.wrapper.apply.aligner import START
from schemafilter.wrapper.apply.locating import Found
from schemafilter.wrapper.apply.patterns import may_go_on
from schemafilter.wrapper.model import RECORD, Branch, Part, Pick
from schemafilter.wrapper.selectors.traits import KINDS, cut_up, traits_of
from schemafilter.wrapper.selectors.walking import headers_above, passing, picked


class _Children:
    """The children of each element that one branch picks."""

    def __init__(self, lists: Iterable[Sequence[Sibling]]) -> None:
        self.lists = list(lists)
        self.all = [sibling for siblings in self.lists for sibling in siblings]
        self._seen = [
            tuple(zip((s.tag for s in some), map(frozenset, traits_of(some, KINDS)), strict=True))
            for some in self.lists
        ]

    def families(self, wanted: Container[Node], harmless: Container[Node]) -> list[Family]:
        def places(siblings: Sequence[Sibling], nodes: Container[Node]) -> frozenset[int]:
            return frozenset(at for at, sibling in enumerate(siblings) if sibling.nodes[0] in nodes)

        return [
            Family(seen, places(siblings, wanted), places(siblings, harmless))
            for seen, siblings in zip(self._seen, self.lists, strict=True)
        ]

    def picked_by(self, branch: Branch) -> list[Node]:
        return [
            siblings[at].nodes[0]
            for siblings, seen in zip(self.lists, self._seen, strict=True)
            for at in sorted({at for p in branch.picks for at in picked(p, passing(p, seen))})
        ]

    def passed(self, taken: Container[Node], part: Part) -> list[str]:
        spare = [sibling for sibling in self.all if sibling.nodes[0] not in taken]
        tags = {inner.tag for inner in part.children if inner.label or inner.after}
        labels = (f"label:{s.label.text}" for s in spare if s.label and s.tag in tags)
        return sorted({*(sibling.markup for sibling in spare), *labels})


class Grower:
    """Makes the branches that lead to some slots."""

    def __init__(
        self, slots: Container[str], found: Sequence[Found], look_alikes: Sequence[Found]
    ) -> None:
        self._slots, self._found, self._look_alikes = slots, found, look_alikes
        self._part_of = {
            nodes[0]: part
            for record in (*look_alikes, *found)
            for part, nodes in record.match.parts
        }
        self._wanted = {node for record in found for node in record.nodes}
        """The nodes on the way to a value."""
        self._picked: dict[int, set[Node]] = {}
        self._stand_in = cache(lambda tag, roles, slot: Part(tag=tag, classes=[*roles], text=slot))
        for record in found:
            self._note(record)

    def _note(self, record: Found) -> None:
        """A value that was found out of its place, or in an extra wrapper, gets a part too."""
        parts, runs = self._part_of, [run for part, run in record.match.parts if part.tag == TEXT]
        for hit in (hit for hit in record.match.hits if hit.nodes and hit.slot in self._slots):
            node: Node | None = hit.nodes[0]
            if node and not hit.attribute and (node not in parts or parts[node].text != hit.slot):
                parts[node] = self._stand_in(node.tag, tuple(sorted(node.roles)), hit.slot)
            if node not in parts:
                node = next((run[0] for run in runs if link_in(run) is node), None)
            while node and node not in self._wanted and (hit.value or hit.attribute == START):
                self._wanted.add(node)
                if node not in parts:
                    parts[node] = self._stand_in(node.tag, tuple(sorted(node.roles)), "")
                node = holder_of(node)

    def for_a_page(self) -> Branch:
        bodies = _Children([Sibling("body", record.nodes)] for record in self._found)
        return self._with_unique(self._grown(Branch(), Part(tag=""), bodies, self._wanted))

    def for_a_list(
        self, template: Part, holders: Iterable[Node], *, has_siblings: bool
    ) -> tuple[Branch, Branch]:
        """Return the branch that finds where records start, and the one that reads a record."""
        holder = _cutting(template)
        children = _Children(_cut_up(node, holder) for node in holders)
        head = next(part for part in template.children if RECORD in part.starts)
        # A look-alike is passed over for its lack of the usual fields, so it may be picked.
        families = children.families(
            {record.nodes[0] for record in self._found},
            {record.nodes[0] for record in self._look_alikes},
        )
        start = Branch(
            picks=picks_for(_as_written(head, self._found[0].nodes[0]), families, template),
            starts=[RECORD],
            repeats=True,
        )
        firsts = set(children.picked_by(start))
        start.headers = _headers(head, firsts)
        holder.children, holder.passed = [start], children.passed(firsts, template)
        runs = []
        for siblings in children.lists:
            places = [at for at, sibling in enumerate(siblings) if sibling.nodes[0] in firsts]
            for at, end in pairwise([*places, len(siblings)]):
                runs.append(siblings[at : end if has_siblings else at + 1])
        record = self._grown(Branch(), template, _Children(runs), self._wanted)
        for branch in record.children:
            branch.headers = []
        if len(record.children) == 1 and not has_siblings:
            record.children[0].picks = [Pick(tag=tag) for tag in sorted({n.tag for n in firsts})]
        return holder, self._with_unique(record)

    def _grown(self, branch: Branch, part: Part, children: _Children, own: set[Node]) -> Branch:
        """Add a branch for each part among the children. Only ``own`` nodes are on its way."""
        members: dict[int, set[Node]] = defaultdict(set)
        for node in (sibling.nodes[0] for sibling in children.all):
            members[id(self._part_of.get(node))].add(node)
        taken: set[Node] = set()
        for nodes in members.values():
            inner = self._part_of.get(next(iter(nodes)))
            if inner and (wanted := nodes & own):
                first = next(s.nodes[0] for s in children.all if s.nodes[0] in wanted)
                families = children.families(wanted, nodes)
                child = self._branch_for(_as_written(inner, first), part, families)
                taken.update(found := children.picked_by(child))
                child.headers, self._picked[id(child)] = _headers(inner, found), set(found)
                below = {node for above in wanted for node in content_of(above)} & self._wanted
                if below and inner.tag != TEXT:
                    self._grown(child, inner, _Children(_cut_up(n, child) for n in found), below)
                branch.children.append(child)
        branch.passed = children.passed(taken, part)
        return branch

    def _branch_for(self, part: Part, parent: Part, families: list[Family]) -> Branch:
        branch = _cutting(part)
        branch.picks = picks_for(part, families, parent)
        branch.text = part.text if part.text in self._slots else ""
        branch.attributes = {k: slot for k, slot in part.attributes.items() if slot in self._slots}
        branch.starts = [slot for slot in part.starts if slot in self._slots]
        branch.repeats = part.repeats or may_go_on(part) or any(len(f.wanted) > 1 for f in families)
        branch.share = round(sum(bool(family.wanted) for family in families) / len(families), 2)
        return branch

    def _with_unique(self, record: Branch) -> Branch:
        bearers = defaultdict(set)
        tops = (top for found in (*self._found, *self._look_alikes) for top in found.nodes)
        for node in (node for top in tops for node in top.walk() if not node.is_text):
            for trait in ("", *(f".{role}" for role in node.roles), f"#{node.get('id')}"):
                bearers[node.tag, trait].add(node)
        for branch in (branch for top in record.children for branch in list(top.walk())[1:]):
            pick, *others = branch.picks
            is_telling = pick.has or pick.tag in (*HEADINGS, "time")
            if is_telling and not (others or pick.slice or pick.lacks or pick.has[1:]):
                branch.is_unique = bearers[pick.tag, "".join(pick.has)] == self._picked[id(branch)]
        return record


def _as_written(part: Part, node: Node) -> Part:
    """Put its roles in the page's order. Authors write first what an element is."""
    order = list(map(unnumbered, node.classes))
    return replace(part, classes=[role for role in order if role in part.classes])


def _cutting(part: Part) -> Branch:
    """A branch that cuts its children into siblings as the aligner does for this part."""
    if not any(child.tag == TEXT and child.text for child in part.children):
        return Branch(folds=part.folds)
    stops: set[str] = set()
    for child in part.children:
        stops.update(f"{child.tag}.{role}" for role in (*child.classes, *child.also))
        stops.update([child.tag] * (not child.classes))
    return Branch(folds=part.folds, stops=sorted(stops))


def _cut_up(node: Node, branch: Branch) -> list[Sibling]:
    return cut_up(content_of(node), branch.folds, branch.stops)


def _headers(part: Part, rows: Iterable[Node]) -> list[list[str]]:
    """The headers above the rows of a part whose cells go by them."""
    if not any(cell.column is not None and cell.after for cell in part.children):
        return []
    firsts = {holder_of(row): row for row in rows}
    return sorted(map(list, {tuple(headers_above(row)) for row in firsts.values()}))
