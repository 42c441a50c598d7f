"""An element's source, cut into its skeleton and its values.

The values are the texts that have a word, and the attributes' values. The skeleton is the rest.
Elements with the same skeleton have the same tree, so the parser need only see one of them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING, TypeVar, cast

from lxml import etree

from schemafilter.pages.nodes import hides, read_class
from schemafilter.pages.parse import parse_alone

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

Answer = TypeVar("Answer")
Values = Sequence[str]
"""As they are written: with their entities, and an attribute's value with its quotes."""

MARKER = re.compile("\ufdd0([0-9]+)\ufdd1")
"""Stands for the value with this number. Unicode keeps its brackets for a program's own use."""

KNOWN_ATTRIBUTES = 8192
"""How many ``class`` and ``style`` attributes are remembered, so that memory stays flat."""

_BLANK = r"\t\n\f\r "
_ATTRIBUTE = rf"""[{_BLANK}]*+(?:"[^"]*+"|'[^']*+'|[^{_BLANK}"'>][^{_BLANK}>]*+)"""
_TEXT = r"[^<\w&]*+(?:&#?\w*+[^<\w&]*+)*+\w[^<]*+"
_COMMENT = r"(?!-?>)[^-]*+(?:-(?!-!?>)[^-]*+)*+(?=-->)"
_CODE = (
    r"""(?=[\s>])(?:[^<>"']++|"[^"<>]*+"|'[^'<>]*+')*+(?<!/)>"""
    r"[^<]*+(?:<(?!/?(?i:{0}))[^<]*+)*+(?=</{0}>)"
)
_VALUE = re.compile(
    rf"(=|>|<(?:!--|script|style))((?<==){_ATTRIBUTE}|(?<=>){_TEXT}|(?<=-){_COMMENT}"
    rf"|(?<=t){_CODE.format('script')}|(?<=e){_CODE.format('style')})"
)
_STAND_INS = {"=": '"{}"', ">": "{}", "<!--": "{}", "<script": ">{}", "<style": ">{}"}
"""How a marker is written after each thing that opens a value."""

_PATTERNS = {
    "=": ('"[^"]*+"', _ATTRIBUTE),
    ">": (r"\s*+\w[^<]*+", _TEXT),
    "<!--": (_COMMENT,),
    "<script": (_CODE.format("script"),),
    "<style": (_CODE.format("style"),),
}
"""For each kind of value, the patterns for it. The simpler ones compile and run faster."""
_SHOWN = '"[^"&nN]*+(?:[nN](?![oO][nN][eE])(?<![dD][eE][nN])[^"&nN]*+)*+"'
"""A style without "none" or "hidden" in it."""

_ENTITY = re.compile(r"&[#0-9a-zA-Z]+[;=]?")
_SPANS = ("colspan", "rowspan")


def cut(source: str) -> tuple[str, list[str]]:
    """Return the skeleton, with a NUL at each joint, and the values.

    >>> skeleton, values = cut('<li><a href="/b/7">Walden</a> | </li>')
    >>> skeleton.replace("\\0", ""), values
    ('<li><a href=></a> | </li>', ['"/b/7"', 'Walden'])
    """
    pieces = _VALUE.split(source)
    values = pieces[2::3]
    del pieces[2::3]
    return "\0".join(pieces), values


class Skeleton:
    """Where each value is in the tree. Elements are numbered in page order, from 0.

    The pattern that cuts a source is no parser. So the parser reads the skeleton with a marker for
    each value, and the cut stands only if each marker comes out where the pattern took it to be.
    """

    def __init__(self, skeleton: str, around: Sequence[str] = ()) -> None:
        pieces = skeleton.split("\0")
        openers = pieces[1::2]
        pieces[1::2] = [
            one + _STAND_INS[one].format(f"\ufdd0{at}\ufdd1") for at, one in enumerate(openers)
        ]
        top, is_well_nested = parse_alone("".join(pieces), around)
        elements = [] if top is None else list(top.iter())
        self.outline = outline_of(elements)
        self.texts = [(one.text or "", one.tail or "") for one in elements]
        """Each element's text and tail, with markers."""
        self.attributes = [
            {name: int(value[1:-1]) for name, value in one.items() if MARKER.fullmatch(value)}
            for one in elements
        ]
        """For each element, the number of each attribute's value."""
        self.is_valid = bool(elements) and self._has_each_marker_in_place(openers)
        self.is_sound = self.is_valid and is_well_nested
        """A browser would build the same tree."""
        self._numbers = [
            [one[name] for one in self.attributes for name in names if name in one]
            for names in (["class"], ["style"], _SPANS)
        ]
        self._classes, self._styles, self._spans = map(picker, self._numbers)

    def _has_each_marker_in_place(self, openers: Sequence[str]) -> bool:
        found = [(at, "=") for one in self.attributes for at in one.values()]
        for (tag, _), (text, tail) in zip(self.outline, self.texts, strict=True):
            opener = f"<{tag}" if tag in ("script", "style") else ">"
            found += [(int(at), opener) for at in MARKER.findall(text)]
            found += [(int(at), ">") for at in MARKER.findall(tail)]
        return sorted(found) == [one for one in enumerate(openers) if one[1] != "<!--"]

    def shape(self, values: Values) -> tuple[object, ...]:
        """Return what else gives a tree its shape: roles, hiding styles and the spans of cells."""
        return (
            *map(_ROLES.__getitem__, self._classes(values)),
            *map(_HIDES.__getitem__, self._styles(values)),
            *self._spans(values),
        )

    def recogniser(self, skeleton: str, values: Values) -> re.Pattern[str]:
        """Compile a pattern whose groups are the values, for sources of the same shape as one."""
        pieces = [re.escape(piece) for piece in skeleton.split("\0")]
        classes, styles, spans = map(set, self._numbers)
        for at, (opener, value) in enumerate(zip(skeleton.split("\0")[1::2], values, strict=True)):
            if at in classes and "&" not in value:
                pattern = re.sub("[0-9]+", "[0-9]++", re.escape(value))
            elif at in classes or at in spans or (at in styles and _HIDES[value]):
                pattern = re.escape(value)
            elif at in styles:
                pattern = _SHOWN if re.fullmatch(_SHOWN, value) else re.escape(value)
            else:
                *simple, general = _PATTERNS[opener]
                pattern = next((one for one in simple if re.fullmatch(one, value)), general)
            pieces[2 * at + 1] += f"({pattern})"
        return re.compile("".join(pieces))


def outline_of(elements: Sequence[Element]) -> list[tuple[str, int]]:
    return [(str(one.tag), len(one)) for one in elements]


def picker(numbers: Sequence[int]) -> Callable[[Values], Values]:
    """Like ``itemgetter``, but it gives a sequence for fewer than two numbers too."""
    if len(numbers) > 1:
        return cast("Callable[[Values], Values]", itemgetter(*numbers))
    return itemgetter(slice(numbers[0], numbers[0] + 1) if numbers else slice(0))


def as_text(value: str) -> str:
    """Decode the entities of a text."""
    if "&" not in value:
        return value
    return _ENTITY.sub(lambda found: _decoded(found[0])[0], value)


def as_attribute(value: str) -> str:
    """Take the quotes off an attribute's value, and decode its entities.

    >>> as_attribute('"/find?q=emma&amp;page=2&copy=1"')
    '/find?q=emma&page=2&copy=1'
    """
    value = value.lstrip("\t\n\f\r ")
    if value[0] in "\"'":
        value = value[1:-1]
    if "&" not in value:
        return value
    if value.count("&") == value.count("&amp;"):
        return value.replace("&amp;", "&")
    return _ENTITY.sub(lambda found: _decoded(found[0])[1], value)


@lru_cache(maxsize=1024)
def _decoded(entity: str) -> tuple[str, str]:
    """Ask the parser what an entity is in a text, and in an attribute."""
    element = etree.HTML(f'<p title="{entity}">.{entity}')[0][0]
    return (element.text or "")[1:], element.get("title", "")


class _Answers(dict[str, Answer]):
    """A function of an attribute's value. A subscript costs a third of a cached call."""

    def __init__(self, function: Callable[[str], Answer]) -> None:
        self._function = function

    def __missing__(self, value: str) -> Answer:
        if len(self) >= KNOWN_ATTRIBUTES:
            self.clear()
        answer = self[value] = self._function(as_attribute(value))
        return answer


def _roles_in(attribute: str) -> str:
    """As one string, since a string keeps its hash."""
    _, roles, is_hidden = read_class(attribute)
    return " ".join((str(is_hidden), *sorted(roles)))


CLASSES = _Answers(read_class)
_ROLES = _Answers(_roles_in)
_HIDES = _Answers(hides)
