"""Tells one part of a template from its siblings, with as few XPath predicates as will do."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile

from schemafilter.pages.nodes import TEXT
from schemafilter.wrapper.apply.patterns import REQUIRED
from schemafilter.wrapper.model import Part
from schemafilter.wrapper.selectors.css import quoted, spelt, with_id, with_role, with_tag
from schemafilter.wrapper.selectors.dialects import Plain, literal

USUAL = 0.5
"""A part with a smaller share gives way to a look-alike with a larger one."""
FEW_RIVALS = 3
"""This many may be ruled out one by one, each by the most trusted test."""

_PASSING = re.compile(r"^(?:is|has|no|non|js|ng)[-_]|lazy|load|^null$|^undefined$", re.IGNORECASE)
"""Classes that tell of a state or come from a script, so that other records may lack them."""


@dataclass(frozen=True)
class Predicate:
    """A predicate, and which parts of the template it may be true of."""

    xpath: str
    passes: Callable[[Part], bool]
    css: str | None = None
    css_before: str = ""
    """What CSS must ask of the sibling before, such as its label."""


@dataclass
class Hop:
    """One step of a path."""

    part: Part
    node: str
    tests: list[Predicate] = field(default_factory=list)
    position: str = ""
    is_guess: bool = False
    """Only its position tells it from look-alikes, and some of those are optional."""

    def __str__(self) -> str:
        return self.unplaced + (f"[{self.position}]" if self.position else "")

    @property
    def unplaced(self) -> str:
        return self.node + "".join(f"[{test.xpath}]" for test in self.tests)

    @property
    def css(self) -> str | None:
        node = self.node.replace("[td]", ":has(td)") if self.part.tag == "tr" else self.node
        tests = [test.css for test in self.tests]
        before = "".join(test.css_before for test in self.tests)
        tag = node if node in ("*", "tr:has(td)") else with_tag(node)
        kind = "child" if node == "*" else "of-type"
        if not self.position:
            return spelt(before, tag, *tests)
        if self.tests or node == "tr:has(td)":  # CSS counts all siblings, not those that pass.
            return None
        if self.position == "last()":
            return spelt(tag, f":last-{kind}")
        return spelt(tag, f":nth-{kind}({self.position})") if self.position.isdigit() else None

    def passes(self, other: Part) -> bool:
        return other.tag == self.part.tag and all(test.passes(other) for test in self.tests)


def roles_of(part: Part) -> set[str]:
    return {*part.classes, *part.also}


def by_preference(roles: Iterable[str]) -> list[str]:
    """The roles that can be tested. Long names say what an element is; short ones style it."""
    usable = (role for role in roles if role.strip("#-_") and role.isprintable())
    return sorted(usable, key=lambda role: (is_shaky(role), -len(role), role))


def is_shaky(role: str) -> bool:
    return "#" in role or _PASSING.search(role) is not None


def is_steady(part: Part) -> bool:
    """Whether it is known by one class, which it is unlikely to lose. Scripts restyle images."""
    roles = part.classes
    return len(roles) == 1 and not (part.also or is_shaky(roles[0]) or part.tag == "img")


def is_below(part: Part, tag: str, role: str = "") -> bool:
    """Whether such an element may stand anywhere in a part."""
    for one in part.walk():
        inside = one.inside.split()
        if tag in inside and (not role or f".{role}" in inside):
            return True
        if one is not part and one.tag == tag and (not role or role in roles_of(one)):
            return True
    return False


class Teller:
    def __init__(self, dialect: Plain, template: Part) -> None:
        self.dialect = dialect
        self.parts = list(template.walk())
        self.has_any_cells = False
        """The template calls every cell ``td``, though the page may have a ``th`` there."""

    def hop(self, part: Part, siblings: Sequence[Part], allies: Sequence[Part] = ()) -> Hop:
        """Return the step to a part. It does no harm if it finds the ``allies`` too."""
        hop = Hop(part, self.dialect.node(part.tag))
        hop.tests += self._demands(part, siblings)
        others = [one for one in siblings if not is_among(one, (part, *allies))]
        while rivals := [one for one in others if hop.passes(one)]:
            tests = (one for one in self._options(part, rivals, siblings) if one.passes(part))
            useful = [one for one in tests if not all(map(one.passes, rivals))]
            if not useful:
                break
            # Among many rivals, a test that rules out most keeps the path readable.
            choice = useful if len(rivals) > FEW_RIVALS else useful[:1]
            test = min(choice, key=lambda one: sum(map(one.passes, rivals)))
            hop.tests.append(test)
        if part.column is not None and (rivals or not hop.tests):
            # A row may open with a header cell, which is no part of the template.
            is_even = {one.tag for one in siblings} == {part.tag} and siblings[0].column == 0
            return Hop(
                part,
                hop.node if is_even and not self.has_any_cells else "*",
                position=str(part.column + 1),
            )
        if rivals:
            _place(hop, [one for one in siblings if hop.passes(one)])
        return hop

    def loosened(self, hop: Hop, siblings: Sequence[Part]) -> Hop:
        """Go by a class that the rivals lack, and by none if the tag alone will do."""
        part = hop.part
        rivals = [one for one in siblings if one.tag == part.tag and one is not part]
        theirs = {role for one in rivals for role in roles_of(one)}
        roles = by_preference(set(part.classes) - theirs)
        is_known = roles and all(one.classes for one in rivals) and not (rivals and len(roles) < 2)
        if hop.position or part.id or part.repeats or is_steady(part) or not is_known:
            return hop
        if not rivals and (part.tag == "img" or part.share >= REQUIRED):
            return replace(hop, tests=hop.tests[1:])
        return replace(hop, tests=[self._role(roles[0]), *hop.tests[1:]])

    def _demands(self, part: Part, siblings: Sequence[Part]) -> Iterator[Predicate]:
        """What the wrapper asks of the part even when it has no rival."""
        if part.id:
            yield _id(part.id)
        elif roles := by_preference(part.classes):
            yield self._role(
                min(roles, key=lambda role: (is_shaky(role), self._bearers(part, role)))
            )
        if part.strict and part.label:
            yield self._label(part.label)
        elif part.strict and part.after and part.column is None:
            yield self._after(part, siblings)

    def _bearers(self, part: Part, role: str) -> int:
        return sum(one.tag == part.tag and role in roles_of(one) for one in self.parts)

    def _options(
        self, part: Part, rivals: list[Part], siblings: Sequence[Part]
    ) -> Iterator[Predicate]:
        """Tests that are true of the part, the most trusted first."""
        yield from map(self._role, by_preference(part.classes))
        for rival in rivals:
            if rival.id and rival.id != part.id:
                yield _unless(_id(rival.id), lambda one, it=rival: one.id == it.id)
            for role in by_preference(set(rival.classes) - roles_of(part)):
                yield _unless(self._role(role), lambda one, it=role: it in one.classes)
        if part.column is not None:
            return
        if part.label and not part.text and not any(one.label for one in rivals):
            yield self._label(part.label)
        for rival in rivals:
            if rival.label and not self.dialect.mistakes(rival.label, part.label):
                yield _unless(self._label(rival.label), lambda one, it=rival: one.label == it.label)
            elif rival.strict and not rival.label and rival.after != part.after:
                under = self._after(rival, siblings)
                if not under.passes(part):
                    yield _unless(under, lambda one, it=rival: one is it)
        alike = [one for one in siblings if is_among(one, (part, *rivals))]
        if any(one.share < 1 or one.repeats for one in alike):
            yield from self._by_content(part, rivals)
            yield from self._by_neighbour(part, siblings)

    def _by_content(self, part: Part, rivals: list[Part]) -> Iterator[Predicate]:
        yield from self._sure_content(part)
        for rival in rivals:
            for test in self._sure_content(rival):
                if not test.passes(part):
                    yield _unless(test, lambda one, it=rival: one is it)
        for rival in rivals:
            # A rival with no text of its own is only seen through one of its children.
            tags = sorted({one.tag for one in rival.children})
            if tags and not (
                rival.text or TEXT in tags or any(is_below(part, one) for one in tags)
            ):
                either = " or ".join(map(self.dialect.node, tags))
                yield _unless(Predicate(either, bool), lambda one, it=rival: one is it)

    def _sure_content(self, part: Part, *, is_deep: bool = False) -> Iterator[Predicate]:
        """Tests for the elements that every instance of the part holds."""
        for child in part.children:
            if child.share == 1 and child.tag != TEXT:
                node = ".//" * (is_deep or child.tag == "tr") + self.dialect.node(child.tag)
                css = spelt(":has(", with_tag(child.tag))
                yield Predicate(node, partial(is_below, tag=child.tag), spelt(css, ")"))
                for role in by_preference(child.classes)[:2]:
                    yield Predicate(
                        f"{node}[{self.dialect.has_role(role)}]",
                        partial(is_below, tag=child.tag, role=role),
                        spelt(css, with_role(role), ")"),
                    )
                yield from self._sure_content(child, is_deep=True)

    def _by_neighbour(self, part: Part, siblings: Sequence[Part]) -> Iterator[Predicate]:
        """The part stands before or after a sibling that has no look-alike."""
        place = {id(one): at for at, one in enumerate(siblings)}
        here = place[id(part)]
        for mark in sorted(siblings, key=lambda one: (-one.share, abs(place[id(one)] - here))):
            hop = Hop(mark, self.dialect.node(mark.tag), list(self._demands(mark, siblings)))
            is_sure = mark.share >= REQUIRED and not mark.repeats and mark is not part
            if is_sure and sum(map(hop.passes, siblings)) == 1:
                there = place[id(mark)]
                axis = "preceding" if there < here else "following"
                beyond = siblings[:there] if there < here else siblings[there:]
                yield Predicate(f"{axis}-sibling::{hop}", partial(_is_outside, beyond))

    def _role(self, role: str) -> Predicate:
        return Predicate(
            self.dialect.has_role(role), lambda one: role in roles_of(one), with_role(role)
        )

    def _label(self, label: str) -> Predicate:
        return Predicate(
            self.dialect.has_label(label),
            lambda one: self.dialect.mistakes(label, one.label),
            f":contains({quoted(label)})",
        )

    def _after(self, part: Part, siblings: Sequence[Part]) -> Predicate:
        tag = next((one.tag for one in siblings if one.label == part.after), TEXT)
        if not part.repeats:
            before = spelt(with_tag(tag), f":contains({quoted(part.after)}) + ")
            return Predicate(
                self.dialect.is_after(part.after),
                lambda one: one.strict and self.dialect.mistakes(part.after, one.after),
                before and "",
                before or "",
            )
        is_named = self.dialect.has_label(part.after)
        if tag not in (TEXT, part.tag):
            nearest = f"preceding-sibling::{self.dialect.node(tag)}[1][{is_named}]"
            return Predicate(nearest, lambda one: one.after == part.after)
        earlier = list(takewhile(lambda one: one.label != part.after, siblings))
        return Predicate(
            f"preceding-sibling::node()[{is_named}]",
            lambda one: one.label != part.after and not is_among(one, earlier),
        )


def is_among(part: Part, parts: Iterable[Part]) -> bool:
    """Two parts of a template may be equal in all but their place."""
    return any(part is one for one in parts)


def _is_outside(parts: Sequence[Part], part: Part) -> bool:
    return not is_among(part, parts)


def _id(name: str) -> Predicate:
    return Predicate(f"@id={literal(name)}", lambda one: one.id == name, with_id(name))


def _unless(test: Predicate, is_sure: Callable[..., bool]) -> Predicate:
    is_simple = test.css and not test.css.startswith(":")  # Few engines can negate the others.
    css = f":not({test.css})" if is_simple else None
    return Predicate(f"not({test.xpath})", lambda one: not is_sure(one), css)


def _place(hop: Hop, alike: list[Part]) -> None:
    """Count from whichever end has only siblings that are always there."""
    at = next(at for at, one in enumerate(alike) if one is hop.part)
    before, after = alike[:at], alike[at + 1 :]
    ahead, behind = (round(sum(one.share for one in side)) for side in (before, after))
    needed = sum(one.share > USUAL and bool(one.text or one.children) for one in after)
    if all(one.repeats for one in alike):
        hop.position = f"position() mod {len(alike)} = {(at + 1) % len(alike)}"
    elif hop.part.repeats:
        ends = [f"position() > {ahead}"] * bool(ahead)
        ends += [f"position() <= last() - {behind}"] * bool(behind)
        hop.position = " and ".join(ends)
    elif not _is_fixed(before) and _is_fixed(after) and hop.part.share >= REQUIRED:
        hop.position = f"last() - {behind}" if behind else "last()"
    elif hop.part.share < USUAL and needed:
        hop.position = f"position() = {ahead + 1} and last() > {ahead + needed}"
    else:
        hop.position = str(ahead + 1)
    hop.is_guess = not _is_fixed(before + after)


def _is_fixed(parts: Sequence[Part]) -> bool:
    return all(one.share == 1 and not one.repeats for one in parts)
