"""How a path is spelt: in plain XPath 1.0, or for the exported parsel module."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from schemafilter.pages.nodes import TEXT

_NAME = re.compile(r"[a-zA-Z][a-zA-Z0-9_-]*")


def literal(text: str) -> str:
    """Quote a text. XPath 1.0 has no escapes, and cannot hold control characters at all."""
    text = "".join(takewhile(str.isprintable, text))
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    return "concat('" + text.replace("'", "', \"'\", '") + "')"


class Plain:
    """XPath 1.0 on any parser's tree."""

    text_run = "text()[normalize-space()]"
    any_node = "node()"
    ends_items = False
    """Whether the reader stops at the next item, so that a path need not."""

    def node(self, tag: str) -> str:
        if tag == TEXT:
            return self.text_run
        return tag if _NAME.fullmatch(tag) else f"*[name()={literal(tag)}]"

    def has_role(self, role: str) -> str:
        if "#" in role:  # It stands for a number.
            return f"contains(@class, {literal(max(role.split('#'), key=len))})"
        return self.has_class(role)

    def has_class(self, name: str) -> str:
        return f"contains(concat(' ', normalize-space(@class), ' '), {literal(f' {name} ')})"

    def is_like(self, roles: Sequence[str]) -> str:
        """Test for an element that may have lost some of its roles, the likeliest first."""
        return self.has_role(roles[0])

    def has_label(self, label: str) -> str:
        return f"starts-with(normalize-space(), {literal(label)})"

    def mistakes(self, label: str, other: str) -> bool:
        """Whether ``has_label(label)`` is true of an element with the other label."""
        return other.startswith(label)

    def is_after(self, label: str) -> str:
        before = "preceding-sibling::node()[normalize-space(translate(., ':', ''))][1]"
        return f"{before}[{self.has_label(label)}]"

    def to_rows(self, *, has_inner_table: bool) -> str:
        """What stands between a table and its rows, with or without a ``tbody``."""
        return "/*/ancestor-or-self::*[position() < 3]/" if has_inner_table else "//"


class Parsel(Plain):
    """XPath on the tree that runtime.py prepares: no ``tbody``, and loose text in ``run``."""

    text_run = "run"
    any_node = "*"
    ends_items = True

    def has_class(self, name: str) -> str:
        return f"has-class({literal(name)})"

    def is_like(self, roles: Sequence[str]) -> str:
        return f"like({literal(' '.join(roles))})"

    def has_label(self, label: str) -> str:
        return f"label({literal(label)})"

    def mistakes(self, label: str, other: str) -> bool:
        return other == label

    def is_after(self, label: str) -> str:
        return f"after({literal(label)})"

    def to_rows(self, *, has_inner_table: bool) -> str:
        return "/"
