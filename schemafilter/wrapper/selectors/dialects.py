"""How a path is spelt in XPath: plain 1.0, or with the functions that parsel adds."""

from __future__ import annotations

import re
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

    def css_to_rows(self, *, has_inner_table: bool) -> str | None:
        return None if has_inner_table else " "


class Parsel(Plain):
    """Parsel has ``has-class`` and regular expressions, and the module drops ``tbody``."""

    text_run = r"text()[re:test(., '\w')]"

    def has_class(self, name: str) -> str:
        return f"has-class({literal(name)})"

    def to_rows(self, *, has_inner_table: bool) -> str:
        return "/"

    def css_to_rows(self, *, has_inner_table: bool) -> str | None:
        return " > "
