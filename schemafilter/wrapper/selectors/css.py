"""A wrapper's steps, spelt in CSS."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from schemafilter.wrapper.model import Ancestor

_NAME = re.compile(r"[a-zA-Z_][a-zA-Z0-9_-]*")


class Path(NamedTuple):
    """One selector in both languages. ``css`` is None where CSS cannot say it."""

    xpath: str
    css: str | None


def in_xpath(paths: Sequence[Path], attribute: str = "") -> str:
    """Return the union of some paths, which leads to an attribute if one is named.

    >>> in_xpath([Path(".//h1/a", None), Path(".", None)], "href")
    './/h1/a/@href | @href'
    """
    ending = f"/@{attribute}" * bool(attribute)
    return " | ".join((one.xpath + ending).replace("./@", "@", one.xpath == ".") for one in paths)


def spelt(*pieces: str | None) -> str | None:
    """Join the pieces of a selector, unless CSS cannot say one of them."""
    return None if None in pieces else "".join(filter(None, pieces))


def with_tag(tag: str) -> str | None:
    return tag if _NAME.fullmatch(tag) else None


def quoted(text: str) -> str:
    return "'" + re.sub(r"['\\\0-\x1f]", lambda found: f"\\{ord(found[0]):06x}", text) + "'"


def with_id(name: str) -> str:
    return f"#{name}" if _NAME.fullmatch(name) else f"[id={quoted(name)}]"


def with_class(name: str) -> str:
    return f".{name}" if _NAME.fullmatch(name) else f"[class~={quoted(name)}]"


def with_role(role: str) -> str:
    """CSS has no test for a number, so for a numbered role it asks for the longest other piece.

    >>> with_role("price"), with_role("col-md-#")
    ('.price', "[class*='col-md-']")
    """
    if "#" not in role:
        return with_class(role)
    piece = max(role.split("#"), key=len)
    return f"[class*={quoted(piece)}]" if piece else "[class]"


def step_to(step: Ancestor) -> str:
    return step.tag + (with_id(step.id) if step.id else "".join(map(with_role, step.classes)))


def exact_paths(path: Sequence[Ancestor], ending: str = "", start: str = "body") -> str:
    """Spell every step after the first, with and without the ``tbody`` of each table.

    >>> exact_paths([Ancestor(tag="body"), Ancestor(tag="table", id="hits"), Ancestor(tag="tr")])
    'body > table#hits > tr, body > table#hits > tbody > tr'
    """
    ways = [
        (step_to(step), f"tbody > {step_to(step)}")[: 1 + (above.tag == "table")]
        for above, step in pairwise(path)
    ]
    return ", ".join(" > ".join((start, *steps)) + ending for steps in product(*ways))
