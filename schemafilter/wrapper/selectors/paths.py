"""Turns a wrapper's template into paths: to the records, and from a record to each field."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from typing import NamedTuple, TypeVar

from schemafilter.pages.nodes import TEXT
from schemafilter.wrapper.model import RECORD, Field, Part, WrapperFile
from schemafilter.wrapper.selectors.containers import path_to
from schemafilter.wrapper.selectors.css import Path, spelt, with_class
from schemafilter.wrapper.selectors.dialects import Plain
from schemafilter.wrapper.selectors.predicates import (
    Hop,
    Teller,
    by_preference,
    is_among,
    is_below,
    is_shaky,
    is_steady,
)

Line = tuple[Part, ...]
"""Parts, each a child of the one before."""

Item = TypeVar("Item")

HIGHLIGHTS = frozenset({"b", "em", "mark", "strong"})
"""A site's search sets words in these, whether or not the learned pages had any."""
LONGEST_PATH = 4
"""Steps. Beyond this, a short path from a less sure anchor is worth more to its reader."""


@dataclass
class FieldPaths:
    """Where a field's values are. For a list of objects, the paths lead to its items."""

    paths: list[Path] = field(default_factory=list)
    attribute: str = ""
    takes_all: bool = False
    """Every match of a path counts, not only the first."""
    inner: Scope | None = None
    limits: list[str] = field(default_factory=list)
    field: Field = field(kw_only=True)


@dataclass
class Scope:
    """The rules for a record or an item of a list, whose first element their paths start at."""

    rules: list[FieldPaths] = field(default_factory=list)
    markup: dict[Path, str] = field(default_factory=dict)
    """For each element with loose text, the XPath of the inline markup that cuts that text up."""


@dataclass
class RecordPaths:
    records: list[Path]
    scope: Scope
    limits: list[str]

    def all_limits(self) -> list[str]:
        return [*self.limits, *_limits_in(self.scope, "")]


def _limits_in(scope: Scope, prefix: str) -> Iterator[str]:
    for rule in scope.rules:
        name = prefix + rule.field.name
        yield from (f"{name}: {limit}" for limit in dict.fromkeys(rule.limits))
        if rule.inner:
            yield from _limits_in(rule.inner, f"{name}[].")


def plan_for(data: WrapperFile, dialect: Plain) -> RecordPaths:
    planner, root = _Planner(dialect, data.template), data.template
    planner.teller.has_any_cells = "tables" in data.lifts
    if data.records == "page":
        return RecordPaths(
            [Path("//body", "body")], planner.scope(data.fields, [(Part(tag=""), root)]), []
        )
    heads = [part for part in root.children if RECORD in part.starts]
    hops = [planner.teller.hop(head, root.children, heads) for head in heads]
    for hop in hops:
        if len(root.children) == 1 and not hop.part.strict and all(map(is_shaky, hop.part.classes)):
            hop.tests = []  # The usual fields are a better sign than a class that may be lost.
        if hop.unplaced == "tr" and not hop.position and is_below(hop.part, "td"):
            hop.node = "tr[td]"  # A row of headers is no record.
    scope = planner.scope(data.fields, [(root, head) for head in heads])
    limits = ["only their positions tell where records begin"] * any(hop.position for hop in hops)
    if data.locator.anywhere and not limits:
        marked = dialect.has_class(data.locator.anywhere)
        limits.append(f"a .{data.locator.anywhere} in a sidebar or carousel is taken as a record")
        name = data.locator.anywhere
        own = (
            Path(f"//{hop.node}[{marked}]", spelt(replace(hop, tests=[]).css, with_class(name)))
            for hop in hops
        )
        return RecordPaths(_distinct(own), scope, limits)
    records = []
    for path, hop in product(data.locator.paths, hops):
        container, joint = path_to(path, dialect), planner.joint(path[-1].tag, hop.part)
        records.append(
            Path(container.xpath + joint.xpath + str(hop), spelt(container.css, joint.css, hop.css))
        )
    return RecordPaths(_distinct(records), scope, limits)


class _Item(NamedTuple):
    heads: list[Part]
    """The parts that it may begin with."""
    lines: list[Line]
    """The way to each of its parts, from the element that holds it."""


class _Planner:
    def __init__(self, dialect: Plain, template: Part) -> None:
        self.dialect = dialect
        self.teller = Teller(dialect, template)

    def scope(self, fields: Sequence[Field], heads: list[Line]) -> Scope:
        """``heads`` lead to the parts that an item may begin with."""
        scope = Scope([FieldPaths(field=one) for one in fields])
        slots = {inner.slot for one in fields for inner in one.walk()}
        item = _Item([head[-1] for head in heads], list(self._lines(heads, slots)))
        for rule in scope.rules:
            self._fill(rule, item)
        for line in item.lines:
            if any(one.tag == TEXT and one.text in slots for one in line[-1].children):
                scope.markup[self._path(line, item)[0]] = " | ".join(self._markup_in(line[-1]))
        return scope

    def _lines(self, heads: list[Line], slots: set[str]) -> Iterator[Line]:
        """Every part of an item: its first element, the siblings that go with it, all below."""
        tops = {id(head[-1]): head for head in heads}
        for head in heads:
            for sibling in head[-2].children:
                if _fills(sibling, slots):
                    tops.setdefault(id(sibling), (*head[:-1], sibling))
        for top in tops.values():
            yield from _below(top[-2:])

    def _fill(self, rule: FieldPaths, item: _Item) -> None:
        wanted = rule.field
        ends = [line for line in item.lines if wanted.slot in _slots(line[-1])]
        if wanted.fields:
            rule.inner = self.scope(wanted.fields, ends)
        if not ends:
            rule.limits.append("no path leads to it, so it is left empty")
        for line in ends:
            names = (name for name, slot in line[-1].attributes.items() if slot == wanted.slot)
            rule.attribute = next(names, rule.attribute)
        parts = (one for line in ends for one in line[1:] if not is_among(one, item.heads))
        rule.takes_all = wanted.many or (not rule.attribute and any(one.repeats for one in parts))
        for line in ends:
            path, limits = self._path(line, item, takes_all=rule.takes_all)
            rule.paths = _distinct([*rule.paths, path])
            rule.limits += limits

    def _path(self, line: Line, item: _Item, *, takes_all: bool = False) -> tuple[Path, list[str]]:
        """Return the path along a line, and what is unsure about it."""
        path, limits = self._start(line[0], line[1], item.heads)
        css: list[str | None] = [":scope" if path == "." else None]
        hops = [
            self.teller.hop(part, above.children, _variants(part, above))
            for above, part in pairwise(line[1:])
        ]
        others = [
            one[-1] for one in item.lines if len(one) > 2 and (path == "." or one[1] is line[1])
        ]
        anchor = _anchor(hops, others)
        for at in range(anchor, len(hops)):
            hop, above = hops[at], line[at + 1]
            if at and at == anchor:
                joint = Path("//", " ")
            else:
                hop = self.teller.loosened(hop, above.children)
                joint = self.joint(above.tag, hop.part)
            if takes_all and hop.part is line[-1] and not (hop.part.repeats or hop.position):
                hop = replace(hop, position="1")
            path += joint.xpath + str(hop)
            if (
                at == anchor
                and css[0]
                and not hop.passes(line[1])
                and (at or _is_alone(hop, others))
            ):
                css = [hop.css]  # Nothing else in the item could be taken for it.
            else:
                css += joint.css, hop.css
        if any(hop.is_guess for hop in hops[anchor:]):
            limits.append("it is told from optional look-alikes by its position alone")
        return Path(
            path if path.startswith(".//") else path.removeprefix("./"), spelt(*css)
        ), limits

    def _start(self, parent: Part, top: Part, heads: list[Part]) -> tuple[str, list[str]]:
        """The path from an item's first element to one of its elements."""
        if is_among(top, heads):
            hop = self.teller.hop(top, heads)
            if len(heads) > 1 and not hop.position and top is max(heads, key=lambda one: one.share):
                # The commonest kind of item also stands for those that were never seen.
                others = (self.teller.hop(one, heads).unplaced for one in heads if one is not top)
                return f"self::*{''.join(f'[not(self::{one})]' for one in others)}", []
            return ("." if len(heads) == 1 or hop.position else f"self::{hop.unplaced}"), []
        hop = self.teller.hop(top, parent.children)
        alike = [one for one in parent.children if hop.passes(one) and not is_among(one, heads)]
        nth = 1 + next((at for at, one in enumerate(alike) if one is top), 0)
        path = f"following-sibling::{hop.unplaced}"
        is_many = top.repeats and len(alike) == 1
        limits = ["where an item has several such siblings, the path finds the first"] * is_many
        if top.share == 1:
            return f"{path}[{nth}]", limits
        if nth > 1:
            return f"{path}[{nth}]", ["where an item lacks it, the path finds the next item's"]
        beside = [head for head in heads if is_among(head, parent.children)]
        firsts = [self.teller.hop(head, parent.children, heads) for head in beside]
        either = " or ".join(f"self::{one.unplaced}" for one in (hop, *firsts))
        return f"following-sibling::node()[{either}][1]/self::{hop.unplaced}", limits

    def joint(self, above: str, part: Part) -> Path:
        if (above, part.tag) != ("table", "tr"):
            return Path("/", " > ")
        has_inner_table = is_below(part, "table")
        return Path(
            self.dialect.to_rows(has_inner_table=has_inner_table),
            self.dialect.css_to_rows(has_inner_table=has_inner_table),
        )

    def _markup_in(self, parent: Part) -> Iterator[str]:
        """The steps to the children that flow within a text, and are no parts of their own."""
        folded = {name.partition(".")[0] for name in parent.folds}
        for tag in sorted(folded | HIGHLIGHTS):
            parts = [
                one
                for one in parent.children
                if one.tag == tag and ".".join((tag, *sorted(one.classes))) not in parent.folds
            ]
            if all(by_preference(one.classes) for one in parts):
                roles = _distinct(by_preference(one.classes)[0] for one in parts)
                tests = (f"[not({self.dialect.has_role(role)})]" for role in roles)
                yield self.dialect.node(tag) + "".join(tests)


def _is_alone(hop: Hop, others: list[Part]) -> bool:
    """Whether a step to a child would find nothing else, even from further down."""
    part = hop.part
    hidden = (one for one in others if not one.children)
    if not hop.tests and any(is_below(one, part.tag) for one in hidden):
        return False
    return not hop.position and not any(one is not part and hop.passes(one) for one in others)


def _anchor(hops: list[Hop], others: list[Part]) -> int:
    """The step at which a path may begin. A class that may be lost is the last resort."""
    anchors = [at for at, hop in enumerate(hops) if _stands_out(hop, others)]
    parts = {at: hops[at].part for at in anchors}
    steady = [at for at, part in parts.items() if part.id or part.strict or is_steady(part)]
    near = [at for at in steady or [0] if len(hops) - at <= LONGEST_PATH]
    return max(near or anchors, default=0)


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


def _variants(part: Part, parent: Part) -> list[Part]:
    """The siblings that fill the same slots and take turns with the part."""
    alike = [one for one in parent.children if _slots(one) == _slots(part) and not one.children]
    take_turns = any(_slots(part)) and round(sum(one.share for one in alike), 1) <= 1
    return alike if take_turns else []


def _below(line: Line) -> Iterator[Line]:
    yield line
    for child in line[-1].children:
        yield from _below((*line, child))


def _slots(part: Part) -> tuple[str, ...]:
    return (part.text, *part.attributes.values(), *part.starts)


def _fills(part: Part, slots: set[str]) -> bool:
    return not slots.isdisjoint(slot for one in part.walk() for slot in _slots(one))


def _distinct(paths: Iterable[Item]) -> list[Item]:
    return list(dict.fromkeys(paths))
