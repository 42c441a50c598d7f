"""Follows a wrapper's branches down to each slot, and spells the way as one selector."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from schemafilter.checks.verdict import printable
from schemafilter.errors import InputError
from schemafilter.wrapper.model import Branch, Compiled, Locator, Pick
from schemafilter.wrapper.selectors.spelling import CHILD, DESCENDANT, Path, Plain, either, joined

SELF = Path(".", ":scope")

_WITH_CELLS = Path("[td]", ":has(td)")
"""A row of headers is no record."""
_TO_OWN_ROWS = Path("/*/ancestor-or-self::*[position() < 3]/", None)
"""From a table to its rows, with or without a ``tbody``, and not to those of a table inside it."""


class Way(NamedTuple):
    """The selectors that lead from a record to what one branch picks."""

    paths: list[Path]
    branch: Branch
    repeats: bool
    """Every match counts, and not only the first."""
    is_inner: bool = False
    """They start at an object of a list, and not at the record."""


def inexpressible(reasons: dict[str, str], target: str) -> InputError:
    """The error for some fields, each with what an export lacks for it."""
    listed = "; ".join(f"{printable(name)} ({reason})" for name, reason in reasons.items())
    names = printable(shlex.quote(",".join(reasons)))
    other = "" if target == "parsel" else "--to parsel, or "
    return InputError(
        f"--to {target} cannot express the field{'s' * (len(reasons) > 1)} {listed}."
        f" Try: {other}schemafilter edit WRAPPER --drop {names} -o fewer.json"
    )


class Paths:
    """The selectors in standard XPath and CSS. They start at a record's first element."""

    def __init__(self, form: Compiled, dialect: Plain) -> None:
        self.form, self.dialect = form, dialect

    def to_records(self, locator: Locator) -> list[Path]:
        form = self.form
        if form.holder is None:
            return [Path("//body", "body")]
        start = form.holder.children[0]
        if form.marker.endswith("::attr(class)") and not any(pick.slice for pick in start.picks):
            own = [Pick(tag=pick.tag, has=[f".{locator.anywhere}"]) for pick in start.picks]
            return [joined(Path("//", ""), self.dialect.step(pick)) for pick in own]
        css = form.holders_css.split(", ") if form.holders_css else []
        xpaths = form.holders_xpath.split(" | ")
        holders = [Path(*pair) for pair in zip(xpaths, css, strict=False)]
        if len(xpaths) != len(css):
            holders = [Path(f"({form.holders_xpath})", None)]
        is_in_a_table = any(path[-1].tag == "table" for path in locator.paths)
        rows = self.below(holders, form.record if is_in_a_table else None, start)
        return [joined(row, _WITH_CELLS) for row in rows] if self._has_cells else rows

    @property
    def _has_cells(self) -> bool:
        cells = (
            pick for top in self.form.record.children for b in top.children for pick in b.picks
        )
        return not self.form.has_siblings and {pick.tag for pick in cells} == {"td"}

    def below(self, paths: Sequence[Path], table: Branch | None, branch: Branch) -> list[Path]:
        """One step further. ``table`` is the branch for what is in a row, if these are tables."""
        joint = CHILD
        if table and any(pick.tag == "tr" for pick in branch.picks):
            is_nested = any(pick.tag == "table" for inner in table.walk() for pick in inner.picks)
            joint = self.to_rows(is_nested=is_nested)
        return [joined(p, joint, self.dialect.step(pick)) for p in paths for pick in branch.picks]

    def to_rows(self, *, is_nested: bool) -> Path:
        return _TO_OWN_ROWS if is_nested else DESCENDANT

    def ways(self) -> Iterator[Way]:
        """Yield every branch of a record, in the template's order."""
        for top in self.form.record.children:
            repeats = self.form.has_siblings and top.repeats and not self._is_first(top)
            yield from self.ways_from(Way(self.to_top(top), top, repeats))

    def ways_from(self, way: Way) -> Iterator[Way]:
        yield way
        is_table = any(pick.tag == "table" for pick in way.branch.picks)
        for child in way.branch.children:
            if child.is_unique and (way.is_inner or self._may_skip):
                step = self.dialect.step(child.picks[0])
                paths = [Path(f".//{step.xpath}", step.css)]
            else:
                paths = self.below(way.paths, child if is_table else None, child)
            yield from self.ways_from(Way(paths, child, way.repeats or child.repeats, way.is_inner))

    @property
    def _may_skip(self) -> bool:
        """Whether all of a record is inside the element that its selectors start from."""
        return not self.form.has_siblings

    def _is_first(self, top: Branch) -> bool:
        return top is self.form.record.children[0]

    def to_top(self, top: Branch) -> list[Path]:
        tops = self.form.record.children
        if len(tops) == 1 or (self.form.has_siblings and self._is_first(top)):
            return [SELF]
        steps = [self.dialect.step(Pick(tag=p.tag, has=p.has, lacks=p.lacks)) for p in top.picks]
        if not self.form.has_siblings:
            return [Path(f"self::{step.xpath}", None) for step in steps]
        first = self.dialect.step(Pick(tag=tops[0].picks[0].tag, has=tops[0].picks[0].has)).xpath
        paths = []
        for pick, step in zip(top.picks, steps, strict=True):
            if pick.slice:  # Its position is among the record's siblings, which begin at the first.
                later = f"{step.xpath}[{pick.slice[0] + (step.xpath != first)}]"
            else:  # A record that lacks it must not take the next one's.
                later = f"node()[self::{step.xpath} or self::{first}][1]/self::{step.xpath}"
            paths.append(Path(f"following-sibling::{later}", None))
        return paths

    def to_slot(self, slot: str, start: Way | None = None) -> dict[str, tuple[Path, bool]]:
        """Return a slot's selector and whether it repeats, by attribute. Text goes by ""."""
        found: dict[str, list[Way]] = {}
        for way in self.ways_from(start) if start else self.ways():
            names = [name for name, filled in way.branch.attributes.items() if filled == slot]
            for name in names + [""] * (slot in (way.branch.text, *way.branch.starts)):
                found.setdefault(name, []).append(way)
        return {
            name: (union([p for way in ways for p in way.paths]), any(way.repeats for way in ways))
            for name, ways in found.items()
        }


def union(paths: Sequence[Path]) -> Path:
    """
    >>> union([Path("./h2/a", ":scope > h2 > a"), Path(".//b", "b")]).xpath
    'h2/a | .//b'
    """
    return either(
        path if path.xpath.startswith(".//") else path._replace(xpath=path.xpath.removeprefix("./"))
        for path in paths
    )
