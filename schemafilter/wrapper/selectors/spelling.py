"""A selector's steps, spelt in XPath and in CSS."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from schemafilter.pages.nodes import TEXT
from schemafilter.wrapper.model import Pick
from schemafilter.wrapper.selectors.traits import CLASSLESS, kind_of

_NAME = re.compile(r"[a-zA-Z_][a-zA-Z0-9_-]*")


class Path(NamedTuple):
    """One selector, or a piece of one, in both languages. ``css`` is None if CSS cannot say it."""

    xpath: str
    css: str | None


CHILD = Path("/", " > ")
DESCENDANT = Path("//", " ")


def joined(*pieces: Path) -> Path:
    css = [piece.css for piece in pieces]
    xpath = "".join(piece.xpath for piece in pieces)
    return Path(xpath, None if None in css else "".join(filter(None, css)))


def either(paths: Iterable[Path]) -> Path:
    first, *others = dict.fromkeys(paths)
    return joined(first, *(joined(Path(" | ", ", "), path) for path in others))


def literal(text: str) -> str:
    """Quote a text. XPath 1.0 has no escapes, and cannot hold control characters at all."""
    text = "".join(takewhile(str.isprintable, text))
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    return "concat('" + text.replace("'", "', \"'\", '") + "')"


def _quoted(text: str) -> str:
    return "'" + re.sub(r"['\\\0-\x1f]", lambda found: f"\\{ord(found[0]):06x}", text) + "'"


def with_class(name: str) -> str:
    return f".{name}" if _NAME.fullmatch(name) else f"[class~={_quoted(name)}]"


class Plain:
    """Standard XPath 1.0 and CSS, which can only come near to some traits."""

    loose_text = Path("text()[normalize-space()]", None)

    def step(self, pick: Pick) -> Path:
        tests = [self.test(trait) for trait in pick.has]
        for test in map(self.test, pick.lacks):
            is_simple = test.css and not test.css.startswith(":")  # Few engines negate the others.
            tests.append(Path(f"not({test.xpath})", f":not({test.css})" if is_simple else None))
        if pick.among:
            tests.append(Path(f"last() = {pick.among}", None))
        if pick.slice:
            position = _position(*pick.slice)
            # CSS counts all siblings of the tag, and not those that pass.
            tests.append(position._replace(css=None) if tests else position)
        return joined(self.tag(pick.tag), *(Path(f"[{test.xpath}]", test.css) for test in tests))

    def tag(self, tag: str) -> Path:
        if tag == TEXT:
            return self.loose_text
        return Path(tag, tag) if _NAME.fullmatch(tag) else Path(f"*[name()={literal(tag)}]", None)

    def test(self, trait: str) -> Path:
        kind = kind_of(trait)
        if kind == CLASSLESS:
            return Path("not(normalize-space(@class))", ":not([class])")
        if kind == "#":
            css = trait if _NAME.fullmatch(trait[1:]) else f"[id={_quoted(trait[1:])}]"
            return Path(f"@id={literal(trait[1:])}", css)
        if kind == "." and "#" not in trait:
            return Path(self.has_class(trait[1:]), with_class(trait[1:]))
        return self.has_trait(kind, trait[1:] if kind == "." else trait.partition(":")[2])

    def has_class(self, name: str) -> str:
        return f"contains(concat(' ', normalize-space(@class), ' '), {literal(f' {name} ')})"

    def has_trait(self, kind: str, value: str) -> Path:
        if kind == ".":  # The role has "#" for a number, so a piece of it must do.
            start = literal(value.partition("#")[0] + "#")
            xpath = f"contains(translate(@class, '0123456789', '##########'), {start})"
            return Path(xpath, f"[class*={_quoted(max(value.split('#'), key=len))}]")
        if kind in ("holds", "follows"):
            is_role = value.startswith(".")
            other = self.step(Pick(tag="*", has=[value]) if is_role else Pick(tag=value))
            xpath = other.xpath.replace("*[name()='*']", "*", 1)
            if kind == "follows":
                return Path(
                    f"preceding-sibling::node()[self::* or {_WORDS}][1]/self::{xpath}", None
                )
            css = self.test(value).css if is_role else other.css
            return Path(f".//{xpath}", css and f":has({css})")
        opens = f"{_FIRST_TEXT}[{_UP_TO_A_COLON} = {literal(value)}]"
        if kind == "label":
            return Path(opens, f":contains({_quoted(value)})")
        if kind == "after":
            return Path(f"preceding-sibling::node()[{_WORDS}][1][{opens}]", None)
        if kind == "under":
            return Path(f"preceding-sibling::node()[{_NAMES}][1][{opens}]", None)
        has_digits = "translate(., '0123456789', '') != ."
        return Path(
            has_digits if value in ("number", "code", "dated") else f"not({has_digits})", None
        )


_FIRST_TEXT = "descendant-or-self::text()[normalize-space()][1]"
_UP_TO_A_COLON = "normalize-space(substring-before(concat(., ':'), ':'))"
_WORDS = "normalize-space(translate(., ':', ''))"
_NAMES = "self::dt or self::th or self::h2 or self::h3 or self::h4 or contains(., ':')"


def _position(start: int, stop: int | None, stride: int) -> Path:
    """Spell a slice.

    >>> [_position(*span).xpath for span in ((1, 2, 1), (-1, None, 1), (1, -1, 1), (0, None, 2))]
    ['2', 'last()', 'position() > 1 and position() <= last() - 1', 'position() mod 2 = 1']
    """
    if (stop or 0) - start == 1:
        if start >= 0:
            return Path(str(start + 1), f":nth-of-type({start + 1})")
        return Path("last()" + f" - {-start - 1}" * (start < -1), f":nth-last-of-type({-start})")

    def bound(at: int) -> str:
        return str(at) if at >= 0 else f"last() - {-at}"

    tests = [f"position() > {bound(start)}"] * bool(start)
    tests += [] if stop is None else [f"position() <= {bound(stop)}"]
    tests += [f"position() mod {stride} = {(start + 1) % stride}"] * (stride > 1)
    is_open = stop is None and start >= 0
    css = f":nth-of-type({stride}n+{start + 1})" if is_open else None
    return Path(" and ".join(tests) or "true()", css)
