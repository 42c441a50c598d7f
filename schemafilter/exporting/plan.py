"""Turns a wrapper's template into paths: to the records, and from a record to each field."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from schemafilter.exporting.containers import path_to
from schemafilter.exporting.dialects import Plain
from schemafilter.exporting.telling import Hop, Teller, by_preference, is_below
from schemafilter.pages.nodes import TEXT
from schemafilter.wrapper.model import RECORD, Field, Part, WrapperFile

Line = tuple[Part, ...]
"""Parts, each a child of the one before."""

_COMES_IN_NUMBERS = ("a", "li", "p")
"""A wrapper joins a second one of these to the first, though it learned only one."""


@dataclass
class Rule:
    """Where a field's values are. For a list of objects, the paths lead to its items."""

    field: Field
    paths: list[str] = field(default_factory=list)
    attribute: str = ""
    takes_all: bool = False
    """Every match of a path counts, not only the first."""
    inner: Scope | None = None
    limits: list[str] = field(default_factory=list)


@dataclass
class Scope:
    """The rules for a record or an item of a list, whose first element their paths start at."""

    rules: list[Rule] = field(default_factory=list)
    runs: dict[str, str] = field(default_factory=dict)
    """The elements with loose text, each with the path to the children that interrupt it."""


@dataclass
class Plan:
    records: list[str]
    scope: Scope
    runs: dict[str, str]
    limits: list[str]

    def all_limits(self) -> list[str]:
        return [*self.limits, *_limits_in(self.scope, "")]


def _limits_in(scope: Scope, prefix: str) -> Iterator[str]:
    for rule in scope.rules:
        name = prefix + rule.field.name
        yield from (f"{name}: {limit}" for limit in dict.fromkeys(rule.limits))
        if rule.inner:
            yield from _limits_in(rule.inner, f"{name}[].")


def plan_for(data: WrapperFile, dialect: Plain) -> Plan:
    planner, root = _Planner(dialect, data.template), data.template
    if data.records == "page":
        return Plan(["//body"], planner.scope(data.fields, [(root,)]), {}, [])
    heads = [part for part in root.children if RECORD in part.starts]
    hops = [planner.teller.hop(head, root.children, heads) for head in heads]
    scope = planner.scope(data.fields, [(root, head) for head in heads])
    limits = ["only their positions tell where records begin"] * any(hop.position for hop in hops)
    if data.locator.anywhere and not limits:
        marked = dialect.has_class(data.locator.anywhere)
        return Plan(_distinct(f"//{hop.node}[{marked}]" for hop in hops), scope, {}, limits)
    records, runs = [], {}
    for path in data.locator.paths:
        container = path_to(path, dialect)
        records += [container + planner.joint(path[-1].tag, hop.part) + str(hop) for hop in hops]
        if _has_runs(root):
            runs[container] = planner.interruptions(root)
    return Plan(_distinct(records), scope, runs, limits)


class _Planner:
    def __init__(self, dialect: Plain, template: Part) -> None:
        self.dialect = dialect
        self.teller = Teller(dialect, template)

    def scope(self, fields: Sequence[Field], heads: list[Line]) -> Scope:
        """``heads`` lead to the parts that an item may begin with."""
        scope = Scope([Rule(one) for one in fields])
        slots = {inner.slot for one in fields for inner in one.walk()}
        lines = list(self._lines(heads, slots))
        for rule in scope.rules:
            self._fill(rule, lines, heads)
        for line in lines:
            if _has_runs(line[-1]) and any(one.text in slots for one in line[-1].children):
                path, _ = self._path(line, heads, lines, [line[-1]], takes_all=False)
                scope.runs[path] = self.interruptions(line[-1])
        return scope

    def _lines(self, heads: list[Line], slots: set[str]) -> Iterator[Line]:
        """Every part of an item: its first element, the siblings that go with it, all below."""
        tops = {id(head[-1]): head for head in heads}
        for head in heads:
            for sibling in head[-2].children if len(head) > 1 else ():
                if not slots.isdisjoint(slot for one in sibling.walk() for slot in _slots(one)):
                    tops.setdefault(id(sibling), (*head[:-1], sibling))
        for top in tops.values():
            yield from _below(top[-2:])

    def _fill(self, rule: Rule, lines: list[Line], heads: list[Line]) -> None:
        wanted = rule.field
        ends = [line for line in lines if wanted.slot in _slots(line[-1])]
        parts = [line[-1] for line in ends]
        if wanted.fields:
            rule.inner = self.scope(wanted.fields, ends)
        if not ends:
            rule.limits.append("no path leads to it, so it is left empty")
        for part in parts:
            names = (name for name, slot in part.attributes.items() if slot == wanted.slot)
            rule.attribute = next(names, rule.attribute)
        rule.takes_all = wanted.many or (
            not rule.attribute and any(one.repeats for line in ends for one in line[2:])
        )
        for line in ends:
            path, limits = self._path(line, heads, lines, parts, takes_all=rule.takes_all)
            rule.paths = _distinct([*rule.paths, path])
            rule.limits += limits

    def _path(
        self, line: Line, heads: list[Line], lines: list[Line], ends: list[Part], *, takes_all: bool
    ) -> tuple[str, list[str]]:
        """Return the path along a line, and what is unsure about it."""
        is_body = line[0] is heads[0][0] and len(heads[0]) == 1
        if is_body:
            line = (Part(tag=""), *line)
        hops = [self.teller.hop(line[at], line[at - 1].children) for at in range(2, len(line))]
        start, guesses = ".", []
        if not is_body:
            start, guesses = self._start(line[0], line[1], [head[-1] for head in heads])
        others = [
            one[-1]
            for one in lines
            if len(one) > 2 - is_body and (one[1] is line[1] or is_body or start == ".")
        ]
        skipped = max((at for at, hop in enumerate(hops) if _stands_out(hop, others)), default=0)
        path, above = start, line[1]
        for at, hop in enumerate(hops[skipped:]):
            if takes_all and not hop.part.repeats and not hop.position and hop is hops[-1]:
                hop = replace(hop, position="1")
            path += "//" if skipped and not at else self.joint(above.tag, hop.part)
            path += str(hop)
            above = hop.part
        if any(hop.is_guess for hop in hops[skipped:]):
            guesses.append("it is told from optional look-alikes by its position alone")
        if line[-1].tag == TEXT and not self.dialect.ends_items and line[-2].folds:
            guesses.append(f"the path leaves out its inline markup ({', '.join(line[-2].folds)})")
        return path if path.startswith(".//") else path.removeprefix("./"), guesses

    def _start(self, parent: Part, top: Part, heads: list[Part]) -> tuple[str, list[str]]:
        """The path from an item's first element to one of its elements."""
        if any(top is head for head in heads):
            hop = self.teller.hop(top, heads)
            return ("." if len(heads) == 1 or hop.position else f"self::{hop.unplaced}"), []
        rest = [one for one in parent.children if not any(one is head for head in heads)]
        hop = self.teller.hop(top, parent.children)
        alike = [one for one in rest if hop.passes(one)]
        nth = 1 + next((at for at, one in enumerate(alike) if one is top), 0)
        path = f"following-sibling::{hop.unplaced}[{nth}]"
        if self.dialect.ends_items or top.share == 1:
            return path, []
        if nth > 1:
            return path, ["where an item lacks it, the path finds the next item's"]
        firsts = [self.teller.hop(head, parent.children, heads) for head in heads]
        either = " or ".join(f"self::{one.unplaced}" for one in (hop, *firsts))
        return f"following-sibling::node()[{either}][1]/self::{hop.unplaced}", []

    def joint(self, above: str, part: Part) -> str:
        if (above, part.tag) != ("table", "tr"):
            return "/"
        return self.dialect.to_rows(has_inner_table=is_below(part, "table"))

    def interruptions(self, parent: Part) -> str:
        """The path to the children that are parts of their own, not markup within the text."""
        found = []
        for child in parent.children:
            name = ".".join((child.tag, *sorted(child.classes)))
            if child.tag != TEXT and name not in parent.folds:
                tests = [f"[{self.dialect.has_role(one)}]" for one in by_preference(child.classes)]
                found.append(self.dialect.node(child.tag) + "".join(tests[:1]))
        return " | ".join(_distinct(found))


def _stands_out(hop: Hop, others: list[Part]) -> bool:
    """Whether a step finds its part alone from anywhere in the item, so the way there can go."""
    part = hop.part
    if hop.position or not (part.id or part.classes or (part.strict and hop.tests)):
        return False
    for other in others:
        if other is not part and hop.passes(other):
            return False
        is_unread = not other.children and other is not part
        if is_unread and any(is_below(other, part.tag, role) for role in part.classes):
            return False
    return True


def _below(line: Line) -> Iterator[Line]:
    yield line
    for child in line[-1].children:
        yield from _below((*line, child))


def _slots(part: Part) -> tuple[str, ...]:
    return (part.text, *part.attributes.values(), *part.starts)


def _has_runs(part: Part) -> bool:
    return any(child.tag == TEXT for child in part.children)


def _distinct(paths: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(paths))
